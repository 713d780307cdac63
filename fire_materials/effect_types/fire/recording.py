"""Writes a fire's tracks as the mesh that `path` reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Quaternion

from ...elements import holders
from . import path
from .tracking import Tracks

# A step is a cut if it is this many times any other within so many frames. Animation on twos or threes is none.
_SUDDEN, _NEAR = 5.0, 3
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
    shot, count = _shots(is_cut[kept]), tracks.places.shape[1]
    places = _between(tracks.places[kept], shot)
    gauges = np.stack(np.broadcast_arrays(steps.cumsum(axis=0), np.array(amounts)[:, None], 0.0), axis=-1)
    attributes = {path.GAUGES: _between(gauges[kept], shot, is_straight=True)}
    attributes[path.GAUGES][..., 2] = np.repeat(shot.first * path.STEPS, path.STEPS)[:, None]
    if tracks.turns is not None:
        attributes[path.TURN] = _turns_between(tracks.turns[kept], shot)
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
    padded, shifts = np.pad(steps, _NEAR), [shift for shift in range(2 * _NEAR + 1) if shift != _NEAR]
    around = np.max([padded[shift : shift + len(steps)] for shift in shifts], axis=0)
    return steps > np.maximum(around * _SUDDEN, size * 0.25)


class _Shots(NamedTuple):
    """For each frame, those at the ends of its shot."""

    first: Any
    last: Any


def _shots(is_cut: Any) -> _Shots:
    starts = np.union1d([0], np.flatnonzero(is_cut))
    shot = np.searchsorted(starts, np.arange(len(is_cut)), side="right") - 1
    return _Shots(starts[shot], np.append(starts[1:], len(is_cut))[shot] - 1)


def _between(values: Any, shots: _Shots, *, is_straight: bool = False) -> Any:
    """The steps of each frame, on a Catmull-Rom spline. The last frame before a cut is held."""
    frames = np.arange(len(values))
    a, b, c, d = (values[np.clip(frames + offset, *shots)][:, None] for offset in (-1, 0, 1, 2))
    part = (np.arange(path.STEPS) / path.STEPS)[:, None, None]
    # Where it stands still for a frame, the spline must not overshoot.
    is_moving = np.any(b != c, axis=-1, keepdims=True) * (not is_straight)
    bow = part * (1 - part) * ((b * 2 - a - c) * (1 - part) + (c * 2 - b - d) * part) / 2
    return (b + (c - b) * part + bow * is_moving).reshape(-1, *values.shape[1:])


def _turns_between(quaternions: Any, shots: _Shots) -> Any:
    """As Euler angles."""
    flips = np.sum(quaternions[1:] * quaternions[:-1], axis=-1, keepdims=True) < 0
    signs = np.concatenate([np.ones_like(flips[:1], int), np.cumprod(np.where(flips, -1, 1), axis=0)])
    turns = _between(quaternions * signs, shots)
    return np.array([Quaternion(turn).normalized().to_euler()[:] for turn in turns.reshape(-1, 4).tolist()])
