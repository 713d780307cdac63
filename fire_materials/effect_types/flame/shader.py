"""The flame's maths: a vertical gradient times broad rising noise, bent and roughened by finer noise."""

from functools import cache
from math import tau
from typing import Any

from ...elements.cards import envelope, life
from ...elements.cards.drawing import Drawing
from ...elements.clock import SCATTERING, Clock
from ...elements.fires import signals
from ...elements.soft_fire.noises import motion, noises, on_planes, planes, shade, sheet_light
from ...graph.groups import Graph
from ...graph.maths import dot, remap, saturate, sin, smoothstep, sqrt, vector
from ...graph.values import Color, Float, Scalar, section
from .controls import FlameControls

SHEET_COUNTS = {"background": 0, "standard": 1, "hero": 3, "auto": 3}


def _outputs(
    c: FlameControls, clock: Clock, heat: Float, strength: Float, alpha: Float, near: Any, *, both_sides: bool = False
) -> dict[str, Any]:
    with section("For the compositor"):
        phase = signals.haze_phase(clock)
        haze, glow = signals.of(alpha, phase, c.haze_strength * near, strength * c.glow_strength, both_sides=both_sides)
        black = Color(vector().node)
    return {"Heat": heat, "Strength": strength, "Ink": black, "Alpha": alpha, "Haze": haze, "Glow": glow}


def _nearness(detail: str, drawing: Drawing) -> Any:
    return 1 - drawing.farness() if detail == "auto" else float(detail != "background")


def _card(c: FlameControls, drawing: Drawing) -> dict[str, Any]:
    sheets = SHEET_COUNTS[c.detail]
    with section("Time"):
        clock = Clock.of(c)
        luck, gusts = drawing.random() * c.variation, clock.cycles((1.1, 1.79, 0.0), clock.seeded * 7.0)
        shifts = motion(c, clock, luck)
        gusts = luck * (SCATTERING[0] * -7 * tau, SCATTERING[1] * -7 * tau, 0.0) + gusts * -tau
    with section("Card and sway"):
        card = drawing.card_point(c)
        uv = life.grown(card.uv, c.amount, c.flicker, clock, drawing.phase())
        climb = life.climbed(uv.y, c.acceleration)
        sway = dot(sin(climb * (5.5, 9.5, 0.0) + gusts), (0.1, 0.07, 0.0))
        swayed = sway * (uv.y * c.warp) + uv.x
    with section("Gradient times noise"):
        curl = (uv.y * 0.8 + 0.35) * c.curl
        read = noises(vector(swayed, climb), curl, c.flow_tiling, c.detail_tiling, *shifts, sheets=sheets)
        gradient = envelope.gradient(uv, card.belly, card.taper, swayed, c.point)
        mask = (read.fine * c.detail_amount + life.rooted(read.broad + 0.1, uv.y, c.root)) * gradient
    with section("Heat and alpha"):
        near = _nearness(c.detail, drawing)
        core = smoothstep(0.35, 0.8, mask * (1 - uv.y), 0.0, 0.27)
        folds: Scalar = 0.0
        if sheets:
            folds = sheet_light(read.sheets, gradient, sheets=sheets) * remap(mask, 0.2, 0.6, 0.0, c.folds * near)
        # The foot cools as it fades, since a faint yellow would look olive.
        foot = smoothstep(-0.001, c.root_fade, (read.broad * 0.7 - 0.42) * c.root_fade + uv.y)
        heat, strength, alpha = shade(c, mask, foot * 0.55 + (core + folds - 0.55))
        alpha = alpha * foot * (c.amount > 0)
    return _outputs(c, clock, heat, strength, alpha, near, both_sides=drawing.is_two_sided)


def _skin(c: FlameControls, drawing: Drawing) -> dict[str, Any]:
    """A hot surface: no outline, and the noise mapped on two upright planes."""
    sheets = SHEET_COUNTS[c.detail]
    with section("Time"):
        clock = Clock.of(c)
        shifts = motion(c, clock, drawing.random() * c.variation)
    with section("Two planes"):
        place, level = drawing.skin_point()
        read = on_planes(c, planes(place * (1.7, 1.7, 1.0)), shifts, sheets)
    with section("Heat"):
        gradient = (1 - level * 0.5) * sqrt(c.amount)
        mask = (read.fine * c.detail_amount + (read.broad + 0.25)) * gradient
        folds = sheet_light(read.sheets, gradient, sheets=sheets) * c.folds if sheets else 0.0
        heat, strength, _ = shade(c, mask, folds)
        strength = strength * smoothstep(c.alpha_min - 0.3, c.alpha_max + 0.1, mask)
        alpha = c.opacity * (saturate(c.amount * 8) if drawing.is_on_own_geometry else 1.0)
    return _outputs(c, clock, heat, strength, alpha, float(c.detail != "background"))


@cache
def graph(detail: str, drawing: Drawing, *, skin: bool) -> Graph:
    ports = FlameControls.ports(*drawing.owners)
    name = f"{'Hot Surface' if skin else 'Flame'} ({detail})"
    body = _skin if skin else _card
    return Graph(
        name, "A soft, layered flame", ports, lambda live: body(FlameControls(live | {"detail": detail}), drawing)
    )
