"""Reads the channels of whatever feeds a Material Output: one BSDF, mixed shaders or node groups."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import bpy

from ...graph.groups import label_of
from .. import linking, parts
from . import checksums
from .channels import CHANNELS, Reading
from .taps import Taps, constant

_BLACK = (0.0, 0.0, 0.0, 1.0)
_SOCKETS = {
    "color": ("Base Color", "Color"),
    "roughness": ("Roughness",),
    "metallic": ("Metallic",),
    "normal": ("Normal",),
    "emission_color": ("Emission Color", "Emissive Color"),
    "emission_strength": ("Emission Strength",),
    "alpha": ("Alpha",),
    "clear": ("Transmission Weight",),
}
# A link into one of these makes EEVEE compile for a see-through surface, which is slower.
_NEVER_HELD = ("alpha", "clear")
_GROUP_INPUTS = {"occlusion": ("Occlusion", "Ambient Occlusion", "AO"), "height": ("Height",)}
_MATTE = ("BSDF_DIFFUSE", "BSDF_TRANSLUCENT", "BSDF_SHEEN", "BSDF_TOON", "SUBSURFACE_SCATTERING")
_IMPLIED: dict[str, Reading] = {
    **{name: {"plain": 1.0, "roughness": 1.0} for name in _MATTE},
    "BSDF_PRINCIPLED": {"plain": 1.0},
    "BSDF_GLOSSY": {"metallic": 1.0},
    "BSDF_METALLIC": {"metallic": 1.0},
    "BSDF_GLASS": {"clear": 1.0},
    "BSDF_REFRACTION": {"clear": 1.0},
    "EEVEE_SPECULAR": {"plain": 1.0, "emission_strength": 1.0},
}
# A side of a mix that lacks one of these has none of it. For the rest, the other side stands alone.
_AMOUNTS = ("metallic", "alpha", "plain", "clear")
_EMISSION = ("emission_color", "emission_strength")
# The groups of MToon 1 and 0 work out their own light and emit it. Their paint is the product of two inputs.
_PAINTS = (("Lit Color", "Lit Color Texture Color"), ("DiffuseColor", "MainTexture"))

_Outside = Mapping[str, Reading]
"""For a reader inside a group: what each of the group's shader inputs brings, by its identifier."""


