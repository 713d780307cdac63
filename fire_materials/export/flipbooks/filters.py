"""Blurring, and filling a picture's empty parts."""

from math import ceil

import numpy as np

from ...textures import Pixels


def _gaussian(size: int, deviation: float) -> Pixels:
    """Multiplying by this matrix blurs along one axis."""
    reach = np.arange(-ceil(4 * deviation), ceil(4 * deviation) + 1)
    apart = np.arange(size)[:, None] - np.arange(size)
    weights, whole = (np.exp(-0.5 * (steps / deviation) ** 2) for steps in (apart, reach))
    # The far tail would be denormal numbers, which are very slow.
    return (np.where(weights < 1e-6, 0, weights) / whole.sum()).astype("f")


def blurred(planes: Pixels, across: float, up: float) -> Pixels:
    """Along the last two axes, by standard deviations in pixels. There is nothing beyond the edges."""
    return _gaussian(planes.shape[-2], up) @ planes @ _gaussian(planes.shape[-1], across)


def bled(color: Pixels, known: Pixels) -> Pixels:
    """Where `known` is 0, the colour of the nearest parts where it is 1. Each coarser mipmap fills a wider gap."""
    rows, columns = known.shape[:2]
    if known.all() or rows == columns == 1:
        return color
    both = np.pad(np.dstack([color * known, known]), ((0, rows % 2), (0, columns % 2), (0, 0)))
    halved = both[::2, ::2] + both[1::2, ::2] + both[::2, 1::2] + both[1::2, 1::2]
    count = halved[..., 3:]
    coarse = bled(halved[..., :3] / np.maximum(count, 1), np.minimum(count, 1))
    return np.where(known, color, coarse.repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns])
