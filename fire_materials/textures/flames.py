"""The tileable fields that tear and crease a sheet of flame."""

from functools import lru_cache

import numpy as np

from . import Pixels, noise


def _read(field: Pixels, x: Pixels, y: Pixels) -> Pixels:
    """Bilinear and tiling, at places given in tiles."""
    size = len(field)
    column, row = np.floor(x * size), np.floor(y * size)
    right, up = x * size - column, y * size - row
    flat = np.pad(field, (0, 1), "wrap").ravel()
    at = row.astype("i") % size * (size + 1) + column.astype("i") % size
    below = flat[at] * (1 - right) + flat[at + 1] * right
    return below * (1 - up) + (flat[at + size + 1] * (1 - right) + flat[at + size + 2] * right) * up


def _doubled(field: Pixels) -> Pixels:
    """Twice the size, as a smooth spline."""
    for axis in (0, 1):
        field = field.repeat(2, axis)
        field = field * 0.5 + (np.roll(field, 1, axis) + np.roll(field, -1, axis)) * 0.25
    return field


def _stirred(size: int, seed: int, waves: float, distance: float, steps: int = 4) -> tuple[Pixels, Pixels]:
    """Where each texel came from, after eddies have carried it for about `distance` tiles."""
    stream = noise.smooth(size // 2, seed, waves, octaves=2, roughness=0.6).astype("f")
    across, up = (np.roll(stream, 1, axis) - np.roll(stream, -1, axis) for axis in (0, 1))
    flow = (across - 1j * up) * (distance / steps / float(across.std()))
    x, y = np.meshgrid(*[np.arange(size, dtype="f") / size] * 2)
    moved = flow
    for _ in range(steps - 1):
        moved = moved + _read(flow, x[::2, ::2] + moved.real, y[::2, ::2] + moved.imag)
    return x + _doubled(moved.real), y + _doubled(moved.imag)


def _holes(x: Pixels, y: Pixels, seed: int, cells: int) -> Pixels:
    """Distance to the nearest of scattered points. Cut at a rising level, round holes grow until cusps are left."""
    jitter_x, jitter_y, depth = noise.uniform(seed, 3 * cells * cells).astype("f").reshape(3, cells, cells)
    column, row = np.floor(x * cells), np.floor(y * cells)
    x, y = x * cells - column, y * cells - row
    at = row.astype("i") % cells * cells + column.astype("i") % cells
    total = np.zeros_like(x)
    for up in (-2, -1, 0, 1):
        for right in (-1, 0, 1):
            dx, dy, dz = (np.roll(part, (-up, -right), (0, 1)).take(at) for part in (jitter_x, jitter_y, depth))
            # A hole has a round foot and a long tail, so flames are crisp above and fade below.
            above = y - (dy * 0.6 + up)
            above = above * 0.95 - np.abs(above) * 0.3
            # A soft minimum rounds the creases, which would show steps when magnified.
            total += np.exp(-28 * np.sqrt((dx * 0.9 + 0.05 + right - x) ** 2 + above**2 + (dz * 0.45) ** 2))
    return np.log(total) / -28


def _levelled(field: Pixels) -> Pixels:
    return (field - field.mean()) / field.std()


@lru_cache(maxsize=1)
def _fields(size: int) -> tuple[Pixels, Pixels]:
    x, y = _stirred(size, seed=11, waves=4, distance=0.02)
    holes = _holes(x, y, 3, 5) + 0.36 * _holes(x, y, 5, 11)
    # Each fold is crisp on one side and fades on the other, as the rim of one sheet does in front of another.
    layers = _read(noise.smooth(size // 2, 21, 4, octaves=2).astype("f"), x, y) * 1.8 + x * 2 + y + holes * 0.8
    layers -= np.floor(layers)
    creases = layers**3.2 * np.tanh((1 - layers) * 9) ** 1.5
    # Where eddies have squeezed a fold to less than a texel, it would show steps when magnified.
    for axis in (0, 1):
        creases = creases * 2 + np.roll(creases, 1, axis) + np.roll(creases, -1, axis)
    patches = _doubled(noise.smooth(size // 2, 32, 3, octaves=2).astype("f"))
    return _levelled(holes), _levelled(_levelled(creases) + 0.38 * _levelled(patches))


def tears(size: int) -> Pixels:
    """Lowest where a sheet burns through first. Its mean is 0 and its deviation 1."""
    return _fields(size)[0]


def folds(size: int) -> Pixels:
    """Highest where a sheet glows most. The same eddies have stirred it. Its mean is 0 and its deviation 1."""
    return _fields(size)[1]
