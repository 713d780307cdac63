"""Painted metal balls. Each is grey or faintly tinted, since the material's own colour multiplies it."""

from collections.abc import Callable
from typing import Any

from ..graph.sources import Texture
from . import Pixels

_SIZE = 512
_EDGE = 0.008

Tone = tuple[float, float, float]
Coats = list[tuple[Any, Tone]]
"""From the bottom coat up: a field that is positive where the paint lies, and its colour."""


def _steel(x: Any, y: Any, z: Any) -> Coats:
    slope = y + 0.3 * x * x - 0.22 * x
    return [
        (z + 1, (0.8, 0.72, 0.66)),
        (slope + 0.6, (0.16, 0.15, 0.2)),
        (slope + 0.18, (0.5, 0.5, 0.58)),
        (slope - 0.12, (1.3, 1.3, 1.3)),
        (slope - 0.5, (0.85, 0.88, 0.98)),
    ]


def _chrome(x: Any, y: Any, z: Any) -> Coats:
    # The height of the mirrored ray, under a wavy horizon.
    height = 2 * z * y + 0.1 + 0.35 * x * (x * x - 0.4)
    window = 0.15 - ((x + 0.4) ** 4 + (0.8 * (y - 0.42)) ** 4) ** 0.25
    return [
        (z + 1, (0.7, 0.58, 0.46)),
        (height + 0.72, (0.26, 0.2, 0.19)),
        (height + 0.3, (0.05, 0.05, 0.08)),
        (height, (1.5, 1.5, 1.5)),
        (height - 0.24, (0.85, 1.02, 1.25)),
        (height - 0.74, (0.42, 0.6, 1.0)),
        (window, (2.2, 2.2, 2.2)),
        (0.3 - z, (1.1, 1.15, 1.25)),
    ]


def _brushed(x: Any, y: Any, z: Any) -> Coats:
    across = x - 0.45 * y + 0.25 * z
    return [
        (z + 1, (0.55, 0.56, 0.62)),
        (0.22 - abs(across - 0.62), (0.22, 0.22, 0.3)),
        (0.36 - abs(across + 0.25), (0.95, 0.96, 1.0)),
        (0.12 - abs(across + 0.32), (1.7, 1.7, 1.7)),
        (0.03 - abs(across + 0.08), (1.7, 1.7, 1.7)),
    ]


def _paint(coats: Callable[[Any, Any, Any], Coats]) -> Pixels:
    import numpy as np

    y, x = (np.indices((_SIZE, _SIZE)) + 0.5) / _SIZE * 2 - 1
    # The corners repeat the ball's edge, so that filtering brings in nothing else.
    reach = np.maximum(np.hypot(x, y), 1)
    x, y = x / reach, y / reach
    pixels = np.ones((_SIZE, _SIZE, 4))
    for field, tone in coats(x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))):
        pixels += np.clip(field / _EDGE + 0.5, 0, 1)[..., None] * (np.array((*tone, 1)) - pixels)
    return pixels


def _matcap(name: str, coats: Callable[[Any, Any, Any], Coats]) -> Texture:
    return Texture(f"Toon Matcap {name.title()}", lambda: _paint(coats))


MATCAPS = {name: _matcap(name, coats) for name, coats in (("steel", _steel), ("chrome", _chrome), ("brushed", _brushed))}
