"""Turns haze and glow on and off: a pass in the material and the view layer, and a node in the compositor."""

from typing import Any

import bpy

from ...scene import compositor, parts, stamps
from ...scene.transaction import assign, on_failure
from ..cards.material import FireMaterial
from . import passes

STAGES = ("haze", "glow")


def _pass_name(stage: str) -> str:
    return f"Fire {stage.title()}"


def _nodes(stage: str, material: Any) -> list[Any]:
    nodes = material.node_tree.nodes if material is not None and material.node_tree else ()
    return [node for node in nodes if stamps.field(node, "stage") == stage]


def is_on(stage: str, material: Any, scene: Any) -> bool:
    return bool(_nodes(stage, material)) and compositor.find(scene, stage) is not None


def switch(stage: str, material: FireMaterial, scene: Any, *, on: bool) -> list[str]:
    """Returns what to tell the user. After turning one off, call `tidy`."""
    tree = material.data.node_tree
    if not on:
        for node in _nodes(stage, material.data):
            tree.nodes.remove(node)
        return []
    notes = [] if compositor.find(scene, stage) else _join_compositor(stage, scene)
    if not _nodes(stage, material.data):
        _write_pass(stage, material)
    return notes


def _write_pass(stage: str, material: FireMaterial) -> None:
    assert material.front is not None
    tree, (left, top) = material.data.node_tree, material.front.location

    def add(idname: str, column: int) -> Any:
        node = tree.nodes.new(idname)
        on_failure(lambda: tree.nodes.remove(node))
        stamps.stamp(node, stage=stage)
        node.label = f"{stage.title()} for the Compositor"
        node.location, node.select = (left + 290 * column, top + 180 * (STAGES.index(stage) + 1)), False
        return node

    signal = material.front.outputs[stage.title()]
    if stage == "glow" and material.ramp is not None:
        tinted = add("ShaderNodeVectorMath", 2)
        tinted.operation = "MULTIPLY"
        tree.links.new(material.ramp.outputs[0], tinted.inputs[0])
        tree.links.new(signal, tinted.inputs[1])
        signal = tinted.outputs[0]
    output = add("ShaderNodeOutputAOV", 3)
    output.aov_name = _pass_name(stage)
    tree.links.new(signal, output.inputs["Color"])


def _join_compositor(stage: str, scene: Any) -> list[str]:
    notes = compositor.insert(scene, stage, parts.Builder().group(passes.graph(stage), "CompositorNodeTree"))
    node, source = compositor.find(scene, stage), compositor.render_layers(scene)
    if source is None or source.scene != scene:
        source = compositor.add_helper(scene, stage, "CompositorNodeRLayers")
        source.scene = scene
    layer = scene.view_layers[source.layer]
    name = _pass_name(stage)
    if name not in layer.aovs:
        layer.aovs.add().name = name
        on_failure(lambda: layer.aovs.remove(layer.aovs[name]))
    else:
        node[stamps.KEY]["had_pass"] = True
    notes.append(f"Added {name} to the compositor, and a pass for it to the view layer {layer.name!r}.")
    if stage == "haze" and not layer.use_pass_z:
        assign(layer, "use_pass_z", True)
        node[stamps.KEY]["depth_of"] = layer.name
        notes.append("Turned on the depth pass.")
    layer.update_render_passes()
    for output, name_there in ((name, "Fire Pass"), ("Depth", "Depth")):
        # Workbench has no such passes.
        if output in source.outputs and name_there in node.inputs:
            compositor.connect(source.outputs[output], node.inputs[name_there])
    return notes


def tidy() -> None:
    """Takes each stage out of the scenes where no flame has it on."""
    for scene in bpy.data.scenes:
        for stage in STAGES:
            node = compositor.find(scene, stage) if scene.is_editable else None
            if node is not None and not _is_wanted(stage, scene):
                layer = scene.view_layers.get(stamps.field(node, "depth_of", ""))
                had_pass = stamps.field(node, "had_pass")
                compositor.remove(scene, stage)
                if layer is not None and not _depth_is_read(scene):
                    layer.use_pass_z = False
                for layer in () if had_pass else scene.view_layers:
                    if aov := layer.aovs.get(_pass_name(stage)):
                        layer.aovs.remove(aov)


def _is_wanted(stage: str, scene: Any) -> bool:
    flames = (item for item in scene.objects if stamps.field(item, "type") == "flame")
    return any(_nodes(stage, slot.material) for item in flames for slot in item.material_slots)


def _depth_is_read(scene: Any) -> bool:
    source = compositor.render_layers(scene)
    return source is not None and "Depth" in source.outputs and source.outputs["Depth"].is_linked
