"""Gathers the triangles of the user's objects without touching their scene."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object

from ....errors import FireMaterialsError
from ....scene import current
from ....textures.fields import Array, unit
from .. import arrays

MOST_TRIANGLES = 10_000_000

Keep = Callable[[Any], Any]


@contextmanager
def scratch() -> Iterator[Keep]:
    """Data passed through the function it yields is deleted afterwards."""
    made: list[Any] = []

    def keep(data: Any) -> Any:
        made.append(data)
        return data

    try:
        yield keep
    finally:
        bpy.data.batch_remove(made)


class Piece(NamedTuple):
    """One placed mesh, with its modifiers applied."""

    mesh: Mesh
    matrix: Any
    materials: list[Material]
    owner: Any


class Model(NamedTuple):
    """`corners` and `normals` hold three vectors a triangle, in world space less `origin`."""

    pieces: list[Piece]
    origin: Array
    corners: Array
    normals: Array
    materials: list[Material]
    material_numbers: Array


def gather(sources: Sequence[Object], keep: Keep) -> tuple[Model, Any]:
    """The model, and the first source's world matrix."""
    pieces, anchor = _pieces(sources, keep)
    if not pieces:
        raise FireMaterialsError(f"{sources[0].name!r} has no faces, so there is nothing to bake.")
    materials = list(dict.fromkeys(material for piece in pieces for material in piece.materials))
    origin = np.array(anchor.translation)
    parts = zip(*(_triangles(piece, origin, materials) for piece in pieces), strict=True)
    corners, normals, numbers = map(np.concatenate, parts)
    if not np.isfinite(corners).all():
        raise FireMaterialsError(f"{sources[0].name!r} has vertices that are not numbers.")
    return Model(pieces, origin, corners, normals, materials, numbers), anchor


def _pieces(sources: Sequence[Object], keep: Keep) -> tuple[list[Piece], Any]:
    """A scene of their own evaluates the sources even where the user's hides or excludes them."""
    scene = keep(bpy.data.scenes.new("Bake Source"))
    scene.frame_current = current.scene().frame_current
    pieces: list[Piece] = []
    meshes: dict[int, Any] = {}
    triangles = 0
    with ExitStack() as restore:
        for source in sources:
            scene.collection.objects.link(source)
            if source.hide_viewport:
                source.hide_viewport = False
                restore.callback(setattr, source, "hide_viewport", True)
        scene.view_layers[0].update()
        depsgraph = scene.view_layers[0].depsgraph
        for instance in depsgraph.object_instances:
            item = instance.object
            if item.type == "MESH" and len(item.data.polygons) and instance.show_self:
                triangles += len(item.data.loops) - 2 * len(item.data.polygons)
                if triangles > MOST_TRIANGLES:
                    raise FireMaterialsError(f"A bake takes at most {MOST_TRIANGLES:,} triangles.")
                if (key := item.data.as_pointer()) not in meshes:
                    meshes[key] = keep(item.data.copy())
                materials = [slot.material and slot.material.original for slot in item.material_slots]
                pieces.append(Piece(meshes[key], instance.matrix_world.copy(), materials or [None], item.original))
        return pieces, sources[0].evaluated_get(depsgraph).matrix_world.copy()


def _triangles(piece: Piece, origin: Array, materials: list[Material]) -> tuple[Array, Array, Array]:
    mesh, matrix = piece.mesh, np.array(piece.matrix)
    corners = arrays.triangle_corners(mesh)
    if piece.matrix.is_negative:
        corners = corners[:, ::-1]
    points = (arrays.positions(mesh) @ matrix[:3, :3].T + (matrix[:3, 3] - origin)).astype("f")
    normals = unit(arrays.read(mesh.corner_normals, "vector", 3) @ np.linalg.pinv(matrix[:3, :3]).astype("f"))
    slots = np.zeros(len(corners), "i")
    if (by_face := mesh.attributes.get("material_index")) is not None:
        faces = arrays.read(mesh.loop_triangle_polygons, "value", dtype="i")
        slots = arrays.read(by_face.data, "value", dtype="i")[faces]
    numbers = np.array([materials.index(material) for material in piece.materials]).take(slots, mode="clip")
    return points.take(arrays.corner_vertices(mesh)[corners], axis=0), normals.take(corners, axis=0), numbers
