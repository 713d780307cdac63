"""A jet: gas that leaves a nozzle fast along Z, then slows, widens and rises. Lengths are in its reach."""

from math import pi
from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import fract, minimum, mix, smoothstep, sqrt, vector
from ...graph.values import Float, Geometry, Vector
from . import roots
from .controls import FireControls

CORE = "fire_core"
"""1 on the tongue that draws the shock diamonds."""
SHROUD = "fire_shroud"
"""Added to the burn of the other tongues, so that the diamonds show through them."""
MORE_TATTERS = 1.0
"""Near the throat the gas is so fast that a flame's tatters would be combed into streaks."""
# How many times faster than on average the gas is at the throat.
_HASTE = 2.1
_DIAMONDS, _CORE_LIFE = 5, 0.4


class Thrown(NamedTuple):
    way: Vector
    velocity: Vector
    girth: Float
    """Its radius as a multiple of the throat's."""


def growth(c: FireControls) -> Float:
    """How many times the throat's radius it gains over its reach."""
    return c.flare * c.height * 2 / c.width


def distance(age: Float) -> Float:
    return age * _HASTE / (age * (_HASTE - 1) + 1)


@group("Fire Jet")
def thrown(age: Float, aim: Vector, up: Vector, wind: Vector, fed: Float, lift: Float, growth: Float) -> Thrown:
    """`fed` is the pressure that it left with, from 0 to 1."""
    slowing, reach = age * (_HASTE - 1) + 1, sqrt(fed) * 0.55 + 0.45
    gone, drift = distance(age) * reach, up * lift + wind
    # A jet holds together for a while before it billows.
    girth = (gone * 0.6 + age * 0.4) * gone**0.2 * growth + 1
    velocity = aim * (reach * _HASTE / (slowing * slowing)) + drift * (age * age * 3)
    return Thrown(aim * gone + drift * (age * age * age), velocity, girth * smoothstep(-0.1, 0.5, fed))


class Core(NamedTuple):
    curl: Vector
    burn: Vector


@group("Fire Shock Diamonds")
def core(cell: Vector, throat: Float, strength: Float) -> Core:
    """A closed tube on the axis, which swells into a bright cone after each shock."""
    cells = (cell.y * 1.36 / (cell.y * 0.36 + 1)) * _DIAMONDS
    phase = fract(cells + 0.3)
    swell = minimum(phase * 2.2 + 0.3, phase * -1.05 + 1.35)
    fading = smoothstep(0.45, 1.0, cell.y, 1.0, 0.0)
    curl = roots.circle(cell.x * pi) * (throat * swell * (fading * 0.55 + 0.25))
    burn = vector(mix(-0.4, 0.5, strength * sqrt(fading) * (swell * 0.5 + 0.5)), swell * 0.4 + 0.1)
    return Core(curl, burn)


def shroud(along: Float, strength: Float) -> Vector:
    """The nozzle's lip stays white-hot."""
    return smoothstep(0.25, 0.6, along, strength, 0.0) * vector(-0.12, smoothstep(0.0, 0.1, along, 0.3, -0.07))


@group("Fire Jet Core")
def with_core(points: Geometry, strength: Float) -> Geometry:
    """With diamonds, the first tongue becomes their short core."""
    is_core, tongue = geo.named_vector(roots.STANDING).y * (strength > 0), geo.named_vector(roots.TONGUE)
    points = geo.store(points, CORE, is_core)
    return geo.store(points, roots.TONGUE, vector(tongue.x, mix(tongue.y, _CORE_LIFE, is_core), tongue.z))
