"""Tells our nodes from the user's, and sees through ours to the user's links."""

from typing import Any

from bpy.types import Material, NodeTree

from .. import stamps
from ..stamps import Field, Record

SETTINGS = stamps.beside("settings", "On a material: the user's values of the settings that layers changed")
SLOTS = stamps.beside("slots", "On an object: slots that were unusual before a copy went in. On its data: we added one")
SHIFT = stamps.beside("shift", "On a Material Output that layers stand in front of: how far it was moved for them")
TARGET = stamps.beside("target", "On a Material Output: the engine that it was for, before it gave way to ours")
EEVEE_SHADER = "EEVEE Shader"
_PASSED_THROUGH = {"Shader": "Shader", EEVEE_SHADER: "Shader", "Displacement": "Displacement"}


class LayerGroup(Record):
    """The node group of a layer over materials."""

    kind = Field[str | None](None, "Its kind, which decides its place in the stack", key="layer")
    material = Field[dict[str, Any]]({}, "Settings that a material has while this wraps it")


class LayerNode(Record):
    """Our nodes in the user's material."""

    wiring = Field[str | None](None, "On a layer's node: a checksum of the user's links when they were read")
    bypass = Field[dict[str, dict[str, str]]](
        {}, "On our output, or a layer in front of theirs: the links that it stands for"
    )
    held = Field[str | None](None, "On a node that holds a typed-in value: the value then")


class StandIn(Record):
    """A material that shows in place of the user's."""

    original = Field[Material | None](None, "The material that it replaces")
    unedited = Field[str | None](None, "Its checksum when it was made")
    covers = Field[str | None](None, "The kind of layer that it goes with, if it is not a copy")


def add_node(tree: NodeTree, idname: str, **properties: Any) -> Any:
    node = tree.nodes.new(idname)
    stamps.stamp(node)
    node.select = False
    for name, value in properties.items():
        setattr(node, name, value)
    return node


def is_ours(node: Any) -> bool:
    return stamps.is_stamped(node)


def own_target(output: Any) -> str:
    """The engine that one of the user's outputs is for, once ours are gone."""
    return output.get(TARGET, "ALL") if output.target == "ALL" else output.target


class Feeds:
    """The links of a tree as they would be without our nodes. `socket.links` would search them all each time."""

    def __init__(self, tree: NodeTree) -> None:
        self.tree: Any = tree
        self.links = {link.to_socket: link for link in tree.links}

    def link(self, socket: Any) -> Any:
        """The link that leaves a node of the user's for this input, or None."""
        link = self.links.get(socket)
        while link is not None and is_ours(link.from_node):
            link = self.links.get(link.from_node.inputs.get(_PASSED_THROUGH.get(link.from_socket.name, "")))
        return link

    def source(self, socket: Any) -> Any:
        """The output that gives an input its value, past reroutes and muted nodes, or None."""
        link = self.link(socket)
        if link is None or link.is_muted or not link.is_valid:
            return None
        node = link.from_node
        if node.type == "REROUTE":
            return self.source(node.inputs[0])
        if node.mute:
            bypass = next((inner for inner in node.internal_links if inner.to_socket == link.from_socket), None)
            return None if bypass is None else self.source(bypass.from_socket)
        return link.from_socket
