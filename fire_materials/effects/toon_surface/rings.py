"""Turns the falloff of lamps into rings. Cycles cannot read a light's strength, so it is worked out from data."""

from collections.abc import Sequence
from typing import Any

from ...graph.groups import Graph, Port, group
from ...graph.maths import dot, floor, fract, minimum, mix, remap, sqrt, vector
from ...graph.values import Float, Vector, apply
from . import lamps
from .lamps import Lamp

_RING_RATIO = 2.6
_BRIGHTEST = 1.7
"""A lamp shows no brighter than this, so that colours survive beside a torch."""
_FAINT = 1e-3
"""Rings fade out below this level."""
_PORTS = [Port("normal", "Normal", Vector), *(Port(n, n.title(), Float) for n in ("reach", "rings", "softness"))]


@group("Toon Rings")
def _stepped(level: Float, strength: Float, softness: Float) -> Float:
    """Half of a flicker moves the rings, and half changes their brightness."""
    root = sqrt(strength)
    ring = apply("logarithm", level / root, _RING_RATIO)
    step = floor(ring) + remap(fract(ring), 0.9999 - softness, 1.0, 0.5, 1.5)
    return minimum(apply("power", _RING_RATIO, step) * root, _BRIGHTEST)


@group("Toon Light Levels")
def _added(
    total: Vector, direction: Vector, level: Float, shown: Float, daylight: Float, normal: Vector, reach: Float
) -> Vector:
    """Three sums: as the engine lights this face, as it should look, and daylight whichever way it faces."""
    return vector(level, shown) * (dot(direction, normal) > reach) + (vector(z=daylight) + total)


def graph(listed: Sequence[Lamp] = ()) -> Graph:
    """Its Gain multiplies the engine's light. Level is that light on this face, were there no shadows."""

    def body(inputs: dict[str, Any]) -> dict[str, Any]:
        total = vector(_FAINT, _FAINT)
        for lamp in listed:
            ray = lamps.ray(lamp)
            # Spot and area lights have beams. They count only so that a candle prints no rings on their light.
            shown = _stepped(ray.level, ray.strength, inputs["softness"]) if lamp.light.type == "POINT" else ray.level
            daylight: Any = ray.level if lamp.is_sun else 0.0
            total = _added(total, ray.direction, ray.level, shown, daylight, inputs["normal"], inputs["reach"])
        gain = mix(1.0, total.y / total.x, inputs["rings"])
        return {"Gain": gain, "Level": total.x, "Daylight": total.z, lamps.SKY: vector()}

    return lamps.driven_graph("Toon Lights", "The scene's lights and sky, followed by drivers", _PORTS, body)
