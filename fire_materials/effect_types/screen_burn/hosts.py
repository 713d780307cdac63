"""The two places where a burn's group can sit: a scene's compositor, and a sequencer strip."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import NodeTree, Scene, Strip

from ... import compat
from ...errors import FireMaterialsError, unknown
from ...scene import compositor, stamps
from ...scene.transaction import assign, on_failure
from .controls import SceneName

STEP = "burn"
_REVEAL = "Reveal Input"


@dataclass(frozen=True)
class Dropped:
    """A burn that was dragged into the compositor, and is not the scene's burn yet."""

    type: str

    def is_unmet(self, scene: Scene) -> bool:
        return self._node(scene) is not None and compositor.find(scene, STEP) is None

    def meet(self, scene: Scene) -> None:
        compositor.StepNode(self._node(scene)).step = STEP

    def _node(self, scene: Scene) -> Any:
        nodes = getattr(compat.compositor_tree(scene), "nodes", ())
        groups = (node for node in nodes if node.type == "GROUP" and not stamps.is_stamped(node))
        return next((node for node in groups if stamps.Carrier(node.node_tree).type == self.type), None)


def modifiers(scene: Scene) -> list[tuple[Any, Any]]:
    """The scene's strips that have a compositor modifier, each with that modifier."""
    strips = scene.sequence_editor.strips_all if scene.sequence_editor else ()
    return [(strip, item) for strip in strips for item in getattr(strip, "modifiers", ()) if item.type == "COMPOSITOR"]


def step_group(scene: Scene) -> NodeTree | None:
    return getattr(compositor.find(scene, STEP), "node_tree", None)


def groups(scene: Scene) -> list[NodeTree | None]:
    """Every group in the scene that could be a burn, once."""
    return list(dict.fromkeys([step_group(scene), *(item.node_group for _, item in modifiers(scene))]))


def find_strip(scene: Scene, name: str) -> Strip:
    if not compat.STRIP_MODIFIERS:
        raise FireMaterialsError("Burning a strip needs Blender 5. In 4.5, burn the footage on the command line.")
    strips = {strip.name: strip for strip in scene.sequence_editor.strips_all} if scene.sequence_editor else {}
    if name not in strips:
        raise unknown("strip", name, strips)
    if strips[name].type == "SOUND" or not scene.is_editable:
        raise FireMaterialsError(f"The strip {name!r} has no picture, or is linked from another file.")
    return strips[name]


def add_modifier(strip: Strip, group: NodeTree) -> None:
    group.is_strip_modifier = True  # type: ignore[attr-defined]
    modifier = strip.modifiers.new(group.name, "COMPOSITOR")
    on_failure(lambda: _remove_modifier(strip, modifier))
    modifier.node_group = group  # type: ignore[attr-defined]


def _remove_modifier(strip: Strip, modifier: Any) -> None:
    # Otherwise Blender goes on counting the modifier as a user of the group.
    modifier.node_group = None
    strip.modifiers.remove(modifier)


def revealed_scene(scene: Scene) -> Scene | None:
    return next((node.scene for node in compositor.helpers(scene, STEP) if node.outputs[0].is_linked), None)


def reveal_scene(scene: Scene, other: Any) -> None:
    """Feeds the render of another scene, or of None, to the burn. Blender renders it along with this one."""
    if isinstance(other, SceneName):
        if other.name not in bpy.data.scenes:
            raise unknown("scene", other.name, bpy.data.scenes.keys())
        other = bpy.data.scenes[other.name]
    if other is not None and (other == scene or other.camera is None):
        raise FireMaterialsError(f"The revealed scene must be another one, with a camera. {other.name!r} is not.")
    tree, socket = compat.compositor_tree(scene), compositor.find(scene, STEP).inputs[_REVEAL]
    existing = compositor.helpers(scene, STEP)
    if other is not None:
        layers = existing[0] if existing else compositor.add_helper(scene, STEP, "CompositorNodeRLayers")
        assign(layers, "scene", other)
        compositor.connect(layers.outputs[0], socket)
    elif existing:
        before = existing[0].scene
        tree.nodes.remove(existing[0])
        on_failure(lambda: reveal_scene(scene, before))


def swap(scene: Scene, group: NodeTree, other: Any) -> None:
    if step_group(scene) == group:
        assign(compositor.find(scene, STEP), "node_tree", other)
    for _, modifier in modifiers(scene):
        if modifier.node_group == group:
            assign(modifier, "node_group", other)


def take_out(scene: Scene, group: NodeTree) -> None:
    if step_group(scene) == group:
        compositor.remove(scene, STEP)
    for strip, modifier in modifiers(scene):
        if modifier.node_group == group:
            _remove_modifier(strip, modifier)
