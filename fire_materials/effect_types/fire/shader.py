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
_HAZE = 0.6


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


def _layered(broad: Vector, fine: Vector, along: Float, detail: str) -> tuple[Tatters, Tatters]:
    """The broad tatters, and those with the finer ones added. Each bends the next, which takes over with age."""
    big = _tatters(broad)
    if detail == "background":
        return big, Tatters(big.tear * 1.2, big.fold * 1.25)
    small = _tatters(big.tear * (0.0, 0.02, 0.0) + (big.fold * (0.005, 0.0, 0.0) + fine))
    if detail != "standard":
        # A whole multiple upward, so that it does not jump when the fine tatters wrap round.
        least = _tatters(small.tear * (0.012, 0.03, 0.0) + fine * (2.6, 2.0, 0.0))
        small = Tatters(least.tear * 0.3 + small.tear, least.fold * 0.35 + small.fold)
    fineness = remap(along, 0.05, 0.5, 0.25, 0.9)
    return big, Tatters(small.tear * fineness + big.tear, small.fold * fineness * 1.5 + big.fold)


def _body(c: FireControls, detail: str) -> dict[str, Any]:
    with section("From the sheet"):
        broad, fine, burn = map(shading.vector_attribute, (sheets.BROAD, sheets.FINE, sheets.BURN))
        along, tearing = broad.z, fine.z
        torn = saturate(tearing * 3)
        toward = shading.surface("Incoming")
        # From above every sheet is nearly edge-on, and would fade.
        facing = saturate(abs(dot(shading.surface("Normal"), toward)) * (toward.z * toward.z * 1.3 + 1))
    with section("Tatters"):
        big, tatters = _layered(shading.object_random() * (c.variation * (7.0, 13.0, 0.0)) + broad, fine, along, detail)
    with section("Burn-out, which also eats into the outline. A smooth flame stands well inside its sheet"):
        square_on = smoothstep(mix(0.4, 0.08, torn), mix(1.0, 0.66, torn), facing, 0.0, 0.3)
        left = tatters.tear * tearing * 0.18 + (square_on + burn.x)
        body = smoothstep(0.12, remap(big.fold * torn, -1.0, 1.5, 0.53, 0.29), left)
        # Glowing gas fills the holes and lies round the edges.
        veil = smoothstep(-0.3, 0.6, left * 0.4 + burn.x * 0.6, 0.0, mix(0.3, 0.6, torn)) * facing * facing
        cover = mix(veil, 1.0, body) * smoothstep(0.04, 0.36, facing)
    with section("The root is blue and sheer before it lights up. A smooth flame has a dark cone there"):
        foot = smoothstep(0.0, 0.18, along + mix(facing * facing * -0.15 - 0.035, (big.tear + big.fold) * 0.015, torn))
        blue = burn.z * (1.05 - facing) * body
        alight = foot + blue
        alpha = cover * saturate(alight) * mix(remap(burn.y, 0.45, 0.85, 0.22, 0.55), 1.0, c.soot)
    with section("Heat: more in thick fuel, in folds and edge-on"):
        heat = (facing * -0.34 + 0.06) * torn + (remap(left, 0.15, 0.9, -0.11, 0.39) + burn.y)
        # Even the hottest sheet has an orange edge.
        heat = minimum(heat, minimum(left * 1.1 + mix(0.5, 0.34, torn), facing * 0.6 + 0.44))
        heat = maximum((tatters.fold * torn * 0.058 + heat) * (foot * foot * body * square_on * 1.8 + 0.46), 0.0)
        # Steep, so that little of the flame has the middling brightness that AgX turns to salmon.
        strength = (heat**6.5 * 9.5 + (heat * 0.72 + 0.32)) * c.brightness * (foot / alight)
    with section("For the compositor"):
        phase = signals.haze_phase(Clock.of(c))
        haze, glow = signals.of(alpha, phase, c.haze_strength * _HAZE, strength * c.glow_strength, both_sides=True)
    ink = Color((blue / alight * _BLUE).node)
    return {"Heat": heat, "Strength": strength, "Ink": ink, "Alpha": alpha, "Haze": haze, "Glow": glow}


@cache
def graph(detail: str) -> Graph:
    """Its outputs are Heat for the ramp, Strength, Ink (the blue root) and Alpha."""
    ports = FireControls.ports("")
    return Graph(f"Fire ({detail})", "Luminous sheets", ports, lambda live: _body(FireControls(live), detail))
