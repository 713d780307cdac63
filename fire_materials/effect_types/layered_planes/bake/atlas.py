"""The whole bake: from objects to the images and the outline of a stack."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....scene import parts
from ....textures import cut_outs, fields
from ....textures.fields import Array
from .. import maps
from ..material import Images
from . import colors, fit, model, raster
from .slices import Slice, Slicer

MOST_TEXELS = 72_000_000
MOST_SLICES = 64
_WORKERS = 4
_FINISH_SAMPLES = 4096
# A normal that lies in its plane catches no light from the side the viewer is on.
_LEAST_LIFT = 0.25
_NO_SHADE, _LEVEL = np.zeros(3, "f"), np.array([0, 0, 1], "f")


class Baked(NamedTuple):
    images: Images
    atlas: tuple[int, int, int]
    """Columns, rows, and slices. The underside is in the cell after the last slice."""
    slice_spacing: Any
    """An image: red is how far each slice lies from even spacing, and green its gap over an even one."""
    placement: Any
    outline: list[list[float]]
    thickness: float
    metallic: float
    roughness: float
    triangles: int
    typical_gap: float
    """As a multiple of the gap between evenly spaced layers."""


def bake(sources: Sequence[Object], layers: int, resolution: int, *, sliced: bool) -> Baked:
    name = sources[0].name
    with model.scratch() as keep, ThreadPoolExecutor(_WORKERS) as pool:
        source, anchor = model.gather(sources, keep)
        location, rotation, _ = anchor.decompose()
        own_axes = np.array(rotation.to_matrix()).T
        facing = fit.areas(source.corners)
        slab = fit.slab(source.corners, facing, own_axes, resolution, name)
        corners = slab.place(source.corners)
        count = min(layers, MOST_SLICES, MOST_TEXELS // (slab.rows * slab.columns) - 1) if sliced else 1
        lift, area = facing @ slab.axes[2].astype("f"), np.sqrt(np.einsum("nk,nk->n", facing, facing))
        # Undersides are seldom seen, so they draw fewer slices.
        levels = fit.levels(corners[..., 2], area + 0.8 * np.minimum(lift, 0), count)
        slicer = Slicer(corners, lift > 0, slab, levels)
        slices = list(pool.map(slicer.layer, range(count)))
        slices.append(slicer.underside(slices[0].solid))
        axes = slab.axes.astype("f") * (-1 if slicer.is_inside_out else 1)
        del slicer
        hits = [raster.joined(piece.walls, piece.faces) for piece in slices]
        every = raster.joined(*hits)
        shades = np.split(colors.measure(source, every, colors.COLOR), np.cumsum([len(h.texels) for h in hits]))
        few = every.only(slice(0, None, len(every.texels) // _FINISH_SAMPLES + 1))
        metallic, roughness, _ = np.clip(colors.measure(source, few, colors.FINISH).mean(axis=0), 0, 1).tolist()
        cells = list(pool.map(lambda *cell: _paint(source, axes, *cell), slices, hits, shades))
    columns = math.ceil(math.sqrt(len(cells) * slab.rows / slab.columns))
    columns = min(columns, len(cells))
    color, normals = (_tile(pictures, columns) for pictures in zip(*cells, strict=True))
    faces = walls = maps.pack(f"{name} Normals", normals, is_data=True)
    if count == 1:
        edges = fields.normal_bytes(cut_outs.wall_normals(slices[0].solid.astype("f")))
        walls = maps.pack(f"{name} Walls", _tile([edges, edges], columns), is_data=True)
    width = float(np.median([fields.bar_width(piece.solid) for piece in slices[:-1]])) * slab.texel
    spacing = np.ones((1, count, 4), "f")
    spacing[..., 0] = levels - np.linspace(1, 0, count)[::-1]
    if count > 1:
        spacing[..., 1] = np.gradient(levels) * (count - 1)
    return Baked(
        Images(maps.pack_color(name, color, [width]), faces, walls),
        (columns, math.ceil(len(cells) / columns), count),
        parts.new_image(f"{name} Slices", spacing),
        Matrix.LocRotScale(location, rotation, None),
        (slab.outline() @ own_axes.T).tolist(),
        slab.thickness,
        metallic,
        roughness,
        len(corners),
        float(np.median(spacing[..., 1])),
    )


def _paint(source: model.Model, axes: Array, piece: Slice, hits: raster.Hits, shades: Array) -> tuple[Array, Array]:
    """A slice's colour and normal map. What is hidden inside it copies the nearest surface.

    A blend of two walls' normals would glint on every layer where neither wall does.
    """
    normals = fields.unit(hits.blend(source.normals)) @ axes.T
    normals[:, 2] = np.maximum(np.abs(normals[:, 2]), _LEAST_LIFT)
    shape = piece.solid.shape
    # Hits are numbered from 1, and 0 stands for none.
    numbers = np.zeros(piece.solid.size, "i")
    numbers[hits.texels] = np.arange(1, len(hits.texels) + 1)
    shown = numbers[fields.nearest(numbers.reshape(shape) > 0)]
    shades, normals = np.vstack([_NO_SHADE, fields.srgb(shades)]), np.vstack([_LEVEL, fields.unit(normals)])
    color = maps.color_bytes(shades.take(shown, axis=0), fields.edge_field(piece.solid))
    return color, fields.normal_bytes(normals.take(shown, axis=0))


def _tile(pictures: Sequence[Array], columns: int) -> Array:
    """Row by row from the bottom left."""
    padded = [*pictures, *[np.zeros_like(pictures[0])] * (-len(pictures) % columns)]
    return np.vstack([np.hstack(padded[start : start + columns]) for start in range(0, len(padded), columns)])
