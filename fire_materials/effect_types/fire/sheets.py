"""The flame's mesh: a curled sheet for each root. Each row left the root at one moment, and has been carried since.

Lengths are in flame heights until the last step.
"""

from math import pi, tau
from typing import NamedTuple

from ...elements.clock import Clock, Timing
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import dot, maximum, minimum, mix, remap, saturate, sin, smoothstep, sqrt, vector
from ...graph.values import Float, Geometry, Rotation, Scalar, Vector, native, section
from . import flow, roots
from .character import Character, puff, puff_phases, stir
from .controls import FireControls

BROAD = "fire_broad"
"""Where to read the broad tatters (XY), and how far a point is from its root, from 0 to at most 1."""
FINE = "fire_fine"
"""Where to read the fine tatters (XY), and how much fuel they tear away."""
BURN = "fire_burn"
"""The fuel left, the heat of the sheet as a whole, and how blue it is."""

_GRID, _ROOT, _PULSE = "fire_grid", "fire_root", "fire_pulse"
# The age of a sheet's last row in a smooth flame, and in a turbulent one, which is mostly burnt out by then.
_OLDEST = (1.05, 1.1)
# A flame's folds rise more slowly than its gas.
_SMEAR = 0.75
_GUST_RATES = (0.37, 0.93, 1.71)
# Tiles to an eddy, across and up. The two rise at different speeds, so the pattern never merely scrolls.
_BROAD_TILES, _FINE_TILES = (0.18, 0.048, 0.0), (0.34, 0.125, 0.0)
_RISE_RATES = (-0.05, -0.143, 0.0)


class Level(NamedTuple):
    columns: Scalar
    rows: Scalar
    waves: int


LEVELS = {"background": Level(6, 14, 3), "standard": Level(10, 27, 4), "hero": Level(17, 52, 6)}


@group("Fire Grids")
def _grids(points: Geometry, columns: Scalar, rows: Scalar, unrest: Float) -> Geometry:
    """A grid for each root, finer when there are few. X runs from -1 to 1 across it, and Y from 0 to 1 along it."""
    share = maximum(sqrt(9 / geo.count(points)), 0.65)
    # A smooth flame has no tatters to hide its facets.
    across, up = share * mix(2.4, 1.0, unrest) * columns, minimum(share, 1.5) * mix(0.75, 1.0, unrest) * rows
    inputs = {"Size X": 2.0, "Size Y": 1.0, "Vertices X": across, "Vertices Y": up}
    grid = Geometry(native("GeometryNodeSetShadeSmooth", {0: Geometry(native("GeometryNodeMeshGrid", inputs))}))
    # The outer columns are burnt out, and narrow, since Cycles pays for every ray that crosses them.
    flat = geo.position()
    grid = geo.store(
        geo.wear_first_slot(grid), _GRID, (flat * flat * (-0.25, 0.0, 0.0) + (1.25, 1.0, 0.0)) * flat + (0.0, 0.5, 0.0)
    )
    return geo.realize(geo.instance_on(geo.store(points, _ROOT, geo.position()), grid))


@group("Fire Pulse")
def _pulse(age: Float, own: Float, root: Vector, puffs: Vector, gusts: Vector, puffs_a_climb: Float) -> Vector:
    """The fuel's mood when a row was born: the whole fire's puff (X), and one tongue's flare (Y) and turn (Z)."""
    # Distant parts of a wide fire puff at different times.
    swell = puff(puffs, age * puffs_a_climb + (own * 0.25 + dot(root, (0.55, 0.4, 0.0))))
    gust = sin((-age * _GUST_RATES + (own * (7.003, 17.03, 31.035) + gusts)) * tau)
    return vector(swell, dot(gust, (0.3, 0.4, 0.3)), gust.x)


