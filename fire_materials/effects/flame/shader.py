"""The flame's maths: a vertical gradient times broad rising noise, bent and roughened by finer noise."""

from functools import cache
from math import tau
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import dot, mix, remap, saturate, sin, smoothstep, sqrt, vector
from ...graph.values import Color, Float, Scalar, Vector, native, section
from ...textures.catalog import clouds, tongues
from ..cards import envelope, hull, life
from ..cards.controls import OUTLINE
from ..cards.projection import card_point
from ..clock import Clock
from .controls import FlameControls, HeatControls

# Each inner sheet's scale, and its weight. A level of detail takes the first so many.
_SHEETS = (((1.25, 1.0, 0.0), 1.0), ((1.8, 1.44, 0.0), 0.5), ((0.9, 0.72, 0.0), 0.4))
SHEET_COUNTS = {"background": 0, "standard": 1, "hero": 3, "auto": 3}
_HAZE_RATE = 2.1


class Motion(NamedTuple):
    """How far each noise has scrolled."""

    broad: Vector
    fine: Vector
    sheets: Vector


class Noises(NamedTuple):
    broad: Float
    fine: Float
    """From -0.5 to 0.5."""
    sheets: Vector


@group("Flame Noises")
def noises(
    flow: Vector, curl: Scalar, flow_tiling: Vector, detail_tiling: Vector, broad_shift: Vector, fine_shift: Vector,
    sheet_shifts: Vector, *, sheets: int,
) -> Noises:  # fmt: skip
    """Fine noise bends the tongues, and the sheets inside them."""
    with section("Fine noise and tongues"):
        fine = clouds(flow * detail_tiling + fine_shift) - 0.5
        bent = ((fine * curl) * (2.0, 1.5, 0.0) + flow) * flow_tiling
        broad = tongues(bent + broad_shift)
    if not sheets:
        return Noises(broad, fine, vector())
    with section("Inner sheets"):
        if sheets > 1:
            wisps = clouds(bent * (2.3, 1.0, 0.0) + fine_shift * (1.0, 2.0, 0.0)) - 0.5
            bent = wisps * (0.025, 0.0, 0.0) + bent
        rises = (sheet_shifts.x, sheet_shifts.y, sheet_shifts.z)
        read = [
            tongues(bent * scale + vector(broad_shift.x, rise))
            for (scale, _), rise in zip(_SHEETS[:sheets], rises, strict=False)
        ]
    return Noises(broad, fine, vector(*read))


def motion(c: Any, clock: Clock, start: Vector) -> Motion:
    rise = c.flow_speed * c.flow_tiling.y
    main = clock.cycles(vector(rise, c.detail_speed * c.detail_tiling.y, rise * 1.46) * -1.0, start)
    slow = clock.cycles(vector(0.029, c.side_drift * c.detail_tiling.x * -1.0), start * 3.0, least=0.0)
    extra = clock.cycles(rise * (0.0, -2.3, -1.3), start * 5.0)
    return Motion(vector(slow.x, main.x), vector(slow.y, main.y), vector(main.z, extra.y, extra.z))


def sheet_light(read: Vector, gradient: Scalar, sheets: int) -> Float:
    """A sheet seen edge-on is bright, so each has a thin bright rim. The sum averages about zero."""
    total: Any = 0.0
    for value, (_, weight) in zip((read.x, read.y, read.z)[:sheets], _SHEETS, strict=False):
        depth = (value + 0.14) * gradient
        rim = remap(depth, 0.46, 0.5) * remap(depth, 0.5, 0.62, 1.0, 0.55)
        total = (rim - 0.22) * weight + total
    return total


def shade(c: HeatControls, mask: Float, boost: Scalar) -> tuple[Float, Float, Float]:
    """Heat, emission strength and alpha. The alpha is shaped apart from the core."""
    heat = saturate(smoothstep(c.core_min, c.core_max, mask, 0.08, 0.66) + boost)
    alpha = smoothstep(c.alpha_min, c.alpha_max + 1e-5, mask, 0.0, c.opacity)
    return heat, mix(c.edge_emission, c.core_emission, heat * heat), alpha


def _outputs(c: FlameControls, clock: Clock, heat: Float, strength: Float, alpha: Float, near: Any) -> dict[str, Any]:
    with section("For the compositor"):
        phase = clock.cycles((_HAZE_RATE, 0.0, 0.0), clock.seeded).x * tau + clock.pulse()
        wave = sin(phase * (1.0, 1.0, 0.0) + (tau / 4, 0.0, 0.0))
        distance = Float(native("ShaderNodeCameraData"), "View Z Depth")
        seen = alpha * (1 - shading.surface("Backfacing"))
        signal = (wave + vector(z=distance)) * (seen * c.haze_strength * near)
        black = vector()
        return {
            "Heat": heat,
            "Strength": strength,
            "Ink": Color(black.node),
            "Alpha": alpha,
            "Haze": Color(signal.node),
            "Glow": seen * strength * c.glow_strength,
        }


