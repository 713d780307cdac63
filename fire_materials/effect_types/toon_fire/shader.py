"""The toon fire's look: two rising noises, summed, times a mask, and cut into flat bands."""

from functools import cache
from typing import Any

from ...elements.cards import envelope, life
from ...elements.cards.drawing import Drawing
from ...elements.cards.projection import CardPoint
from ...elements.clock import SCATTERING, Clock
from ...graph.groups import Graph
from ...graph.maths import remap, saturate, vector
from ...graph.sources import UserImage, sample
from ...graph.values import Color, Float, Vector, section
from ...textures.catalog import blobs, tongues
from .controls import ToonControls

DESCRIPTION = "A cel-shaded flame in flat bands of colour"
_WARP_SCALE = (0.085, 0.5, 0.0)
_WARP_RATE = 0.62
_DRIFT_RATES = (0.031, -0.023, 0.017)


def _own(c: ToonControls, image: UserImage, uv: Vector, *, tile: bool = True) -> Float:
    # A cubic read has no mipmaps, which would blur along the borders of pixel art.
    return sample(image, uv, tile=tile, interpolation="Cubic" if c.pixel_art else "Linear").color.x


def _mask(c: ToonControls, card: CardPoint, uv: Vector, swayed: Float) -> Float:
    if c.mask is not None:
        return _own(c, c.mask, vector(swayed + 0.5, uv.y), tile=False)
    return envelope.gradient(uv, card.belly, card.taper, swayed, c.point)


def _flame(c: ToonControls, drawing: Drawing) -> dict[str, Any]:
    with section("Time"):
        clock = Clock.of(c)
        luck = drawing.random() * c.variation
        rates = vector(c.noise_1_speed * c.noise_1_scale.y, c.noise_2_speed * c.noise_2_scale.y, _WARP_RATE)
        rise = clock.cycles(-rates, clock.seeded)
        drift = clock.cycles(c.drift * _DRIFT_RATES, clock.seeded * 3.0, least=0.0)
        lanes = zip(SCATTERING, (drift.x, drift.y, drift.z), (rise.x, rise.y, rise.z), strict=True)
        first_shift, second_shift, gust_shift = (luck * (own * 3, own, 0.0) + vector(x, y) for own, x, y in lanes)
    with section("Card"):
        card = drawing.card_point(c, rows=c.pixels if c.pixel_art else None)
        uv = life.grown(card.uv, c.amount, c.flicker, clock, drawing.phase())
        climb = life.climbed(uv.y, c.acceleration)
    with section("Sway"):
        gust = blobs(vector(uv.x, climb) * _WARP_SCALE + gust_shift)
        swayed = (gust - 0.5) * (uv.y * c.warp) + uv.x
    with section("Two rising noises"):
        flow = vector(swayed + 0.5, climb)
        first_uv = flow * c.noise_1_scale + first_shift
        second_uv = flow * c.noise_2_scale + second_shift
        first = _own(c, c.noise_1, first_uv) if c.noise_1 else tongues(first_uv)
        second = _own(c, c.noise_2, second_uv) if c.noise_2 else blobs(second_uv)
        total = first * c.noise_1_strength + second * c.noise_2_strength
        total = life.rooted(total, uv.y, c.root)
    with section("Mask and bands"):
        heat = remap(total * _mask(c, card, uv, swayed), c.cutoff, 1.0)
        # Heat falls more gently toward the tips, where the same range would draw a wider line.
        inked = heat < c.outline * remap(uv.y, 0.0, 0.6, 0.36, 0.15)
        ink = c.outline_color * inked
        return {
            "Heat": heat,
            "Strength": (1 - inked) * c.brightness,
            "Ink": Color(ink.node, ink.key),
            "Alpha": saturate(heat * c.amount * 1e9),
        }


@cache
def graph(options: tuple[tuple[str, Any], ...], drawing: Drawing) -> Graph:
    ports = ToonControls.ports(*drawing.owners)
    return Graph("Toon Fire", DESCRIPTION, ports, lambda live: _flame(ToonControls(live | dict(options)), drawing))