@group("Fire Curl")
def _curl(cell: Vector, tongue: Vector, turn: Float, tearing: Float) -> Vector:
    """From a tongue's middle to its sheet. A torn tongue is an open trough, and a smooth one a closed teardrop."""
    along, torn, heading = cell.y, saturate(tearing * 2), turn * 0.5 + tongue.z * tau
    drop = sqrt(along * 5 + 0.15) * (1 - along) ** 0.62
    trough = (
        smoothstep(-0.6, 0.2, along)
        * (along * -0.28 + 0.92)
        * smoothstep(torn * torn * 0.65 + 0.2, 1.07, along, 1.0, torn * 0.35)
    )
    # Bulges rise with the fine tatters, a whole number to each tile. A narrow tongue bulges most.
    bulge = sin(dot(geo.named_vector(FINE), (9.0, 2 * tau, 0.0)))
    trough = bulge * smoothstep(0.0, 0.35, along, 0.0, 0.03 / maximum(tongue.x, 0.1)) + trough
    # A teardrop's columns crowd at its seam, so that the normals meet there.
    angle = mix(sin(cell.x * (pi / 2)) * pi, cell.x * 1.75, torn)
    around = roots.circle(heading) * mix(along * along * 0.42 - 0.1, -0.4, torn) + roots.circle(angle + heading)
    return around * (tongue.x * mix(drop, trough, torn))


class Patterns(NamedTuple):
    broad: Vector
    fine: Vector


@group("Fire Patterns")
def _patterns(cell: Vector, tongue: Vector, pulse: Vector, risen: Vector, eddy: Float, tearing: Float) -> Patterns:
    """Tatters are drawn out near the root, and keep their shape higher up."""
    along, own = cell.y, tongue.z
    age, rip = along * tongue.y, tearing * smoothstep(0.0, 0.5, along, 0.08, 0.24)
    pattern = vector(cell.x * tongue.x * 1.47 + pulse.z * 0.03, (age * 0.6 + 0.8) * age)
    broad = pattern * (_BROAD_TILES / eddy) + (own * (13.0, 29.0, 0.0) + vector(y=risen.x, z=(along + age) * 0.5))
    return Patterns(broad, pattern * (_FINE_TILES / eddy) + (own * (23.0, 7.0, 0.0) + vector(y=risen.y, z=rip)))


@group("Fire Burn")
def _burn(cell: Vector, tongue: Vector, pulse: Vector, unrest: Float, tearing: Float, blue: Float) -> Vector:
    side, along, life, torn = cell.x, cell.y, tongue.y, saturate(tearing * 2)
    with section("Fuel. It must be out before the mesh ends, at the sides as at the top"):
        fuel = along * (dot(pulse, unrest * (0.28, 0.22, 0.0)) - 1.08) + 1
        is_border = maximum(abs(side), along) > 0.999
        rim = is_border * 0.6 + (abs(side) ** 3 * 0.66 + smoothstep(0.76, 1.02, along, 0.07, 0.8))
        left = mix(remap(along, 0.72, 1.0, 0.4, -0.3), fuel * (life * 0.15 + 0.15) - rim, torn)
    with section("Heat: tall tongues make the core"):
        core = (life * life * 0.54 - 0.19) * smoothstep(-0.5, 0.25, fuel * 0.55 - along * 0.65)
        heat = pulse.y * 0.07 + core + smoothstep(0.16, 0.9, along, 0.44, 0.38)
        # Half torn, it would be duller than either.
        heat = torn * (1 - torn) * 0.5 + mix((along * -1.9 + 1.9) * along - 0.375, heat, torn)
        blueness = smoothstep(0.0, 0.05, along) * smoothstep(0.04, mix(0.26, 0.17, torn), along, blue * blue, 0.0)
    return vector(left, heat, blueness)


class Carried(NamedTuple):
    place: Vector
    unrest: Float
    rise: Vector
    velocity: Vector


