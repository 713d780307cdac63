"""Light gathered through cones, which each engine does in its own way and with the same result.

A cone shows a light at full strength while that lies within its angle of its axis. So a cone around the
normal is a band, and one around the mirror direction is a highlight.
"""

from collections.abc import Sequence
from functools import reduce
from math import hypot, pi
from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import cross, dot, length, maximum, minimum, normalize, remap, vector
from ...graph.values import Color, Float, Shader, Vector, apply, native, section

_WHITE = (1.0, 1.0, 1.0)
# Below the cosine of the widest terminator, so that a tilted normal still faces the light there.
_TILT = 0.08
_SKEW_AXIS = (0.31, 0.57, 0.76)


class Cone(NamedTuple):
    axis: Vector
    angle: Float
    blur: Float
    """The angle over which it fades, inward from its edge."""
    color: Vector


def add_shaders(*shaders: Shader) -> Shader:
    return reduce(lambda a, b: Shader(native("ShaderNodeAddShader", {0: a, 1: b})), shaders)


def sky_share(angle: Float) -> Float:
    """How much of an even sky a cone gathers, where a matte surface gathers 1."""
    return apply("cosine", angle) * -2.0 + 2.0


@group("Toon Cone for Cycles")
def _toon_bsdf(axis: Vector, angle: Float, blur: Float, color: Vector) -> Shader:
    """Always the diffuse kind, because a fire's light hides from glossy rays."""
    size = maximum(angle - blur, 0.0)
    inputs = {"Color": color * sky_share(angle), "Size": size * (2 / pi), "Smooth": (angle - size) * (2 / pi)}
    return Shader(native("ShaderNodeBsdfToon", inputs | {"Normal": axis}, component="DIFFUSE"))


def in_cycles(cones: Sequence[Cone]) -> Shader:
    return add_shaders(*(_toon_bsdf(*cone) for cone in cones))


class Arriving(NamedTuple):
    direction: Vector
    light: Vector
    sky: Vector


def _lit(bsdf: str, normal: Vector) -> Color:
    return Color(native("ShaderNodeShaderToRGB", {0: Shader(native(bsdf, {"Color": _WHITE, "Normal": normal}))}))


@group("Toon Light in EEVEE")
def _arriving(normal: Vector) -> Arriving:
    """Finds the light's direction and colour from how the shading changes as the normal tilts."""
    with section("Sky"):
        # Turned inside out, a thin translucent surface sees this side's sky and none of its lights.
        sky = _lit("ShaderNodeBsdfTranslucent", -normal)
    with section("Light along three axes"):
        tangent = normalize(cross(normal, _SKEW_AXIS))
        bitangent = cross(normal, tangent)
        facing = maximum(_lit("ShaderNodeBsdfDiffuse", normal) - sky, 0.0)
        across, along = (
            ((_lit("ShaderNodeBsdfDiffuse", normalize(axis * _TILT + normal)) - sky) * hypot(1, _TILT) - facing) / _TILT
            for axis in (tangent, bitangent)
        )
    with section("Direction and colour"):
        toward = normal * dot(facing, _WHITE) + tangent * dot(across, _WHITE) + bitangent * dot(along, _WHITE)
        squares = facing * facing + across * across + along * along
        light = vector(squares.x**0.5, squares.y**0.5, squares.z**0.5)
        return Arriving(normalize(toward), light * (length(toward) > 1e-3), sky)


@group("Toon Cone for EEVEE")
def _gathered(
    axis: Vector, angle: Float, blur: Float, color: Vector, direction: Vector, light: Vector, sky: Vector
) -> Vector:
    inside = remap(angle - apply("arccosine", dot(axis, direction)), 0.0, maximum(minimum(blur, angle), 1e-4))
    return color * (light * inside + sky * sky_share(angle - blur * 0.5))


def in_eevee(cones: Sequence[Cone], normal: Vector) -> Shader:
    arriving = _arriving(normal)
    return shading.emission(reduce(Vector.__add__, (_gathered(*cone, *arriving) for cone in cones)), 1.0)
