"""Reads the PBR inputs of whatever feeds a Material Output: one BSDF, mixed shaders or node groups."""

from collections.abc import Collection
from typing import Any, NamedTuple

import bpy
from bpy.types import NodeTree

from ...graph.groups import Port, label_of
from ...graph.values import Color, Float, Shader, Value, Vector
from .. import drivers, linking, parts
from ..slots import plain
from . import checksums, held_values
from .marks import Feeds, add_node


class Channel(NamedTuple):
    kind: type[Value]
    default: Any = None
    """What a layer gets from a material that has no such input."""


CHANNELS = {
    "shader": Channel(Shader),
    "color": Channel(Color, (0.8, 0.8, 0.8, 1.0)),
    "roughness": Channel(Float, 0.5),
    "metallic": Channel(Float, 0.0),
    # In world space. Without a normal map it is the mesh's own.
    "normal": Channel(Vector),
    "emission_color": Channel(Color, (0.0, 0.0, 0.0, 1.0)),
    "emission_strength": Channel(Float, 0.0),
    "alpha": Channel(Float, 1.0),
    # 1 where the shader is an ordinary lit surface that these channels describe. 0 for glass, emission and toon.
    "plain": Channel(Float, 0.0),
    "displacement": Channel(Vector),
    # What feeds a Displacement or Bump node, or else a group's input of that name.
    "height": Channel(Float, 0.5),
    # What feeds a group's input of that name, as in a glTF import.
    "occlusion": Channel(Float, 1.0),
}

Reading = dict[str, Any]
"""By channel: a constant, an output socket, or an unlinked input socket whose value is to be followed."""

_BLACK = (0.0, 0.0, 0.0, 1.0)
_SOCKETS = {
    "color": ("Base Color", "Color"),
    "roughness": ("Roughness",),
    "metallic": ("Metallic",),
    "normal": ("Normal",),
    "emission_color": ("Emission Color", "Emissive Color"),
    "emission_strength": ("Emission Strength",),
    "alpha": ("Alpha",),
}
_GROUP_INPUTS = {"occlusion": ("Occlusion", "Ambient Occlusion", "AO"), "height": ("Height",)}
_IMPLIED: dict[str, Reading] = {
    "BSDF_PRINCIPLED": {"plain": 1.0},
    "BSDF_DIFFUSE": {"plain": 1.0, "roughness": 1.0},
    "BSDF_GLOSSY": {"metallic": 1.0},
    "BSDF_METALLIC": {"metallic": 1.0},
    "EEVEE_SPECULAR": {"plain": 1.0, "emission_strength": 1.0},
}
# A side of a mix that lacks one of these has none of it. For the rest, the other side stands alone.
_AMOUNTS = ("metallic", "emission_strength", "alpha", "plain")
_MIX_SOCKETS: dict[type[Value], tuple[str, int, int]] = {
    Float: ("FLOAT", 2, 0),
    Vector: ("VECTOR", 4, 1),
    Color: ("RGBA", 6, 2),
}


def ports(*names: str) -> list[Port]:
    """The inputs of a layer's graph that take these channels."""
    made = []
    for name in names:
        kind, default = CHANNELS[name]
        settings = ("hide_value", True) if default is None else ("default_value", default)
        made.append(Port(name, label_of(name), kind, settings=(settings,)))
    return made