class Reader(Taps):
    """Adds only the nodes that the `wanted` channels need."""

    def __init__(self, owner: Any, wanted: Collection[str], live: Collection[str] = ()) -> None:
        super().__init__(owner, live)
        self.wanted = wanted
        self.outside: _Outside = {}

    def material(self, output: Any) -> Reading:
        """Every wanted channel that the material has, and always a normal. `output` may be None."""
        found = {}
        if output is not None:
            surface, displacement = output.inputs["Surface"], output.inputs["Displacement"]
            found = self.shader(surface)
            sources = {"shader": self.feeds.source(surface), "displacement": self.feeds.source(displacement)}
            found |= {name: s for name, s in (sources | {"height": self._height(displacement)}).items() if s}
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
            found = self._mix_shader(*node.inputs)
        elif node.type == "ADD_SHADER":
            found = self._added(*map(self.shader, node.inputs))
        elif node.type == "GROUP":
            found = self._group(node, source)
        elif node.type == "GROUP_INPUT":
            found = self.outside.get(source.identifier, {})
        elif node.type == "BSDF_TRANSPARENT":
            found = {"alpha": 0.0}
        elif node.type in ("EMISSION", "BACKGROUND"):
            color, strength = (self.value(s, live="emission_color" in self.live) for s in node.inputs[:2])
            found = {"color": _BLACK, "emission_color": color, "emission_strength": strength}
        else:
            found = self._bsdf(node)
        return {name: value for name, value in found.items() if name in self.wanted}

    def _bsdf(self, node: Any) -> Reading:
        found = {}
        for channel, names in _SOCKETS.items():
            socket = next((node.inputs[name] for name in names if name in node.inputs), None)
            if socket is not None and channel in self.wanted and (channel != "normal" or self.feeds.source(socket)):
                found[channel] = self.value(socket, live=channel in self.live and channel not in _NEVER_HELD)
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

    def _mix_shader(self, factor: Any, first: Any, second: Any) -> Reading:
        # An empty side is black.
        a, b = (self.shader(s) if self.feeds.source(s) else {"color": _BLACK, "plain": 1.0} for s in (first, second))
        is_for_camera = getattr(self.feeds.source(factor), "identifier", "") == "Is Camera Ray"
        if is_for_camera and _is_hole(a) and _only_glows(b) and "emission_color" in b:
            # An unlit glTF material. It lights nothing, so its glow is its paint.
            return {"color": self._glow(b), "plain": 1.0, "roughness": 1.0}
        return self._mixed(a, b, lambda: self.value(factor))

    def _mixed(self, a: Reading, b: Reading, factor: Callable[[], Any]) -> Reading:
        if not (_is_hole(a) or _is_hole(b)) and "emission_color" in a | b:
            a, b = (side | {"emission_color": self._glow(side), "emission_strength": 1.0} for side in (a, b))
        found = b | a
        for name in found:
            sides = [self._side(side, name) for side in (a, b)]
            if None not in sides and sides[0] != sides[1]:
                found[name] = self.mix(name, factor(), *sides)
        return found

    def _side(self, side: Reading, name: str) -> Any:
        if name in side or (_is_hole(side) and name != "alpha"):
            return side.get(name)
        return self.mesh_normal() if name == "normal" else CHANNELS[name].default if name in _AMOUNTS else None

    def _glow(self, reading: Reading) -> Any:
        if "emission_color" not in reading or constant(reading.get("emission_strength", 0.0)) == 0:
            return _BLACK
        return self.scaled(*(reading[name] for name in _EMISSION))

    def _added(self, a: Reading, b: Reading) -> Reading:
        """Colours and glows add up. For the rest, each lit side counts by its brightness."""
        lit, other = sorted((a, b), key=lambda side: ("color" not in side, _only_glows(side)))
        found = dict(lit)
        if "color" in other and not _only_glows(other):
            total = self.mix("color", 1.0, lit["color"], other["color"], "ADD")
            rest = [{name: v for name, v in side.items() if name not in ("color", *_EMISSION)} for side in (lit, other)]
            found |= self._mixed(rest[0], rest[1], cache(lambda: self.share(other["color"], total))) | {"color": total}
        if "emission_color" in other:
            found["emission_color"] = self.mix("emission_color", 1.0, self._glow(lit), self._glow(other), "ADD")
            found["emission_strength"] = 1.0
        return found

    def _group(self, node: Any, output: Any) -> Reading:
        """The group itself stays as it is. A copy with more sockets stands beside it."""
        if node.node_tree is None:
            return {}
        outside = {s.identifier: self.shader(s) for s in node.inputs if s.type == "SHADER" and self.feeds.source(s)}
        # Constants go into the copy, so that what depends on them stays constant.
        fixed = {key: {name: constant(v) for name, v in sorted(side.items())} for key, side in outside.items()}
        key = f"{checksums.of_tree(node.node_tree)} {output.identifier} {sorted(self.wanted)} {fixed}"
        tree = parts.shared(
            bpy.data.node_groups,
            f".{node.node_tree.name} Inputs",
            key,
            lambda name: self._tapped(node, output, fixed, name),
        )
        end = _end_of(tree)
        taps = {name: end.inputs[_tap(name)] for name in sorted(self.wanted) if end and _tap(name) in end.inputs}
        found = {name: None if socket.is_linked else constant(socket) for name, socket in taps.items()}
        if None in found.values():
            twin = self.add("ShaderNodeGroup", {}, node_tree=tree)
            given = {_tap(name, key): value for key, side in outside.items() for name, value in side.items()}
            theirs = {socket.identifier: socket for socket in node.inputs}
            for ours in twin.inputs:
                socket = theirs.get(ours.identifier)
                if socket is None:
                    self.feed(ours, given[ours.name])
                elif self.feeds.source(socket) or hasattr(socket, "default_value"):
                    self.feed(ours, self.value(socket, live=False))
            found = {name: twin.outputs[_tap(name)] if value is None else value for name, value in found.items()}
        return self._painted(node, found) or found

    def _painted(self, node: Any, found: Reading) -> Reading:
        """The channels of an MToon group, unless it draws an outline."""
        names = next((names for names in _PAINTS if all(name in node.inputs for name in names)), None)
        if names is None or constant(node.inputs.get("Is Outline")):
            return {}
        tint, texture = (self.value(node.inputs[name], live=False) for name in names)
        color = self.mix("color", 1.0, tint, texture, "MULTIPLY")
        return {"color": color, "plain": 1.0, "roughness": 1.0, "alpha": found.get("alpha", 1.0)}

    def _tapped(self, node: Any, output: Any, fixed: _Outside, name: str) -> Any:
        tree = parts.part(linking.local_copy(node.node_tree))
        tree.name, tree.use_fake_user = name, False
        if end := _end_of(tree):
            inside = Reader(tree, self.wanted)
            start = inside.add("NodeGroupInput", {})

            def taken_in(channel: str, key: str) -> Any:
                _declare(tree, channel, _tap(channel, key), "INPUT")
                return start.outputs[_tap(channel, key)]

            inside.outside = {
                key: {channel: taken_in(channel, key) if value is None else value for channel, value in side.items()}
                for key, side in fixed.items()
            }
            found = inside.shader(next(socket for socket in end.inputs if socket.identifier == output.identifier))
            for channel, value in found.items():
                _declare(tree, channel, _tap(channel), "OUTPUT")
                inside.feed(end.inputs[_tap(channel)], value)
        return tree


def _is_hole(reading: Reading) -> bool:
    return reading.keys() <= {"alpha"}


def _only_glows(reading: Reading) -> bool:
    return "plain" not in reading and constant(reading.get("color")) == _BLACK


def _end_of(tree: Any) -> Any:
    return next((node for node in tree.nodes if node.type == "GROUP_OUTPUT" and node.is_active_output), None)


def _tap(channel: str, through: str = "") -> str:
    return f"Wrapped {label_of(channel)} {through}".strip()


def _declare(tree: Any, channel: str, name: str, direction: str) -> None:
    tree.interface.new_socket(name, in_out=direction, socket_type=f"NodeSocket{CHANNELS[channel].kind.__name__}")
