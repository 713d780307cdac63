"""Painted metal balls, drawn by nodes so that they stay crisp at any size. The material's colour multiplies them."""

from collections.abc import Callable

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import cross, dot, mix_vector, normalize, remap, vector
from ...graph.sources import UserImage, sample
from ...graph.values import Float, Triple, Vector, native

Coat = tuple[Float, Triple]
"""A field that is positive where the paint lies, and its colour."""


def _painted(ground: Triple, softness: Float, *coats: Coat) -> Vector:
    blur = softness * 0.5 + 1e-4
    for field, tone in coats:
        ground = mix_vector(ground, tone, remap(field, 0.0, blur))
    assert isinstance(ground, Vector)
    return ground


@group("Toon Matcap Steel")
def _steel(n: Vector, softness: Float) -> Vector:
    """Curved bands from a warm ground to a pale sky."""
    slope = (n.x * 0.3 - 0.22) * n.x + n.y
    return _painted(
        (0.8, 0.72, 0.66),
        softness,
        (slope + 0.6, (0.16, 0.15, 0.2)),
        (slope + 0.18, (0.5, 0.5, 0.58)),
        (slope - 0.12, (1.3, 1.3, 1.3)),
        (slope - 0.5, (0.85, 0.88, 0.98)),
    )


@group("Toon Matcap Chrome")
def _chrome(n: Vector, softness: Float) -> Vector:
    """Bands by the height of the mirrored ray above a wavy horizon."""
    height = n.z * n.y * 2 + (n.x * (n.x * n.x - 0.4) * 0.35 + 0.1)
    return _painted(
        (0.7, 0.58, 0.46),
        softness,
        (height + 0.72, (0.26, 0.2, 0.19)),
        (height + 0.3, (0.05, 0.05, 0.08)),
        (height, (1.5, 1.5, 1.5)),
        (height - 0.24, (0.68, 0.85, 1.15)),
        (0.08 - abs(n.y - n.x * 0.3 - 0.72), (1.8, 1.8, 1.8)),
    )


@group("Toon Matcap Brushed")
def _brushed(n: Vector, softness: Float) -> Vector:
    """Slanted streaks."""
    across = dot(n, (1.0, -0.45, 0.25))
    return _painted(
        (0.55, 0.56, 0.62),
        softness,
        (0.22 - abs(across - 0.62), (0.22, 0.22, 0.3)),
        (0.36 - abs(across + 0.25), (0.95, 0.96, 1.0)),
        (0.12 - abs(across + 0.32), (1.7, 1.7, 1.7)),
    )


MATCAPS: dict[str, Callable[[Vector, Float], Vector]] = {"steel": _steel, "chrome": _chrome, "brushed": _brushed}


@group("Toon Matcap Normal")
def _as_seen(normal: Vector) -> Vector:
    """The normal along the picture's right and up, and toward the eye."""
    toward_eye = shading.surface("Incoming")
    settings = {"vector_type": "VECTOR", "convert_from": "CAMERA", "convert_to": "WORLD"}
    right = normalize(cross(Vector(native("ShaderNodeVectorTransform", {0: (0, 1, 0)}, **settings)), toward_eye))
    return vector(dot(normal, right), dot(normal, cross(toward_eye, right)), dot(normal, toward_eye))


def reflection(matcap: str | UserImage, normal: Vector, softness: Float) -> Vector:
    if isinstance(matcap, UserImage):
        return sample(matcap, _as_seen(normal) * 0.49 + 0.5).color
    return MATCAPS[matcap](_as_seen(normal), softness)
