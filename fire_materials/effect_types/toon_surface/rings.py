"""Turns the falloff of lamps into rings. Cycles cannot read a light's strength, so it is worked out from data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...graph.groups import group
from ...graph.maths import dot, floor, fract, minimum, mix, remap, sqrt, vector
from ...graph.values import Float, Vector, apply
from .rays import Ray

_RING_RATIO = 2.6
_BRIGHTEST = 1.7
"""A lamp shows no brighter than this, so that colours survive beside a torch."""
_FAINT = 1e-3
"""Rings fade out below this level."""


@group("Toon Rings")
def _stepped(level: Float, strength: Float, flat_part: Float) -> Float:
    """Half of a flicker moves the rings, and half changes their brightness."""
    root = sqrt(strength)
    ring = apply("logarithm", level / root, _RING_RATIO)
    step = floor(ring) + remap(fract(ring), flat_part, 1.0, 0.5, 1.5)
    return minimum(apply("power", _RING_RATIO, step) * root, _BRIGHTEST)


@group("Toon Light Levels")
def _added(total: Vector, direction: Vector, level: Float, shown: Float, normal: Vector, reach: Float) -> Vector:
    """Two sums: as the engine lights this face, and as it should look."""
    return vector(level, shown) * (dot(direction, normal) > reach) + total


class Levels(NamedTuple):
    gain: Float
    """Multiplies the engine's light."""
    level: Float
    """That light on this face, were there no shadows."""
    daylight: Float


def levels(rays: Sequence[Ray], normal: Vector, reach: Float, rings: Float, softness: Float) -> Levels:
    total, flat_part = vector(_FAINT, _FAINT), 0.9999 - softness
    for ray in rays:
        # Other kinds, such as spot and area lights, count only so that a candle prints no rings on their light.
        shown = _stepped(ray.level, ray.strength, flat_part) if ray.kind == "POINT" else ray.level
        total = _added(total, ray.direction, ray.level, shown, normal, reach)
    daylight: Any = sum((ray.level for ray in rays if ray.kind == "SUN"), vector().x)
    return Levels(mix(1.0, total.y / total.x, rings), total.x, daylight)
