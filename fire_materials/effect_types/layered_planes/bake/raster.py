"""Finds where triangles meet a grid of texels. Corners are placed as by `Slab.place`."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....textures.fields import Array

_BATCH = 1 << 17


class Hits(NamedTuple):
    """Points on the model. `weights` are those of each triangle's three corners."""

    texels: Array
    triangles: Array
    weights: Array

    def only(self, chosen: Array | slice) -> "Hits":
        return Hits(*(part[chosen] for part in self))

    def blend(self, at_corners: Array) -> Array:
        return np.einsum("nc,nck->nk", self.weights, at_corners.take(self.triangles, axis=0))


def _runs(counts: Array) -> Iterator[tuple[Array, Array]]:
    """Each item's number, repeated by its count, and the place in its run. Batches bound the memory."""
    ends = np.cumsum(counts)
    cuts = np.searchsorted(ends, np.arange(_BATCH, ends[-1] if len(ends) else 0, _BATCH))
    for first, last in pairwise(np.unique([0, *cuts, len(counts)])):
        some = counts[first:last]
        owners = np.repeat(np.arange(first, last), some)
        yield owners, np.arange(len(owners)) - np.repeat(np.cumsum(some) - some, some)


def _x_at(y: Array, start: Array, end: Array) -> Array:
    # Two triangles compute their shared edge from the same numbers, so no ray slips between them.
    return start[:, 0] + (y - start[:, 1]) * (end[:, 0] - start[:, 0]) / np.maximum(end[:, 1] - start[:, 1], 1e-12)


def crossings(corners: Array, columns: int) -> Iterator[tuple[Array, Array, Array]]:
    """The texel, the triangle and the height of each place where a vertical ray passes through the model."""
    order = np.argsort(corners[..., 1], axis=1) + np.arange(0, 3 * len(corners), 3)[:, None]
    low, middle, high = (corners.reshape(-1, 3).take(order[:, rank], axis=0) for rank in range(3))
    first_row = np.ceil(low[:, 1])
    for triangles, step in _runs((np.ceil(high[:, 1]) - first_row).astype(int)):
        a, b, c = (points.take(triangles, axis=0) for points in (low, middle, high))
        y = first_row[triangles] + step.astype("f")
        lower = (y < b[:, 1])[:, None]
        start, end = np.where(lower, a, b), np.where(lower, b, c)
        x_long, x_short = _x_at(y, a, c), _x_at(y, start, end)
        z_long, z_short = _x_at(y, a[:, :0:-1], c[:, :0:-1]), _x_at(y, start[:, :0:-1], end[:, :0:-1])
        left = np.ceil(np.minimum(x_long, x_short))
        for spans, along in _runs((np.ceil(np.maximum(x_long, x_short)) - left).astype(int)):
            x = left[spans] + along
            share = (x - x_long[spans]) / (x_short - x_long)[spans]
            heights = z_long[spans] + share * (z_short - z_long)[spans]
            yield y[spans].astype(int) * columns + x.astype(int), triangles[spans], np.clip(heights, 0, 1)


def under(corners: Array, texels: Array, triangles: Array, columns: int) -> Hits:
    """The points of these triangles at the centres of these texels."""
    chosen = corners.take(triangles, axis=0)
    y, x = np.divmod(texels, columns)
    dx, dy = chosen[..., 0] - x.astype("f")[:, None], chosen[..., 1] - y.astype("f")[:, None]
    following, last = [1, 2, 0], [2, 0, 1]
    weights = np.abs(dx[:, following] * dy[:, last] - dx[:, last] * dy[:, following]) + 1e-12
    return Hits(texels, triangles, weights / (weights @ np.ones(3, "f"))[:, None])


def contour(corners: Array, height: float, columns: int) -> Hits:
    """One point in each texel where the model passes through a level plane. Upright walls show only here."""
    above = corners[..., 2] > height
    cut = np.flatnonzero((above[:, 0] != above[:, 1]) | (above[:, 1] != above[:, 2]))
    above, chosen = above[cut], corners[cut]
    lone = np.argmax(above == (above.sum(axis=1) == 1)[:, None], axis=1)
    each, identity = np.arange(len(cut)), np.eye(3, dtype="f")
    ends = []
    for other in ((lone + 1) % 3, (lone + 2) % 3):
        share = (height - chosen[each, lone, 2]) / (chosen[each, other, 2] - chosen[each, lone, 2])
        ends.append(identity[lone] + (identity[other] - identity[lone]) * share[:, None])
    reach = np.abs(Hits(cut, cut, ends[1] - ends[0]).blend(corners)[:, :2]).max(axis=1)
    counts = np.ceil(reach * 1.5).astype(int) + 1
    found = [Hits(cut[:0], cut[:0], identity[:0])]
    for segments, step in _runs(counts):
        share = ((step + 0.5) / counts[segments]).astype("f")[:, None]
        hits = Hits(segments, cut[segments], ends[0][segments] * (1 - share) + ends[1][segments] * share)
        x, y, _ = np.rint(hits.blend(corners)).astype(int).T
        texels, first = np.unique(y * columns + x, return_index=True)
        found.append(Hits(texels, hits.triangles[first], hits.weights[first]))
    return joined(*found)


def joined(*several: Hits) -> Hits:
    return Hits(*map(np.concatenate, zip(*several, strict=True)))
