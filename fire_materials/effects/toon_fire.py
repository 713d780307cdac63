"""Toon fire: two rising noises, summed, times a mask, and cut into flat bands."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ..errors import FireMaterialsError
from ..graph.groups import Graph
from ..graph.maths import remap, saturate, vector
from ..graph.sources import UserImage, sample
from ..graph.values import Color as ColorValue
from ..graph.values import Float, Vector, section
from ..textures.catalog import blobs, tongues
from .base import AddButton
from .cards import envelope, life
from .cards.controls import OUTLINE, CardControls
from .cards.fire import CardFire, scatter_buttons
from .cards.projection import CardPoint, card_point
from .clock import Clock
from .controls import Color, Control, Integer, Number, Numbers, Option, Picture, Ramp

_WARP_SCALE = (0.085, 0.5, 0.0)
_WARP_RATE = 0.62
_DRIFT_RATES = (0.031, -0.023, 0.017)
_PIXEL_SLACK = 0.3


class ToonControls(CardControls):
    colors = Ramp(
        [(0, (0.66, 0.01, 0)), (0.22, (0.88, 0.145, 0)), (0.45, (1.1, 0.55, 0)), (0.66, (3.4, 2.5, 0.35))],
        "The bands, from the flame's edge on the left to its core on the right",
        interpolation="constant",
    )
    brightness = Number(1, 0, 100, "Emission of the flame itself. Far above 1, AgX turns it pale", "Style")
    cutoff = Number(0.41, 0.001, 0.99, "Heat below this is not drawn. Higher gives a thinner flame", "Style")
    outline = Number(0, 0, 1, "Width of a line round the flame", "Style")
    outline_color = Color((0.12, 0.004, 0.004), "Colour of the outline", "Style")
    pixel_art = Option(False, "Draws the flame in square pixels", "Style")
    pixels = Integer(32, 4, 512, "Rows of pixels from the foot to the tip", "Style")
    warp = Number(0.65, 0, 2, "Sideways sway, growing with height", "Shape")
    point = Number(0.33, 0, 2, "Draws the flame together into one pointed tip", "Shape")
    root = Number(0.7, 0, 2, "How far up the flame stays whole before the noise breaks it", "Shape")
    acceleration = Number(1.2, 0, 5, "How much shapes stretch and speed up as they climb", "Shape")
    noise_1_strength = Number(0.9, 0, 2, "Weight of the noise that carves the tongues", "Noise")
    noise_1_scale = Numbers((0.62, 0.42), 0.01, 20, "Its repeats across and up the flame", "Noise")
    noise_1_speed = Number(1.1, -20, 20, "Its rise, in flame heights a second", "Noise")
    noise_2_strength = Number(0.24, 0, 2, "Weight of the noise that pinches the tongues off", "Noise")
    noise_2_scale = Numbers((0.2, 0.55), 0.01, 20, "Its repeats across and up the flame", "Noise")
    noise_2_speed = Number(1.7, -20, 20, "Its rise, in flame heights a second", "Noise")
    drift = Number(1, 0, 10, "Slides the noises sideways, so that the pattern never comes round again", "Noise")
    noise_1 = Picture("Your own tileable image for the first noise. Its red channel is read")
    noise_2 = Picture("Your own tileable image for the second noise. Its red channel is read")
    mask = Picture("Your own shape, white where the flame is hottest. It replaces Belly, Taper and Point")


def _own(c: ToonControls, image: UserImage, uv: Vector, *, tile: bool = True) -> Float:
    # A cubic read has no mipmaps, which would blur along the borders of pixel art.
    return sample(image, uv, tile=tile, interpolation="Cubic" if c.pixel_art else "Linear").color.x


def _mask(c: ToonControls, card: CardPoint, uv: Vector, swayed: Float) -> Float:
    if c.mask is not None:
        return _own(c, c.mask, vector(swayed + 0.5, uv.y), tile=False)
    return envelope.gradient(uv, card.belly, card.taper, swayed, c.point)


def _flame(c: ToonControls, bare: bool) -> dict[str, Any]:
    with section("Time"):
        clock = Clock.of(c)
        start = life.pattern_start(c.variation, clock)
        rates = vector(c.noise_1_speed * c.noise_1_scale.y, c.noise_2_speed * c.noise_2_scale.y, _WARP_RATE)
        rise = clock.cycles(-rates, start)
        drift = clock.cycles(c.drift * _DRIFT_RATES, start * 3.0, least=0.0)
    with section("Card"):
        card = card_point(c, bare=bare, rows=c.pixels if c.pixel_art else None)
        uv = life.grown(card.uv, c.amount, c.flicker, clock)
        climb = life.climbed(uv.y, c.acceleration)
    with section("Sway"):
        gust = blobs(vector(uv.x, climb) * _WARP_SCALE + vector(drift.z, rise.z))
        swayed = (gust - 0.5) * (uv.y * c.warp) + uv.x
    with section("Two rising noises"):
        flow = vector(swayed + 0.5, climb)
        first_uv = flow * c.noise_1_scale + vector(drift.x, rise.x)
        second_uv = flow * c.noise_2_scale + vector(drift.y, rise.y)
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
            "Ink": ColorValue(ink.node, ink.key),
            "Alpha": saturate(heat * c.amount * 1e9),
        }


@cache
def _graph(options: tuple[tuple[str, Any], ...], bare: bool) -> Graph:
    ports = ToonControls.ports("", OUTLINE) if bare else ToonControls.ports("")
    return Graph(
        "Toon Fire", ToonFire.description, ports, lambda live: _flame(ToonControls(live | dict(options)), bare)
    )


class ToonFire(CardFire):
    type = "toon_fire"
    label = "Toon Fire"
    description = "A cel-shaded flame in flat bands of colour"
    controls = ToonControls
    default_preset = "torch"
    order = 10
    buttons = (AddButton(), *scatter_buttons("Toon Fire"))
    crisp_smoke = True

    @classmethod
    def record(cls, options: Mapping[str, Any], *, bare: bool) -> Graph:
        if options["spread"] == "skin":
            raise FireMaterialsError("Only a flame can be a skin. For toon fire on a mesh, use overlay_fire.")
        return _graph(ToonControls.recorded_options(options, ""), bare)

    @classmethod
    def slack(cls, options: Mapping[str, Any]) -> float:
        return 1.0 if options["mask"] else _PIXEL_SLACK if options["pixel_art"] else 0.0

    def shows(self, control: Control[Any]) -> bool:
        if control.name == "pixels":
            return self["pixel_art"]
        return self["mask"] is None if control.name in ("belly", "taper", "point") else super().shows(control)


EFFECT = ToonFire
