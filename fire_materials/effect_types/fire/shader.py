"""The flame's shader. It reads only what the sheets store, so it does not depend on the time."""

from functools import cache
from typing import Any, NamedTuple

from ...elements.clock import Clock
from ...elements.fires import signals
from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import dot, maximum, minimum, mix, remap, saturate, smoothstep, snap
from ...graph.sources import Texture, sample
from ...graph.values import Color, Float, Vector, section
from ...textures import Pixels
from . import sheets
from .controls import FireControls

_BLUE = (0.03, 0.13, 0.8)
_SIZE = 256
_HAZE, _GLOW = 0.6, 0.3


def _field(name: str) -> Texture:
    def generate() -> Pixels:
        from ...textures import flames, noise

        return noise.as_planes(getattr(flames, name)(_SIZE))

    return Texture(f"Fire {name.title()}", generate)


_TEARS, _FOLDS = _field("tears"), _field("folds")


class Tatters(NamedTuple):
    tear: Float
    fold: Float


@group("Fire Tatters")
def _tatters(uv: Vector) -> Tatters:
    """Two tileable fields around 0. Each texel holds two slopes and a height, as in the other fires' noise."""
    # Unfiltered reads: software OpenGL never finishes filtering a sheet that it sees edge-on.
    centre = snap(uv, 1 / _SIZE) + (0.5 / _SIZE, 0.5 / _SIZE, -1.0)
    offset = uv - centre
    return Tatters(*(dot(sample(image, centre, interpolation="Closest").color, offset) for image in (_TEARS, _FOLDS)))


def _layered(broad: Vector, fine: Vector, along: Float, detail: str) -> Tatters:
    """Broad tatters with finer ones added. Each bends the next, which takes over with age."""
    big = _tatters(broad)
    if detail == "background":
        return Tatters(big.tear * 1.2, big.fold * 1.25)
    small = _tatters(big.tear * (0.004, 0.02, 0.0) + fine)
    if detail != "standard":
        # A whole multiple upward, so that it does not jump when the fine tatters wrap round.
        least = _tatters(small.tear * (0.012, 0.03, 0.0) + fine * (2.6, 2.0, 0.0))
        small = Tatters(least.tear * 0.3 + small.tear, least.fold * 0.35 + small.fold)
    fineness = saturate(along * 1.0 + 0.3)
    return Tatters(small.tear * fineness + big.tear, small.fold * fineness * 1.3 + big.fold)


def _body(c: FireControls, detail: str) -> dict[str, Any]:
    with section("From the sheet"):
        broad, fine, burn = map(shading.vector_attribute, (sheets.BROAD, sheets.FINE, sheets.BURN))
        along, tearing = broad.z, fine.z
        torn = saturate(tearing * 16)
        toward = shading.surface("Incoming")
        # From above every sheet is nearly edge-on, and would fade.
        facing = saturate(abs(dot(shading.surface("Normal"), toward)) * (toward.z * toward.z * 1.3 + 1))
        # A smooth flame stands well inside its sheet.
        facing = facing ** (torn * -1.6 + 2.6)
    with section("Tatters"):
        tatters = _layered(shading.object_random() * (c.variation * (7.0, 13.0, 0.0)) + broad, fine, along, detail)
        fold = tatters.fold * torn
    with section("Burn-out, which also eats into the outline"):
        left = (fold * 0.2 + tatters.tear) * tearing + smoothstep(0.05, 0.7, facing, 0.0, 0.3) + burn.x
        body = smoothstep(0.14, remap(fold, -1.0, 1.5, 0.62, 0.3), left)
        # Glowing gas fills the holes and lies round the edges.
        cover = maximum(body, (left * 0.4 + 0.09) * facing * facing) * saturate(facing * 3.5 - 0.12)
    with section("The root is blue and sheer before it lights up. A smooth flame has a dark cone there"):
        foot = smoothstep(0.0, 0.2, along + mix(facing * facing * -0.15 - 0.02, along * 0.3 + fold * 0.018 - 0.01, torn))
        blue = burn.z * (1.05 - facing)
        alight = foot + blue
    with section("Heat: more in thick fuel, in folds and edge-on"):
        heat = fold * 0.085 + (facing * (torn * -1.05 + 0.62) + (minimum(left, 0.65) * 0.5 + burn.y))
        # Even the hottest sheet has an orange edge.
        heat = saturate(minimum(heat, minimum(left, facing * 0.8) * 1.35 + 0.16) * (foot * 0.55 + 0.45))
        # Steep, so that little of the flame has the middling brightness that AgX turns to beige.
        strength = (heat**14 * 70 + (heat * heat * 2.0 + 0.17)) * c.brightness * (foot / alight)
    with section("Cool parts hide most, or a blue sky would turn them mauve"):
        opacity = saturate(along * (c.soot * 2.3) + (c.soot * 0.8 + 0.3))
        alpha = cover * saturate(alight) * opacity
    with section("For the compositor"):
        phase = signals.haze_phase(Clock.of(c))
        glowing = minimum(strength, 1.0) * (c.glow_strength * _GLOW)
        haze, glow = signals.of(alpha, phase, c.haze_strength * _HAZE, glowing, both_sides=True)
    ink = Color((blue / alight * _BLUE).node)
    return {"Heat": heat, "Strength": strength, "Ink": ink, "Alpha": alpha, "Haze": haze, "Glow": glow}


@cache
def graph(detail: str) -> Graph:
    """Its outputs are Heat for the ramp, Strength, Ink (the blue root) and Alpha."""
    ports = FireControls.ports("")
    return Graph(f"Fire ({detail})", "Luminous sheets", ports, lambda live: _body(FireControls(live), detail))
