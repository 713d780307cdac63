"""The overlay fire's controls, and the timeline that its shader, light, embers and char all follow."""

from typing import Any

from ...core.controls import Choice, Integer, Number, Option, Picture, Scope, Text, starting_at
from ...elements.cards.controls import FlameShape
from ...elements.clock import TimeControls
from ...elements.fires.controls import FOR_EMBERS, HULL, PARTS, EmberControls, LightControls, Presence
from ...elements.soft_fire.controls import HeatControls, NoiseControls
from ...graph.groups import group
from ...graph.maths import maximum, saturate
from ...graph.sources import frame
from ...graph.values import Float

_WHEN: dict[str, Any] = {"section": "Lead In and Out", "scope": Scope.OWN}
_WHERE: dict[str, Any] = {"section": "Where", "scope": Scope.OWN}
_CHAR: dict[str, Any] = {"section": "Char", "needs": "char"}
_LAST_FRAME = 1_000_000

TIMELINE = ("amount", "ignite_frame", "lead_in", "extinguish_frame", "lead_out", "char_burn_away")
SIZE = ("body_size", "flame_size")


class _Look(TimeControls, Presence):
    flame_size = Number(0.45, 0.02, 5, "Height of the flames, as a fraction of Body Size")
    coverage = Number(0.43, 0, 1, "How much of the body the flames hide")
    style = Choice(("soft", "toon"), "Soft, filmed-looking fire or flat bands")
    ignite_frame = Integer(-_LAST_FRAME, -_LAST_FRAME, _LAST_FRAME, "Nothing burns until after this frame", **_WHEN)
    lead_in = Integer(12, 0, 100_000, "Frames that the fire takes to catch", **_WHEN)
    extinguish_frame = Integer(_LAST_FRAME, -_LAST_FRAME, _LAST_FRAME, "The fire dies down from this frame", **_WHEN)
    lead_out = Integer(18, 0, 100_000, "Frames that the fire takes to go out", **_WHEN)
    method = Choice(
        ("shell", "points", "bones"),
        "A shell round the body, or separate flames on its surface or on its bones",
        "Shape", owner=PARTS, scope=Scope.SHOT,
    )  # fmt: skip
    body_size = Number(
        0, 0, 100_000, "Size of what burns. Left at 0 when igniting, it is measured", "Shape", unit="m", scope=Scope.OWN
    )
    push = Number(1.2, 0, 4, "How far the shell is pushed up, in flame heights", "Shape", owner=HULL)
    outward = Number(0.2, 0, 1, "How far it is pushed outward, in flame heights", "Shape", owner=HULL)
    erosion = Number(0.5, 0, 2, "How soon the flames thin out as they rise", "Shape")
    fresnel = Number(0.55, 0, 2, "Thins the shell where it is seen edge-on, so that it shows no outline", "Shape")
    licks = Number(1, 0, 5, "How many separate flames stand on what faces up", "Shape", owner=HULL)
    wind = FlameShape.wind
    trail = FlameShape.trail
    auto_trail = FlameShape.auto_trail
    flicker = FlameShape.flicker
    vertex_group = Text("It burns only in this vertex group", owner=HULL, **_WHERE)
    spreading = Option(False, "It burns only near an empty that you can move", **_WHERE)
    spread_radius = Number(
        0.8, 0, 100, "Reach from that empty, in body sizes. It grows during the lead-in", needs="spreading", **_WHERE
    )


class OverlayControls(EmberControls, LightControls, NoiseControls, HeatControls, _Look):
    # Thinner and brighter at the edge than a free flame, since many layers overlap and the body must show.
    alpha_max = starting_at(HeatControls.alpha_max, 0.68)
    edge_emission = starting_at(HeatControls.edge_emission, 1.1)
    curl = starting_at(NoiseControls.curl, 0.12)
    ember_count = Integer(2, 0, 200, "Embers in the air at once, for each lick", **FOR_EMBERS)
    light_power = Number(
        380, 0, 1e6, "Power of the light in watts, for flames 1 m tall", "Light", unit="W/m²", needs="light"
    )
    light_radius = Number(0.4, 0, 100, "Size of the light, in flame heights", "Light", needs="light")
    char = Option(False, "Chars the object's own materials", "Char", owner=PARTS, scope=Scope.SHOT)
    char_amount = Number(0.55, 0, 1, "How much of the surface is black, once the fire has caught", **_CHAR)
    char_cracks = Number(1, 0, 20, "Brightness of the cracks in the char while it burns", **_CHAR)
    char_burn_away = Number(0, 0, 1, "How much of the object is gone, behind a bright front", scope=Scope.OWN, **_CHAR)
    fire_image = Picture("Your own tileable fire texture. Its red channel is read")
    noise_image = Picture("Your own tileable noise that distorts it. Its red channel is read")


def _progress(start: Float, frames: Float) -> Float:
    return saturate((frame() - start) / maximum(frames, 0.001))


def caught(c: OverlayControls, over: float = 1.0) -> Float:
    """0 up to the ignite frame, and 1 after `over` times the lead-in."""
    return _progress(c.ignite_frame, c.lead_in * over)


@group("Fire Timeline")
def _level(
    amount: Float, ignite_frame: Float, lead_in: Float, extinguish_frame: Float, lead_out: Float, burn_away: Float
) -> Float:
    """How strongly it burns at this frame, from 0 to 1."""
    alight = _progress(ignite_frame, lead_in) * (1 - _progress(extinguish_frame, lead_out))
    return amount * alight * saturate((1 - burn_away) * 2)


def level(c: OverlayControls) -> Float:
    return _level(c.amount, c.ignite_frame, c.lead_in, c.extinguish_frame, c.lead_out, c.char_burn_away)


def flame_height(c: OverlayControls) -> Float:
    return c.body_size * c.flame_size
