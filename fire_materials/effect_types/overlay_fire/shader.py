"""One material for the shell and the separate flames, so that one set of controls serves both."""

from functools import cache
from typing import Any

from ...elements.cards import hull, life
from ...elements.cards.drawing import ON_HULL
from ...elements.clock import Clock
from ...elements.soft_fire.noises import Planes, motion, on_planes, planes, shade, sheet_light
from ...graph import shading
from ...graph.groups import Graph
from ...graph.maths import floor, length, mix, mix_vector, remap, saturate, smoothstep, vector
from ...graph.values import Color, section
from ...textures.catalog import blobs
from . import masks, shell
from .controls import OverlayControls, caught, level

# Flame widths and heights in one flame height of the shell. They match the separate flames.
_SHELL_SCALE = (0.8, 0.8, 0.5)
_SOOT = 0.8


def _fire(c: OverlayControls) -> dict[str, Any]:
    sheets = int(c.style == "soft")
    with section("Time and reach"):
        clock = Clock.of(c)
        is_lick = shading.vector_attribute(hull.SHAPE_ATTRIBUTE, "INSTANCER").z > 0
        phase = shading.float_attribute(hull.PHASE_ATTRIBUTE, "INSTANCER")
        shifts = motion(c, clock, phase)
        drifting = clock.cycles((0.013, -0.031, 0.0), clock.seeded, least=0.0) * (1.0, 1.0, 0.0)
        burn = shading.vector_attribute(shell.BURN_ATTRIBUTE)
        burning = level(c) * mix(burn.x, 1.0, is_lick)
        if c.spreading:
            away = mix_vector(
                shading.vector_attribute(shell.FROM_ATTRIBUTE),
                shading.vector_attribute(shell.FROM_ATTRIBUTE, "INSTANCER"),
                is_lick,
            )
            burning = burning * remap(c.spread_radius * caught(c) - length(away) / c.body_size, 0.0, 0.2)
    with section("Two planes for the shell, a card for a separate flame"):
        card = ON_HULL.card_point(c)
        uv = life.grown(card.uv, burning, c.flicker, clock, phase)
        place = shading.vector_attribute(hull.PLACE_ATTRIBUTE)
        flat = planes(place * _SHELL_SCALE)
        flow = mix_vector(flat.front, uv * (0.62, 0.8, 0.0), is_lick)
        where = Planes(flow, flat.side, flat.sideways * (1 - is_lick))
        read = on_planes(c, where, shifts, sheets, (c.fire_image, c.noise_image))
        noise = read.fine * c.detail_amount + (read.broad + 0.1)
    with section("Mask"):
        lick = masks.lick(noise, uv, card.belly, card.taper, toon=not sheets)
        wave = blobs(vector(place.z * 0.3 + place.x, place.y) * 0.16 + drifting)
        on_shell = masks.soft_shell if sheets else masks.toon_shell
        mask = mix(on_shell(noise, wave, burn, burning, c.coverage, c.erosion, c.fresnel), lick, is_lick)
        mask = mask * saturate(burning * 12)
    with section("Heat and alpha"):
        if sheets:
            folds = sheet_light(read.sheets, remap(mask, 0.1, 0.7), sheets=sheets) * c.folds
            heat, strength, flame = shade(c, mask, smoothstep(0.6, 1.0, mask, 0.0, 0.2) + folds)
            # Soot under the flames on the sides. Without it a pale body shows through and washes them out.
            on_sides = remap(burn.y, 0.0, 0.25, c.opacity * _SOOT, 0.0) * (1 - is_lick)
            soot = smoothstep(-0.2, 0.4, mask, 0.0, on_sides * burning)
            alpha = mix(soot, 1.0, flame)
            strength = strength * flame / alpha
        else:
            heat = floor(remap(mask, c.alpha_min, c.core_max * 0.8, 0.0, 2.99)) * 0.32 + 0.2
            strength = mix(c.edge_emission, c.core_emission, heat * heat)
            alpha = (mask > c.alpha_min) * c.opacity
        black = vector()
    return {"Heat": heat, "Strength": strength, "Ink": Color(black.node), "Alpha": alpha * (burning > 0)}


@cache
def graph(options: tuple[tuple[str, Any], ...]) -> Graph:
    ports = OverlayControls.ports("")
    return Graph("Overlay Fire", "Fire on a body", ports, lambda live: _fire(OverlayControls(live | dict(options))))
