"""The outline that a flame stays inside, in flame space: 1 wide, 1 tall, and the foot at the origin."""

from ...graph.groups import group
from ...graph.maths import dot, remap, saturate, sqrt, vector
from ...graph.values import Float, Scalar, Vector

_TIP_FADE = 0.14


def half_width(rise: Float, taper: Scalar) -> Float:
    """`rise` runs from 0 at the belly to 1 at the tip."""
    return rise**1.3 * (taper * -0.5) + 0.5


@group("Fire Envelope")
def inside(uv: Vector, belly: Float, taper: Float) -> Float:
    """1 in the middle of the belly, 0 on the outline, and negative beyond."""
    rise, sink = remap(uv.y, belly, 1.0), remap(uv.y, belly, 0.0)
    offset = vector(uv.x / half_width(rise, taper), rise, sink)
    return 1 - dot(offset, offset)


@group("Fire Gradient")
def gradient(uv: Vector, belly: Float, taper: Float, swayed: Float, point: Scalar) -> Float:
    """Falls from the belly to the outline, and from a crease that follows the swayed X.

    Only the crease sways. The envelope stays put, which lets the hull hug it.
    """
    crease = remap(uv.y, belly, 1.0) * (abs(swayed) * (point * 4) + _TIP_FADE)
    return sqrt(inside(uv, belly, taper)) * saturate(1 - crease)
