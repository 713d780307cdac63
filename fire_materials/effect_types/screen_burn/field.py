"""The dissolve value: high where the picture burns first. And the level at which it is burning now."""

from math import pi
from typing import NamedTuple

from ...graph import compositing
from ...graph.compositing import read
from ...graph.groups import group
from ...graph.maths import dot, length, maximum, minimum, mix, mix_vector, remap, sin, smoothstep, sqrt, vector
from ...graph.values import Color, Float, Scalar, Triple, Vector, section
from .images import GRID

CENTRE = (0.5, 0.5, 0.0)
FLAT = (1.0, 1.0, 0.0)
_CORNER_RADIUS = 0.3
_HALVINGS = 5


class Lay(NamedTuple):
    """How the front lies before any noise."""

    depth: Float
    """Grows toward where it catches."""
    roughness: Float
    """How much the noise counts here."""


def heading(angle: Float) -> Vector:
    return vector(sin(angle + pi / 2), sin(angle))


@group("Burn Start")
def lay(uv: Vector, frame: Vector, origin: Vector, direction: Float, mask: Color, slopes: Color, *, start: str) -> Lay:
    """`frame` is the picture's width and height. Depth changes by about 2 across a length of 1."""
    place = (uv - CENTRE) * frame
    if start == "oval":
        distance = length((uv - origin) * 2.0)
        return Lay(distance, distance)
    if start == "point":
        distance = length((uv - origin) * frame)
        # Calm at the point itself, so that it catches there and nowhere else.
        return Lay(distance * -2.0, remap(distance, 0.0, 0.25, 0.0, 0.9))
    if start == "side":
        depth = dot(place, heading(direction)) * -2.0
    elif start == "edges":
        corner = abs(place) - (frame * 0.5 - (_CORNER_RADIUS, _CORNER_RADIUS, 0.0))
        # The last term rounds off the ridge that would be left along the long axis.
        depth = (length(maximum(corner, 0.0)) + minimum(maximum(corner.x, corner.y), 0.0)) * 1.5 + length(place) * 0.5
    else:
        depth = read(mask, uv, extension="Extend").color.x * 0.7 + read(slopes, uv, extension="Extend").color.x
    return Lay(depth, depth * 0.0 + 0.8)


@group("Burn Mask Spread")
def spread(mask: Color, grid: Vector, frame: Vector) -> Color:
    """Slopes round a mask, so that a fire spreads outward from a hard-edged shape."""
    small = read(mask, grid, extension="Extend").color.x
    near, middle, far = (
        sqrt(compositing.normalized(compositing.blur(small, radius * GRID / frame, fast=True).x))
        for radius in (0.04, 0.2, 0.9)
    )
    # Level inside the shape, so that all of it catches together.
    total = mix(near * 0.2 + (middle * 0.4 + far), 1.3, small)
    return Color(total.node, total.key)


@group("Burn Noise")
def dissolve_noise(
    uv: Vector, noise: Color, flow_map: Color, channel: Triple, tiling: Float, detail: Float, strength: Float,
    flicker: Vector, shift: Vector,
) -> Float:  # fmt: skip
    """The noise at two scales. The finer one is carried by the flicker and bent by the flow map."""
    push = (read(flow_map, uv + flicker).color * 2.0 - 1.0) * FLAT
    tiled = uv * tiling + shift
    coarse = read(noise, tiled).color
    fine = read(noise, tiled * 3.0 + (push * strength + flicker)).color
    return dot(mix_vector(coarse, fine, detail), channel)


class _Bracket(NamedTuple):
    low: Vector
    high: Vector


@group("Burn Pace Step")
def _halve(field: Float, area: Float, low: Triple, high: Triple) -> _Bracket:
    """Each end of the bracket is a level in X, and in Y the share of the picture that lies above it."""
    level = dot(mix_vector(low, high, 0.5), (1.0, 0.0, 0.0))
    # A soft count, so that the level does not tick as single pixels cross it.
    above = compositing.levels(remap(field - level, -0.004, 0.004)).mean
    middle, too_much = vector(level, above), above > area
    return _Bracket(mix_vector(low, middle, too_much), mix_vector(middle, high, too_much))


@group("Burn Even Pace")
def _level_above(field: Float, area: Float) -> Float:
    """The level above which this share of the picture lies, found by halving."""
    scaled = compositing.normalized(field)
    low, high = _halve(scaled, area, (0.0, 1.0, 0.0), (1.0, 0.0, 0.0))
    for _ in range(_HALVINGS - 1):
        low, high = _halve(scaled, area, low, high)
    with section("Back to the field's scale"):
        found = remap(area, high.y, low.y + 1e-7, high.x, low.x)
        before, after = compositing.levels(field), compositing.levels(scaled)
        return (found - after.mean) * (before.deviation / after.deviation) + before.mean


@group("Burn Level")
def burning_level(field: Float, amount: Float, reach: Scalar, size: Float, *, even: bool) -> Float:
    """The dissolve value at the front. `reach` is how far ahead of the front anything is drawn."""
    if not even:
        clear = (size + 1.0) * 1.5 + reach
        return mix(remap(amount, 0.0, 0.5, clear, 1.0), remap(amount, 0.5, 1.0, 1.0, 0.0), amount > 0.5)
    # The stain comes first, and the last scrap needs a moment to go.
    waiting = remap(amount, 0.0, 0.09, 1.0, 0.0)
    leaving = smoothstep(0.97, 1.0, amount) * (size + 0.5) * 0.04
    area = smoothstep(0.0, 0.15, amount) * amount
    return _level_above(field, area) + waiting * waiting * reach - leaving
