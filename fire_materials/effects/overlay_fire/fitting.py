"""Fits a light, welded copy of the sources once, so that each frame only has to move its vertices.

Welding or thinning every frame would be slow, and would make the shell pop as the sources deform.
"""

from typing import Any

import bpy
import numpy as np

from ...textures import Pixels
from .shell import MOST_VERTICES, SOURCE_ATTRIBUTE, TOTAL_ATTRIBUTE


def fit(carrier: Any) -> float:
    """Rewrites the carrier's mesh from what its targets modifier gives. Returns the size of the sources."""
    later = [modifier for modifier in list(carrier.modifiers)[1:] if modifier.show_viewport]
    for modifier in later:
        modifier.show_viewport = False
    try:
        places, triangles = _evaluated(carrier)
    finally:
        for modifier in later:
            modifier.show_viewport = True
    if not len(triangles):
        return 0.0
    kept, faces = _thinned(places, triangles)
    _write(carrier.data, places[kept], faces)
    for name, values in ((SOURCE_ATTRIBUTE, kept), (TOTAL_ATTRIBUTE, np.full(len(kept), len(places)))):
        carrier.data.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", values.astype("f"))
    # Not the longest side, so that stretching an object does not enlarge its flames.
    least, middle, most = np.sort(np.ptp(places, axis=0))
    return float(max(least, 0.4 * middle, 0.04 * most))


def _evaluated(carrier: Any) -> tuple[Pixels, Any]:
    mesh = carrier.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    places, triangles = np.empty((len(mesh.vertices), 3), "f"), np.empty((len(mesh.loop_triangles), 3), "i")
    if len(triangles):
        mesh.attributes["position"].data.foreach_get("vector", places.ravel())
        mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return places, triangles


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


def _write(mesh: Any, places: Pixels, faces: Any) -> None:
    mesh.clear_geometry()
    mesh.from_pydata(places.tolist(), [], faces.tolist(), shade_flat=False)
