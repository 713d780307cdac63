"""Tells several lights apart in EEVEE, which reports only their sum.

The sum has a direction, and so three numbers. The listed lights have known directions and strengths, so least
squares finds how much of each is out of shadow: exactly, for up to three.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...graph.groups import group
from ...graph.maths import dot, length, maximum, remap, vector
from ...graph.values import Float, Vector, section
from . import cones, least_squares
from .cones import Cones, Gathered
from .measuring import TILT
from .rays import Ray

_DAMPING = 0.002


@group("Toon Light Response")
def _response(direction: Vector, normal: Vector, across: Vector, along: Vector) -> Vector:
    """What a light of level 1 would measure."""
    readings = maximum(vector(dot(direction, normal), dot(direction, across), dot(direction, along)), 0.0)
    return readings * (1.0, 1 / TILT, 1 / TILT) + readings.x * (0.0, -1 / TILT, -1 / TILT)


class Share(NamedTuple):
    explained: Vector
    matte: Vector
    light: Vector


@group("Toon Light Share")
def _shared(
    explained: Vector, matte: Vector, mean: Float, slope: Vector, response: Vector, level: Float, tint: Vector
) -> Share:
    """A light shows by the mean, plus the slope along its response."""
    shown = maximum(dot(slope, response) + mean, 0.0) * level
    light = tint * shown
    return Share(response * shown + explained, light * response.x + matte, light)


class Unmixed(NamedTuple):
    gathered: Gathered
    matte: Vector
    """What these lights would give a white matte surface."""
    trust: Float
    """0 where they do not explain the measurement."""


def unmixed(rays: Sequence[Ray], gathering: Cones, across: Vector, along: Vector, measured: Vector) -> Unmixed:
    with section("What each light would give"):
        zero = vector()
        moments = least_squares.Moments(zero, zero, zero, zero)
        responses = [_response(ray.direction, gathering.normal, across, along) for ray in rays]
        for ray, response in zip(rays, responses, strict=True):
            moments = least_squares.added(*moments, response, ray.level)
        mean = measured.x / moments.total.x
        slope = least_squares.solved(*moments[1:], measured - moments.total * mean, _DAMPING)
    with section("What each light gives"):
        explained, matte, gathered = zero, zero, Gathered(zero, zero, zero)
        for ray, response in zip(rays, responses, strict=True):
            explained, matte, light = _shared(explained, matte, mean, slope, response, ray.level, ray.tint)
            gathered = cones.added(*gathered, light, *cones.passed(ray.direction, *gathering))
        return Unmixed(gathered, matte, remap(length(explained - measured) / length(measured), 0.15, 0.3, 1.0, 0.0))
