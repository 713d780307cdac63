"""Tells whether nodes still are what their graph says, by building the graph afresh and comparing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ..effects.cards import material as fire_material
from ..effects.cards.fire_object import FireObject
from ..effects.cards.surface import Form
from ..effects.screen_burn import graphs
from ..effects.screen_burn.effect import ScreenBurn
from ..graph.groups import Graph
from ..scene import parts, stamps
from ..scene.slots import plain
from .scratch import scratch

_OUTPUTS = ("NodeGroupOutput", "ShaderNodeOutputMaterial")
_PLAIN_TYPES = ("BOOLEAN", "INT", "FLOAT", "ENUM", "STRING")
_PLAYBACK = ("layer", "view", "frame_duration", "frame_start", "frame_offset", "use_cyclic", "use_auto_refresh")


class Verdict(NamedTuple):
    is_edited: bool
    notes: tuple[str, ...] = ()


def of_fire(fire: FireObject, form: Form) -> Verdict:
    material, values = fire_material.FireMaterial(fire.material), fire.values()
    front = fire.record(values, bare=False)
    with scratch():
        builder = _FreshBuilder(values)
        fresh = builder.material(fire_material.wiring(front, form), "Reference")
        return _compare(material.data.node_tree, fresh.node_tree, front, builder)


def of_burn(burn: ScreenBurn) -> Verdict:
    images = {name: parts.user_image(burn.carrier, name) for name in graphs.IMAGES}
    front, finish = graphs.stages(burn.values())
    with scratch():
        builder = _FreshBuilder(images)
        return _compare(burn.carrier, builder.group(graphs.wiring(front, finish), "CompositorNodeTree"), front, builder)


class _FreshBuilder(parts.Builder):
    """Takes no group from the file, since the user may have edited that one."""

    def __init__(self, images: dict[str, Any]) -> None:
        super().__init__(images)
        self.made: dict[Graph, Any] = {}

    def group(self, graph: Graph, tree_type: str) -> Any:
        if graph not in self.made:
            self.made[graph] = self._new_group(graph, tree_type)
        return self.made[graph]


def _compare(tree: Any, fresh: Any, front: Graph, builder: _FreshBuilder) -> Verdict:
    """Groups of another release have nothing to be compared with, so only their number of links is checked."""
    groups = list(_groups_in(tree))
    current = {None, parts.RETIRED, *(parts.key_of(graph, tree.bl_idname) for graph in builder.made)}
    is_other_release = any(stamps.field(group, "key") not in current for group in groups)
    meanings = _Meanings({port.label for port in front.ports if port.settings}, opens_groups=not is_other_release)
    if meanings.of_tree(tree, top=True) != meanings.of_tree(fresh, top=True):
        return Verdict(True)
    if not is_other_release:
        return Verdict(False)
    if any(group is None or stamps.field(group, "links", len(group.links)) != len(group.links) for group in groups):
        return Verdict(True)
    return Verdict(False, ("Its node groups are from another release. The export follows this release's.",))


def _groups_in(tree: Any) -> Iterator[Any]:
    """At any depth. None stands for a deleted one."""
    for group in {node.node_tree for node in tree.nodes if node.type == "GROUP"}:
        yield group
        yield from _groups_in(group) if group else ()


class _Meanings:
    """Gives the same number to nodes that work out the same thing. Names, places and loose nodes do not count."""

    def __init__(self, controls: set[str], *, opens_groups: bool) -> None:
        self.controls, self.opens_groups = controls, opens_groups
        self.numbers: dict[object, int] = {}
        self.trees: dict[Any, object] = {}
        self.common = set(bpy.types.Node.bl_rna.properties.keys()) | set(_PLAYBACK)

    def of_tree(self, tree: Any, *, top: bool = False) -> object:
        if tree not in self.trees:
            links = {link.to_socket: link for link in tree.links if not link.is_muted}
            outputs = [node for node in tree.nodes if node.bl_idname in _OUTPUTS]
            known: dict[Any, int] = {}
            is_animated = not top and tree.animation_data is not None
            self.trees[tree] = is_animated, *(self._of_node(node, links, known, top) for node in outputs)
        return self.trees[tree]

    def _of_node(self, node: Any, links: dict[Any, Any], known: dict[Any, int], top: bool) -> int:
        if node not in known:
            # A loop of links then ends here.
            known[node] = -1
            inputs: list[object] = []
            for socket in node.inputs:
                link = links.get(socket)
                while link and link.from_node.type == "REROUTE":
                    link = links.get(link.from_node.inputs[0])
                if link:
                    inputs.append((self._of_node(link.from_node, links, known, top), link.from_socket.name))
                else:
                    is_control = top and node.type == "GROUP" and socket.name in self.controls
                    inputs.append(None if is_control else plain(getattr(socket, "default_value", None)))
            fields = (f for f in node.bl_rna.properties if f.type in _PLAIN_TYPES and f.identifier not in self.common)
            settings = tuple(plain(getattr(node, field.identifier)) for field in fields)
            inner, image = getattr(node, "node_tree", None), getattr(node, "image", None)
            inside = self.of_tree(inner) if inner and self.opens_groups else None
            meaning = node.bl_idname, node.mute, settings, image, inside, tuple(inputs)
            known[node] = self.numbers.setdefault(meaning, len(self.numbers))
        return known[node]
