"""The flame's shader. It reads only what the sheets store, so it does not depend on the time."""

from functools import cache
from typing import Any, NamedTuple

from ...elements.clock import Clock
from ...elements.fires import signals
from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import dot, floor, maximum, minimum, mix, paint, saturate, smoothstep, snap
from ...graph.sources import Texture, sample
from ...graph.values import Color, Float, Scalar, Vector, section
from ...textures import Pixels
from ...textures.catalog import blobs
from . import sheets
from .controls import FireControls

_BLUE = (0.01, 0.16, 0.8)
_SIZE = 256
_BANDS = 4
_HAZE, _GLOW = 0.6, 0.75
_MOST, _MOST_REFLECTED = 24.0, 3.0


def _field(name: str) -> Texture:
    def generate() -> Pixels:
        from ...textures import flames, noise

        return noise.as_planes(getattr(flames, name)(_SIZE))

    return Texture(f"Fire {name.title()}", generate)


_TEARS, _FOLDS = _field("tears"), _field("folds")


class Tatters(NamedTuple):
    tear: Float
    fold: Float


def _read(uv: Vector, *fields: Texture) -> list[Float]:
    """Tileable fields around 0. Each texel holds two slopes and a height, as in the other fires' noise."""
    # Unfiltered reads: software OpenGL never finishes filtering a sheet that it sees edge-on.
    centre = snap(uv, 1 / _SIZE) + (0.5 / _SIZE, 0.5 / _SIZE, -1.0)
    offset = uv - centre
    return [dot(sample(field, centre, interpolation="Closest").color, offset) for field in fields]


@group("Fire Tatters")
def _tatters(broad: Vector, fine: Vector, along: Float, *, detail: str) -> Tatters:
    """Broad tatters with finer ones added. Each bends the next, which takes over with age."""
    tear, fold = _read(broad, _TEARS, _FOLDS)
    if detail == "background":
        return Tatters(tear * 1.2, fold * 1.25)
    small_tear, small_fold = _read(tear * (0.004, 0.02, 0.0) + fine, _TEARS, _FOLDS)
    if detail != "standard":
        # A whole multiple upward, so that it does not jump when the fine tatters wrap round.
        (least,) = _read(small_tear * (0.012, 0.03, 0.0) + fine * (2.6, 2.0, 0.0), _FOLDS)
        small_tear, small_fold = least * 0.2 + small_tear, least * 0.35 + small_fold
    fineness = saturate(along + 0.3)
    return Tatters(small_tear * fineness + tear, small_fold * fineness + fold)


@group("Fire Facing")
def _facing(torn: Float) -> Float:
    """1 where the sheet is seen square on, and 0 edge-on."""
    toward = shading.surface("Incoming")
    # From above every sheet is nearly edge-on, and would fade.
    facing = saturate(abs(dot(shading.surface("Normal"), toward)) * (toward.z * toward.z * 1.3 + 1))
    # A smooth flame stands well inside its sheet.
    return facing ** (torn * -1.6 + 2.6)


class Burning(NamedTuple):
    cover: Float
    heat: Float


@group("Fire Burning")
def _burning(fuel: Float, warmth: Float, fold: Float, facing: Float, torn: Float, soot: Float) -> Burning:
    with section("Burn-out, which also eats into the outline. A sheet is sheer between its folds"):
        left = smoothstep(0.05, 0.7, facing, 0.0, 0.3) + fuel
        thickness = fold * 0.15 + (left * 0.6 + (facing * torn * -0.4 + (soot * 0.7 + 0.57)))
        body = smoothstep(0.08, 0.42, left) * saturate(thickness)
        # Glowing gas fills the holes and lies round the edges.
        veil = (left + 0.25) * (facing * facing) * (soot * soot * 0.6 + 0.65)
        cover = maximum(body, veil)
    with section("Heat: more in thick fuel, in folds and edge-on"):
        heat = fold * 0.05 + (facing * (torn * -0.82 + 0.62) + (minimum(left, 0.75) * 0.45 + warmth))
        # Even the hottest sheet has an orange edge.
        return Burning(cover, minimum(heat, minimum(left, facing * 0.7) * 1.0 + 0.28))


