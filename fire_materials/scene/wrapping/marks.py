"""Tells our nodes from the user's, and sees through ours to the user's links."""

from typing import Any

from .. import stamps

# These are custom properties beside the stamp, so that they never replace an effect's.
SETTINGS = f"{stamps.KEY}_settings"
"""On a material: the user's values of the settings that layers changed."""
SLOTS = f"{stamps.KEY}_slots"
"""On an object: slots that were unusual before a copy went in. On its data: that we added the slot."""

EEVEE_SHADER = "EEVEE Shader"
_PASSED_THROUGH = {"Shader": "Shader", EEVEE_SHADER: "Shader", "Displacement": "Displacement"}


def add_node(tree: Any, idname: str, **properties: Any) -> Any:
    node = tree.nodes.new(idname)
    stamps.stamp(node)
    node.select = False
    for name, value in properties.items():
        setattr(node, name, value)
    return node


def is_ours(node: Any) -> bool:
    return stamps.KEY in node


class Feeds:
    """The links of a tree as they would be without our nodes. `socket.links` would search them all each time."""

    def __init__(self, tree: Any) -> None:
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
