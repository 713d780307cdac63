"""Lets a layer follow a value that is typed into one of the user's nodes.

The value moves to a small node beside it, which feeds both, and moves back when the layers come off.
A driver would leave it in place, but Blender reports one inside a tree as a dependency cycle. So only
values that are animated get one.
"""

from typing import Any

from bpy_extras.anim_utils import action_get_channelbag_for_slot

from .. import stamps
from ..slots import plain
from .marks import add_node

_HOLDERS = {"RGBA": "ShaderNodeRGB", "VALUE": "ShaderNodeValue"}


def is_animated(socket: Any) -> bool:
    animation = socket.id_data.animation_data
    if animation is None:
        return False
    strips = (strip for track in animation.nla_tracks for strip in track.strips)
    bags = (action_get_channelbag_for_slot(user.action, user.action_slot) for user in (animation, *strips))
    curves = [*animation.drivers, *(curve for bag in bags if bag for curve in bag.fcurves)]
    path = socket.path_from_id("default_value")
    return any(curve.data_path == path for curve in curves)


def hold(socket: Any, row: int) -> Any:
    """Returns the output that now gives the socket its value."""
    holder = add_node(socket.id_data, _HOLDERS[socket.type], label=socket.name)
    left, top = socket.node.location_absolute
    holder.location, holder.hide = (left, top + 40 * (row + 1)), True
    holder[stamps.KEY]["held"] = repr(plain(socket.default_value))
    holder.outputs[0].default_value = socket.default_value
    socket.id_data.links.new(holder.outputs[0], socket)
    return holder.outputs[0]


def value_of(socket: Any, link: Any) -> Any:
    """What an input would be without our nodes. A script may have set it behind the link."""
    value = getattr(socket, "default_value", None)
    is_held = link is not None and stamps.field(link.from_node, "held") == repr(plain(value))
    return link.from_socket.default_value if is_held else value


def release(tree: Any) -> None:
    """Puts the held values back. A holder that the user has animated becomes theirs."""
    # A write may make Blender drop dead links, so all are read first.
    values = {}
    for link in tree.links:
        if stamps.field(link.from_node, "held") is not None:
            if is_animated(link.from_socket):
                del link.from_node[stamps.KEY]
            elif stamps.KEY not in link.to_node:
                values[link.to_socket] = value_of(link.to_socket, link)
    for socket, value in values.items():
        socket.default_value = value
