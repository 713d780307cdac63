"""The flames' mesh. Each row of a sheet left its root at one moment, and has been carried since.

Lengths are in flame heights, in a space whose Z is up or along a jet.
"""

from typing import NamedTuple

from ...elements.clock import Clock
from ...graph import geometry as geo
from ...graph.maths import dot, length, mix, mix_vector, remap, smoothstep, vector
from ...graph.values import Float, Geometry, Scalar, Vector, section
from . import carrying, course, deflection, flow, jet, roots, sheets, toon
from .character import Character, puff_phases, stir
from .controls import FireControls
from .course import History, Shape, Surroundings

_PULSE, _EDDY = "fire_pulse", "fire_eddy"
# A flame's folds rise more slowly than its gas.
_SMEAR = 0.75
# Drawn out into a tail or a jet, a sheet needs more rows, and fanned out on an obstacle more columns.
_MORE_ROWS, _MORE_COLUMNS = 1.8, 1.4
# Tatters and eddies in a tail, against as many as a standing flame of that length would have.
_TAIL_TATTERS, _TAIL_EDDIES = 0.85, 0.4


def _fineness(level: sheets.Level, shape: Shape) -> tuple[Scalar, Scalar]:
    """Columns and rows. A viewport goes without those that motion and obstacles add."""
    if shape.is_toon:
        return level.columns * toon.MORE_COLUMNS, level.rows * _MORE_ROWS
    columns = mix(_MORE_COLUMNS, 0.7, geo.is_viewport()) if shape.is_blocked else 1.0
    rows = mix(_MORE_ROWS, 1.0, geo.is_viewport()) if shape.is_moving or shape.is_jet else 1.0
    return columns * level.columns, rows * level.rows


class _Sheet(NamedTuple):
    broad: Vector
    fine: Vector
    burn: Vector
    curl: Vector


def _sheet(
    c: FireControls, clock: Clock, size: Character, shape: Shape, history: History | None, tongues: Scalar
) -> _Sheet:
    """What the shader needs, and the way from a tongue's middle to its sheet."""
    cell, tongue, pulse = map(geo.named_vector, (sheets.GRID, roots.TONGUE, _PULSE))
    tearing, stirred = c.tearing * size.unrest, stir(size, c.turbulence)
    laid: Scalar = history.travelled * _TAIL_TATTERS if history else 0.0
    rates, widened = size.pace / size.eddy * sheets.RISE_RATES, tongue
    if shape.is_jet:
        laid = jet.distance(course.age_of(cell.y, size.unrest)) * -jet.MORE_TATTERS + laid
        rates, widened = rates * (1 + jet.MORE_TATTERS * 0.6), vector(jet.growth(c) * 0.5 + 1, 1.0, 1.0) * tongue
    read_at = toon.seamless(cell) if shape.is_toon else cell
    risen = clock.cycles(rates, clock.seeded)
    broad, fine = sheets.patterns_of(read_at, widened, pulse, risen, size.eddy, tearing, laid)
    if shape.is_toon:
        burn, curl = toon.tongue(cell, tongue, pulse, stirred)
    else:
        burn = sheets.burn_of(cell, tongue, pulse, stirred, tearing, c.blue_root)
        curl = sheets.curl_of(cell, tongue, pulse.z, tearing)
    if shape.is_jet:
        is_core = geo.named(jet.CORE).output(Float)
        core = jet.core(cell, c.width * 0.5 / c.height, c.diamonds)
        torn_sooner = vector(z=smoothstep(0.15, 0.5, cell.y, tearing * 0.17, 0.0))
        # Premixed, a smooth jet is hottest at its nozzle, where a candle is darkest.
        premixed = vector(y=smoothstep(0.0, 0.5, tearing, 1.0, 0.0) * smoothstep(0.0, 0.6, cell.y, 0.6, -0.2) - 0.05)
        burn = mix_vector(burn + geo.named_vector(jet.SHROUD) + premixed, core.burn, is_core)
        burn = burn - vector(smoothstep(0.0, 0.3, history.fed if history else c.amount, 1.6, 0.0))
        curl, fine = mix_vector(curl, core.curl, is_core), (fine + torn_sooner) * vector(1.0, 1.0, 1 - is_core)
        broad = broad + vector(z=(1 - cell.y) * smoothstep(-0.03, 0.04, cell.y, 0.0, 0.25))
    elif history or shape.source == roots.BALL:
        stretch = length(history.slip) if history else 0.0
        fine = fine + vector(z=smoothstep(0.0, 0.15, cell.y, 0.0, tearing * 0.07) * remap(stretch, 0.5, 3.0))
        broad, burn = sheets.drawn_out(broad, burn, cell.y, float(shape.source == roots.BALL), stretch, tongues)
    return _Sheet(broad, fine, burn, curl)


