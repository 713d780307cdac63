"""Finds the slab that a model lies in, and the heights at which to slice it."""

from typing import NamedTuple

import numpy as np
from mathutils.geometry import box_fit_2d

from ....errors import FireMaterialsError
from ....textures.fields import EDGE_REACH, Array

_MARGIN = EDGE_REACH + 2
_SAMPLE = 20_000
_FLATTEST = 1e-4
_BINS = 512


class Slab(NamedTuple):
    """`axes` has the stack's X, Y and Z as rows. `low` is its corner along them."""

    axes: Array
    low: Array
    texel: float
    columns: int
    rows: int
    thickness: float

    def place(self, points: Array) -> Array:
        """X and Y in texels, whose centres are whole numbers, and Z from 0 to 1."""
        scale = np.array([self.texel, self.texel, self.thickness])
        placed = points.reshape(-1, 3) @ (self.axes.T / scale).astype("f")
        placed -= (self.low / scale + (0.5, 0.5, 0)).astype("f")
        return placed.reshape(points.shape)

    def outline(self) -> Array:
        """The corners of the bottom layer."""
        size = np.array([self.columns, self.rows, 0]) * self.texel
        return (self.low + size * [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) @ self.axes


def areas(corners: Array) -> Array:
    """Each triangle's normal, twice as long as its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def slab(corners: Array, facing: Array, own_axes: Array, resolution: int, name: str) -> Slab:
    """`facing` is from `areas`. The object's own axes are kept unless the model lies askew in them."""
    points = corners.reshape(-1, 3)
    sample = points[:: len(points) // _SAMPLE + 1].astype("d")
    # Each choice looks at the object from the top, the front or the right.
    x, y, z = own_axes
    upright = min(np.array([(x, y, z), (x, z, -y), (y, z, x)]), key=lambda axes: round(np.ptp(sample @ axes[2]), 6))
    askew = _principal_axes(sample, upright[2])
    axes = askew if np.ptp(sample @ askew[2]) < 0.8 * np.ptp(sample @ upright[2]) else upright
    # An open shell, such as a relief with no back, is baked from the side it faces.
    lift = facing @ axes[2].astype("f")
    if lift.sum() < -0.5 * np.abs(lift).sum():
        axes = axes * [[-1], [1], [-1]]
    along = axes.astype("f") @ points.T
    low, size = along.min(axis=1).astype("d"), np.ptp(along, axis=1).astype("d")
    if size[2] <= _FLATTEST * size.max() or not lift.any():
        raise FireMaterialsError(
            f"{name!r} is flat, so it has no thickness to bake. Stack layers on it as a surface instead."
        )
    texel = size[:2].max() / (resolution - 2 * _MARGIN)
    columns, rows = (int(np.ceil(side / texel - 1e-3)) + 2 * _MARGIN for side in size[:2])
    return Slab(axes, low - np.array([_MARGIN, _MARGIN, 0]) * texel, float(texel), columns, rows, float(size[2]))


def _principal_axes(points: Array, front: Array) -> Array:
    centred = points - points.mean(axis=0)
    z, _, x = np.linalg.eigh(centred.T @ centred)[1].T
    z = z if z @ front >= 0 else -z
    y = np.cross(z, x)
    turn = box_fit_2d((centred @ np.array([x, y]).T).tolist())
    x = x * np.cos(turn) - y * np.sin(turn)
    return np.array([x, np.cross(z, x), z])


def levels(heights: Array, weights: Array, count: int) -> Array:
    """Heights from 0 to 1 that crowd where the model has most surface, and settle on its flat faces.

    `heights` are those of each triangle's corners. This is k-means with both ends pinned.
    """
    if count == 1:
        return np.ones(1)
    bins = np.clip(heights * _BINS, 0, _BINS - 1).astype("i").T
    low, high = np.minimum.reduce(bins), np.maximum.reduce(bins) + 1
    share = weights / (high - low)
    density = np.cumsum(np.bincount(low, share, _BINS + 1) - np.bincount(high, share, _BINS + 1))[:_BINS]
    density = np.maximum(density, 0) + 0.05 * density.mean()
    centres = (np.arange(_BINS) + 0.5) / _BINS
    reached = np.cumsum(np.minimum(density, 8 * density.mean()) ** 0.8)
    found = np.interp(np.linspace(0, reached[-1], count), reached, centres)
    for _ in range(3):
        found[[0, -1]] = 0, 1
        nearest = np.searchsorted((found[1:] + found[:-1]) / 2, centres)
        mass = np.bincount(nearest, density, count)
        found = np.divide(np.bincount(nearest, density * centres, count), mass, out=found, where=mass > 0)
    found[[0, -1]] = 0, 1
    return found
