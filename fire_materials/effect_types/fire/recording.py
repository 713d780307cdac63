"""Writes a fire's tracks as the mesh that `path` reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object

from ...elements import holders
from . import path
from .tracking import Tracks

# A step is a cut if it is this many times the steps before and after it.
_SUDDEN = 5.0
_STILL = 1e-5


def holder(
    name: str, tracks: Tracks, first: int, amounts: Sequence[float], size: float, *, rides: bool
) -> Object | None:
    """None if nothing changes. `size` is that of the flames in the world, and `amounts` has one for each frame."""
    is_cut = _cuts(tracks.steps.mean(axis=1), size)
    steps = np.where(is_cut[:, None], 0.0, tracks.steps)
    changes = (steps.max(axis=1) > size * _STILL) | (np.diff(amounts, prepend=amounts[0]) != 0)
    if tracks.turns is not None:
        changes |= ~is_cut & (np.abs(np.diff(tracks.turns, axis=0, prepend=tracks.turns[:1])).max(axis=(1, 2)) > _STILL)
    if not changes.any():
        return None
    # Beyond its ends a recording stands still anyway.
    moments = np.flatnonzero(changes | is_cut)
    kept = slice(max(int(moments[0]) - 2, 0), moments[-1] + 2)
    places, count = tracks.places[kept], tracks.places.shape[1]
    gauges = np.stack(np.broadcast_arrays(steps.cumsum(axis=0), np.array(amounts)[:, None], 0.0), axis=-1)
    attributes = {path.GAUGES: gauges[kept], path.SHOT: np.repeat(_shots(is_cut[kept])[:, None], count, axis=1)}
    if tracks.turns is not None:
        attributes[path.TURN] = tracks.turns[kept]
    made = holders.with_mesh(name)
    mesh: Any = made.data
    mesh.vertices.add(len(places) * count + 1)
    mesh.vertices.foreach_set("co", _ending_in(places, (first + kept.start, count, rides)))
    for key, values in attributes.items():
        mesh.attributes.new(key, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", _ending_in(values, (0, 0, 0)))
    mesh.update()
    return made


def _ending_in(values: Any, last: Sequence[float]) -> Any:
    return np.append(values, last).astype("f")


def _cuts(steps: Any, size: float) -> Any:
    """For each frame, whether the source has jumped there."""
    padded = np.pad(steps, 1)
    return steps > np.maximum(np.maximum(padded[:-2], padded[2:]) * _SUDDEN, size * 0.25)


def _shots(is_cut: Any) -> Any:
    starts = np.union1d([0], np.flatnonzero(is_cut))
    ends = np.append(starts[1:], len(is_cut)) - 1
    shot = np.searchsorted(starts, np.arange(len(is_cut)), side="right") - 1
    return np.stack([starts[shot], ends[shot], shot * 0], axis=-1)
