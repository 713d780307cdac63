"""Turns haze and glow on and off: a pass in the material and the view layer, and a node in the compositor."""

from typing import Any, NamedTuple

import bpy
from bpy.types import Material, Scene, ViewLayer

from ... import compat
from ...core import finding
from ...scene import compositor, notes, parts
from ...scene.compositor import StepNode
from ...scene.stamps import Field, Record, Stamp
from ...scene.transaction import assign, on_failure
from . import own_layer, passes
from .material import FireMaterial

STEPS = ("haze", "glow")
_READER = "CompositorNodeRLayers"
_OWN_LAYER, _SUM = "own layer", "sum of layers"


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


class StepNeed(NamedTuple):
    """A fire's material writes this step's pass."""

    step: str

    def is_unmet(self, scene: Scene) -> bool:
        if compositor.find(scene, self.step):
            return (own_layer.view_layer_of(scene) is None) != (_own_layer_reader(self.step, scene) is None)
        # The pass outlasts a node that the user has deleted.
        return not any(_pass_name(self.step) in layer.aovs for layer in scene.view_layers)

    def meet(self, scene: Scene) -> None:
        if not compositor.find(scene, self.step):
            _join_compositor(self.step, scene)
        _follow_own_layer(self.step, scene)


def needs_of(material: Material | None) -> list[StepNeed]:
    nodes = compat.nodes_of(material.node_tree if material else None)
    return [StepNeed(step) for node in nodes if node.type == "OUTPUT_AOV" and (step := StepNode(node).step)]


def switch(step: str, material: FireMaterial, scene: Scene, *, on: bool) -> None:
    """After one is turned off, `tidy` takes it out of the compositor."""
    present = _nodes(step, material.data)
    if on:
        StepNeed(step).meet(scene)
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
    node, source = compositor.find(scene, step), _main_reader(scene)
    if source is None:
        source = compositor.add_helper(scene, step, _READER)
        source.scene = scene
    layer = scene.view_layers[source.layer]
    name = _pass_name(step)
    if not _add_pass(layer, name):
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


def _main_reader(scene: Scene) -> Any:
    """The nearest Render Layers node that shows the scene, as opposed to its fire alone."""
    own = getattr(own_layer.view_layer_of(scene), "name", None)
    return next((node for node in compositor.render_layers(scene) if node.scene == scene and node.layer != own), None)


def _add_pass(layer: ViewLayer, name: str) -> bool:
    """False if it has one of this name."""
    if name in layer.aovs:
        return False
    layer.aovs.add().name = name
    on_failure(lambda: layer.aovs.remove(layer.aovs[name]))
    return True


def _own_layer_reader(step: str, scene: Scene) -> Any:
    return next((node for node in compositor.helpers(scene, step) if Stamp(node).role == _OWN_LAYER), None)


def _follow_own_layer(step: str, scene: Scene) -> None:
    """A fire on a view layer of its own writes its pass there, so the step reads the sum of both layers."""
    layer, name = own_layer.view_layer_of(scene), _pass_name(step)
    socket = compositor.find(scene, step).inputs.get("Fire Pass")
    if layer is None:
        _leave_own_layer(step, scene)
    elif socket and _own_layer_reader(step, scene) is None:
        _add_pass(layer, name)
        reader, total = (compositor.add_helper(scene, step, idname) for idname in (_READER, "ShaderNodeVectorMath"))
        Stamp(reader).role, Stamp(total).role = _OWN_LAYER, _SUM
        reader.scene, reader.layer = scene, layer.name
        layer.update_render_passes()
        sources = [link.from_socket for link in socket.links[:1]] + [out for out in reader.outputs if out.name == name]
        for source, target in zip(sources, total.inputs, strict=False):
            compositor.connect(source, target)
        compositor.connect(total.outputs[0], socket)


def _leave_own_layer(step: str, scene: Scene) -> None:
    """It cannot be undone."""
    if (reader := _own_layer_reader(step, scene)) is None:
        return
    tree = reader.id_data
    tree.nodes.remove(reader)
    for total in [node for node in compositor.helpers(scene, step) if Stamp(node).role == _SUM]:
        mended = [
            (feed.from_socket, link.to_socket) for feed in total.inputs[0].links for link in total.outputs[0].links
        ]
        tree.nodes.remove(total)
        for source, target in mended:
            tree.links.new(source, target)


def tidy() -> None:
    """Takes each step out of the scenes where no fire has it on."""
    for scene in bpy.data.scenes:
        for step in STEPS:
            node = compositor.find(scene, step) if scene.is_editable else None
            is_idle = node is not None and not _is_wanted(step, scene)
            if is_idle or (node is not None and own_layer.view_layer_of(scene) is None):
                _leave_own_layer(step, scene)
            if is_idle:
                layer = scene.view_layers.get(AddedPasses(node).depth_of)
                had_pass = AddedPasses(node).had_pass
                compositor.remove(scene, step)
                if layer is not None and not _depth_is_read(scene):
                    layer.use_pass_z = False
                for layer in () if had_pass else scene.view_layers:
                    if aov := layer.aovs.get(_pass_name(step)):
                        layer.aovs.remove(aov)


def _is_wanted(step: str, scene: Scene) -> bool:
    fires = finding.stamped_objects(scene)
    return any(_nodes(step, slot.material) for item in fires for slot in item.material_slots)


def _depth_is_read(scene: Scene) -> bool:
    source = _main_reader(scene)
    return source is not None and "Depth" in source.outputs and source.outputs["Depth"].is_linked
