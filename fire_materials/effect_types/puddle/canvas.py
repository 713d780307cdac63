"""A sheet draped over the ground, never rendered. Its space places the painting and the map of basins.

Painting on it needs no UVs and no vertices of the ground's, and one stroke runs across any number of tiles.
"""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, NodeTree, Object
from mathutils import Matrix

from ... import compat
from ...scene import current, parts
from ...scene.paintings import Painting
from ...scene.transaction import assign, link, on_failure, on_success
from ...textures import Pixels, terrain
from . import helpers, survey

ROLE = "canvas"

_PAINTING_SIZE = 1024
_DRAPE_CELLS = 64
_BASIN_CELLS = 256
_SOFT_BRUSH = str(Path("brushes", "essentials_brushes-mesh_texture.blend", "Brush", "Paint Soft"))
_NEUTRAL = (0.5, 0.5, 0.5, 1.0)


def fit(carrier: NodeTree, ground: list[survey.Patch], painting: Image) -> Object:
    """The canvas, made or moved so that it covers the ground. Strokes stay where they are in the world."""
    low, high = survey.bounds(ground)
    canvas = next(iter(helpers.of(carrier, ROLE)), None)
    if canvas is None:
        canvas = helpers.new_object("Puddle Canvas", bpy.data.meshes.new("Puddle Canvas"), carrier, ROLE)
        canvas.hide_render, canvas.display_type = True, "BOUNDS"
        before = None
    elif _covers(canvas, ground):
        return canvas
    else:
        before = frame_of(canvas)
    span = (max(high.x - low.x, 1e-4), max(high.y - low.y, 1e-4), 1)
    helpers.place(canvas, Matrix.LocRotScale(low, None, span), [patch.item for patch in ground])
    if before is not None and Painting(painting).painted:
        _resample(painting, before.inverted_safe() @ frame_of(canvas))
    return canvas


def frame_of(canvas: Object) -> Any:
    """Its place in the world. `matrix_world` lags until the next update."""
    return (
        canvas.parent.matrix_world @ canvas.matrix_parent_inverse if canvas.parent else Matrix()
    ) @ canvas.matrix_basis


def _covers(canvas: Object, ground: list[survey.Patch]) -> bool:
    if [canvas.parent] == [patch.item for patch in ground] and frame_of(canvas).to_euler().to_quaternion().angle > 1e-4:
        # It has turned with its ground, whose bounds in the world now say nothing.
        return True
    inverse = frame_of(canvas).inverted_safe()
    return all(-0.001 <= part <= 1.001 for corner in survey.bounds(ground) for part in (inverse @ corner).xy)


def _resample(painting: Image, new_to_old: Any) -> None:
    width, height = compat.size_of(painting)
    old = np.empty((height, width, 4), "f")
    painting.pixels.foreach_get(old.ravel())
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    x, y = (
        np.floor((row[0] * u + row[1] * v + row[3]) * n).astype(int)
        for row, n in zip(new_to_old, (width, height), strict=False)
    )
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    _fill(painting, np.where(inside[..., None], old[y % height, x % width], _NEUTRAL))
    on_failure(lambda: _fill(painting, old))


def _fill(painting: Image, pixels: Pixels) -> None:
    painting.pixels.foreach_set(pixels.astype("f").ravel())  # type: ignore[arg-type]
    painting.pack()


def basin_map(canvas: Object, ground: list[survey.Patch]) -> Pixels:
    heights = survey.height_field(ground, frame_of(canvas), _BASIN_CELLS)
    return terrain.basins(heights, shallowest=max(frame_of(canvas).to_scale().xy) * 1e-5)


def new_painting() -> Image:
    image: Any = bpy.data.images.new("Puddle Painting", _PAINTING_SIZE, _PAINTING_SIZE, is_data=True)
    Painting(parts.part(image)).painted = True
    _fill(image, np.tile(_NEUTRAL, _PAINTING_SIZE**2))
    return image


def _drape(canvas: Object, ground: list[survey.Patch]) -> None:
    heights = survey.height_field(ground, frame_of(canvas), _DRAPE_CELLS)
    known = np.isfinite(heights)
    heights[~known] = np.median(heights[known]) if known.any() else 0
    steps = np.linspace(0, 1, _DRAPE_CELLS)
    points = np.dstack([*np.meshgrid(steps, steps), heights]).reshape(-1, 3)
    first = np.arange(_DRAPE_CELLS**2).reshape(heights.shape)[:-1, :-1].reshape(-1, 1)
    faces = first + np.array([0, 1, _DRAPE_CELLS + 1, _DRAPE_CELLS])
    mesh = canvas.data
    mesh.clear_geometry()
    mesh.from_pydata(points.tolist(), [], faces.tolist())
    mesh.uv_layers.new().data.foreach_set("uv", points[faces, :2].ravel())


def _show_image(canvas: Object, painting: Image) -> None:
    """Blender paints on the active image node of the active material."""
    if not canvas.data.materials:
        canvas.data.materials.append(parts.part(bpy.data.materials.new("Puddle Canvas")))
    nodes = compat.enable_nodes(canvas.data.materials[0]).nodes
    nodes.clear()
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = painting  # type: ignore[attr-defined]


def start_painting(canvas: Object, ground: list[survey.Patch], painting: Image) -> None:
    if not canvas.users_collection:
        link(current.scene().collection, canvas)
    # Otherwise the strokes would go to whichever single image was painted last.
    assign(current.scene().tool_settings.image_paint, "mode", "MATERIAL")
    on_success(lambda: _enter_paint_mode(canvas, ground, painting))


def _enter_paint_mode(canvas: Object, ground: list[survey.Patch], painting: Image) -> None:
    _drape(canvas, ground)
    _show_image(canvas, painting)
    current.activate(canvas)
    bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    # Blender's first brush is hard and black: its stroke would dry the ground, and leave no rim.
    bpy.ops.brush.asset_activate(asset_library_type="ESSENTIALS", relative_asset_identifier=_SOFT_BRUSH)
    colors = compat.paint_colors(current.scene())
    colors.use_unified_color, colors.color, colors.secondary_color = True, (1, 1, 1), (0, 0, 0)


def stop_painting(canvas: Object, ground: Object | None) -> None:
    """Takes the canvas out of the scene. The material still refers to it."""
    was_active = canvas == current.view_layer().objects.active
    on_success(lambda: _leave(canvas, ground, was_active))


def _leave(canvas: Object, ground: Object | None, was_active: bool) -> None:
    if was_active:
        bpy.ops.object.mode_set(mode="OBJECT")
        current.activate(ground)
    for collection in canvas.users_collection:
        collection.objects.unlink(canvas)
