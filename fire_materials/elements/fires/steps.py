"""Turns haze and glow on and off: a pass in the material and the view layer, and a node in the compositor."""

from typing import Any

import bpy
from bpy.types import Material, Scene

from ...scene import compositor, notes, parts, stamps
from ...scene.compositor import StepNode
from ...scene.stamps import Field, Record
from ...scene.transaction import assign, on_failure
from . import passes
from .material import FireMaterial

STEPS = ("haze", "glow")


class AddedPasses(Record):
    """The compositor's node for haze or glow."""

    had_pass = Field(False, "The view layer had a pass of its name before")
    depth_of = Field("", "The view layer whose depth pass was turned on for it")


def _pass_name(step: str) -> str:
    return f"Fire {step.title()}"


def _nodes(step: str, material: Material | None) -> list[Any]:
    nodes = material.node_tree.nodes if material is not None and material.node_tree else ()
    return [node for node in nodes if StepNode(node).step == step]


def is_on(step: str, material: Material | None, scene: Scene) -> bool:
    return bool(_nodes(step, material)) and compositor.find(scene, step) is not None


def switch(step: str, material: FireMaterial, scene: Scene, *, on: bool) -> None:
    """After one is turned off, `tidy` takes it out of the compositor."""
    present = _nodes(step, material.data)
    if on and not compositor.find(scene, step):
        _join_compositor(step, scene)
    if on and not present:
        _write_pass(step, material)
    elif present and not on:
        for node in present:
            material.data.node_tree.nodes.remove(node)
        on_failure(lambda: _write_pass(step, material))


def _write_pass(step: str, material: FireMaterial) -> None:
    assert material.controls_node is not None
    tree, (left, top) = material.data.node_tree, material.controls_node.location

    def add(idname: str, column: int) -> Any:
        node = tree.nodes.new(idname)
        on_failure(lambda: tree.nodes.remove(node))
        StepNode(node).step = step
        node.label = f"{step.title()} for the Compositor"
        node.location, node.select = (left + 290 * column, top + 180 * (STEPS.index(step) + 1)), False
        return node

    signal = material.controls_node.outputs[step.title()]
    if step == "glow" and material.ramp is not None:
        tinted = add("ShaderNodeVectorMath", 2)
        tinted.operation = "MULTIPLY"
        tree.links.new(material.ramp.outputs[0], tinted.inputs[0])
        tree.links.new(signal, tinted.inputs[1])
        signal = tinted.outputs[0]
    output = add("ShaderNodeOutputAOV", 3)
    output.aov_name = _pass_name(step)
    tree.links.new(signal, output.inputs["Color"])


def _join_compositor(step: str, scene: Scene) -> None:
    compositor.insert(scene, step, parts.Builder().group(passes.graph(step), "CompositorNodeTree"))
    node, source = compositor.find(scene, step), compositor.render_layers(scene)
    if source is None or source.scene != scene:
        source = compositor.add_helper(scene, step, "CompositorNodeRLayers")
        source.scene = scene
    layer = scene.view_layers[source.layer]
    name = _pass_name(step)
    if name not in layer.aovs:
        layer.aovs.add().name = name
        on_failure(lambda: layer.aovs.remove(layer.aovs[name]))
    else:
        AddedPasses(node).had_pass = True
    notes.tell(f"Added {name} to the compositor, and a pass for it to the view layer {layer.name!r}.")
    if step == "haze" and not layer.use_pass_z:
        assign(layer, "use_pass_z", True)
        AddedPasses(node).depth_of = layer.name
        notes.tell("Turned on the depth pass.")
    layer.update_render_passes()
    for output, name_there in ((name, "Fire Pass"), ("Depth", "Depth")):
        # Workbench has no such passes.
        if output in source.outputs and name_there in node.inputs:
            compositor.connect(source.outputs[output], node.inputs[name_there])


def tidy() -> None:
    """Takes each step out of the scenes where no fire has it on."""
    for scene in bpy.data.scenes:
        for step in STEPS:
            node = compositor.find(scene, step) if scene.is_editable else None
            if node is not None and not _is_wanted(step, scene):
                layer = scene.view_layers.get(AddedPasses(node).depth_of)
                had_pass = AddedPasses(node).had_pass
                compositor.remove(scene, step)
                if layer is not None and not _depth_is_read(scene):
                    layer.use_pass_z = False
                for layer in () if had_pass else scene.view_layers:
                    if aov := layer.aovs.get(_pass_name(step)):
                        layer.aovs.remove(aov)


def _is_wanted(step: str, scene: Scene) -> bool:
    fires = filter(stamps.is_stamped, scene.objects)
    return any(_nodes(step, slot.material) for item in fires for slot in item.material_slots)


def _depth_is_read(scene: Scene) -> bool:
    source = compositor.render_layers(scene)
    return source is not None and "Depth" in source.outputs and source.outputs["Depth"].is_linked
