"""Lets a layer follow a value that is typed into one of the user's nodes.

The value moves to a small node beside it, which feeds both, and moves back when the layers come off.
A driver would leave it in place, but Blender reports one inside a tree as a dependency cycle. So only
values that are animated get one.
"""

from typing import Any

from bpy.types import NodeTree

from .. import animation, stamps
from ..slots import plain
from .marks import LayerNode, add_node, is_ours

_HOLDERS = {"RGBA": "ShaderNodeRGB", "VALUE": "ShaderNodeValue"}


def is_animated(socket: Any) -> bool:
    data = socket.id_data
    may_be = data.animation_data is not None and hasattr(socket, "default_value")
    return may_be and animation.is_animated(data, socket.path_from_id("default_value"))


def hold(socket: Any, row: int) -> Any:
    """Returns the output that now gives the socket its value."""
    holder = add_node(socket.id_data, _HOLDERS[socket.type], label=socket.name)
    left, top = socket.node.location_absolute
    holder.location, holder.hide = (left, top + 40 * (row + 1)), True
    LayerNode(holder).held = repr(plain(socket.default_value))
    holder.outputs[0].default_value = socket.default_value
    socket.id_data.links.new(holder.outputs[0], socket)
    return holder.outputs[0]


def unheld(socket: Any, link: Any) -> Any:
    """What an input would be without our nodes. A script may have set it behind the link."""
    value = getattr(socket, "default_value", None)
    is_held = link is not None and LayerNode(link.from_node).held == repr(plain(value))
    return link.from_socket.default_value if is_held else value


def release(tree: NodeTree) -> None:
    """Puts the held values back. A holder that the user has animated becomes theirs."""
    # A write may make Blender drop dead links, so all are read first.
    values = {}
    for link in tree.links:
        if LayerNode(link.from_node).held is not None:
            if is_animated(link.from_socket):
                stamps.erase(link.from_node)  # type: ignore[arg-type]
            elif not is_ours(link.to_node):
                values[link.to_socket] = unheld(link.to_socket, link)
    for socket, value in values.items():
        socket.default_value = value
