"""What a fire's size decides by itself: its pace, its unrest and the size of its eddies."""

from math import tau
from typing import NamedTuple

from ...elements.clock import Clock
from ...graph.groups import group
from ...graph.maths import dot, maximum, minimum, mix, saturate, select, sin, sqrt
from ...graph.values import Float, Scalar, Vector
from .controls import FireControls

# Three beats at unrelated rates, so that no two puffs are alike.
_BEATS = (1.0, 0.617, 0.271)
_BEAT_WEIGHTS = (0.5, 0.32, 0.25)
_PACE = 2.15


class Character(NamedTuple):
    pace: Float
    """Flame heights that the gas climbs in a second."""
    unrest: Float
    """0 for a candle's smooth flame, 1 for a turbulent one."""
    eddy: Float
    """The size of the eddies that tear it, in flame heights."""
    puff_rate: Float
    """Puffs a second."""


@group("Fire Character")
def _character(height: Float, width: Float, pace_height: Float, pace_width: Float, metre: Scalar) -> Character:
    """Buoyant flames keep time by the square root of their size."""
    height, width = select(height, pace_height, pace_height > 0), select(width, pace_width, pace_width > 0)
    tall, wide = height / metre, minimum(width, height) / metre
    unrest = saturate(sqrt(tall) * 3.2 - 0.75)
    # A small flame is too viscous to puff. It only breathes, far more slowly.
    haste = unrest * 0.85 + 0.15
    eddy = mix(0.55, minimum(tall**-0.3 * 0.185, 0.185), unrest)
    return Character(haste * _PACE / sqrt(tall), unrest, eddy, haste * 1.5 / sqrt(wide))


def of(c: FireControls, metre: Scalar, *, is_jet: bool = False) -> Character:
    """`metre` is the number of units in one."""
    size = _character(c.height, c.width, c.pace_height, c.pace_width, metre)
    return _of_jet(size.pace, size.unrest, size.puff_rate, c.flare + c.width / c.height * 0.8) if is_jet else size


def pace_of(metres: float) -> float:
    """Of a turbulent flame this tall."""
    return _PACE / metres**0.5


@group("Fire Jet Character")
def _of_jet(pace: Float, unrest: Float, puff_rate: Float, radius: Float) -> Character:
    """Its speed, and not its size, makes it turbulent. Its eddies are no wider than it is."""
    haste = unrest * 0.85 + 0.15
    return Character(pace / haste, maximum(unrest, 1.0), radius * 0.42 + 0.012, puff_rate / haste)


def stir(size: Character, turbulence: Float) -> Float:
    """How strongly it puffs and swirls. Even a candle sways a little."""
    return (size.unrest * 0.95 + 0.05) * turbulence


def puff_phases(clock: Clock, size: Character) -> Vector:
    return clock.cycles(size.puff_rate * _BEATS, clock.seeded) * tau


def puff(phases: Vector, ago: Float) -> Float:
    """How much fuel rose `ago` puffs before now, from about -1 to 1. The flame and its light share it."""
    return dot(sin(ago * (-tau * _BEATS[0], -tau * _BEATS[1], -tau * _BEATS[2]) + phases), _BEAT_WEIGHTS)
