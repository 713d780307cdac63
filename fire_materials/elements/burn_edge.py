"""The bands along a burning edge. Portable, so it serves the compositor and shaders alike."""

from typing import NamedTuple

from ..graph.groups import group
from ..graph.maths import remap, smoothstep
from ..graph.values import Float, Scalar

# Map Range gives 0 on both sides of a range with no width.
_HAIR = 1e-6


class Front(NamedTuple):
    """Masks in 0..1. Each is 1 behind the front too, so lay them down in this order."""

    scorch: Float
    """Rises evenly from the untouched material to the char."""
    char: Float
    edge: Float
    """Heat of the glowing edge: 0 where it meets the char and 1 at the lip."""
    gone: Float


@group("Burn Front")
def burn_front(distance: Scalar, scorch: Scalar, char: Scalar, edge: Scalar, softness: Scalar) -> Front:
    """Scorch, char, a glowing edge and nothing, from the distance to the front.

    `distance` is positive in what is left. The other inputs are widths in the same unit, and `softness` is
    that of the lip's fade. Every mask is exactly 0 beyond `scorch + char + edge + softness`.
    """
    glowing = edge + _HAIR
    charred = glowing + char
    return Front(
        scorch=remap(distance, charred, charred + scorch + _HAIR, 1.0, 0.0),
        char=smoothstep(char * 0.55 + edge, charred, distance, 1.0, 0.0),
        edge=remap(distance, 0.0, glowing, 1.0, 0.0),
        gone=remap(distance, 0.0, softness + _HAIR, 1.0, 0.0),
    )