def _nearness(detail: str) -> Any:
    if detail == "auto":
        return 1 - shading.attribute(hull.FAR_ATTRIBUTE, "INSTANCER").output(Float, "Fac")
    return float(detail != "background")


def _card(c: FlameControls, bare: bool) -> dict[str, Any]:
    sheets = SHEET_COUNTS[c.detail]
    with section("Time"):
        clock = Clock.of(c)
        start = life.pattern_start(c, clock)
        shifts = motion(c, clock, start)
        gusts = clock.cycles((1.1, 1.79, 0.0), start * 7.0)
    with section("Card and sway"):
        card = card_point(c, bare=bare)
        uv = life.grown(card.uv, c, clock)
        climb = life.climbed(uv.y, c.acceleration)
        sway = dot(sin(climb * (5.5, 9.5, 0.0) + gusts * -tau), (0.1, 0.07, 0.0))
        swayed = sway * (uv.y * c.warp) + uv.x
    with section("Gradient times noise"):
        curl = (uv.y * 0.8 + 0.35) * c.curl
        read = noises(vector(swayed, climb), curl, c.flow_tiling, c.detail_tiling, *shifts, sheets=sheets)
        gradient = envelope.gradient(uv, card.belly, card.taper, swayed, c.point)
        mask = (read.fine * c.detail_amount + life.rooted(read.broad + 0.1, uv.y, c.root)) * gradient
    with section("Heat and alpha"):
        near = _nearness(c.detail)
        core = smoothstep(0.35, 0.8, mask * (1 - uv.y), 0.0, 0.27)
        folds: Scalar = 0.0
        if sheets:
            folds = sheet_light(read.sheets, gradient, sheets) * remap(mask, 0.2, 0.6, 0.0, c.folds * near)
        # The foot cools as it fades, since a faint yellow would look olive.
        foot = smoothstep(-0.001, c.root_fade, (read.broad * 0.7 - 0.42) * c.root_fade + uv.y)
        heat, strength, alpha = shade(c, mask, foot * 0.55 + (core + folds - 0.55))
        alpha = alpha * foot * (c.amount > 0)
    return _outputs(c, clock, heat, strength, alpha, near)


def _skin(c: FlameControls, bare: bool) -> dict[str, Any]:
    """A hot surface: no outline, and the noise mapped on two upright planes."""
    sheets = SHEET_COUNTS[c.detail]
    with section("Time"):
        clock = Clock.of(c)
        shifts = motion(c, clock, life.pattern_start(c, clock))
    with section("Two planes"):
        if bare:
            place, level = shading.coordinates("Object"), shading.coordinates("Generated").z
        else:
            place = shading.attribute(hull.PLACE_ATTRIBUTE).output(Vector, "Vector")
            level = shading.attribute(hull.SKIN_ATTRIBUTE).output(Float, "Fac")
        read = on_two_planes(c, place * (1.7, 1.7, 1.0), shifts, sheets)
    with section("Heat"):
        gradient = (1 - level * 0.5) * sqrt(c.amount)
        mask = (read.fine * c.detail_amount + (read.broad + 0.25)) * gradient
        folds = sheet_light(read.sheets, gradient, sheets) * c.folds if sheets else 0.0
        heat, strength, _ = shade(c, mask, folds)
        strength = strength * smoothstep(c.alpha_min - 0.3, c.alpha_max + 0.1, mask)
        alpha = c.opacity * (1.0 if bare else saturate(c.amount * 8))
    return _outputs(c, clock, heat, strength, alpha, float(c.detail != "background"))


def on_two_planes(c: Any, place: Vector, shifts: Motion, sheets: int) -> Noises:
    """Noise on the XZ and YZ planes, blended by the way the surface faces, so that it never stretches."""
    normal = abs(shading.surface("Normal"))
    sideways = smoothstep(-0.25, 0.25, normal.x - normal.y)
    # A level surface lies along both planes. Leaning them makes its pattern creep instead of streak.
    front, side = (
        noises(vector(across, depth * 0.35 + place.z), c.curl, c.flow_tiling, c.detail_tiling, *shifts, sheets=sheets)
        for across, depth in ((place.x, place.y), (place.y, place.x))
    )
    return Noises(
        mix(front.broad, side.broad, sideways),
        mix(front.fine, side.fine, sideways),
        (side.sheets - front.sheets) * sideways + front.sheets,
    )


@cache
def graph(detail: str, *, skin: bool, bare: bool) -> Graph:
    ports = FlameControls.ports("", OUTLINE) if bare else FlameControls.ports("")
    name = f"{'Hot Surface' if skin else 'Flame'} ({detail})"
    body = _skin if skin else _card
    return Graph(
        name, "A soft, layered flame", ports, lambda live: body(FlameControls(live | {"detail": detail}), bare)
    )
