"""Operations on grids of texels. Rows and columns are the first two axes, and all of them wrap."""

from itertools import cycle
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

EDGE_REACH = 4
"""Texels over which `edge_field` falls from an outline to 0."""


def blur(values: Array, passes: int = 1) -> Array:
    """A bell with a deviation of sqrt(passes / 2) texels."""
    for axis in (0, 1) * passes:
        values = (np.roll(values, 1, axis) + np.roll(values, -1, axis) + values * 2) * 0.25
    return values


def grow(mask: Array, *, square: bool = False) -> Array:
    """One texel wider."""
    wide = mask | np.roll(mask, 1, 1) | np.roll(mask, -1, 1)
    rows = wide if square else mask
    return wide | np.roll(rows, 1, 0) | np.roll(rows, -1, 0)


def edge_field(mask: Array) -> Array:
    """0.5 on the mask's outline, rising inward. Filtered and cut, it has no stairs."""
    steps = np.zeros(mask.shape, np.uint8)
    wider, outside = mask, ~mask
    for step in range(EDGE_REACH):
        steps += wider
        steps += ~outside
        wider, outside = grow(wider, square=step == 1), grow(outside, square=step == 1)
    smooth = blur((steps + mask) * np.float32(1 / (2 * EDGE_REACH + 1)))
    # The blur would lose lines one texel wide.
    return np.maximum(smooth, mask * np.float32(0.57))


def spread(values: Array, known: Array) -> Array:
    """Fills unknown texels from the nearest known ones. `values` has a third axis, and is 0 where unknown."""
    if known.all() or not known.any():
        return values
    rows, columns = known.shape
    counts = _halve(known.astype("f"))
    coarse = spread(_halve(values) / np.maximum(counts, 1)[..., None], counts > 0)
    filled = blur(coarse).repeat(2, 0).repeat(2, 1)[:rows, :columns]
    np.copyto(filled, values, where=known[..., None])
    return filled


def nearest(known: Array) -> Array:
    """For each texel, the flat index of about the nearest known one, without wrapping. With none known, -1."""
    rows, columns = known.shape
    index = np.where(known, np.arange(known.size, dtype="i").reshape(known.shape), -1)
    # A border that counts as filled stops the front at the edges.
    found = np.pad(index, 1).ravel()
    front = np.flatnonzero(np.pad(known & grow(~known, square=True), 1))
    row = columns + 2
    sides, corners = (1, -1, row, -row), (row + 1, row - 1, 1 - row, -1 - row)
    for steps in cycle((sides, sides + corners)):
        reached = []
        for step in steps:
            sources = front[found[front + step] < 0]
            found[sources + step] = found[sources]
            reached.append(sources + step)
        front = np.concatenate(reached)
        if not len(front):
            break
    return found.reshape(rows + 2, row)[1:-1, 1:-1]


def _halve(values: Array) -> Array:
    rows, columns = values.shape[:2]
    summed = values[::2].copy()
    summed[: rows // 2] += values[1::2]
    halved = summed[:, ::2].copy()
    halved[:, : columns // 2] += summed[:, 1::2]
    return halved


def downhill(height: Array) -> Array:
    """The fall for each texel along U and V."""
    return np.dstack([np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)]) * 0.5


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-20)[..., None]


def normals_of(slopes: Array) -> Array:
    return unit(np.dstack([slopes, np.ones_like(slopes[..., 0])]))


def bar_width(mask: Array) -> float:
    """In texels, from area and outline: exact for long bars, and the whole grid where there are no holes."""
    outline = sum(np.count_nonzero(mask != np.roll(mask, 1, axis)) for axis in (0, 1))
    return 2 * np.count_nonzero(mask) / outline if outline else float(max(mask.shape))


def srgb(linear: Array) -> Array:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_bytes(values: Array) -> Array:
    return np.clip(values * 255 + 0.5, 0, 255).astype(np.uint8)


def normal_bytes(normals: Array) -> Array:
    return to_bytes(normals * 0.5 + 0.5)
