"""Where a ray crosses the flame's card."""

from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import cross, dot, floor, maximum, mix, normalize, vector
from ...graph.values import Float, Scalar, Vector, section
from .hull import LEAN_ATTRIBUTE, SHAPE_ATTRIBUTE


class CardPoint(NamedTuple):
    uv: Vector
    """X is 0 on the axis. Y runs from 0 at the foot to 1 at the tip."""
    belly: Float
    taper: Float


def snapped(uv: Vector, rows: Scalar, slenderness: Scalar) -> Vector:
    cells = vector(rows / slenderness, rows)
    return (floor(uv * cells) + 0.5) / cells


@group("Fire Facing")
def facing(rows: Scalar, *, pixelated: bool) -> CardPoint:
    """Projects the hull onto a card that faces the ray."""
    with section("Axes of the card"):
        to_viewer = normalize(shading.to_object_space(shading.surface("Incoming")))
        steep = to_viewer.z * to_viewer.z
        # From overhead no side is the flame's right, so the camera's right takes over.
        camera_right = normalize(shading.camera_right())
        side = camera_right * maximum(steep * 8 - 4.8, 0.0) + cross((0.0, 0.0, 1.0), to_viewer)
        up = normalize(cross(to_viewer, side))
        right = cross(up, to_viewer)
    with section("From above, the hull's outline rounds off and sinks below the foot"):
        shape = shading.vector_attribute(SHAPE_ATTRIBUTE, "INSTANCER")
        span, sunk = steep * -0.12 + 1, steep * 0.42
    with section("Point on the card, with the wind taken out"):
        lean = shading.vector_attribute(LEAN_ATTRIBUTE, "INSTANCER")
        point = shading.coordinates("Object")
        if pixelated:
            # Snapping first keeps the pixels square while the flame leans.
            uv = snapped(vector(dot(point, right), (dot(point, up) + sunk) / span), rows, shape.z)
            uv = uv - vector(dot(lean, right), dot(lean, up) / span) * (uv.y * uv.y)
        else:
            point = point - lean * (point.z * point.z)
            uv = vector(dot(point, right), (dot(point, up) + sunk) / span)
    return CardPoint(uv, mix(shape.x, 0.5, steep), shape.y)
