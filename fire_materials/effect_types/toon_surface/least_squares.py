"""Fits one vector to several lights."""

from typing import NamedTuple

from ...graph.groups import group
from ...graph.maths import cross, dot, vector
from ...graph.values import Float, Scalar, Vector


class Moments(NamedTuple):
    """A weighted sum of vectors, and the rows of their normal equations."""

    total: Vector
    row_x: Vector
    row_y: Vector
    row_z: Vector


@group("Toon Moments")
def added(total: Vector, row_x: Vector, row_y: Vector, row_z: Vector, term: Vector, weight: Float) -> Moments:
    """Adds one light to the normal equations."""
    part = term * weight
    return Moments(total + part, part * term.x + row_x, part * term.y + row_y, part * term.z + row_z)


@group("Toon Solve")
def solved(row_x: Vector, row_y: Vector, row_z: Vector, wanted: Vector, damping: Scalar) -> Vector:
    """Cramer's rule. The damping keeps the answer short where the lights leave it open."""
    scale = 1 / (row_x.x + row_y.y + row_z.z)
    a = row_x * scale + vector(x=damping)
    b = row_y * scale + vector(y=damping)
    c = row_z * scale + vector(z=damping)
    first = cross(b, c)
    return vector(dot(wanted, first), dot(wanted, cross(c, a)), dot(wanted, cross(a, b))) * (scale / dot(a, first))
