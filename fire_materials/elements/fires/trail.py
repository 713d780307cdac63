"""The lean that motion gives a flame."""

import math
from collections.abc import Callable
from typing import Any

from bpy.types import Scene

_LAG_SECONDS = 0.12
_STRONGEST_LEAN = 1.3


def leans(scene: Scene, place_now: Callable[[], tuple[Any, float]]) -> list[tuple[int, tuple[float, float]]]:
    """The lean at each frame of the scene's range. `place_now` gives the fire's place and its flames' height."""
    rate = scene.render.fps / scene.render.fps_base
    current, subframe = scene.frame_current, scene.frame_subframe
    frames = range(scene.frame_start, scene.frame_end + 1)
    samples = []
    try:
        for frame in range(frames.start - 1, frames.stop):
            scene.frame_set(frame)
            place, height = place_now()
            samples.append((complex(place[0], place[1]), height))
    finally:
        scene.frame_set(current, subframe=subframe)
    follow, lean, found = 1 - math.exp(-1 / (rate * _LAG_SECONDS)), 0j, []
    for frame, (before, _), (now, height) in zip(frames, samples, samples[1:], strict=False):
        # Hot gas rises at about the square root of gravity times the flame's height.
        draught = (before - now) * rate / math.sqrt(9.81 * max(height, 1e-6))
        wanted = draught and draught / abs(draught) * _STRONGEST_LEAN * math.tanh(abs(draught))
        lean += (wanted - lean) * follow
        found.append((frame, (lean.real, lean.imag)))
    return found
