"""Pen strokes. They lie on the picture, as ink does, so they keep their width on any model."""

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import dot, floor, sin, vector
from ...graph.values import Float, apply, section


@group("Toon Strokes")
def strokes(lines: Float, angle: Float) -> Float:
    """0 between strokes, rising to about 1 along the middle of each. An edge moved by it grows tapered strokes."""
    with section("Paper"):
        cosine, sine = apply("cosine", angle), sin(angle)
        place = shading.coordinates("Window")
        along = dot(place, vector(cosine, sine) * (lines * 0.4))
        across = dot(place, vector(-sine, cosine) * lines)
    with section("An unsteady hand"):
        across = sin(across * 0.9 + along) * 0.12 + across
        line = floor(across)
        pressure = sin(line * line * 1.7 + along) * 0.4 + 1.65
    return apply("pingpong", across, 0.5) * pressure
