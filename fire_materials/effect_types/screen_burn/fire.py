"""Flames, sparks and glow: all that is drawn over the paper and over what lies behind it."""

from math import pi
from typing import NamedTuple

from ...graph import compositing
from ...graph.compositing import read
from ...graph.groups import group
from ...graph.maths import dot, fract, length, maximum, minimum, remap, saturate, smoothstep, vector
from ...graph.sources import sample
from ...graph.values import Color, Float, Scalar, Vector, section
from ...textures.catalog import blobs, tongues
from .field import CENTRE, heading
from .images import GRID, SPARK_CELLS, SPARKS

_FIRST_STEP, _DOUBLINGS = 0.0025, 8
_LIP_RADIUS, _GLOW_RADIUS = 0.017, 0.075


@group("Burn Updraft")
def _carry(height: Float, grid: Vector, way: Vector, step: Scalar, cost: Scalar) -> Float:
    """Takes the height from one step back, plus the cost, where that is less."""
    return minimum(height, read(Color(height.node, height.key), grid - way * step, extension="Extend").color.x + cost)


@group("Burn Air")
def air(
    grid: Vector,
    frame: Vector,
    distance: Float,
    alpha: Float,
    lean: Float,
    flames: Float,
    coverage: Float,
    drift: Vector,
) -> Color:
    """A small map: the height above the fire, its glow, how well it is alight, and a smoothed distance."""
    with section("Where it is alight"):
        place = (grid - CENTRE) * frame
        patches = blobs(place * 1.3 + vector(drift.x, drift.y)) + blobs(place * 2.9 - vector(drift.y, drift.x)) * 0.6
        alight = smoothstep(0.0, 0.55, patches + (coverage * 1.5 - 1.4))
    with section("The lip"):
        # Found from the outline. Where the field is flat its value understates the distance.
        left = compositing.blur(remap(distance, 0.002, 0.006), _LIP_RADIUS * GRID / frame).x
        lip = left * (1 - left) * (alpha * 4)
    with section("Height above the fire"):
        right, up = heading(-lean) / frame, heading(pi / 2 - lean) / frame
        # Where it only smoulders, the count starts at the flames' tips.
        height = maximum(0.04 / (lip + 0.04) - 0.05, 0.0) + (1 - alight) * flames
        # A little sideways too, so that flames on an upright edge have a body.
        for step in (0.007, -0.007, 0.014, -0.014):
            height = _carry(height, grid, right + up * (step / abs(step)), step, abs(step) * 1.8)
        for doubling in range(_DOUBLINGS):
            height = _carry(height, grid, up, _FIRST_STEP * 2**doubling, _FIRST_STEP * 2**doubling)
    with section("Glow"):
        line = lip * (alight * 1.5 + 0.2)
        radius = _GLOW_RADIUS * GRID / frame
        glow = compositing.blur(line, radius).x + compositing.blur(line, radius * 0.25).x * 0.35
    smoothed = compositing.blur(distance, radius * 0.6).x
    return compositing.with_alpha(vector(height, glow, alight), smoothed)


class Draught(NamedTuple):
    upright: Vector
    """The place in axes that lean with the flames, swayed."""
    uv: Vector


@group("Burn Draught")
def draught(uv: Vector, frame: Vector, lean: Float, flames: Float, rise: Vector) -> Draught:
    """Gusts that travel upward and push sideways."""
    place = (uv - CENTRE) * frame
    right = heading(-lean)
    upright = vector(dot(place, right), dot(place, vector(-right.y, right.x)))
    sway = (blobs(upright * (0.13, 0.24, 0.0) / (flames + 0.02) + vector(0.0, rise.z)) - 0.5) * (flames * 0.17)
    return Draught(upright + vector(sway), right * (sway * 0.6) / frame + uv)


@group("Burn Flames")
def flame_heat(upright: Vector, height: Float, flames: Float, rise: Vector, drift: Vector) -> Float:
    """0 at a flame's outline, and 1 at its root."""
    scaled = upright / flames
    fuel = saturate((flames - height) / flames)
    curl = (blobs(scaled * (0.5, 0.42, 0.0) + vector(drift.y, rise.y)) - 0.5) * (1.1 - fuel)
    curled = scaled + curl * (0.26, 0.1, 0.0)
    first = tongues(curled * (0.5, 0.2, 0.0) + vector(drift.x, rise.x))
    second = tongues(curled * (1.05, 0.3, 0.0) + vector(-drift.y, rise.y))
    body = saturate((first * 0.8 + second * 0.48) + fuel * 0.8 - 0.97) * saturate(fuel * 3.5)
    # A flame is a thin sheet, so it is brightest where it folds: along a line inside its outline.
    fold = smoothstep(0.0, 0.09, abs(body - second * 0.2 - 0.06), 0.2, 0.0)
    return body * (fuel * fuel * 0.6 + 0.68) + saturate(body * 9) * (fold * (fuel + 0.5) + 0.03)


@group("Burn Sparks")
def spark_heat(upright: Vector, life: Float, pixel: Float, cells: Scalar, rise: Float, drift: Float) -> Float:
    """A sheet of cells slides upward. Each holds a spark, which shows while `life` is above its own number."""
    place = upright * (cells * (1.0, 0.5, 0.0)) + vector(drift, rise) * SPARK_CELLS  # type: ignore[operator]
    chance = sample(SPARKS, place / SPARK_CELLS, interpolation="Closest").color
    offset = (fract(place) - (chance * (0.7, 0.6, 0.0) + (0.15, 0.2, 0.0))) * (1.0, 0.62, 0.0)
    burning = saturate((life - chance.z) * 7.0)
    radius = burning * 0.0012 + 0.0008
    # Smaller than a pixel, a spark is drawn wider and dimmer.
    drawn = maximum(radius, pixel * 0.9)
    return smoothstep(0.0, drawn * cells, length(offset), 1.25, 0.0) * burning * (radius / drawn)


@group("Burn Fire Colour")
def fire_light(heat: Float, fire_color: Color, core_color: Color) -> Vector:
    hot = smoothstep(0.25, 1.15, heat)
    return fire_color * (remap(heat, 0.0, 0.42) * (1 - hot)) + core_color * hot