@group("Fire Radiance")
def _radiance(heat: Float, brightness: Float, soot: Float) -> Float:
    """Steep, so that little of the flame has the middling brightness that AgX turns to beige."""
    # Rough surfaces find the core by chance, and would sparkle. The glint lamp stands in for it.
    is_blurred = shading.light_path("Is Glossy Ray") > shading.light_path("Is Singular Ray")
    most = is_blurred * (_MOST_REFLECTED - _MOST) + _MOST
    # A sheer flame is no dimmer.
    gain = (saturate(soot * -3.4 + 1) * 1.2 + 1) * brightness
    return minimum(heat**11 * 45 + (heat * 0.85 + 0.42), most) * gain


def _body(c: FireControls, detail: str) -> dict[str, Any]:
    with section("From the sheet"):
        broad, fine, burn = map(shading.vector_attribute, (sheets.BROAD, sheets.FINE, sheets.BURN))
        along, tearing = broad.z, fine.z
        torn = saturate(tearing * 11)
        facing = _facing(torn)
    with section("Torn and folded"):
        shifted = shading.object_random() * (c.variation * (7.0, 13.0, 0.0)) + broad
        tatters = _tatters(shifted, fine, along, detail=detail)
        fold = tatters.fold * torn
        cover, heat = _burning((fold * 0.2 + tatters.tear) * tearing + burn.x, burn.y, fold, facing, torn, c.soot)
    with section("The root is blue and sheer before it lights up. A smooth flame has a dark cone there"):
        ragged = along * (fold * 0.4 + 0.45)
        foot = smoothstep(0.0, 0.24, along + mix(facing * facing * -0.14 - 0.045, ragged, torn))
        blue = burn.z * (1.05 - facing)
        alight = foot + blue
        heat = saturate(heat * (foot * 0.6 + 0.4))
    with section("Light"):
        strength = _radiance(heat, c.brightness, c.soot) * (foot / alight)
        # Tips hide most, or a blue sky would turn them mauve.
        opacity = saturate(along * (c.soot * 2.4) + (heat * 0.25 + (c.soot + 0.11)))
        # Edge-on it fades, most at the tips, where it would leave hairs.
        alpha = cover * saturate(alight) * opacity * saturate(facing * 2.4 + (along * -0.7 - 0.15))
    return _outputs(c, heat, strength, alpha, blue / alight)


def _toon(c: FireControls) -> dict[str, Any]:
    with section("From the sheet"):
        broad, fine, burn = map(shading.vector_attribute, (sheets.BROAD, sheets.FINE, sheets.BURN))
        facing = abs(dot(shading.surface("Normal"), shading.surface("Incoming")))
        blob = blobs((shading.object_random() * (c.variation * (7.0, 13.0, 0.0)) + broad) * (1.0, 2.0, 0.0))
    with section("Flat bands, hottest in the middle of each tongue"):
        fuel = (blob - 0.62) * fine.z * 4 + burn.x
        level = minimum(fuel * 1.1, facing * facing * 0.55 + fuel * 0.55) * (burn.y * 0.5 + 0.55)
        band = floor(saturate(level) * (_BANDS - 0.001))
        heat = (band * -0.022 + 0.305) * band
    return _outputs(c, heat, c.brightness * (heat * heat * 0.9 + 0.8), fuel > 0, 0.0)


def _outputs(c: FireControls, heat: Float, strength: Float, alpha: Float, blue: Scalar) -> dict[str, Any]:
    with section("For the compositor"):
        phase = signals.haze_phase(Clock.of(c))
        glowing = minimum(strength, 1.0) * (c.glow_strength * _GLOW)
        haze, glow = signals.of(alpha, phase, c.haze_strength * _HAZE, glowing, both_sides=True)
    ink = Color((paint(*_BLUE) * blue).node)
    return {"Heat": heat, "Strength": strength, "Ink": ink, "Alpha": alpha, "Haze": haze, "Glow": glow}


@cache
def graph(detail: str, style: str) -> Graph:
    """Its outputs are Heat for the ramp, Strength, Ink (the blue root) and Alpha."""
    ports = FireControls.ports("")
    if style == "toon":
        return Graph(f"Fire (toon, {detail})", "Flat bands", ports, lambda live: _toon(FireControls(live)))
    return Graph(f"Fire ({detail})", "Luminous sheets", ports, lambda live: _body(FireControls(live), detail))
