"""Fits a light, welded copy of the sources once, so that each frame only has to move its vertices.

Welding or thinning every frame would be slow, and would make the shell pop as the sources deform.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...graph.groups import Graph, Port
from ...graph.values import Geometry
from ...scene import parts
from ...textures import Pixels
from .shell import MOST_VERTICES, SOURCE_ATTRIBUTE, TOTAL_ATTRIBUTE, sources_in


def fit(carrier: Object) -> float:
    """Rewrites the carrier's mesh from what its targets modifier gives. Returns the size of the sources."""
    places, triangles = _evaluated(carrier)
    if not len(triangles):
        return 0.0
    kept, faces = _thinned(places, triangles)
    _write(carrier.data, places[kept], faces)  # type: ignore[arg-type]
    for name, values in ((SOURCE_ATTRIBUTE, kept), (TOTAL_ATTRIBUTE, np.full(len(kept), len(places)))):
        carrier.data.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", values.astype("f"))
    # Not the longest side, so that stretching an object does not enlarge its flames.
    least, middle, most = np.sort(np.ptp(places, axis=0))
    return float(max(least, 0.4 * middle, 0.04 * most))


def _evaluated(carrier: Object) -> tuple[Pixels, Any]:
    """The sources as the shell's node group joins them, so that their vertices are in its order."""
    ports = [Port("joined", "Geometry", Geometry)]
    graph = Graph("Fire Sources", "", ports, lambda inputs: {"Geometry": sources_in(inputs["joined"])})
    probe = carrier.modifiers.new("Sources", "NODES")
    try:
        probe.node_group = parts.Builder().group(graph, "GeometryNodeTree")
        carrier.modifiers.move(len(carrier.modifiers) - 1, 1)
        later = [modifier for modifier in list(carrier.modifiers)[2:] if modifier.show_viewport]
        with _hidden(later):
            mesh = carrier.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
            places = np.empty((len(mesh.vertices), 3), "f")
            triangles = np.empty((len(mesh.loop_triangles), 3), "i")
            if len(triangles):
                mesh.vertices.foreach_get("co", places.ravel())
                mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    finally:
        carrier.modifiers.remove(probe)  # type: ignore[arg-type]
    return places, triangles


@contextmanager
def _hidden(modifiers: list[Any]) -> Iterator[None]:
    for modifier in modifiers:
        modifier.show_viewport = False
    try:
        yield
    finally:
        for modifier in modifiers:
            modifier.show_viewport = True


def _thinned(places: Pixels, triangles: Any) -> tuple[Any, Any]:
    """Keeps one vertex for each cell of a grid. Returns their indices, and the triangles among them."""
    offsets = places - places.min(axis=0)
    extent = float(offsets.max()) or 1.0
    cell = extent * 2e-5
    while True:
        cells = np.rint(offsets / cell).astype(np.int64)
        _, kept, merged = np.unique(cells @ (1 << 40, 1 << 20, 1), return_index=True, return_inverse=True)
        if len(kept) <= MOST_VERTICES:
            break
        cell = max(cell * 1.1 * (len(kept) / MOST_VERTICES) ** 0.5, extent / 300)
    faces = merged[triangles]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    _, first = np.unique(np.sort(faces, axis=1) @ (1 << 40, 1 << 20, 1), return_index=True)
    used, renumbered = np.unique(faces[np.sort(first)].ravel(), return_inverse=True)
    return kept[used], renumbered.reshape(-1, 3)


def _write(mesh: Mesh, places: Pixels, faces: Any) -> None:
    mesh.clear_geometry()
    mesh.from_pydata(places.tolist(), [], faces.tolist(), shade_flat=False)
