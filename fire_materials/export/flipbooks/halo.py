"""A flame's glow, from the compositor's own graph."""

from typing import Any

import numpy as np

from ...elements.fires import passes
from ...graph.to_numpy import Lanes, Surroundings, evaluate
from ...textures import Pixels
from .filters import blurred
from .plan import Instant
from .window import Painter, Window

REACH = 0.3
"""How far the halo can spread, in flame heights."""
_DEVIATIONS_IN_A_RADIUS = 3


def with_halo(paint: Painter, strength: float, height: float) -> Painter:
    """The compositor sizes a halo by the picture's height. Here the flame's height stands for that."""

    def paint_with_halo(window: Window, instant: Instant) -> Pixels:
        def blur(image: Lanes, radius: Lanes) -> Lanes:
            across, up = (r / side / _DEVIATIONS_IN_A_RADIUS for r, side in zip(radius, window.pixel, strict=False))
            return tuple(blurred(np.stack(image[:3]), across, up))

        operations: dict[str, Any] = {
            "fast_blur": blur,
            "size": lambda image: (height, height, 0.0),
            "alpha": lambda image: image[3],
            "with_alpha": lambda color, alpha: (*color[:3], alpha),
        }
        planes = np.moveaxis(paint(window, instant), -1, 0)
        inputs = {"image": tuple(planes), "signal": tuple(planes[:3] * strength)}
        return np.dstack(evaluate(passes.graph("glow"), inputs, Surroundings({}, operations=operations))["Image"])

    return paint_with_halo
