"""The rising, swirling air that carries a flame. Lengths are in flame heights, and ages in times to climb one."""

from math import tau
from random import Random
from typing import Any

from mathutils import Euler, Matrix

from ...elements.clock import Clock, Timing
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import sin
from ...graph.values import Float, Rotation, Triple, Vector, section
from .character import Character

_LAUNCH = 0.5
# Eddies are taller than they are wide.
_SQUASH = 0.75
# Each wave's length in eddies, and how far it carries the gas in its own length.
_WAVES = ((5.5, 0.045), (3.0, 0.06), (1.8, 0.075), (1.15, 0.075), (0.75, 0.06), (0.5, 0.04))
# Swaps the axes round, so that each wave pushes across itself: it shears the gas and does not squeeze it.
_ACROSS = Matrix(((0, 1, 0), (0, 0, 1), (1, 0, 0)))


def climb(age: Float) -> Float:
    """Gas leaves the fuel slowly and speeds up."""
    return (age * (1 - _LAUNCH) + _LAUNCH) * age


def climb_rate(age: Float) -> Float:
    return age * (2 - 2 * _LAUNCH) + _LAUNCH


@group("Fire Swirl")
def _swirl(
    place: Vector, strength: Float, eddy: Float, pace: Float,
    progress: Float, speed: Float, loop_seconds: Float, time_offset: Float, seeded: Vector, *, waves: int,
) -> Vector:  # fmt: skip
    """Shear waves from long to short, each moving what the last has left, which folds the sheets."""
    timing = Timing(speed, loop_seconds, time_offset)
    clock, luck, rate = Clock(timing, progress, seeded), Random(5), pace / eddy
    start = moved = place * ((1.0, 1.0, _SQUASH) / eddy)
    reach = strength * (1.0, 1.0, 0.9)
    for number, (length, push) in enumerate(_WAVES[:waves]):
        with section(f"Wave {number + 1}"):
            turn: Any = Euler([luck.random() * tau for _ in range(3)])
            axes, spread = turn.to_matrix(), [(0.8 + 0.45 * luck.random()) / length for _ in range(3)]
            # The waves lag behind the gas and drift aside, so that shapes change as they rise.
            drift = [-(axes[row][2] * _SQUASH * 0.8 + axes[row][number % 2] * 0.1) * spread[row] for row in range(3)]
            phases = clock.cycles(rate * _triple(drift), seeded * (number + 2.0)) * tau
            wave = sin(geo.rotate(moved, _rotation(turn)) * _triple([tau * part for part in spread]) + phases)
            back = _rotation((axes.transposed() @ _ACROSS).to_euler())
            moved = geo.rotate(wave, back) * (reach * (push * length)) + moved
    return (moved - start) * eddy


def _triple(parts: Any) -> Triple:
    return round(parts[0], 4), round(parts[1], 4), round(parts[2], 4)


def _rotation(angles: Any) -> Rotation:
    """A rotation's socket takes Euler angles as its constant."""
    return _triple(angles)  # type: ignore[return-value]


def swirl(place: Vector, strength: Float, clock: Clock, size: Character, waves: int) -> Vector:
    """How far eddies have moved the gas. The Z of `place` grows with age, so they rise with it."""
    return _swirl(place, strength, size.eddy, size.pace, clock.progress, *clock.timing, clock.seeded, waves=waves)
