"""Reads meshes into numpy."""

from typing import Any

import numpy as np
from bpy.types import Mesh

from ...textures.fields import Array


def read(collection: Any, name: str, width: int = 1, dtype: str = "f") -> Array:
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def positions(mesh: Mesh) -> Array:
    return read(mesh.attributes["position"].data, "vector", 3)  # type: ignore[attr-defined]


def corner_vertices(mesh: Mesh) -> Array:
    return read(mesh.attributes[".corner_vert"].data, "value", dtype="i")  # type: ignore[attr-defined]


def triangle_corners(mesh: Mesh) -> Array:
    return read(mesh.loop_triangles, "loops", 3, "i")


def uv_span(surface: Any, uv_map: Any) -> tuple[float, float, float]:
    """Metres that one unit of U and of V covers on an object, on average. Zero for collapsed UVs."""
    mesh = surface.data
    corners = triangle_corners(mesh)
    points = (positions(mesh) @ np.array(surface.matrix_world)[:3, :3].T)[corner_vertices(mesh)[corners]]
    uvs = read(uv_map.uv, "vector", 2)[corners]
    edges, steps = points[:, 1:] - points[:, :1], uvs[:, 1:] - uvs[:, :1]
    area = np.abs(steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 0, 1] * steps[:, 1, 0]).sum()
    along = (edges[:, 0] * steps[:, 1, other, None] - edges[:, 1] * steps[:, 0, other, None] for other in (1, 0))
    u, v = (float(np.linalg.norm(lengths, axis=1).sum() / area) if area > 1e-9 else 0.0 for lengths in along)
    return u, v, 0.0
