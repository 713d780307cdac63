"""The tongues of the toon style. They are closed and round, so that bands by facing nest inside their outlines."""

from math import pi, tau
from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import dot, sin, smoothstep, sqrt, vector
from ...graph.values import Float, Vector
from . import roots, sheets

MORE_COLUMNS = 2.0
WAVES = 3


def _angle(cell: Vector) -> Float:
    """The columns crowd at the seam, so that the normals meet there."""
    return sin(cell.x * (pi / 2)) * pi


def seamless(cell: Vector) -> Vector:
    """Where to read a pattern, so that it meets itself round the tongue."""
    return vector(sin(_angle(cell)), cell.y)


class Tongue(NamedTuple):
    burn: Vector
    curl: Vector


@group("Fire Toon Tongue")
def tongue(cell: Vector, tongue: Vector, pulse: Vector, unrest: Float) -> Tongue:
    """A teardrop. Waves run up it, and pinch drops off its tip."""
    along = cell.y
    wave = sin(dot(geo.named_vector(sheets.FINE), (0.0, tau, 0.0)))
    girth = sqrt(smoothstep(-0.06, 0.14, along)) * (1 - along) ** 0.7 * (wave * along * along * unrest * 0.9 + 1) * 1.3
    fuel = along * (pulse.y * unrest * 0.2 - 1.0) + 1
    return Tongue(vector(fuel, tongue.y), roots.circle(_angle(cell) + tongue.z * tau) * (tongue.x * girth))
