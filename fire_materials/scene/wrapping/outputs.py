"""Layers end in an output of ours for each engine, which wins over the user's.

The user's output stays wired and active, so exporters find the material as it was.
"""

from collections.abc import Iterator
from typing import Any

from bpy.types import Material, NodeTree

from ... import compat
from .marks import TARGET, Feeds, LayerNode, add_node, is_ours, own_target


def theirs(tree: NodeTree) -> list[Any]:
    return [node for node in compat.nodes_of(tree) if node.type == "OUTPUT_MATERIAL" and not is_ours(node)]


def in_use(tree: Any) -> dict[str, Any]:
    """By engine, the output that it reads, or None."""
    return {engine: tree.get_output_node(engine) for engine in compat.ENGINE_TARGETS}


def obstacle(material: Material | None) -> str:
    """Why no layer can go on it, or nothing."""
    if material is None or not compat.has_nodes(material):
        return ""
    tree = compat.tree_of(material)
    if any(map(theirs, _groups_in(tree, set()))):
        return "has a Material Output inside a node group"
    feeds = Feeds(tree)
    shown = [output for output in in_use(tree).values() if output]
    # Ours lose their links when a layer's group is deleted.
    outputs = shown + theirs(tree) if any(map(is_ours, shown)) else shown
    has_surface = any(feeds.source(output.inputs["Surface"]) for output in outputs)
    return "" if has_surface else "has no surface"


def _groups_in(tree: NodeTree, seen: set[NodeTree]) -> Iterator[NodeTree]:
    for node in compat.nodes_of(tree):
        if node.type == "GROUP" and node.node_tree and not is_ours(node) and node.node_tree not in seen:
            seen.add(node.node_tree)
            yield node.node_tree
            yield from _groups_in(node.node_tree, seen)


def give_way(tree: NodeTree) -> None:
    """An output of the user's for one engine would win over ours."""
    for output in theirs(tree):
        if output.target != "ALL":
            output[TARGET], output.target = output.target, "ALL"


def add(feeds: Feeds, engine: str, original: Any, changed: dict[str, Any], location: tuple[float, float]) -> None:
    """Ours for one engine. It gets what the `original` does, but for the sockets named in `changed`."""
    label = f"{compat.ENGINE_TARGETS[engine]}, with Layers"
    output = add_node(feeds.tree, "ShaderNodeOutputMaterial", target=engine, label=label, location=location)
    notes = {}
    for socket in original.inputs if original else ():
        source = changed.get(socket.name) or feeds.source(socket)
        if source:
            feeds.tree.links.new(source, output.inputs[socket.identifier])
        notes[socket.identifier] = {"to": original.name} | _named(source)
    LayerNode(output).bypass = notes


def _named(source: Any) -> dict[str, str]:
    return {"from": source.node.name if source else "", "socket": source.identifier if source else ""}


def hand_back(feeds: Feeds) -> list[tuple[Any, Any]]:
    """Restores the user's outputs. Returns the links that they need, for what the user has since plugged into ours."""
    ours = [node for node in compat.nodes_of(feeds.tree) if node.type == "OUTPUT_MATERIAL" and is_ours(node)]
    if ours and not theirs(feeds.tree):
        # The user has deleted theirs, which seemed to do nothing.
        made = feeds.tree.nodes.new("ShaderNodeOutputMaterial")
        made.location = ours[0].location
        return [(link.from_socket, made.inputs[s.identifier]) for s in ours[0].inputs if (link := feeds.link(s))]
    moved = []
    for node in compat.nodes_of(feeds.tree):
        if TARGET in node:
            node.target = own_target(node)
            del node[TARGET]
        for identifier, noted in LayerNode(node).bypass.items() if node.type == "OUTPUT_MATERIAL" else ():
            link, original = feeds.links.get(node.inputs[identifier]), feeds.tree.nodes.get(noted["to"])
            is_theirs = link is not None and not is_ours(link.from_node)
            if original and is_theirs and not _named(link.from_socket).items() <= noted.items():
                moved.append((link.from_socket, original.inputs[identifier]))
    return moved
