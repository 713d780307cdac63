"""Measures the ground's meshes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...scene import units
from ...textures import Pixels

# Faces within this many metres of each other belong to one floor.
_FLATNESS = 0.002


class Patch(NamedTuple):
    """What one object offers to water, in world space."""

    item: Object
    low: Any
    high: Any
    """The corners of its bounds."""
    area: float
    """Of its level faces, up or down."""
    level: float
    """The height that water is likeliest to stand at."""
    is_floor: bool
    """Whether most of that area lies at exactly that height."""
    rise: float
    """How far above that height water may stand."""
    size: float
    """The area of all its faces."""
    corners: int


def _triangles(item: Object, graph: Any, matrix: Any) -> Pixels:
    """An array of triangles, their corners, and XYZ."""
    evaluated = item.evaluated_get(graph)
    mesh = evaluated.to_mesh()
    if mesh is None:
        return np.empty((0, 3, 3))
    points, indices = np.empty((len(mesh.vertices), 3), "f"), np.empty((len(mesh.loop_triangles), 3), "i")
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", indices.ravel())
    evaluated.to_mesh_clear()
    transform = np.array(matrix.to_4x4())
    return (points @ transform[:3, :3].T + transform[:3, 3])[indices]


def _measure(item: Object, triangles: Pixels) -> Patch | None:
    if not len(triangles):
        return None
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    areas, heights = np.linalg.norm(normals, axis=1), triangles[..., 2].mean(axis=1)
    upward = normals[:, 2] * (-1 if item.matrix_world.is_negative else 1)
    # A floor that is only a sheet may face either way.
    tops = upward > 0.7 * areas if (upward > 0.7 * areas).any() else upward < -0.7 * areas
    level, is_floor, above = 0.0, False, 0.0
    if tops.any():
        order = np.argsort(heights[tops])
        running = np.cumsum(areas[tops][order])
        level = float(heights[tops][order][np.searchsorted(running, running[-1] / 2)])
        on_level = tops & (np.abs(triangles[..., 2] - level).max(axis=1) < _FLATNESS * units.metre())
        is_floor = bool(areas[on_level].sum() > 0.6 * running[-1])
        above = 0.0 if is_floor else float(triangles[tops][..., 2].max()) - level
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    return Patch(
        item, low, high, float(areas[tops].sum()), level, is_floor, above, float(areas.sum()), len(triangles) * 2
    )


def patches(objects: Iterable[Object]) -> list[Patch]:
    """Objects with no faces are left out. Tiles that share a mesh are measured once."""
    graph = bpy.context.evaluated_depsgraph_get()
    measured: dict[Any, Patch | None] = {}
    found = []
    for item in objects:
        turn, place = item.matrix_world.to_3x3().freeze(), np.array(item.matrix_world.translation)
        key = item if item.modifiers else (item.data, turn)
        if key not in measured:
            measured[key] = _measure(item, _triangles(item, graph, turn))
        if patch := measured[key]:
            moved = {"low": patch.low + place, "high": patch.high + place, "level": patch.level + float(place[2])}
            found.append(patch._replace(item=item, **moved))
    return found


def bounds(ground: list[Patch]) -> tuple[Any, Any]:
    low, high = np.min([patch.low for patch in ground], axis=0), np.max([patch.high for patch in ground], axis=0)
    return Vector(low.tolist()), Vector(high.tolist())


def height_field(ground: list[Patch], frame: Any, cells: int) -> Pixels:
    """The topmost surface over the unit square of a matrix, in that space. It is -inf where there is none."""
    graph, inverse = bpy.context.evaluated_depsgraph_get(), frame.inverted_safe()
    points = np.concatenate([_triangles(p.item, graph, inverse @ p.item.matrix_world) for p in ground]).reshape(-1, 3)
    tree = BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist(), all_triangles=True)
    top, steps = float(points[:, 2].max()) + 1, ((np.arange(cells) + 0.5) / cells).tolist()
    hits = (tree.ray_cast((x, y, top), (0, 0, -1))[0] for y in steps for x in steps)
    return np.reshape([-np.inf if hit is None else hit.z for hit in hits], (cells, cells))
