"""Measures the light in EEVEE, which has no shader for cones. It works for any light, listed or not."""

from math import hypot
from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import cross, dot, minimum, normalize, sqrt, vector
from ...graph.values import Color, Vector, native, section

TILT = 0.08
"""How far the normal is tilted. Below the cosine of the widest terminator."""

_MEAN = (1 / 3, 1 / 3, 1 / 3)
_SKEW_AXIS = (0.31, 0.57, 0.76)


class Arriving(NamedTuple):
    direction: Vector
    light: Vector
    sky: Vector
    matte: Vector
    """The light on a white matte surface, without the sky."""
    across: Vector
    along: Vector
    """The two tilted normals, not normalised."""
    measured: Vector
    """Its brightness along the normal and the two tilts."""


def _matte(normal: Vector) -> Color:
    return Color(native("ShaderNodeShaderToRGB", {0: shading.diffuse((1.0, 1.0, 1.0), normal)}))


@group("Toon Light in EEVEE")
def arriving(normal: Vector) -> Arriving:
    """Finds the light's direction and colour from how the shading changes as the normal tilts."""
    with section("Sky"):
        whole = _matte(normal)
        # A light reaches only one side, and the sky both.
        sky = minimum(whole, _matte(-normal))
    with section("Light along three axes"):
        tangent = normalize(cross(normal, _SKEW_AXIS))
        bitangent = cross(normal, tangent)
        tilted = [axis * TILT + normal for axis in (tangent, bitangent)]
        matte = whole - sky
        across, along = (((_matte(normalize(axis)) - sky) * hypot(1, TILT) - matte) / TILT for axis in tilted)
    with section("Direction and colour"):
        brightness = [dot(part, _MEAN) for part in (matte, across, along)]
        direction = normalize(normal * brightness[0] + (tangent * brightness[1] + bitangent * brightness[2]))
        squares = matte * matte + (across * across + along * along)
        light = vector(sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)) * (brightness[0] > 3e-4)
        return Arriving(direction, light, sky, matte, tilted[0], tilted[1], vector(*brightness))
