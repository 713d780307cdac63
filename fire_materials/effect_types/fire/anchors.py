"""Chooses the places on a target where tongues may stand. They are the vertices of the fire's own mesh."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc

from ...elements import following
from ...scene import aside, modifiers, parts
from ...scene.transaction import assign, copied, scratch
from ...textures.noise import uniform
from . import roots

_CANDIDATES, _ANCHORS = 3000, 400


class Anchors(NamedTuple):
    corners: Any
    """Three vertex numbers for each."""
    blend: Any
    """Their weights."""

    def places(self, vertices: Any) -> Any:
        return (vertices[self.corners] * self.blend[..., None]).sum(axis=1)


def choose(places: Any, triangles: Any) -> tuple[Anchors, float] | None:
    """Anchors on a mesh, and its area. None if it has none."""
    a, b, c = places[triangles].transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    if not areas.sum() > 0:
        return None
    luck = uniform(1, 3 * _CANDIDATES).reshape(3, -1)
    corners = triangles[np.minimum(np.searchsorted(np.cumsum(areas), luck[0] * areas.sum()), len(areas) - 1)]
    root = np.sqrt(luck[1])
    blend = np.stack([1 - root, root * (1 - luck[2]), root * luck[2]], axis=1)
    chosen = _spread_out(Anchors(corners, blend).places(places))
    return Anchors(corners[chosen], blend[chosen]), areas.sum()


def held_by(mesh: Any, vertex_count: int) -> Anchors | None:
    """Those that `fit` has put in a carrier's mesh, if they suit a joined mesh with so many vertices."""
    if roots.FITTED not in mesh.attributes or mesh.attributes[roots.FITTED].data[0].vector.y + _ANCHORS != vertex_count:
        return None
    corners, blend = (triples(mesh.attributes[name].data, "vector") for name in (roots.CORNERS, roots.BLEND))
    return Anchors(corners.astype(int), blend)


def fit(carrier: Object) -> bool:
    """Gives the carrier a new mesh of anchors, for its targets as they are now. False if they have no faces."""
    mesh = parts.carrier_mesh(carrier.name)
    assign(carrier, "data", mesh)
    places, triangles = _surface(carrier, as_rendered=False)
    if (chosen := choose(places, triangles)) is None:
        return False
    anchors, area = chosen
    spots = anchors.places(places)
    in_viewport = in_renders = *anchors, len(places)
    if any(map(_render_changes, following.of(carrier))):
        in_renders = _nearest_on(*_surface(carrier, as_rendered=True), spots) or in_viewport
    mesh.vertices.add(_ANCHORS)
    mesh.vertices.foreach_set("co", spots.astype("f").ravel())
    for ending, (corners, blend, count) in (("", in_viewport), (roots.IN_RENDERS, in_renders)):
        fitted = np.tile((area, count, _ANCHORS), (_ANCHORS, 1))
        for name, values in ((roots.CORNERS, corners), (roots.BLEND, blend), (roots.FITTED, fitted)):
            attribute: Any = mesh.attributes.new(name + ending, "FLOAT_VECTOR", "POINT")
            attribute.data.foreach_set("vector", values.astype("f").ravel())
    mesh.update()
    return True


def _render_changes(item: Object) -> list[tuple[Any, str, Any]]:
    """What to set, for the viewport to evaluate an object as renders do."""
    pairs = [(modifier, "show_viewport", "show_render") for modifier in item.modifiers]
    pairs += [
        (modifier, "levels", "render_levels") for modifier in item.modifiers if hasattr(modifier, "render_levels")
    ]
    changes = ((owner, name, getattr(owner, source)) for owner, name, source in pairs if item.is_editable)
    return [(owner, name, value) for owner, name, value in changes if getattr(owner, name) != value]


def probe(carrier: Object) -> Object:
    """A copy that shows what the first modifier joins, even if the fire is hidden. For use in a `scratch`."""
    copy = copied(carrier)
    for modifier in list(copy.modifiers)[1:]:
        modifiers.delete(modifier)
    copy.animation_data_clear()
    copy.hide_viewport, copy.modifiers[0].show_viewport = False, True
    return copy


def surface_of(mesh: Any) -> tuple[Any, Any]:
    """Its vertices and triangles."""
    return triples(mesh.vertices, "co"), triples(mesh.loop_triangles, "vertices", "i")


def _surface(carrier: Object, *, as_rendered: bool) -> tuple[Any, Any]:
    with scratch():
        joined = probe(carrier)
        for item in following.of(carrier) if as_rendered else ():
            for change in _render_changes(item):
                assign(*change)
        with aside.evaluated([joined]) as depsgraph:
            return surface_of(joined.evaluated_get(depsgraph).data)


def _nearest_on(places: Any, triangles: Any, spots: Any) -> tuple[Any, Any, int] | None:
    """The same anchors on another mesh of the same shape: their corners, their weights, and its vertex count."""
    if not len(triangles):
        return None
    tree: Any = BVHTree.FromPolygons(places.tolist(), triangles.tolist(), all_triangles=True)
    hits = [tree.find_nearest(spot) for spot in spots.tolist()]
    corners = triangles[[hit[2] for hit in hits]]
    blend = [poly_3d_calc(places[three].tolist(), hit[0]) for three, hit in zip(corners, hits, strict=True)]
    return corners, np.array(blend), len(places)


def triples(items: Any, name: str, kind: str = "f") -> Any:
    values = np.empty(len(items) * 3, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, 3)


def _spread_out(spots: Any) -> list[int]:
    """From the middle, then each as far as can be from those before, so that any first few cover the whole."""
    x, y, z = (spots - spots.mean(axis=0)).astype("f").T.copy()
    off_centre = x * x + y * y + z * z
    # Farthest places are tips and corners. The bias keeps more of the fire in the middle.
    bias = 1 - 0.7 * off_centre / off_centre.max()
    chosen, gaps = [int(off_centre.argmin())], np.full(len(x), np.inf, "f")
    while len(chosen) < _ANCHORS:
        last = chosen[-1]
        gaps = np.minimum(gaps, (x - x[last]) ** 2 + (y - y[last]) ** 2 + (z - z[last]) ** 2)
        chosen.append(int((gaps * bias).argmax()))
    return chosen
