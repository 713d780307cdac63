"""Where the flames of a scattered fire stand."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Object

from ...core.targets import WITH_GEOMETRY
from ...errors import FireMaterialsError
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import floor, maximum, minimum, mix
from ...graph.values import Float, Geometry, String, Vector, native, section
from .. import following

# Flames to a flame's width along a curve, and to its square on a surface, when the count is left to fit.
_ALONG, _ACROSS = 2.4, 2.0
_MOST_FITTED = 2000


def choose(spread: str, objects: Sequence[Object]) -> str:
    """Settles "auto", and refuses a spread that would place nothing."""
    curves = [item.type == "CURVES" or (item.type == "CURVE" and not _has_faces(item.data)) for item in objects]
    solids = [item.type in WITH_GEOMETRY and not curve for item, curve in zip(objects, curves, strict=True)]
    if spread == "auto":
        return "curve" if all(curves) else "surface" if all(solids) else "tops"
    if spread == "curve" and not any(curves):
        raise FireMaterialsError("Spreading along a curve needs a curve with no bevel, extrusion or fill.")
    if spread not in ("curve", "tops") and not any(solids):
        raise FireMaterialsError(f"The spread {spread!r} needs a target with faces.")
    return spread


def _has_faces(curve: Any) -> bool:
    filled = curve.dimensions == "2D" and curve.fill_mode != "NONE" and any(s.use_cyclic_u for s in curve.splines)
    return bool(curve.bevel_depth or curve.extrude or curve.bevel_object or filled)


def _wanted(count: Float, fitted: Float) -> Float:
    return mix(minimum(maximum(floor(fitted + 0.5), 1.0), _MOST_FITTED), count, count > 0)


def _at_most(points: Geometry, count: Float, seed: Float) -> Geometry:
    luck = geo.random_vector(geo.index(), seed).x
    shuffled = Geometry(native("GeometryNodeSortElements", {"Geometry": points, "Sort Weight": luck}))
    return geo.delete(shuffled, geo.index() > count - 0.5)


@group("Fire Scatter")
def places(source: Geometry, count: Float, vertex_group: String, width: Float, seed: Float, *, spread: str) -> Geometry:
    """A point for each flame."""
    if spread == "tops":
        return geo.component(source, "Point Cloud")
    if spread == "curve":
        curve = geo.component(source, "Curve")
        length = Float(native("GeometryNodeCurveLength", {0: curve}))
        wanted = _wanted(count, length / width * _ALONG)
        along = (geo.index() + (geo.random_vector(geo.index(), seed).x * 0.5 + 0.25)) / wanted
        sampled = native("GeometryNodeSampleCurve", {"Curves": curve, "Factor": along}, use_all_curves=True)
        inputs = {"Count": wanted, "Position": sampled.output(Vector, "Position")}
        return geo.only_if(length > 0, Geometry(native("GeometryNodePoints", inputs)))
    mesh, weight = geo.component(source, "Mesh"), following.weight(vertex_group)
    if spread == "vertices":
        points = Geometry(native("GeometryNodeMeshToPoints", {"Mesh": mesh, "Selection": weight > 0.5}))
        return _at_most(points, mix(24.0, count, count > 0), seed)
    with section("How many"):
        area = geo.statistics(mesh, geo.face_area() * weight, "FACE").output(Float, "Sum")
        wanted = _wanted(count, area / (width * width) * _ACROSS)
    with section("Too many at random, then the exact number"):
        spraying = {"Mesh": mesh, "Density": weight * ((wanted * 1.15 + 30) / area), "Seed": seed}
        return _at_most(Geometry(native("GeometryNodeDistributePointsOnFaces", spraying)), wanted, seed)


@group("Fire Lights")
def lights(points: Geometry, light: Geometry, most: Float) -> Geometry:
    """The light on at most so many of the points, taken evenly."""
    share = minimum(most / geo.count(points), 1.0)
    before = geo.index() * share + 0.5
    return geo.instance_on(points, light, selection=floor(before + share) > floor(before))
