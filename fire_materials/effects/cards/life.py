"""How a flame grows with `amount`, pulses, and differs from its neighbours."""

from ...graph import shading
from ...graph.maths import maximum, sqrt, vector
from ...graph.values import Float, Vector
from ..clock import Clock
from .controls import CardControls

_DEEPEST_DIP = 0.22


def grown(uv: Vector, c: CardControls, clock: Clock) -> Vector:
    """Card coordinates for a flame that shrinks toward its foot, so it never leaves its hull."""
    size = maximum(sqrt(c.amount), 1e-4)
    dip = c.flicker * (_DEEPEST_DIP / 2)
    return uv / (vector(1.0, clock.pulse() * dip + (1 - dip), 1.0) * size)


def pattern_start(c: CardControls, clock: Clock) -> Vector:
    """Where in the noise this fire begins. A light cannot know the object's part, so the pulse omits it."""
    return (shading.object_random() * c.variation) * (7.31, 3.77, 5.13) + clock.seeded


def climbed(height: Float, acceleration: Float) -> Float:
    """Height in the noise. It is stretched toward the top, so shapes speed up as they climb."""
    return height * (acceleration * 0.7 + 1) / (maximum(height, 0.0) * acceleration + 1)
