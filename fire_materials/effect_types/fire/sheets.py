"""A curled sheet for each root, and what its shader needs to know. Lengths are in flame heights."""

from math import pi, tau
from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import dot, floor, maximum, minimum, mix, remap, saturate, sin, smoothstep, sqrt, vector
from ...graph.values import Float, Geometry, Scalar, Vector, native, section
from . import roots
from .character import puff

BROAD = "fire_broad"
"""Where to read the broad tatters (XY), and how far a point is from its root, from 0 to at most 1."""
FINE = "fire_fine"
"""Where to read the fine tatters (XY), and how much fuel they tear away."""
BURN = "fire_burn"
"""The fuel left, the heat of the sheet as a whole, and how blue it is."""
GRID = "fire_grid"
"""X runs from -1 to 1 across a sheet, and Y from 0 to 1 along it."""
ROOT = "fire_root"

GUST_RATES = (0.37, 0.93, 1.71)
# Tiles to an eddy, across and up. The two rise at different speeds, so the pattern never merely scrolls.
BROAD_TILES, FINE_TILES = (0.18, 0.048, 0.0), (0.34, 0.125, 0.0)
RISE_RATES = (-0.05, -0.143, 0.0)


class Level(NamedTuple):
    columns: Scalar
    rows: Scalar
    waves: int


LEVELS = {"background": Level(6, 14, 3), "standard": Level(10, 27, 4), "hero": Level(17, 52, 6)}


class Grids(NamedTuple):
    mesh: Geometry
    rows: Float


@group("Fire Grids")
def grids(points: Geometry, columns: Scalar, rows: Scalar, unrest: Float) -> Grids:
    """A grid for each root, finer when there are few."""
    share = maximum(sqrt(9 / geo.count(points)), 0.65)
    # A smooth flame has no tatters to hide its facets.
    across, up = share * mix(2.4, 1.0, unrest) * columns, floor(minimum(share, 1.5) * mix(0.75, 1.0, unrest) * rows)
    inputs = {"Size X": 2.0, "Size Y": 1.0, "Vertices X": across, "Vertices Y": up}
    grid = Geometry(native("GeometryNodeSetShadeSmooth", {0: Geometry(native("GeometryNodeMeshGrid", inputs))}))
    # The outer columns are burnt out, and narrow, since Cycles pays for every ray that crosses them.
    flat = geo.position()
    grid = geo.store(
        geo.wear_first_slot(grid), GRID, (flat * flat * (-0.25, 0.0, 0.0) + (1.25, 1.0, 0.0)) * flat + (0.0, 0.5, 0.0)
    )
    return Grids(geo.realize(geo.instance_on(geo.store(points, ROOT, geo.position()), grid)), up)


@group("Fire Pulse")
def pulse_of(age: Float, own: Float, root: Vector, puffs: Vector, gusts: Vector, puffs_a_climb: Float) -> Vector:
    """The fuel's mood when a row was born: the whole fire's puff (X), and one tongue's flare (Y) and turn (Z)."""
    # Distant parts of a wide fire puff at different times.
    swell = puff(puffs, age * puffs_a_climb + (own * 0.25 + dot(root, (0.55, 0.4, 0.0))))
    gust = sin((-age * GUST_RATES + (own * (7.003, 17.03, 31.035) + gusts)) * tau)
    return vector(swell, dot(gust, (0.3, 0.4, 0.3)), gust.x)


@group("Fire Curl")
def curl_of(cell: Vector, tongue: Vector, turn: Float, tearing: Float) -> Vector:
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
def patterns_of(
    cell: Vector, tongue: Vector, pulse: Vector, risen: Vector, eddy: Float, tearing: Float, travelled: Scalar
) -> Patterns:
    """Tatters are drawn out near the root, and keep their shape higher up. A source that has `travelled` lays more."""
    along, own = cell.y, tongue.z
    age, rip = along * tongue.y, tearing * smoothstep(0.0, 0.5, along, 0.08, 0.24)
    pattern = vector(cell.x * tongue.x * 1.47 + pulse.z * 0.03, (age * 0.6 + 0.8) * age - travelled)
    broad = pattern * (BROAD_TILES / eddy) + (own * (13.0, 29.0, 0.0) + vector(y=risen.x, z=(along + age) * 0.5))
    return Patterns(broad, pattern * (FINE_TILES / eddy) + (own * (23.0, 7.0, 0.0) + vector(y=risen.y, z=rip)))


@group("Fire Burn")
def burn_of(cell: Vector, tongue: Vector, pulse: Vector, unrest: Float, tearing: Float, blue: Float) -> Vector:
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


class DrawnOut(NamedTuple):
    broad: Vector
    burn: Vector


@group("Fire Drawn Out")
def drawn_out(
    broad: Vector, burn: Vector, along: Float, has_head: Scalar, stretch: Scalar, tongues: Scalar
) -> DrawnOut:
    """A flame's root is sheer. In a tail that would leave a gap behind the source, so there it burns hottest."""
    tail = smoothstep(0.1, 1.8, stretch)
    sooner = smoothstep(has_head * -0.07 - 0.015, 0.05, along, 0.0, 0.22) * (1 - along)
    sooner = sooner * maximum(tail, has_head * 0.35 + 0.65)
    cooling = smoothstep(0.0, 0.4, along, has_head * 0.02, -0.06)
    # The tails of many tongues would merge into one solid band, so most burn out early.
    thinning = remap(tongues, 10, 60, 0.0, -0.5) * sqrt(geo.named_vector(roots.TONGUE).z) * smoothstep(0.0, 0.45, along)
    return DrawnOut(broad + vector(z=sooner), vector(cooling * 1.5 + thinning + 0.03, cooling) * tail + burn)
