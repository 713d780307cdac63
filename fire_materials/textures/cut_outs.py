"""Tileable cut-outs for layered planes: the built-in patterns, and the maps that light any cut-out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import fields, noise
from .fields import Array

SIZE = 512
_WALL_SLOPE = 4.0
# An image with more grey than this in its solid parts is a height map, not a mask with soft edges.
_GREY_SHARE = 0.3


class CutOut(NamedTuple):
    """A layer is solid where `field` passes its cut-off. `color` is sRGB."""

    field: Array
    color: Array
    faces: Array
    """Normals for the outermost layers."""
    walls: Array
    """Normals for the layers between, of which only strips along the edges show."""


def wall_normals(field: Array) -> Array:
    """Each texel leans toward its nearest edge, as the wall that it stands in for would."""
    slopes = fields.downhill(fields.blur(field))
    mask = field > min(0.5, float(field.max()) / 2)
    edges = mask & fields.grow(~mask, square=True)
    return fields.normals_of(fields.spread(fields.unit(slopes) * edges[..., None], edges) * _WALL_SLOPE)


def from_image(field: Array, color: Array) -> CutOut:
    """Lights an alpha or height image as a height field."""
    size = max(field.shape)
    solid = field > 0.02
    is_relief = np.count_nonzero(solid & (field < 0.9 * field.max())) > _GREY_SHARE * np.count_nonzero(solid)
    if is_relief:
        normals = fields.normals_of(fields.downhill(fields.blur(field, 2)) * (size / 20))
        return CutOut(field, color, normals, normals)
    passes = int(np.clip((fields.bar_width(field > 0.5) / 7) ** 2, 1, 12))
    faces = fields.normals_of(fields.downhill(fields.blur(field, passes)) * (2.5 * passes**0.5))
    return CutOut(field, color, faces, wall_normals(field))


def pattern(name: str) -> CutOut:
    v, u = (np.indices((SIZE, SIZE), dtype="f") + 0.5) / SIZE
    return _PATTERNS[name](u, v)


# Lengths below are in tiles. An `inset` is the distance inward from an outline.


def _from_line(position: Array, count: int) -> Array:
    """The distance to the nearest of `count` evenly spaced lines."""
    return np.abs((position * count) % 1 - 0.5) / count


def _field(inset: Array, reach: float) -> Array:
    return np.clip(0.5 + inset / (2 * reach), 0, 1)


def _shoulder(inset: Array, radius: float) -> Array:
    """The height of an edge rounded to this radius. It keeps falling outside, for lower cut-offs."""
    depth = np.clip(1 - inset / radius, 0, 0.94)
    return radius * np.sqrt(1 - depth**2) + np.minimum(inset - 0.06 * radius, 0) * 2


def _lit(height: Array) -> Array:
    return fields.normals_of(fields.downhill(fields.blur(height.astype("f"))) * SIZE)


def _mottle(seed: int, waves: float) -> Array:
    """From -1 to 1."""
    return noise.smooth(SIZE, seed, waves, octaves=4, roughness=1.2).astype("f") * 2 - 1


def _grey(shade: Array) -> Array:
    return np.dstack([fields.srgb(shade)] * 3)


def _plate(inset: Array, reach: float, radius: float, detail: Array | float = 0.0) -> CutOut:
    """Sheet metal whose edges are worn bright."""
    field = _field(inset, reach)
    worn = np.clip(1.5 - inset / radius, 0, 1)
    shade = 0.76 + 0.2 * worn + 0.04 * _mottle(1, 9)
    return CutOut(field, _grey(shade), _lit(_shoulder(inset, radius) + detail), wall_normals(field))


def _bars(u: Array, v: Array) -> CutOut:
    bearing, cross = 0.03 - _from_line(v, 4), 0.024 - _from_line(u, 2)
    serration = np.clip(np.cos(u * (2 * np.pi * 12)) * 2, -1, 1) * 0.0022
    twist = np.sin((v * 12 + u * 14) * (2 * np.pi)) * 0.003
    return _plate(np.maximum(bearing, cross), 0.03, 0.012, np.where(cross > 0, twist, serration))


def _staggered(u: Array, v: Array, distance: Callable[[Array, Array], Array]) -> Array:
    """The distance to the nearest cell of 7 by 8 staggered ones, which are within 1% of regular hexagons."""
    return np.minimum(*(distance(_from_line(u + shift / 7, 7), _from_line(v + shift / 4, 4)) for shift in (0, 0.5)))


def _holes(u: Array, v: Array) -> CutOut:
    return _plate(_staggered(u, v, np.hypot) - 0.048, 0.025, 0.007)


def _honeycomb(u: Array, v: Array) -> CutOut:
    return _plate(_staggered(u, v, lambda x, y: np.maximum(x, x * 0.496 + y * 0.868)) - 0.06, 0.012, 0.006)


def _chain(u: Array, v: Array) -> CutOut:
    """Flattened coils that hook round their neighbours, two diamonds to a tile."""
    radius, swing, bend = 0.0165, 0.158, 0.965
    phase = v * (4 * np.pi)
    wave = np.arcsin(bend * np.sin(phase)) / np.arcsin(bend) * swing
    slope = 4 * np.pi * swing * bend * np.cos(phase) / np.sqrt(1 - (bend * np.sin(phase)) ** 2) / np.arcsin(bend)
    insets = np.array(
        [radius - _from_line(u + side * (wave + 0.125), 2) / np.hypot(1, slope) for side in (1, -1)], dtype="f"
    )
    # Each coil passes over its neighbour on the way into a bend, and under it on the way out.
    first_over = np.sin(2 * phase) > 0
    upper, lower = np.where(first_over, insets, insets[::-1])
    on_upper = (upper > 0) | (upper > lower)
    normals = np.where(on_upper[..., None], _lit(_shoulder(upper, radius)), _lit(_shoulder(lower, radius)))
    shade = np.where(on_upper, 1, np.clip(0.25 - upper / 0.016, 0, 1)) * (0.9 + 0.08 * _mottle(3, 7))
    return CutOut(_field(np.maximum(upper, lower), radius), _grey(shade), normals, normals)


def _lattice(u: Array, v: Array) -> CutOut:
    """Wooden laths nailed across each other. The lower ones reach three quarters of the field."""
    half, reach = 0.062, 0.05
    across = [_from_line(diagonal, 2) * 0.5**0.5 for diagonal in (u + v, u - v)]
    upper, lower = half - across[0], half - across[1]
    field = np.maximum(
        *(
            np.minimum(_field(inset, reach) + np.maximum(inset, 0) * 70, top)
            for inset, top in ((upper, 1), (lower, 0.76))
        )
    )
    on_upper = (upper > -0.002) | (upper > lower) & (lower < 0)
    rows, columns = np.indices(u.shape)
    streaks = noise.smooth(SIZE, 5, 14, octaves=3, roughness=1.6).astype("f") * 2 - 1
    wander = (_mottle(6, 2) * 2.5).astype(int)
    grain = np.where(
        on_upper, streaks[0, (rows + columns + wander) % SIZE], streaks[99, (rows - columns + wander) % SIZE]
    )
    nail = np.clip((0.009 - np.hypot(*across)) * SIZE, 0, 1)
    shade = (0.82 + 0.13 * grain + 0.05 * _mottle(7, 4)) * (1 - 0.85 * nail)
    faces = _lit(_shoulder(np.where(on_upper, upper, lower), 0.006) + grain * 0.0005 + nail * 0.002)
    # The lower laths' tops lie on an inner layer, so they are lit as faces there.
    is_top = ~on_upper & (lower > 0.014)
    sides = np.where(on_upper[..., None], wall_normals(_field(upper, reach)), wall_normals(_field(lower, reach)))
    return CutOut(field, _grey(shade), faces, np.where(is_top[..., None], faces, sides))


def _stroke(x: Array, y: Array, path: Array, radii: Array) -> Array:
    """The inset of a brush that follows `path`, which is complex."""
    inset = np.full(x.shape, -1.0, "f")
    for point, radius in zip(path.astype("F"), radii.astype("f"), strict=True):
        np.maximum(inset, radius - np.sqrt((x - point.real) ** 2 + (y - point.imag) ** 2), out=inset)
    return inset


def _scrolls(u: Array, v: Array) -> CutOut:
    """Cast ironwork: a rosette in a ring, with scrolls and leaves. One eighth is drawn, and mirrored."""
    half = SIZE // 2
    x, y = u[half:, half:] - 0.5, v[half:, half:] - 0.5
    x, y = np.maximum(x, y), np.minimum(x, y)
    along, short = np.linspace(0, 1, 260), np.linspace(0, 1, 50)
    diagonal = np.exp(0.25j * np.pi)
    coil = 0.372 + 0.132j + (0.128 * (1 - along) ** 1.15 + 0.016) * np.exp(1j * (2.2 + along * 10.4))
    leaf = np.sin(np.pi * short**0.75) ** 1.3
    parts = [
        _stroke(x, y, coil, 0.017 - 0.006 * along + 0.014 * np.clip(along * 12 - 11, 0, 1)),
        _stroke(x, y, diagonal * (0.2 + 0.36 * short), 0.011 + 0.034 * np.sin(np.pi * short**1.7) ** 2),
        _stroke(x, y, 0.04 + 0.15 * short + 0j, 0.008 + 0.03 * leaf[::-1]),
        _stroke(x, y, diagonal * (0.04 + 0.15 * short), 0.008 + 0.03 * leaf[::-1]),
        0.019 - np.abs(np.hypot(x, y) - 0.212),
        0.017 - np.abs(np.hypot(x - 0.5, y - 0.5) - 0.135),
        0.012 - np.abs(x - 0.5) - np.maximum(0.37 - y, 0),
    ]
    bosses = np.maximum(0.047 - np.hypot(x, y), 0.055 - np.hypot(x - 0.5, y - 0.5))
    height = np.max([_shoulder(part, 0.022) + 0.35 * np.maximum(part, 0) for part in parts], axis=0)
    quarters = np.max([*parts, bosses], axis=0), np.maximum(height, _shoulder(bosses, 0.05))
    inset, height = (np.pad(quarter, ((half, 0), (half, 0)), "symmetric").astype("f") for quarter in quarters)
    shade = np.clip(0.3 + height * 24, 0.3, 1) * (0.92 + 0.08 * _mottle(8, 8))
    normals = _lit(height)
    return CutOut(_field(inset, 0.024), _grey(shade), normals, normals)


_PATTERNS = {
    "bars": _bars,
    "holes": _holes,
    "honeycomb": _honeycomb,
    "chain": _chain,
    "scrolls": _scrolls,
    "lattice": _lattice,
}
