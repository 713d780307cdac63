"""Blurring, and filling a picture's empty parts."""

from math import ceil

import numpy as np

from ...textures import Pixels


def _along_rows(planes: Pixels, deviation: float) -> Pixels:
    # Not a product of matrices: its threads wait on each other, ten times slower on a busy machine.
    size, reach = planes.shape[-1], ceil(4 * deviation)
    padded = 32 * ceil((size + reach) / 32)
    steps = np.minimum(np.arange(padded), padded - np.arange(padded))
    weights = np.exp(-0.5 * (steps / deviation) ** 2) * (steps <= reach)
    whole = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2).sum()
    return np.fft.irfft(np.fft.rfft(planes, padded) * np.fft.rfft(weights / whole), padded)[..., :size]


def blurred(planes: Pixels, across: float, up: float) -> Pixels:
    """A Gaussian along the last two axes, by standard deviations in pixels. There is nothing beyond the edges."""
    found = _along_rows(_along_rows(planes.astype("d"), across).swapaxes(-1, -2), up).swapaxes(-1, -2)
    # Rounding makes what should be empty exactly so.
    return found.round(9).astype("f")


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
