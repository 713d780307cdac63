"""Checksums that tell whether the user has edited a material. Our own nodes and settings do not count."""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

from bpy.types import Material, NodeTree

from ... import compat
from ..fingerprints import settings_of, value_of
from .held_values import is_animated, unheld
from .marks import SETTINGS, Feeds, is_ours, own_target

_COPIED = ("Alpha", "Metallic", "Emission Color", "Emission Strength")


def of_material(material: Material) -> str:
    originals = {name: entry["was"] for name, entry in material.get(SETTINGS, {}).items()}
    tree = material.node_tree
    return _checksum(settings_of(material) | originals, _action(material), tree and list(_tree(tree)))


def of_tree(tree: NodeTree) -> str:
    """With the groups that it uses."""
    return _checksum(list(_tree(tree)), _groups(tree))


def of_wiring(tree: NodeTree) -> str:
    """What a wrap depends on: the links, the groups, and the values that it copies instead of holding."""
    theirs = [node for node in compat.nodes_of(tree) if not is_ours(node)]
    copied = [socket for node in theirs for socket in node.inputs if node.type == "GROUP" or socket.name in _COPIED]
    values = [is_animated(socket) or value_of(getattr(socket, "default_value", None)) for socket in copied]
    # Only where they are unusual, so that checksums in saved files still match.
    values += [(n.name, own_target(n)) for n in theirs if n.type == "OUTPUT_MATERIAL" and own_target(n) != "ALL"]
    values += filter(None, (getattr(n.inputs.get("Transmission Weight"), "default_value", 0) for n in theirs))
    muted = [node.name for node in theirs if node.mute]
    return _checksum(_links(tree), muted, _groups(tree), sorted(map(repr, values)))


def _checksum(*parts: object) -> str:
    return f"{crc32(repr(parts).encode()):08x}"


def _groups(tree: NodeTree) -> list[str]:
    return sorted(
        of_tree(n.node_tree) for n in compat.nodes_of(tree) if n.type == "GROUP" and n.node_tree and not is_ours(n)
    )


def _links(tree: NodeTree) -> list[tuple[Any, ...]]:
    feeds = Feeds(tree)
    pairs = ((socket, feeds.link(socket)) for socket in feeds.links if not is_ours(socket.node))
    return sorted(
        (socket.node.name, socket.identifier, link.from_node.name, link.from_socket.identifier, link.is_muted)
        for socket, link in pairs
        if link is not None
    )


def _tree(tree: NodeTree) -> Iterator[object]:
    theirs = {node.name: node for node in compat.nodes_of(tree) if not is_ours(node)}
    links = Feeds(tree).links
    for name, node in sorted(theirs.items()):
        values = [value_of(unheld(socket, links.get(socket))) for socket in (*node.inputs, *node.outputs)]
        yield (
            name,
            node.bl_idname,
            node.label,
            node.mute,
            value_of(getattr(node, "node_tree", 0)),
            settings_of(node) | ({"target": own_target(node)} if node.type == "OUTPUT_MATERIAL" else {}),
            values,
        )
    yield _links(tree), _action(tree)
    curves = tree.animation_data.drivers if tree.animation_data else ()
    yield [(c.data_path, c.driver.expression) for c in curves if c.data_path.partition('"')[2].split('"')[0] in theirs]


def _action(data: Any) -> object:
    return value_of(data.animation_data and data.animation_data.action)
