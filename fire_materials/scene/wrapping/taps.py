"""Adds small nodes of ours to the user's tree, and feeds them from the user's sockets."""

from collections.abc import Collection
from typing import Any

from bpy.types import NodeSocket

from ...graph.groups import label_of
from ...graph.values import Color, Float, Value, Vector
from .. import drivers
from ..slots import plain
from . import held_values
from .channels import CHANNELS
from .marks import Feeds, add_node

_MIX_SOCKETS: dict[type[Value], tuple[str, int, int]] = {
    Float: ("FLOAT", 2, 0),
    Vector: ("VECTOR", 4, 1),
    Color: ("RGBA", 6, 2),
}


def constant(value: Any) -> Any:
    """What a reading's value is for good, or None if it can vary."""
    if not isinstance(value, NodeSocket):
        return value
    return None if value.is_output or held_values.is_animated(value) else plain(getattr(value, "default_value", None))


class Taps:
    """Works in a material or a node group. `added` lists the nodes that it has made."""

    def __init__(self, owner: Any, live: Collection[str] = ()) -> None:
        """Typed-in values of the `live` channels are followed. Others are copied."""
        self.live = live
        self.owner = owner
        self.tree = getattr(owner, "node_tree", owner)
        self.feeds = Feeds(self.tree)
        self.added: list[Any] = []
        self._mesh_normal: Any = None
        self._held: dict[Any, Any] = {}

    def add(self, idname: str, inputs: dict[Any, Any], **properties: Any) -> Any:
        node = add_node(self.tree, idname, hide=True, **properties)
        self.added.append(node)
        for key, value in inputs.items():
            self.feed(node.inputs[key], value)
        return node

    def value(self, socket: Any, *, live: bool = True) -> Any:
        """What an input gets. With `live`, later edits of a typed-in value reach the layers too."""
        if source := self.feeds.source(socket):
            return source
        if not (live and self.live) or socket in self.feeds.links or held_values.is_animated(socket):
            return socket
        if socket not in self._held:
            self._held[socket] = held_values.hold(socket, row=len(self._held))
        return self._held[socket]

    def feed(self, socket: Any, value: Any) -> None:
        if not isinstance(value, NodeSocket):
            # Each write makes Blender look over every tree in the file.
            if plain(socket.default_value) != value:
                socket.default_value = value
        elif value.is_output:
            self.tree.links.new(value, socket)
        else:
            self.feed(socket, plain(value.default_value))  # type: ignore[attr-defined]
            if held_values.is_animated(value):
                self._follow(socket, value)

    def _follow(self, socket: Any, source: Any) -> None:
        path = ("node_tree." if self.owner.id_type == "MATERIAL" else "") + source.path_from_id("default_value")
        is_array = source.type in ("RGBA", "VECTOR")
        for index in range(min(3, len(source.default_value))) if is_array else (-1,):
            followed = drivers.Source(self.owner, f"{path}[{index}]" if is_array else path)
            drivers.drive(socket, "default_value", "value", {"value": followed}, index)

    def mesh_normal(self) -> Any:
        if self._mesh_normal is None:
            self._mesh_normal = self.add("ShaderNodeNewGeometry", {}).outputs["Normal"]
            # A collapsed node is as tall as its sockets.
            for socket in self._mesh_normal.node.outputs:
                socket.hide = socket != self._mesh_normal
        return self._mesh_normal

    def mix(self, channel: str, factor: Any, a: Any, b: Any, blend: str = "MIX") -> Any:
        """Of two values of a channel. Only colours have other blends."""
        if blend == "MIX" and constant(a) is not None and constant(a) == constant(b):
            return a
        data_type, first, result = _MIX_SOCKETS[CHANNELS[channel].kind]
        settings = {"data_type": data_type, "blend_type": blend, "label": label_of(channel)}
        return self.add("ShaderNodeMix", {0: factor, first: a, first + 1: b}, **settings).outputs[result]

    def scaled(self, color: Any, factor: Any) -> Any:
        if constant(factor) == 1:
            return color
        return self.add(
            "ShaderNodeMix", {0: factor, 6: (0.0, 0.0, 0.0, 1.0), 7: color}, data_type="RGBA", clamp_factor=False
        ).outputs[2]

    def share(self, color: Any, total: Any) -> Any:
        """Of the total's brightness."""
        part, whole = (self.add("ShaderNodeRGBToBW", {0: value}).outputs[0] for value in (color, total))
        return self.add("ShaderNodeMath", {0: part, 1: whole}, operation="DIVIDE").outputs[0]
