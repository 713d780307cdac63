"""Reads nodes as plain data, to tell whether the user has edited them.

| Question | Asked of | Answer |
|---|---|---|
| Was it rewired? | Our shared groups, each time an effect is added | `of_links` |
| Does it still work out the same thing? | An effect's nodes, before an export | `Results` |
| Would deleting it lose any work? | Our copy of the user's material | `wrapping.checksums`, over `settings_of` |
"""

from collections.abc import Collection
from typing import Any

import bpy
from bpy.types import NodeTree

from .. import compat
from .slots import plain

_NOT_THE_LOOK = {"rna_type", "node_tree", "animation_data", "preview", "paint_active_slot", "texture_paint_images"}
_NOT_THE_LOOK |= {"texture_paint_slots", "is_active_output", "use_nodes"}
# Ramps are controls, and the rest only says which frame of an image is shown.
_NOT_THE_MATHS = {"color_ramp", "image_user", "layer", "view", "use_cyclic", "use_auto_refresh"}
_NOT_THE_MATHS |= {"frame_duration", "frame_start", "frame_offset", "interface", "target"}
_fields_by_type: dict[str, list[tuple[str, str]]] = {}


def of_links(tree: NodeTree) -> tuple[int, str]:
    """The number of links, and the last one. Blender puts each new link last, so any rewiring changes one of them."""
    links: Any = tree.links
    if not links:
        return 0, ""
    last = links[-1]
    nodes = tree.nodes.find(last.from_node.name), tree.nodes.find(last.to_node.name)
    return len(links), f"{nodes[0]} {last.from_socket.identifier} {nodes[1]} {last.to_socket.identifier}"


def value_of(value: Any) -> object:
    if isinstance(value, bpy.types.ID):
        return value.name_full
    return settings_of(value) if isinstance(value, bpy.types.bpy_struct) else plain(value)


def settings_of(owner: Any, ignored: Collection[str] = ()) -> dict[str, object]:
    """The properties of a node, a material or another struct that bear on how it looks."""
    rna = owner.bl_rna
    if rna.identifier not in _fields_by_type:
        base: Any = next((base for base in (bpy.types.ID, bpy.types.Node) if isinstance(owner, base)), None)
        skipped = _NOT_THE_LOOK | set(base.bl_rna.properties.keys() if base else ())
        _fields_by_type[rna.identifier] = [
            (field.identifier, field.type) for field in rna.properties if field.identifier not in skipped
        ]
    return {
        name: list(map(value_of, getattr(owner, name))) if kind == "COLLECTION" else value_of(getattr(owner, name))
        for name, kind in _fields_by_type[rna.identifier]
        if name not in ignored
    }


def _outputs(tree: Any) -> list[Any]:
    """Those that bear on a render."""
    if tree.type == "SHADER" and tree.is_embedded_data:
        return list(filter(None, map(tree.get_output_node, compat.ENGINE_TARGETS)))
    return [node for node in tree.nodes if node.type in ("GROUP_OUTPUT", "OUTPUT_MATERIAL")]


class Results:
    """Gives the same number to nodes that work out the same thing. Names, places and loose nodes do not count."""

    def __init__(self, controls: set[str], *, opens_groups: bool) -> None:
        self.controls, self.opens_groups = controls, opens_groups
        self.numbers: dict[object, int] = {}
        self.trees: dict[Any, object] = {}

    def of_tree(self, tree: NodeTree, *, top: bool = False) -> object:
        if tree not in self.trees:
            links = {link.to_socket: link for link in tree.links if not link.is_muted}
            outputs = _outputs(tree)
            if top and tree.type == "SHADER" and not self.opens_groups:
                # Releases differ in what else they put between the surface and the outputs.
                outputs = [link.from_node for node in outputs[-1:] if (link := links.get(node.inputs[0]))]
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
                    inputs.append(
                        (self._of_node(link.from_node, links, known, top), link.from_socket.name, socket.name)
                    )
                elif not (top and node.type == "GROUP" and socket.name in self.controls):
                    inputs.append(plain(getattr(socket, "default_value", None)))
            settings, inner = repr(settings_of(node, _NOT_THE_MATHS)), getattr(node, "node_tree", None)
            inside = self.of_tree(inner) if inner and self.opens_groups else None
            meaning = node.bl_idname, node.mute, settings, inside, tuple(inputs)
            known[node] = self.numbers.setdefault(meaning, len(self.numbers))
        return known[node]
