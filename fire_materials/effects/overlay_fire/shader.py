"""One material for the shell and the separate flames, so that one set of controls serves both."""

from functools import cache
from typing import Any

from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import dot, floor, length, maximum, mix, mix_vector, remap, saturate, smoothstep, vector
from ...graph.values import Color, Float, Scalar, Vector, section
from ...textures.catalog import blobs
from ..cards import envelope, hull, life
from ..cards.projection import facing
from ..clock import Clock
from ..flame.noises import Planes, motion, on_planes, planes, shade, sheet_light
from . import shell
from .controls import OverlayControls, caught, level

# Flame widths and heights in one flame height of the shell. They match the separate flames.
_SHELL_SCALE = (0.8, 0.8, 0.5)


@group("Fire Shell Mask")
def _shell_mask(noise: Float, rise: Float, burning: Float, coverage: Float, erosion: Float, fresnel: Float) -> Float:
    """The noise, eroded as the shell rises, where it is seen edge-on, and as the fire dies."""
    with section("Where an outline could show"):
        normal = shading.surface("Normal")
        head_on = abs(dot(normal, shading.surface("Incoming")))
        # Smooth and flat normals part near a box's edges, which are never seen edge-on.
        flat = shading.surface("True Normal")
        near_edge = 1 - dot(normal, flat)
        outline = (smoothstep(0.0, 0.55, head_on, 1.0, 0.0) + near_edge * 0.7) * fresnel
        # Flames have their roots underneath, where they would otherwise end on a line.
        outline = outline + smoothstep(-0.65, -0.05, maximum(normal.z, flat.z - 0.2), 0.55, 0.0) * (
            1 - shading.surface("Backfacing")
        )
    with section("Erosion"):
        # Flames gather away from the middle, which leaves the body readable.
        thinning = rise * erosion * 0.4 + outline + head_on * head_on * (1 - coverage) * 0.36 + (1 - burning) * 0.6
        mask = noise + (coverage * 0.5 - 0.1) - thinning
        # The far side shows only where it rises over the body.
        mask = mask - shading.surface("Backfacing") * smoothstep(0.0, 0.5, rise, 0.6, 0.1)
    return mask * smoothstep(0.58, 0.83, rise, 1.0, 0.0)


@group("Fire Lick Mask")
def _lick_mask(noise: Float, uv: Vector, belly: Float, taper: Float, root: Scalar) -> Float:
    """A flame with a long, soft foot, on the near side of its hull only."""
    # From above the whole depth of the flame lies along the ray, so it is fuller and has no foot to hide.
    overhead = smoothstep(0.3, 0.5, belly)
    shape = envelope.gradient(uv, belly, taper, uv.x, 0.25) * smoothstep(-0.25, 0.36, overhead * 0.25 + uv.y)
    return (overhead * 0.1 + life.rooted(noise, uv.y, root)) * shape * (1 - shading.surface("Backfacing"))


def _fire(c: OverlayControls) -> dict[str, Any]:
    sheets = int(c.style == "soft")
    with section("Time and reach"):
        clock = Clock.of(c)
        is_lick = shading.vector_attribute(hull.SHAPE_ATTRIBUTE, "INSTANCER").z > 0
        phase = shading.float_attribute(hull.PHASE_ATTRIBUTE, "INSTANCER")
        shifts = motion(c, clock, phase * (7.31, 3.77, 5.13) + clock.seeded)
        drifting = clock.cycles((0.013, -0.17, 0.0), clock.seeded, least=0.0) * (1.0, 1.0, 0.0)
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
        card = facing(0.0, pixelated=False)
        uv = life.grown(card.uv, burning, c.flicker, clock)
        flat = planes(shading.vector_attribute(hull.PLACE_ATTRIBUTE) * _SHELL_SCALE)
        flow = mix_vector(flat.front, uv * (0.62, 0.8, 0.0), is_lick)
        where = Planes(flow, flat.side, flat.sideways * (1 - is_lick))
        read = on_planes(c, where, shifts, sheets, (c.fire_image, c.noise_image))
        noise = read.fine * c.detail_amount + (read.broad + 0.1)
    with section("Mask"):
        lick = _lick_mask(noise, uv, card.belly, card.taper, 0.3 if sheets else 0.7)
        # Large, slow patches keep a big surface from burning evenly.
        patchy = (blobs(vector(flat.front.x + flat.side.x, flat.front.y) * 0.27 + drifting) - 0.5) * 0.45 + noise
        mask = mix(_shell_mask(patchy, burn.y, burning, c.coverage, c.erosion, c.fresnel), lick, is_lick)
        mask = mask * saturate(burning * 12)
    with section("Heat and alpha"):
        if sheets:
            folds = sheet_light(read.sheets, remap(mask, 0.1, 0.7), sheets=sheets) * c.folds
            heat, strength, alpha = shade(c, mask, smoothstep(0.55, 0.95, mask, 0.0, 0.2) + folds)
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