def flames(
    points: Geometry, c: FireControls, clock: Clock, size: Character, level: sheets.Level, around: Surroundings,
    shape: Shape,
) -> Geometry:  # fmt: skip
    with section("Sheets"):
        points = jet.with_core(points, c.diamonds * (shape.source == roots.NOZZLE)) if shape.is_jet else points
        points = geo.store(points, course.NUMBER, geo.index()) if shape.is_moving else points
        mesh, rows = sheets.grids(points, *_fineness(level, shape), size.unrest)
        root, own = geo.named_vector(sheets.ROOT), geo.named_vector(roots.TONGUE).z
        age = course.age_of(geo.named_vector(sheets.GRID).y, size.unrest)
    with section("At birth"):
        history = course.history_of(points, rows, c, size, around) if shape.is_moving else None
        start = clock.seeded * 5.0 + dot(around.whereabouts, (0.23, 0.17, 0.11))
        gusts = clock.cycles(size.pace * sheets.GUST_RATES, start)
        born = sheets.pulse_of(age, own, root, puff_phases(clock, size), gusts, size.puff_rate / size.pace)
        mesh = geo.store(mesh, _PULSE, born)
    with section("For the shader"):
        if shape.is_jet:
            mesh = geo.store(mesh, jet.SHROUD, jet.shroud(geo.named_vector(sheets.GRID).y, c.diamonds))
        sheet = _sheet(c, clock, size, shape, history, geo.count(points) if shape.source == roots.ON_TARGET else 0.0)
        for name, value in ((sheets.BROAD, sheet.broad), (sheets.FINE, sheet.fine), (sheets.BURN, sheet.burn)):
            mesh = geo.store(mesh, name, value)
    with section("Carried for its age"):
        shed = carrying.Gas(age, sheet.curl, geo.named_vector(_PULSE).x, stir(size, c.turbulence))
        gas = carrying.carried(shed, c, around, shape, history)
        along, apart = age, own
        if history:
            along = age - history.travelled * _TAIL_EDDIES
            apart = own * smoothstep(0.3, 3.0, length(history.slip), 1.0, 5.0)
        # Each sheet meets the small eddies a little differently, so that no two share an outline. A tail frays.
        in_flow = vector(z=along) + apart * (0.07, 0.04, 0.05) + gas.place + around.whereabouts
        eddy = flow.swirl(in_flow, gas.unrest, clock, size, toon.WAVES if shape.is_toon else level.waves)
        if shape.is_blocked:
            mesh, eddy = geo.store(mesh, _EDDY, eddy), geo.named_vector(_EDDY)
        place, velocity = gas.place + gas.rise + eddy, gas.velocity * (size.unrest * _SMEAR)
        if history:
            place, velocity = place + history.lag, velocity + history.velocity
    mesh = geo.set_position(mesh, place)
    if shape.is_blocked:
        source = (root + history.birth if history else root) + (0.0, 0.0, deflection.CLEARANCE)
        up, spurt = (around.up * (c.lift * 4), jet.MORE_TATTERS * 0.5) if shape.is_jet else (around.up, 0.0)
        # A tail has all but lost its speed by the time it hits, but what is thrown should burst.
        force = remap(length(history.slip), 0.5, 4.0, 1.0, 3.2) if history and not shape.is_jet else 1.0
        met = around.obstacles, around.to_world
        mesh = deflection.deflected(mesh, *met, source, eddy, size.eddy, up, spurt, force)
        velocity = deflection.redirected(velocity)
    with section("Motion blur follows the gas, which flows through the sheet. Shock diamonds stand still"):
        velocity = velocity * (1 - geo.named(jet.CORE).output(Float)) if shape.is_jet else velocity
        return geo.store(mesh, "velocity", geo.rotate(velocity, around.upright) * (size.pace * c.speed * c.height))
