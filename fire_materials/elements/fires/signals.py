"""What a fire's material writes to its passes, for the compositor's haze and glow."""

from math import tau
from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import sin, vector
from ...graph.values import Color, Float, native
from ..clock import Clock

_HAZE_RATE = 2.1


class Passes(NamedTuple):
    haze: Color
    glow: Float


@group("Flame Passes")
def of(alpha: Float, phase: Float, haze: Float, glow: Float, *, both_sides: bool = False) -> Passes:
    """For the compositor. The haze carries the phase of its waves and the flame's distance."""
    seen = alpha if both_sides else alpha * (1 - shading.surface("Backfacing"))
    distance = Float(native("ShaderNodeCameraData"), "View Z Depth")
    signal = (sin(phase * (1.0, 1.0, 0.0) + (tau / 4, 0.0, 0.0)) + vector(z=distance)) * (seen * haze)
    return Passes(Color(signal.node), seen * glow)


def haze_phase(clock: Clock) -> Float:
    return clock.cycles((_HAZE_RATE, 0.0, 0.0), clock.seeded).x * tau
