"""Light gathered through cones, which each engine does in its own way and with the same result.

A cone shows a light at full strength while that lies within its angle of its axis. So a cone around the
normal is a band, and one around the mirror direction is a highlight.
"""

from collections.abc import Mapping, Sequence
from functools import cache, reduce
from math import pi
from typing import Any, NamedTuple

from ...graph.groups import Graph, Port, group, label_of
from ...graph.maths import dot, maximum, minimum, remap
from ...graph.values import Float, Shader, Vector, apply, native
from .controls import MOST_BANDS


class Cone(NamedTuple):
    axis: Vector
    angle: Float
    blur: Float
    """The angle over which it fades, inward from its edge."""
    color: Vector


# One for each lit band, and the highlight.
_NAMES = [[f"{field}_{number + 1}" for field in Cone._fields] for number in range(MOST_BANDS)]
PORTS = [
    Port(name, label_of(name), kind)
    for names in _NAMES
    for name, kind in zip(names, Cone.__annotations__.values(), strict=True)
]


def as_inputs(cones: Sequence[Cone]) -> dict[str, Any]:
    return dict(zip((port.name for port in PORTS), (value for cone in cones for value in cone), strict=True))


def add_shaders(*shaders: Shader) -> Shader:
    return reduce(lambda a, b: Shader(native("ShaderNodeAddShader", {0: a, 1: b})), shaders)


def _sky_share(angle: Float) -> Float:
    """How much of an even sky a cone gathers, where a matte surface gathers 1."""
    return apply("cosine", angle) * -2.0 + 2.0


@group("Toon Cone Sky")
def _with_sky(total: Vector, angle: Float, blur: Float, color: Vector) -> Vector:
    return color * _sky_share(angle - minimum(blur, angle) * 0.5) + total


def sky_gathered(cones: Sequence[Cone]) -> Vector:
    """The colour that the cones show under an even white sky."""
    total: Any = (0.0, 0.0, 0.0)
    for cone in cones:
        total = _with_sky(total, cone.angle, cone.blur, cone.color)
    return total


@group("Toon Cone for Cycles")
def _toon_bsdf(axis: Vector, angle: Float, blur: Float, color: Vector) -> Shader:
    """Always the diffuse kind, because a fire's light hides from glossy rays."""
    size = maximum(angle - blur, 0.0)
    inputs = {"Color": color * _sky_share(angle), "Size": size * (2 / pi), "Smooth": (angle - size) * (2 / pi)}
    return Shader(native("ShaderNodeBsdfToon", inputs | {"Normal": axis}, component="DIFFUSE"))


def in_cycles(cones: Sequence[Cone]) -> Shader:
    return add_shaders(*(_toon_bsdf(*cone) for cone in cones))


@cache
def _passing() -> Graph:
    def body(inputs: dict[str, Any]) -> dict[str, Vector]:
        colors = []
        for cone in (Cone(*map(inputs.__getitem__, names)) for names in _NAMES):
            depth = cone.angle - apply("arccosine", dot(cone.axis, inputs["direction"]))
            colors.append(cone.color * remap(depth, 0.0, maximum(minimum(cone.blur, cone.angle), 1e-4)))
        return {"Color": reduce(Vector.__add__, colors)}

    ports = [Port("direction", "Direction", Vector), *PORTS]
    return Graph("Toon Cones", "The colour that the cones show for a white light from one direction", ports, body)


def passed(inputs: Mapping[str, Any], direction: Vector) -> Vector:
    """`inputs` are the cones, by the names of `PORTS`."""
    return _passing()(direction=direction, **inputs)["Color"]
