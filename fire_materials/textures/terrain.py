"""Tileable images of ground and water, and the basins of a height field."""

import heapq
from typing import Any

import numpy as np

from . import Pixels, noise


def _standard(field: Pixels) -> Pixels:
    return (field - field.mean()) / field.std()


def _blobs(size: int, seed: int, waves: float, octaves: int = 1, roughness: float = 0.5) -> Pixels:
    """With a mean of 0 and a deviation of 1."""
    return _standard(noise.smooth(size, seed, waves, octaves, roughness))


def _slopes(field: Pixels) -> list[Pixels]:
    """Along X and Y, with a deviation of 1."""
    return [_standard(np.roll(field, -1, axis) - np.roll(field, 1, axis)) for axis in (1, 0)]


def puddle_noise(size: int) -> Pixels:
    """The slopes of ripples in red and green, and in alpha the shape of puddles. All deviate by 1 from 0."""
    ripples = _slopes(_blobs(size, 21, 9, octaves=2, roughness=0.3))
    return np.stack([*ripples, np.zeros((size, size)), _blobs(size, 11, 3.6, octaves=5, roughness=0.33)], axis=-1)


def rain_ring(reach: float) -> Pixels:
    """In alpha, a ring's outward slope over its distance from the centre: distance runs across, and age up."""
    distance, age = (np.arange(512) + 0.5) / 512, np.linspace(0, 1, 96)[:, None]
    behind = np.maximum(age**0.7 * 0.95 + 0.05 - distance / reach, 0)
    # A steep leading crest, and weaker ones in its wake.
    train = np.sin(behind * 27) * np.minimum(behind / 0.07, 1) * np.clip(1 - behind / 0.6, 0, 1) ** 1.3
    slope = 0.45 * train * (1 - age) ** 1.15 * np.minimum(age * 14, 1) / np.maximum(distance, 0.02)
    return np.stack([np.zeros_like(slope)] * 3 + [slope], axis=-1)


def mud(size: int) -> Pixels:
    """Slopes in red and green, stoniness from 0 to 1 in blue, and height in alpha."""
    lumps = _blobs(size, 31, 5, octaves=4, roughness=0.5)
    # Folding noise leaves sharp creases between round clods.
    clods = sum(np.sqrt(_blobs(size, 32 + n, 7 * 2.3**n, 2) ** 2 + 0.02) * 0.42**n for n in range(3))
    churned = np.clip(_blobs(size, 36, 3, 2) * 0.45 + 0.6, 0.12, 1.2)
    grit = sum(
        np.sqrt(np.maximum(_blobs(size, seed, waves) + 0.2 * lumps - cut, 0)) * height
        for seed, waves, cut, height in ((37, 24, 2.0, 1.3), (38, 60, 1.85, 0.5))
    )
    height = _standard(lumps * 0.7 + clods * churned + grit + _blobs(size, 39, 110, 2) * 0.022)
    return np.stack([*_slopes(height), np.clip(grit * 4, 0, 1), height], axis=-1)


def _neighbourhood(field: Any, fill: float) -> Any:
    """The nine cells round each, along the first axis."""
    rows, columns = field.shape
    padded = np.pad(field, 1, constant_values=fill)
    return np.stack([padded[y : y + rows, x : x + columns] for y in range(3) for x in range(3)])


def _spill_heights(ground: Pixels) -> Pixels:
    """How high water can stand in each cell before it runs off. Cells with no ground are -inf."""
    # A groove that runs off the edge is dammed there, as it would be by the next tile.
    dammed = ground
    for _ in range(3):
        dammed = _neighbourhood(dammed, -np.inf).max(axis=0)
    is_edge = np.isfinite(ground) & np.isinf(_neighbourhood(ground, -np.inf)).any(axis=0)
    width = ground.shape[1]
    heights, is_open = ground.ravel().tolist(), (np.isfinite(ground) & ~is_edge).ravel().tolist()
    spill = np.where(is_edge, dammed, ground).ravel().tolist()
    shore = [(spill[cell], cell) for cell in np.flatnonzero(is_edge).tolist()]
    heapq.heapify(shore)
    while shore:
        level, cell = heapq.heappop(shore)
        for other in (cell - 1, cell + 1, cell - width, cell + width):
            if 0 <= other < len(heights) and is_open[other]:
                is_open[other], spill[other] = False, max(level, heights[other])
                heapq.heappush(shore, (spill[other], other))
    return np.reshape(spill, ground.shape)


def basins(ground: Pixels, shallowest: float) -> Pixels:
    """For each cell of a height field, the bottom of its basin in red and the basin's depth in green.

    Both are the same all over a basin and a little beyond it, so its water is level. Depth is 0 elsewhere.
    """
    spill = _spill_heights(ground)
    is_under = spill > ground + shallowest
    bottom = np.where(is_under, ground, np.inf)
    same_level = _neighbourhood(spill, np.nan) == spill
    while True:
        lowest = np.where(same_level & is_under, _neighbourhood(bottom, np.inf), np.inf).min(axis=0)
        if (lowest == bottom).all():
            break
        bottom = lowest
    brim = np.where(is_under, spill, -np.inf)
    for _ in range(2):
        around = _neighbourhood(bottom, np.inf)
        nearest = np.where(np.isfinite(bottom), 4, around.argmin(axis=0))[None]
        bottom, brim = (np.take_along_axis(x, nearest, 0)[0] for x in (around, _neighbourhood(brim, -np.inf)))
    known = np.isfinite(bottom)
    return np.stack([np.where(known, bottom, 0), np.where(known, brim - bottom, 0), known * 0.0, known * 0 + 1.0], -1)
