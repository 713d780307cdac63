"""Pen strokes. They lie on the picture, as ink does, so they keep their width on any model."""

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import floor, fract, sin, vector
from ...graph.values import Float, Vector, native, section


@group("Toon Strokes")
def strokes(lines: Float, angle: Float) -> Float:
    """0 between strokes, rising to about 1 along the middle of each. An edge moved by it grows tapered strokes."""
    with section("Paper"):
        inputs = {"Vector": shading.coordinates("Window") * lines, "Angle": angle}
        paper = Vector(native("ShaderNodeVectorRotate", inputs, rotation_type="Z_AXIS", invert=True))
    with section("An unsteady hand"):
        across = sin(paper.x * 0.35 + paper.y * 0.9) * 0.12 + paper.y
        luck = Float(native("ShaderNodeTexWhiteNoise", {"Vector": vector(floor(across))}, noise_dimensions="2D"))
        pressure = sin(luck * 40 + paper.x * 0.45) * 0.16 + (luck * 0.3 + 0.7)
    return (abs(fract(across) - 0.5) * -2.0 + 1.0) * pressure
