"""The tileable images of the screen burn."""

import numpy as np

from . import Pixels, noise


def _channels(*fields: Pixels) -> Pixels:
    return np.stack([*fields, np.ones_like(fields[0])], axis=-1)


def dissolve(size: int) -> Pixels:
    """A flow map in red and green, and the dissolve noise in blue."""
    flow = (noise.smooth(size, seed, waves=3, octaves=2) for seed in (21, 22))
    return _channels(*flow, noise.smooth(size, 23, waves=2.6, octaves=5, roughness=0.43))


def grain(size: int) -> Pixels:
    """Fibres, the distance to the nearest crack, and soft blotches."""
    fibres = noise.smooth(size, 31, waves=9, octaves=4, roughness=0.75)
    return _channels(fibres, _cracks(size, 32, cells=13), noise.smooth(size, 33, waves=3, octaves=4, roughness=0.6))


def _cracks(size: int, seed: int, cells: int) -> Pixels:
    """0 along the borders of scattered cells."""
    jitter = noise.uniform(seed, 2 * cells * cells).reshape(cells, cells, 2)
    y, x = (np.indices((size, size)) + 0.5) * (cells / size)
    y, x = (axis + 0.5 * noise.smooth(size, seed + n, waves=14, octaves=2) for n, axis in enumerate((y, x)))
    distances = []
    for step_y, step_x in np.ndindex(3, 3):
        row, column = np.floor(y) + step_y - 1, np.floor(x) + step_x - 1
        point = jitter[row.astype(int) % cells, column.astype(int) % cells]
        distances.append(np.hypot(row + point[..., 0] - y, column + point[..., 1] - x))
    nearest = np.sort(distances, axis=0)
    return np.minimum(nearest[1] - nearest[0], 1)


def sparks(size: int) -> Pixels:
    """Three random numbers for each cell: where its spark is, and how long it lasts."""
    return _channels(*noise.uniform(41, 3 * size**2).reshape(3, size, size))
