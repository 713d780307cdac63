"""Godot's shading language."""

from collections.abc import Sequence
from typing import Any

from ..groups import Port
from ..values import Color
from . import Dialect, godot_library, identifier, number


class Godot(Dialect):
    types = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}
    functions = {
        "widen": "vec3({0})",
        "to_number": "float({0})",
        "saturate": "clamp({0}, 0.0, 1.0)",
        "mix": "mix({0}, {1}, {2})",
        "divide": "safe_divide({0}, {1})",
        "divide_vector": "safe_divide3({0}, {1})",
        "minimum": "min({0}, {1})",
        "maximum": "max({0}, {1})",
        "absolute": "abs({0})",
        "floor": "floor({0})",
        "fraction": "fract({0})",
        "sine": "sin({0})",
        "sqrt": "safe_sqrt({0})",
        "power": "safe_pow({0}, {1})",
        "floored_modulo": "safe_mod({0}, {1})",
        "dot_product": "dot({0}, {1})",
        "length": "length({0})",
        "cross_product": "cross({0}, {1})",
        "normalize": "safe_normalize({0})",
        "remap": "linear_remap({0}, {1}, {2}, {3}, {4})",
        "smooth_remap": "smooth_remap({0}, {1}, {2}, {3}, {4})",
        "frame": "scene_frame({0}, {1})",
    }

    def uniforms(self, controls: Sequence[tuple[Port, Any]]) -> str:
        panels: dict[str, list[str]] = {"": []}
        for port, value in controls:
            panels.setdefault(port.panel, []).append(_declaration(port, value))
        groups = ([f"group_uniforms {identifier(panel)};"] * bool(panel) + lines for panel, lines in panels.items())
        return "\n\n".join("\n".join(lines) for lines in groups if lines) + "\ngroup_uniforms;" * (len(panels) > 1)

    def image_reader(self, name: str, tile: bool, interpolation: str, extend: bool = False) -> str:
        return godot_library.reader(name, tile, interpolation, extend)

    def ramp_reader(self, name: str) -> str:
        return godot_library.ramp_reader(name)

    def helpers(self, code: str) -> list[str]:
        return godot_library.needed_by(code)


def _declaration(port: Port, value: Any) -> str:
    settings, hint = dict(port.settings), ""
    about = settings["description"] + ". Linear RGB" * (port.kind is Color)
    low, high = settings.get("min_value"), settings.get("max_value")
    if isinstance(value, tuple):
        kind = f"vec{len(value)}"
        default = f"{kind}({', '.join(map(number, value))})"
        about += "" if low is None else f". From {low:g} to {high:g}"
    else:
        kind, default = type(value).__name__, number(value) if isinstance(value, float) else str(value).lower()
        if low is not None and high is not None:
            hint = f" : hint_range({low}, {high})" if kind == "int" else f" : hint_range({number(low)}, {number(high)})"
    return f"/** {about}. */\nuniform {kind} {port.name}{hint} = {default};"