class Reader:
    """Adds to a material or node group only what the `wanted` channels need. `added` lists those nodes."""

    def __init__(self, owner: Any, wanted: Collection[str], live: Collection[str] = ()) -> None:
        """Typed-in values of the `live` channels are followed. Others are copied."""
        self.live = live
        self.owner = owner
        self.tree = tree = getattr(owner, "node_tree", owner)
        self.wanted = wanted
        self.feeds = Feeds(tree)
        self.added: list[Any] = []
        self._mesh_normal: Any = None
        self._held: dict[Any, Any] = {}

    def material(self, output: Any) -> Reading:
        """Every wanted channel that the material has, and always a normal."""
        found = self.shader(output.inputs["Surface"])
        for name in ("shader", "displacement"):
            if link := self.feeds.link(output.inputs["Surface" if name == "shader" else "Displacement"]):
                found[name] = link.from_socket
        if height := self._height(output.inputs["Displacement"]):
            found["height"] = height
        for name, labels in _GROUP_INPUTS.items():
            sockets = (node.inputs.get(label) for node in self.tree.nodes if node.type == "GROUP" for label in labels)
            if name not in found and (source := next(filter(None, map(self.feeds.source, sockets)), None)):
                found[name] = source
        if "normal" in self.wanted and "normal" not in found:
            found["normal"] = self.mesh_normal()
        return found

    def shader(self, socket: Any) -> Reading:
        source = self.feeds.source(socket)
        if source is None:
            return {}
        node = source.node
        if source.type != "SHADER":
            found = {"color": _BLACK, "emission_color": source, "emission_strength": 1.0}
        elif node.type == "MIX_SHADER":
            found = self._mixed(self.shader(node.inputs[1]), self.shader(node.inputs[2]), node.inputs[0])
        elif node.type == "ADD_SHADER":
            found = _added(*map(self.shader, node.inputs))
        elif node.type == "GROUP":
            found = self._group(node, source)
        elif node.type == "BSDF_TRANSPARENT":
            found = {"alpha": 0.0}
        elif node.type in ("EMISSION", "BACKGROUND"):
            color, strength = (self._value(s, live="emission_color" in self.live) for s in node.inputs[:2])
            found = {"color": _BLACK, "emission_color": color, "emission_strength": strength}
        else:
            found = self._bsdf(node)
        return {name: value for name, value in found.items() if name in self.wanted}

    def mesh_normal(self) -> Any:
        if self._mesh_normal is None:
            self._mesh_normal = self._add("ShaderNodeNewGeometry").outputs["Normal"]
            # A collapsed node is as tall as its sockets.
            for socket in self._mesh_normal.node.outputs:
                socket.hide = socket != self._mesh_normal
        return self._mesh_normal

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, float | tuple):
            # Each write makes Blender look over every tree in the file.
            if plain(socket.default_value) != value:
                socket.default_value = value
        elif value.is_output:
            self.tree.links.new(value, socket)
        else:
            self.feed(socket, plain(value.default_value))
            if held_values.is_animated(value):
                self._follow(socket, value)

    def _follow(self, socket: Any, source: Any) -> None:
        path = ("node_tree." if self.owner.id_type == "MATERIAL" else "") + source.path_from_id("default_value")
        is_array = hasattr(source.default_value, "__len__")
        for index in range(min(3, len(source.default_value))) if is_array else (-1,):
            followed = drivers.Source(self.owner, f"{path}[{index}]" if is_array else path)
            drivers.drive(socket, "default_value", "value", {"value": followed}, index)

    def _add(self, idname: str, **properties: Any) -> Any:
        self.added.append(add_node(self.tree, idname, hide=True, **properties))
        return self.added[-1]

    def _value(self, socket: Any, *, live: bool = True) -> Any:
        """With `live`, later edits of an unlinked value reach the layers too."""
        if source := self.feeds.source(socket):
            return source
        if not (live and self.live) or socket in self.feeds.links or held_values.is_animated(socket):
            return socket
        if socket not in self._held:
            self._held[socket] = held_values.hold(socket, row=len(self._held))
        return self._held[socket]

    def _bsdf(self, node: Any) -> Reading:
        found = {}
        for channel, names in _SOCKETS.items():
            socket = next((node.inputs[name] for name in names if name in node.inputs), None)
            if socket is not None and channel in self.wanted and (channel != "normal" or self.feeds.source(socket)):
                # Any link into Alpha makes EEVEE treat the surface as see-through, which is slower.
                found[channel] = self._value(socket, live=channel in self.live and channel != "alpha")
        if "Normal" in node.inputs and (height := self._height(node.inputs["Normal"])):
            found["height"] = height
        return found | _IMPLIED.get(node.type, {})

    def _height(self, socket: Any) -> Any:
        source = self.feeds.source(socket)
        if source is None or source.node.type == "VECTOR_DISPLACEMENT":
            return None
        if source.node.type in ("DISPLACEMENT", "BUMP"):
            return self.feeds.source(source.node.inputs["Height"])
        return source if source.node.type == "TEX_IMAGE" and socket.name == "Displacement" else None

    def _mixed(self, a: Reading, b: Reading, factor: Any) -> Reading:
        found = b | a
        for name in found:
            kind, default = CHANNELS[name]
            sides = [a.get(name), b.get(name)]
            for index, side in enumerate((a, b)):
                is_hole = side.keys() <= {"alpha"}
                if name not in side and (name == "alpha" or (name in _AMOUNTS and not is_hole)):
                    sides[index] = default
                elif name not in side and name == "normal" and not is_hole:
                    sides[index] = self.mesh_normal()
            if None not in sides and sides[0] != sides[1]:
                data_type, first, result = _MIX_SOCKETS[kind]
                node = self._add("ShaderNodeMix", data_type=data_type, label=label_of(name))
                for index, value in ((0, self._value(factor)), (first, sides[0]), (first + 1, sides[1])):
                    self.feed(node.inputs[index], value)
                found[name] = node.outputs[result]
        return found

    def _group(self, node: Any, output: Any) -> Reading:
        """The group itself stays as it is. A copy with more outputs stands beside it."""
        if node.node_tree is None:
            return {}
        if not _makes_shaders(node.node_tree):
            return self._passed_through(node)
        key = f"{checksums.of_tree(node.node_tree)} {output.identifier} {sorted(self.wanted)}"
        tree = parts.shared(
            bpy.data.node_groups, f".{node.node_tree.name} Inputs", key, lambda name: self._tapped(node, output, name)
        )
        taps = [name for name in sorted(self.wanted) if _tap(name) in tree.interface.items_tree]
        found = {}
        if taps:
            twin = self._add("ShaderNodeGroup", node_tree=tree)
            for theirs, ours in zip(node.inputs, twin.inputs, strict=True):
                if self.feeds.source(theirs) or hasattr(theirs, "default_value"):
                    self.feed(ours, self._value(theirs, live=False))
            found = {name: twin.outputs[_tap(name)] for name in taps}
        # Made partly inside the group and partly outside, the shader is more than these channels say.
        outside = self._passed_through(node)
        return found | outside | {"plain": 0.0} if outside else found

    def _passed_through(self, node: Any) -> Reading:
        return next(filter(None, (self.shader(socket) for socket in node.inputs if socket.type == "SHADER")), {})

    def _tapped(self, node: Any, output: Any, name: str) -> Any:
        tree = parts.part(linking.local_copy(node.node_tree))
        tree.name, tree.use_fake_user = name, False
        end = next((n for n in tree.nodes if n.type == "GROUP_OUTPUT" and n.is_active_output), None)
        if end is not None:
            inside = Reader(tree, self.wanted)
            found = inside.shader(next(socket for socket in end.inputs if socket.identifier == output.identifier))
            for channel, value in found.items():
                socket_type = f"NodeSocket{CHANNELS[channel].kind.__name__}"
                tree.interface.new_socket(_tap(channel), in_out="OUTPUT", socket_type=socket_type)
                inside.feed(end.inputs[_tap(channel)], value)
        return tree


def _makes_shaders(tree: NodeTree) -> bool:
    return any(s.type == "SHADER" for node in tree.nodes if node.type != "GROUP_INPUT" for s in node.outputs)


def _tap(channel: str) -> str:
    return f"Wrapped {label_of(channel)}"


def _added(a: Reading, b: Reading) -> Reading:
    """The lit side, with the other's emission."""
    lit, other = (b, a) if a.get("color", _BLACK) is _BLACK else (a, b)
    glow = {name: value for name, value in other.items() if name.startswith("emission")}
    return lit | glow if other.get("color", _BLACK) is _BLACK else other | lit
