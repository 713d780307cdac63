"""Godot's text format for scenes and resources."""

import base64
import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from ... import working_space
from ...graph.dialects import number
from ...textures import Pixels

_RAMP_WIDTH = 2048
_PIECES_OF_A_CURVE = 8


class Raw(str):
    """Text that is already in Godot's format."""


def made(kind: str, *numbers: float) -> Raw:
    return Raw(f"{kind}({', '.join(map(number, numbers))})")


def spelled(value: Any) -> str:
    if isinstance(value, Raw):
        return value
    if isinstance(value, tuple):
        return made(f"Vector{len(value)}", *value)
    return number(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


class Document:
    """A scene or a resource. Paths in it are relative, so its folder may go anywhere in a project."""

    def __init__(self) -> None:
        self.externals: dict[str, str] = {}
        self.resources: list[str] = []
        self.nodes: list[str] = []

    def external(self, kind: str, path: str) -> Raw:
        self.externals.setdefault(path, kind)
        return Raw(f'ExtResource("{list(self.externals).index(path) + 1}")')

    def resource(self, kind: str, properties: Mapping[str, Any]) -> Raw:
        name = f"{kind}_{len(self.resources) + 1}"
        self.resources.append(_section("sub_resource", {"type": kind, "id": name}, properties))
        return Raw(f'SubResource("{name}")')

    def node(self, name: str, kind: str, parent: str | None, **properties: Any) -> None:
        place = {} if parent is None else {"parent": parent}
        self.nodes.append(_section("node", {"name": name, "type": kind, **place}, properties))

    def as_scene(self) -> str:
        return self._text(_section("gd_scene", {"format": 4}), *self.nodes)

    def as_resource(self, kind: str, properties: Mapping[str, Any]) -> str:
        return self._text(_section("gd_resource", {"type": kind, "format": 4}), _section("resource", {}, properties))

    def _text(self, heading: str, *ending: str) -> str:
        externals = (
            _section("ext_resource", {"type": kind, "path": path, "id": str(index)})
            for index, (path, kind) in enumerate(self.externals.items(), 1)
        )
        return "\n".join([heading, *externals, *self.resources, *ending])

    def ramp(self, ramp: Any) -> Raw:
        """A Color Ramp as a gradient of linear colours."""
        stops = [(stop.position, stop.color) for stop in ramp.elements]
        is_constant = ramp.interpolation == "CONSTANT"
        if ramp.color_mode != "RGB" or ramp.interpolation not in ("LINEAR", "CONSTANT"):
            ends = sorted({0.0, 1.0, *(position for position, _ in stops)})
            places = [p for a, b in pairwise(ends) for p in np.linspace(a, b, _PIECES_OF_A_CURVE, endpoint=False)]
            stops, is_constant = [(place, ramp.evaluate(place)) for place in (*places, 1.0)], False
        gradient = {
            "interpolation_mode": int(is_constant),
            "offsets": made("PackedFloat32Array", *(position for position, _ in stops)),
            "colors": made(
                "PackedColorArray", *(part for _, color in stops for part in working_space.from_scene(color))
            ),
        }
        texture = {"gradient": self.resource("Gradient", gradient), "width": _RAMP_WIDTH, "use_hdr": True}
        return self.resource("GradientTexture1D", texture)


def _section(tag: str, fields: Mapping[str, Any], properties: Mapping[str, Any] | None = None) -> str:
    heading = " ".join([tag, *(f"{key}={spelled(value)}" for key, value in fields.items())])
    return f"[{heading}]\n" + "".join(f"{key} = {spelled(value)}\n" for key, value in (properties or {}).items())


def texture(pixels: Pixels) -> str:
    """A resource and not a picture file, which Godot would import with compression and mipmaps."""
    data = base64.b64encode(pixels[::-1].clip(-6e4, 6e4).astype("<f2").tobytes()).decode()
    height, width = pixels.shape[:2]
    fields = f'"format": "RGBAHalf", "height": {height}, "mipmaps": false, "width": {width}'
    document = Document()
    image = document.resource("Image", {"data": Raw(f'{{{fields}, "data": PackedByteArray("{data}")}}')})
    return document.as_resource("ImageTexture", {"image": image})
