"""Where gas is after its age, before eddies: in a flame, in a tail, round a ball or in a jet."""

from math import tau
from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import dot, length, maximum, minimum, mix, normalize, sin, smoothstep, sqrt, vector
from ...graph.values import Float, Triple, Vector, section
from . import flow, jet, roots, sheets
from .controls import FireControls
from .course import History, Shape, Surroundings

_Z, _FLAT, _NOTHING = (0.0, 0.0, 1.0), (1.0, 1.0, 0.0), (0.0, 0.0, 0.0)


class Gas(NamedTuple):
    age: Float
    curl: Vector
    swell: Float
    stirred: Float


class Carried(NamedTuple):
    place: Vector
    """Before it has risen."""
    unrest: Float
    rise: Vector
    velocity: Vector


def carried(gas: Gas, c: FireControls, around: Surroundings, shape: Shape, history: History | None) -> Carried:
    if shape.is_jet:
        return _in_jet(gas, c, around, shape, history)
    if shape.source == roots.BALL:
        slip, lag = (history.slip, history.lag) if history else (_NOTHING, _NOTHING)
        return _round_ball(*gas, c.gather, around.wind, slip, lag, c.width * 0.5 / c.height)
    if history:
        return _in_tail(*gas, c.gather, around.wind, history.slip)
    return _in_flame(*gas, c.gather, around.wind)


@group("Fire Turned")
def _turned(flat: Vector, toward: Vector) -> Vector:
    """Tilts a cross-section from facing Z to facing another way. Eased near -Z, where the least turn is any."""
    way = normalize(toward)
    across = dot(flat, way * _FLAT)
    return flat - way * _FLAT * (across / maximum(way.z + 1, 0.2)) - vector(z=across)


@group("Fire Carried")
def _in_flame(age: Float, curl: Vector, swell: Float, unrest: Float, gather: Float, wind: Vector) -> Carried:
    with section("Along the fuel, then drawn into the plume, which swells and necks"):
        inward, grown = geo.named_vector(roots.INWARD), smoothstep(-0.02, 0.6, age, 0.0, unrest)
        hugging = geo.named_vector(roots.SLOPE) * smoothstep(-0.05, 0.25, age, 0.0, 0.12)
        from_axis = inward * smoothstep(-0.15, 0.8, age, -1.0, gather - 1) + curl
        place = from_axis * (swell * grown * 0.42 + 1) + (hugging + geo.named_vector(sheets.ROOT) + inward)
    with section("Wind lays the flame over without making it much longer"):
        lean = wind + vector(z=1 / sqrt(dot(wind, wind) * 0.7 + 1) - 1)
        way = lean * age + _Z
        # The rows tilt with it, or it would be sheared thin.
        rise = way * flow.climb(age) + vector(z=dot(from_axis, wind) * age * -1.3)
    return Carried(place, grown * (age * 0.4 + 0.9), rise, way * flow.climb_rate(age))


def _calm(slip: Vector) -> Float:
    """1 in still air. In a headwind a flame rises less, and is tossed more."""
    return 1 / sqrt(dot(slip, slip) * 0.35 + 1)


@group("Fire Tail")
def _in_tail(
    age: Float, curl: Vector, swell: Float, unrest: Float, gather: Float, wind: Vector, slip: Vector
) -> Carried:
    calm = _calm(slip)
    # Broader, or the tongues of a swung blade would part into strands.
    broader = curl * ((1 - calm) * smoothstep(0.0, 0.25, age, 0.0, 0.3) + 1.35)
    turned = _turned(broader, vector(z=flow.climb_rate(age) * calm) - slip)
    place, unrest, rise, velocity = _in_flame(age, turned, swell, unrest, gather, wind)
    level = minimum(maximum(geo.named_vector(roots.STANDING).x, -0.4), 0.4)
    gathered = level * smoothstep(-0.15, 0.8, age, 0.0, gather) * (1 - calm)
    # It starts on the windward side, so that it wraps what burns.
    ahead = normalize(slip) * (geo.named_vector(roots.TONGUE).x * (1 - calm) * 1.5)
    return Carried(place + ahead, unrest * (calm * -0.7 + 1.7), rise * calm + vector(z=gathered), velocity * calm)


@group("Fire Ball")
def _round_ball(
    age: Float, curl: Vector, swell: Float, unrest: Float, gather: Float, wind: Vector, slip: Triple, lag: Triple,
    radius: Float,
) -> Carried:  # fmt: skip
    """It starts at the ball's nose, wraps round it, and tapers behind."""
    calm, inward = _calm(slip), geo.named_vector(roots.INWARD)  # type: ignore[arg-type]
    _, tossed, rise, velocity = _in_flame(age, curl, swell, unrest, gather, wind)
    behind, way = length(rise * calm + lag) / radius, velocity * calm - slip
    nose = sqrt(1 - maximum(1 - behind, 0.0) ** 2)
    girth = nose * smoothstep(1.0, 6.0, behind, 1.15, 1 - gather) * (swell * tossed * 0.5 + 1)
    # Each tongue peels off the ball in its own time, with the tatters that it carries.
    peel = sin(geo.named_vector(sheets.BROAD).y * (2 * tau) + geo.named_vector(roots.TONGUE).z * 50)
    peel = peel * smoothstep(0.4, 3.0, behind, 0.0, unrest * 1.3) * (1 - calm)
    fan = _turned((curl - inward * (peel + 1)) * girth, way)
    tossed = maximum(tossed, smoothstep(0.0, 4.0, behind, 0.0, unrest * 0.7) * (1 - calm))
    start = geo.named_vector(sheets.ROOT) + inward - normalize(way) * (radius * smoothstep(0.0, 1.0, age, 1.0, 0.0))
    return Carried(start + fan, tossed * (calm * -0.6 + 1.6), rise * calm, velocity * calm)


def _in_jet(gas: Gas, c: FireControls, around: Surroundings, shape: Shape, history: History | None) -> Carried:
    aim, fed = (history.aim, history.fed) if history else (vector(z=1.0), c.amount)
    way, velocity, girth = jet.thrown(gas.age, aim, around.up, around.wind, fed, c.lift, jet.growth(c))
    is_core, centre, from_axis = geo.named(jet.CORE).output(Float), geo.named_vector(sheets.ROOT), gas.curl
    if shape.source == roots.NOZZLE:
        inward = geo.named_vector(roots.INWARD)
        from_axis, centre = from_axis - inward * (1 - is_core), centre + inward
    unrest = smoothstep(-0.04, 0.36, gas.age, 0.0, gas.stirred) * (1 - is_core)
    # Billows travel with the tatters, a whole number to each tile.
    billow = sin(geo.named_vector(sheets.BROAD).y * (2 * tau)) * 0.3 + gas.swell * 0.3
    spread = mix(girth * (billow * unrest + 1), 1.0, is_core)
    fan = _turned(from_axis * spread, velocity - history.slip if history else velocity)
    return Carried(centre + fan, unrest * (gas.age * 0.7 + 0.6), way, velocity)
