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
from ...graph.maths import cross, dot, maximum, minimum, normalize, remap, sqrt, vector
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


def _sky_share(angle: Float) -> Float:
    """How much of an even sky a cone gathers, where a matte surface gathers 1."""
    return apply("cosine", angle) * -2.0 + 2.0


@group("Toon Cone Sky")
def _mean_sky_share(angle: Float, blur: Float) -> Float:
    return _sky_share(angle - minimum(blur, angle) * 0.5)


def sky_gathered(cones: Sequence[Cone]) -> Vector:
    """The colour that the cones show under an even white sky."""
    return reduce(Vector.__add__, (cone.color * _mean_sky_share(cone.angle, cone.blur) for cone in cones))


@group("Toon Cone for Cycles")
def _toon_bsdf(axis: Vector, angle: Float, blur: Float, color: Vector) -> Shader:
    """Always the diffuse kind, because a fire's light hides from glossy rays."""
    size = maximum(angle - blur, 0.0)
    inputs = {"Color": color * _sky_share(angle), "Size": size * (2 / pi), "Smooth": (angle - size) * (2 / pi)}
    return Shader(native("ShaderNodeBsdfToon", inputs | {"Normal": axis}, component="DIFFUSE"))


def in_cycles(cones: Sequence[Cone]) -> Shader:
    return add_shaders(*(_toon_bsdf(*cone) for cone in cones))


class Arriving(NamedTuple):
    direction: Vector
    light: Vector
    sky: Vector


def _matte(normal: Vector) -> Color:
    bsdf = Shader(native("ShaderNodeBsdfDiffuse", {"Color": _WHITE, "Normal": normal}))
    return Color(native("ShaderNodeShaderToRGB", {0: bsdf}))


@group("Toon Light in EEVEE")
def _arriving(normal: Vector) -> Arriving:
    """Finds the light's direction and colour from how the shading changes as the normal tilts."""
    with section("Sky"):
        whole = _matte(normal)
        # A light reaches only one side, and the sky both.
        sky = minimum(whole, _matte(-normal))
    with section("Light along three axes"):
        tangent = normalize(cross(normal, _SKEW_AXIS))
        bitangent = cross(normal, tangent)
        facing = whole - sky
        across, along = (
            ((_matte(normalize(axis * _TILT + normal)) - sky) * hypot(1, _TILT) - facing) / _TILT
            for axis in (tangent, bitangent)
        )
    with section("Direction and colour"):
        level = dot(facing, _WHITE)
        toward = normal * level + tangent * dot(across, _WHITE) + bitangent * dot(along, _WHITE)
        squares = facing * facing + across * across + along * along
        light = vector(sqrt(squares.x), sqrt(squares.y), sqrt(squares.z))
        return Arriving(normalize(toward), light * (level > 1e-3), sky)


@group("Toon Cone for EEVEE")
def _gathered(
    axis: Vector, angle: Float, blur: Float, color: Vector, direction: Vector, light: Vector, sky: Vector
) -> Vector:
    inside = remap(angle - apply("arccosine", dot(axis, direction)), 0.0, maximum(minimum(blur, angle), 1e-4))
    return color * (light * inside + sky * _mean_sky_share(angle, blur))


def in_eevee(cones: Sequence[Cone], normal: Vector) -> Shader:
    arriving = _arriving(normal)
    return shading.emission(reduce(Vector.__add__, (_gathered(*cone, *arriving) for cone in cones)), 1.0)
