"""Cones in EEVEE, which has no shader for them. The light is measured, and passed through them by maths."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import cross, dot, minimum, mix_vector, normalize, sqrt, vector
from ...graph.values import Color, Shader, Vector, native, section
from . import cones, unmixing
from .cones import Cone
from .unmixing import TILT

_MEAN = (1 / 3, 1 / 3, 1 / 3)
_SKEW_AXIS = (0.31, 0.57, 0.76)


class Arriving(NamedTuple):
    direction: Vector
    light: Vector
    sky: Vector
    matte: Vector
    """The light on a white matte surface, without the sky."""
    tangent: Vector
    measured: Vector
    """Its brightness along the normal, the tangent and the bitangent."""


def _matte(normal: Vector) -> Color:
    bsdf = Shader(native("ShaderNodeBsdfDiffuse", {"Color": (1.0, 1.0, 1.0), "Normal": normal}))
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
        matte = whole - sky
        across, along = (
            ((_matte(normalize(axis * TILT + normal)) - sky) * hypot(1, TILT) - matte) / TILT
            for axis in (tangent, bitangent)
        )
    with section("Direction and colour"):
        measured = vector(dot(matte, _MEAN), dot(across, _MEAN), dot(along, _MEAN))
        direction = normalize(normal * measured.x + tangent * measured.y + bitangent * measured.z)
        squares = matte * matte + across * across + along * along
        light = vector(sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)) * (measured.x > 3e-4)
        return Arriving(direction, light, sky, matte, tangent, measured)


def gather(gathering: Sequence[Cone], sky_gathered: Vector, normal: Vector) -> Shader:
    seen, inputs = _arriving(normal), cones.as_inputs(gathering)
    apart = unmixing.graph()(normal=normal, tangent=seen.tangent, measured=seen.measured, matte=seen.matte, **inputs)
    as_one = cones.passed(inputs, seen.direction) * seen.light
    return shading.emission(sky_gathered * seen.sky + mix_vector(as_one, apart["Color"], apart["Trust"]), 1.0)