@group("Fire Carried")
def _carried(age: Float, curl: Vector, swell: Float, unrest: Float, gather: Float, wind: Vector) -> Carried:
    """The gas after `age`, before eddies: its `place` over the fuel, how far it has risen, and how fast it goes."""
    with section("Along the fuel, then drawn into the plume, which swells and necks"):
        inward, grown = geo.named_vector(roots.INWARD), smoothstep(-0.02, 0.6, age, 0.0, unrest)
        hugging = geo.named_vector(roots.SLOPE) * smoothstep(-0.05, 0.25, age, 0.0, 0.12)
        from_axis = inward * smoothstep(-0.15, 0.8, age, -1.0, gather - 1) + curl
        place = from_axis * (swell * grown * 0.42 + 1) + (hugging + geo.named_vector(_ROOT) + inward)
    with section("Wind lays the flame over without making it much longer"):
        lean = wind + vector(z=1 / sqrt(dot(wind, wind) * 0.7 + 1) - 1)
        way = lean * age + (0.0, 0.0, 1.0)
        # The rows tilt with it, or it would be sheared thin.
        rise = way * flow.climb(age) + vector(z=dot(from_axis, wind) * age * -1.3)
    return Carried(place, grown * (age * 0.4 + 0.9), rise, way * flow.climb_rate(age))


@group("Fire Flames")
def _flames(
    points: Geometry, upright: Rotation, wind: Vector, whereabouts: Vector, columns: Scalar, rows: Scalar,
    height: Float, tearing: Float, turbulence: Float, gather: Float, blue_root: Float,
    pace: Float, unrest: Float, eddy: Float, puff_rate: Float, speed_now: Float,
    progress: Float, speed: Float, loop_seconds: Float, time_offset: Float, seeded: Vector, *, waves: int,
) -> Geometry:  # fmt: skip
    timing = Timing(speed, loop_seconds, time_offset)
    clock, size = Clock(timing, progress, seeded), Character(pace, unrest, eddy, puff_rate)
    with section("Sheets"):
        mesh = _grids(points, columns, rows, unrest)
        cell, tongue, root = map(geo.named_vector, (_GRID, roots.TONGUE, _ROOT))
        age, own = cell.y * tongue.y * mix(*_OLDEST, unrest), tongue.z
        tearing, stirred = tearing * unrest, stir(size, turbulence)
    with section("At birth"):
        gusts = clock.cycles(pace * _GUST_RATES, seeded * 5.0 + dot(whereabouts, (0.23, 0.17, 0.11)))
        born = _pulse(age, own, root, puff_phases(clock, size), gusts, puff_rate / pace)
        mesh, pulse = geo.store(mesh, _PULSE, born), geo.named_vector(_PULSE)
    with section("For the shader"):
        broad, fine = _patterns(cell, tongue, pulse, clock.cycles(pace / eddy * _RISE_RATES, seeded), eddy, tearing)
        burn = _burn(cell, tongue, pulse, stirred, tearing, blue_root)
        for name, value in ((BROAD, broad), (FINE, fine), (BURN, burn)):
            mesh = geo.store(mesh, name, value)
    with section("Carried for its age"):
        gas = _carried(age, _curl(cell, tongue, pulse.z, tearing), pulse.x, stirred, gather, wind)
        # Each sheet meets the small eddies a little differently, so that no two share an outline.
        in_flow = age * (0.0, 0.0, 1.0) + (own * (0.07, 0.04, 0.05) + (gas.place + whereabouts))
        place = gas.place + gas.rise + flow.swirl(in_flow, gas.unrest, clock, size, waves)
    with section("Motion blur follows the gas, which flows through the sheet"):
        mesh = geo.store(
            mesh, "velocity", geo.rotate(gas.velocity, upright) * (pace * speed_now * height * unrest * _SMEAR)
        )
    return geo.set_position(mesh, place * height)


def flames(
    points: Geometry, c: FireControls, clock: Clock, size: Character, upright: Rotation, wind: Vector,
    level: Level, whereabouts: Vector,
) -> Geometry:  # fmt: skip
    """Upright, round the origin. Fires with other `whereabouts` meet other eddies and gusts."""
    return _flames(
        points, upright, wind, whereabouts, level.columns, level.rows,
        c.height, c.tearing, c.turbulence, c.gather, c.blue_root, *size,
        c.speed, clock.progress, *clock.timing, clock.seeded, waves=level.waves,
    )  # fmt: skip
