"""How a flame grows with `amount`, pulses, and differs from its neighbours."""

from ...graph.groups import group
from ...graph.maths import maximum, mix, smoothstep, sqrt, vector
from ...graph.values import Float, Scalar, Vector
from ..clock import Clock

_DEEPEST_DIP = 0.22
# What a calm root holds in place of noise: just under its brightest.
_CALM = 0.95


def grown(uv: Vector, amount: Float, flicker: Float, clock: Clock, phase: Float | None) -> Vector:
    """Card coordinates for a flame that shrinks toward its foot, so it never leaves its hull."""
    return _grown(uv, amount, flicker, clock.pulse(phase))


@group("Fire Growth")
def _grown(uv: Vector, amount: Float, flicker: Float, pulse: Float) -> Vector:
    """Shrinks the flame with its amount, and makes it dip with the pulse."""
    size = maximum(sqrt(amount), 1e-4)
    dip = flicker * (_DEEPEST_DIP / 2)
    return uv / (vector(1.0, pulse * dip + (1 - dip), 1.0) * size)


def climbed(height: Float, acceleration: Float) -> Float:
    """Height in the noise. It is stretched toward the top, so shapes speed up as they climb."""
    return height * (acceleration * 0.7 + 1) / (maximum(height, 0.0) * acceleration + 1)


def rooted(noise: Float, height: Float, root: Scalar) -> Float:
    """The noise, calmed toward the foot."""
    return mix(_CALM, noise, smoothstep(root * -0.15 - 0.001, root, height))
