"""Tells several lights apart in EEVEE, which reports only their sum.

The sum has a direction, and so three numbers. The listed lights have known directions and strengths, so least
squares finds how much of each is out of shadow: exactly, for up to three.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...graph.groups import Graph, Port, group
from ...graph.maths import cross, dot, length, maximum, remap, vector
from ...graph.values import Float, Vector, section
from . import cones, lamps
from .lamps import Lamp

TILT = 0.08
"""How far the normal is tilted to measure the sum. Below the cosine of the widest terminator."""

_DAMPING = 0.002
_PORTS = [*(Port(n, n.title(), Vector) for n in ("normal", "tangent", "measured", "matte")), *cones.PORTS]


@group("Toon Light Response")
def _response(direction: Vector, normal: Vector, tangent: Vector) -> Vector:
    """What a light of level 1 would measure."""
    tilts = vector(0.0, dot(direction, tangent), dot(direction, cross(normal, tangent)))
    readings = maximum(tilts * TILT + dot(direction, normal), 0.0)
    return (readings - readings.x * (0.0, 1.0, 1.0)) * (1.0, 1 / TILT, 1 / TILT)


class Moments(NamedTuple):
    """The sum with no shadows, and the rows of the normal equations."""

    whole: Vector
    row_x: Vector
    row_y: Vector
    row_z: Vector


@group("Toon Light Moments")
def _gathered(whole: Vector, row_x: Vector, row_y: Vector, row_z: Vector, response: Vector, level: Float) -> Moments:
    part = response * level
    return Moments(whole + part, part * response.x + row_x, part * response.y + row_y, part * response.z + row_z)


class Solution(NamedTuple):
    mean: Float
    slope: Vector


@group("Toon Light Solve")
def _solved(whole: Vector, row_x: Vector, row_y: Vector, row_z: Vector, measured: Vector) -> Solution:
    """A light shows by the mean, plus the slope along its response."""
    scale = 1 / (row_x.x + row_y.y + row_z.z)
    a = row_x * scale + (_DAMPING, 0.0, 0.0)
    b = row_y * scale + (0.0, _DAMPING, 0.0)
    c = row_z * scale + (0.0, 0.0, _DAMPING)
    mean = measured.x / whole.x
    rest, first = (measured - whole * mean) * scale, cross(b, c)
    return Solution(mean, vector(dot(rest, first), dot(rest, cross(c, a)), dot(rest, cross(a, b))) / dot(a, first))


class Sums(NamedTuple):
    explained: Vector
    matte: Vector
    color: Vector


@group("Toon Light Share")
def _shared(
    explained: Vector,
    matte: Vector,
    color: Vector,
    mean: Float,
    slope: Vector,
    response: Vector,
    level: Float,
    tint: Vector,
    passed: Vector,
) -> Sums:
    shown = maximum(dot(slope, response) + mean, 0.0) * level
    light = tint * shown
    return Sums(response * shown + explained, light * response.x + matte, light * passed + color)


def graph(listed: Sequence[Lamp] = ()) -> Graph:
    """Its Trust is 0 where the listed lights do not explain the measurement."""

    def body(inputs: dict[str, Any]) -> dict[str, Any]:
        zero = vector()
        if len(listed) < 2:
            return {"Color": zero, "Trust": zero.x}
        moments, sums, lights = Moments(zero, zero, zero, zero), Sums(zero, zero, zero), []
        with section("What each light would give"):
            for ray in map(lamps.ray, listed):
                response = _response(ray.direction, inputs["normal"], inputs["tangent"])
                moments = _gathered(*moments, response, ray.level)
                lights.append((ray, response))
        solution = _solved(*moments, inputs["measured"])
        with section("What each light gives"):
            for ray, response in lights:
                passed = cones.passed({port.name: inputs[port.name] for port in cones.PORTS}, ray.direction)
                sums = _shared(*sums, *solution, response, ray.level, ray.tint, passed)
        misfit = length(sums.explained - inputs["measured"]) / length(inputs["measured"])
        # The measured colour has the last word, for lights with a temperature or nodes.
        return {"Color": sums.color * (inputs["matte"] / sums.matte), "Trust": remap(misfit, 0.15, 0.3, 1.0, 0.0)}

    return lamps.driven_graph("Toon Lights for EEVEE", "Tells the scene's lights apart", _PORTS, body)
