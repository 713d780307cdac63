"""Bands in EEVEE at the cost of a plain surface, from the listed lights alone.

What the cones pass of each light is worked out from data. A matte surface then brings in the shadows. Its normal
is aimed so that it catches each light in that proportion: exactly, for up to three.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import dot, length, maximum, mix_vector, normalize, vector
from ...graph.values import Float, Vector, section
from . import cones, least_squares
from .cones import Cones, Gathered
from .rays import Ray

_DAMPING = 0.004


class Aimed(NamedTuple):
    gathered: Gathered
    matte: Vector
    """What these lights give a white matte surface with this normal."""
    normal: Vector


@group("Toon Aim")
def _wanted(total: Vector, direction: Vector, level: Float, bands: Float, glint: Float, shine: Float) -> Vector:
    """Pulls toward a light by how much of it should show."""
    return direction * ((glint * shine + bands) * level) + total


@group("Toon Light Caught")
def _caught(total: Vector, light: Vector, direction: Vector, normal: Vector) -> Vector:
    """Adds what a white matte surface catches of one light."""
    return light * maximum(dot(direction, normal), 0.0) + total


@group("Toon Shadow Bias")
def _without_acne(aim: Vector, nearest: Float) -> Vector:
    """EEVEE takes a normal within 30 degrees for the face's own. One that faces a light then shades itself."""
    face = shading.surface("True Normal")
    # With no light to aim at, the face's normal also keeps it from having no length.
    return mix_vector(aim, face, (dot(aim, face) > 0.85) * (nearest > 0.96) + (length(aim) < 0.5))


def aimed(rays: Sequence[Ray], gathering: Cones, shine: Float) -> Aimed:
    """`shine` is the highlight's brightness as a multiple of the lit colour's."""
    with section("What each light should give"):
        zero = vector()
        gathered, moments, wanted = Gathered(zero, zero, zero), least_squares.Moments(zero, zero, zero, zero), zero
        lights = [ray.tint * ray.level for ray in rays]
        for ray, light in zip(rays, lights, strict=True):
            passed = cones.passed(ray.direction, *gathering)
            gathered = cones.added(*gathered, light, *passed)
            moments = least_squares.added(*moments, ray.direction, ray.level)
            wanted = _wanted(wanted, ray.direction, ray.level, passed.bands, passed.glint, shine)
    with section("The normal that gives it"):
        aim = rays[0].direction
        if len(rays) > 1:
            aim = normalize(least_squares.solved(*moments[1:], wanted, _DAMPING))
        normal = _without_acne(aim, reduce(maximum, (dot(aim, ray.direction) for ray in rays)))
        matte = zero
        for ray, light in zip(rays, lights, strict=True):
            matte = _caught(matte, light, ray.direction, normal)
    return Aimed(gathered, matte, normal)
