"""Cuts a model into slices: where each is solid, and which points of the model show in it."""

from typing import NamedTuple

import numpy as np

from ....textures import fields
from ....textures.fields import Array
from . import raster
from .fit import Slab, areas

_STEPS = 1 << 30
_TRIANGLE_BITS = 32
# A wall with no thickness is backed by this many gaps, which closes it down to 20 degrees.
_BACKING = 2.75
_DEEPEST_BACKING = 128
_WALL_REACH = 2.5


class Slice(NamedTuple):
    """`faces` are seen from straight on. `walls` line the edges that show only from the side."""

    solid: Array
    faces: raster.Hits
    walls: raster.Hits


def _grow_within(mask: Array, limit: Array, texels: int) -> Array:
    for step in range(texels):
        mask = fields.grow(mask, square=step % 2 == 0) & limit
    return mask


class Slicer:
    """Each layer stands for the part of the model that is nearer to it than to any other."""

    def __init__(self, corners: Array, facing_up: Array, slab: Slab, levels: Array) -> None:
        self.corners, self.facing_up, self.slab, self.levels = corners, facing_up, slab, levels
        self.bounds = np.concatenate([[0], (levels[1:] + levels[:-1]) / 2, [1]])
        size = slab.rows * slab.columns
        # A height above a triangle's number, so that the greatest is the topmost.
        self.topmost = np.full((len(levels), size), -1, np.int64)
        self.lowest = np.full(size, -1, np.int64)
        entered = np.zeros((len(levels) + 1, size), np.int8)
        signs = np.where(facing_up, 1, -1).astype(np.int8)
        for texels, triangles, heights in raster.crossings(corners, slab.columns):
            places = np.searchsorted(self.bounds[1:-1], heights) * size + texels
            steps = (heights * _STEPS).astype(np.int64)
            np.maximum.at(self.topmost.ravel(), places, steps << _TRIANGLE_BITS | triangles)
            np.maximum.at(self.lowest, texels, (_STEPS - steps) << _TRIANGLE_BITS | triangles)
            np.add.at(entered.ravel(), places, signs[triangles])
        for layer in reversed(range(len(levels))):
            entered[layer] += entered[layer + 1]
        self.winding = entered
        """How many more surfaces a ray from above has entered than left, at the foot of each layer's share."""

    @property
    def is_inside_out(self) -> bool:
        top = self._view(self.topmost[:, ::97].max(axis=0))
        return bool(np.count_nonzero(self.facing_up[top]) < len(top) / 2)

    def layer(self, number: int) -> Slice:
        keys, total = self.topmost[number], self.winding[0]
        crossed, above = keys >= 0, self.winding[number + 1]
        # Enclosed both ways. What lies under an open shell is covered, but not inside anything.
        covered = above != 0
        inside = covered & (above != total)
        texels = np.flatnonzero(crossed & ~inside)
        low, high = self.bounds[number : number + 2]
        height = np.clip(self.levels[number], low + (high - low) / 4, high - (high - low) / 4)
        walls = raster.contour(self.corners, float(height), self.slab.columns)
        solid = self._grid(crossed | inside)
        outline = np.zeros_like(crossed)
        outline[walls.texels] = True
        # Only walls thinner than a texel need their contour. Elsewhere it would fatten the shape.
        thin = self._grid(outline) & ~fields.grow(solid, square=True)
        hollow = self._grid(covered & ~inside)
        if hollow.any():
            gap = self.levels[number + 1] - self.levels[number]
            depth = min(int(_BACKING * gap * self.slab.thickness / self.slab.texel) + 2, _DEEPEST_BACKING)
            solid |= _grow_within(self._grid(outline | crossed & ~covered), hollow, depth)
        solid |= thin
        return Slice(solid, self._hits(keys, texels), self._exposed(walls, solid))

    def _exposed(self, walls: raster.Hits, solid: Array) -> raster.Hits:
        """Those with air to one side. Where parts overlap, their walls run on inside each other."""
        across = areas(self.corners[walls.triangles])[:, 1::-1]
        across *= _WALL_REACH / np.maximum(np.linalg.norm(across, axis=1, keepdims=True), 1e-12)
        places = np.stack(np.divmod(walls.texels, self.slab.columns), axis=1)
        beside = np.rint([places + across, places - across]).astype(int).clip(0, np.array(solid.shape) - 1)
        return walls.only(~solid[beside[..., 0], beside[..., 1]].all(axis=0))

    def underside(self, solid: Array) -> Slice:
        faces = self._hits(self.lowest, np.flatnonzero(solid.ravel() & (self.lowest >= 0)))
        return Slice(solid, faces, faces.only(slice(0)))

    def _grid(self, flat: Array) -> Array:
        return flat.reshape(self.slab.rows, self.slab.columns)

    def _view(self, keys: Array) -> Array:
        return keys[keys >= 0] & ((1 << _TRIANGLE_BITS) - 1)

    def _hits(self, keys: Array, texels: Array) -> raster.Hits:
        return raster.under(self.corners, texels, self._view(keys[texels]), self.slab.columns)
