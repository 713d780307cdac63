"""Tileable noise fields in 0..1."""

import random

import numpy as np

from . import Pixels


def uniform(seed: int, count: int) -> Pixels:
    # Python's generator is the same in every version; numpy's makes no such promise.
    return np.frombuffer(random.Random(seed).randbytes(4 * count), "<u4") / 2.0**32


def smooth(size: int, seed: int, waves: float, octaves: int = 1, roughness: float = 0.5) -> Pixels:
    """Soft blobs, about `waves` across the tile. It has no lattice, so no direction stands out."""
    frequency = np.hypot(np.fft.fftfreq(size, 1 / size)[:, None], np.fft.rfftfreq(size, 1 / size))
    amplitude = np.zeros_like(frequency)
    for octave in range(octaves):
        centre = waves * 2**octave
        amplitude += (roughness / 2) ** octave * np.exp(-(((frequency - centre) / (0.35 * centre)) ** 2))
    amplitude[0, 0] = 0
    phase = uniform(seed, frequency.size).reshape(frequency.shape)
    field = np.fft.irfft2(amplitude * np.exp(2j * np.pi * phase), (size, size))
    return 0.5 + 0.5 * np.tanh(0.55 * field / field.std())


def tongues(size: int, seed: int, across: int, up: int) -> Pixels:
    """Scattered peaks whose contours are teardrops. Cut at any level, each is pointed at the top."""
    softness, tip, base = 0.075, 2.5, 1.05
    # Each teardrop is drawn in a window of its own, in cells, and wrapped onto the tile.
    columns = np.arange(-1.2 * size / across, 1.2 * size / across, dtype=int)
    rows = np.arange(-1.2 * size / up, 2.7 * size / up, dtype=int)
    x = columns.astype("f") * (across / size)
    y = rows.astype("f")[:, None] * (up / size)
    above, below = (np.maximum(y, 0) / tip) ** 2, (np.minimum(y, 0) / base) ** 2
    union = np.zeros((size, size), "f")
    for index, (x_jitter, y_jitter, curl, depth) in enumerate(uniform(seed, 4 * across * up).reshape(-1, 4) - 0.5):
        row, column = divmod(index, across)
        # The small constant rounds the crease over a texel, so that it shows no steps when magnified.
        beside = (x - float(curl) * above) ** 2 + below + 0.0003
        distance = (np.sqrt(beside) + np.sqrt(beside + 4 * above)) / 2 + 0.12 * float(depth)
        left = round((column + row % 2 / 2 + 0.7 * x_jitter) * size / across)
        bottom = round((row + 0.7 * y_jitter) * size / up)
        union[np.ix_((rows + bottom) % size, (columns + left) % size)] += np.exp(distance / -softness)
    nearest = -softness * np.log(union)
    return np.clip(1 - (nearest - nearest.min()) / np.ptp(nearest) * 1.08, 0, 1)


def as_planes(field: Pixels) -> Pixels:
    """For each texel, the plane through the four values at its corners: (X slope, Y slope, height, 1)."""
    right, above = np.roll(field, -1, axis=1), np.roll(field, -1, axis=0)
    diagonal, size = np.roll(right, -1, axis=0), len(field)
    across, up = (right + diagonal - field - above) * size / 2, (above + diagonal - field - right) * size / 2
    return np.stack([across, up, (field + right + above + diagonal) / 4, np.ones_like(field)], axis=-1)
