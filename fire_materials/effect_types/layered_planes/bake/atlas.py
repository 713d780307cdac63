"""The whole bake: from objects to the images and the outline of a stack."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Quaternion

from ....scene import errands, parts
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


class _Measured(NamedTuple):
    """A bake as plain data."""

    color: Array
    normals: Array
    edges: Array | None
    bar_width: float
    spacing: Array
    atlas: tuple[int, int, int]
    place: tuple[Any, Any]
    facts: tuple[Any, ...]
    """The last fields of `Baked`, from its outline on."""


def bake(
    sources: Sequence[Object], layers: int, resolution: int, *, sliced: bool, version: Callable[[], object]
) -> Baked:
    """`version` changes with the sources."""
    name, names = sources[0].name, [item.name_full for item in sources]
    made = errands.outcome(f"Baking {name}", _measure, names, layers, resolution, sliced, data=sources, version=version)
    faces = maps.pack(f"{name} Normals", made.normals, is_data=True)
    walls = faces if made.edges is None else maps.pack(f"{name} Walls", made.edges, is_data=True)
    images = Images(maps.pack_color(name, made.color, [made.bar_width]), faces, walls)
    placement = Matrix.LocRotScale(made.place[0], Quaternion(made.place[1]), None)
    return Baked(images, made.atlas, parts.new_image(f"{name} Slices", made.spacing), placement, *made.facts)


def _measure(names: list[str], layers: int, resolution: int, sliced: bool) -> _Measured:
    by_name = {item.name_full: item for item in bpy.data.objects}
    sources = [by_name[name] for name in names]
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
        errands.report(0.1)
        slicer = Slicer(corners, lift > 0, slab, levels)
        cut = pool.map(slicer.layer, range(count))
        slices = [next(cut) for _ in errands.reporting(range(count), 0.3, 0.6)]
        slices.append(slicer.underside(slices[0].solid))
        axes = slab.axes.astype("f") * (-1 if slicer.is_inside_out else 1)
        del slicer
        hits = [raster.joined(piece.walls, piece.faces) for piece in slices]
        every = raster.joined(*hits)
        shades = np.split(colors.measure(source, every, colors.COLOR), np.cumsum([len(h.texels) for h in hits]))
        errands.report(0.75)
        few = every.only(slice(0, None, len(every.texels) // _FINISH_SAMPLES + 1))
        metallic, roughness, _ = np.clip(colors.measure(source, few, colors.FINISH).mean(axis=0), 0, 1).tolist()
        painted = pool.map(lambda *cell: _paint(source, axes, *cell), slices, hits, shades)
        cells = [next(painted) for _ in errands.reporting(slices, 0.8, 1.0)]
    columns = math.ceil(math.sqrt(len(cells) * slab.rows / slab.columns))
    columns = min(columns, len(cells))
    color, normals = (_tile(pictures, columns) for pictures in zip(*cells, strict=True))
    edges = None
    if count == 1:
        edges = _tile([fields.normal_bytes(cut_outs.wall_normals(slices[0].solid.astype("f")))] * 2, columns)
    width = float(np.median([fields.bar_width(piece.solid) for piece in slices[:-1]])) * slab.texel
    spacing = np.ones((1, count, 4), "f")
    spacing[..., 0] = levels - np.linspace(1, 0, count)[::-1]
    if count > 1:
        spacing[..., 1] = np.gradient(levels) * (count - 1)
    outline, atlas = (slab.outline() @ own_axes.T).tolist(), (columns, math.ceil(len(cells) / columns), count)
    facts = outline, slab.thickness, metallic, roughness, len(corners), float(np.median(spacing[..., 1]))
    return _Measured(color, normals, edges, width, spacing, atlas, (location[:], rotation[:]), facts)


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
