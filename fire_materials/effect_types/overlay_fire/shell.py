"""The shell: a copy of the sources, pushed up by the upward part of its normal."""

from typing import NamedTuple

from ...elements import following
from ...elements.cards.hull import PLACE_ATTRIBUTE
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import length, mix, saturate, sqrt, vector
from ...graph.values import Float, Geometry, Matrix, Object, Scalar, String, Vector, native, section

MOST_VERTICES = 5000
SOURCE_ATTRIBUTE = "fire_source"
TOTAL_ATTRIBUTE = "fire_source_count"
WEIGHT_ATTRIBUTE = "fire_weight"
BURN_ATTRIBUTE = "fire_burn"
"""The weight, how far up the flame a point is, and its flame heights above the body's foot."""
FROM_ATTRIBUTE = "fire_from"
"""From the empty that the fire spreads from."""

# Keeps the shell off the surface where it is not pushed, as a fraction of the outward push.
GAP = 0.35
_DENSE = 100_000
_FEW_FACES = 250


@group("Fire Source")
def source_mesh(target: Object, in_viewport: Scalar, in_render: Scalar) -> Geometry:
    """An object's faces as an instance, right side out however it is mirrored, and its vertices as points.

    Joining bare points is several times quicker than joining meshes with their vertex groups.
    """
    info = geo.object_info(target, relative=True)
    mesh = geo.component(geo.realize(info.output(Geometry, "Geometry")), "Mesh")
    mirrored = Float(native("FunctionNodeMatrixDeterminant", {0: info.output(Matrix, "Transform")})) < 0
    mesh = geo.switch(mirrored, mesh, Geometry(native("GeometryNodeFlipFaces", {0: mesh})))
    inputs = {"Count": geo.count(mesh, "MESH"), "Position": geo.sample_index(mesh, geo.position(), geo.index())}
    both = geo.join(geo.as_instance(mesh), Geometry(native("GeometryNodePoints", inputs)))
    return geo.only_if(following.counts(in_viewport, in_render), both)


def sources_in(joined: Geometry) -> Geometry:
    return geo.realize(geo.component(joined, "Instances"))


@group("Fire Welded Copy")
def welded(joined: Geometry, vertex_group: String) -> Geometry:
    """The sources as one light mesh of triangles, with no seams to tear."""
    source, weight = sources_in(joined), following.weight(vertex_group)
    vertices = geo.delete(geo.component(joined, "Point Cloud"), geo.named(following.BONE_ATTRIBUTE).output(Float))
    count = geo.count(vertices)
    with section("The copy fitted at ignition, while the sources have the same vertices"):
        fitted = geo.component(joined, "Mesh")
        fits = abs(geo.statistics(fitted, geo.named(TOTAL_ATTRIBUTE).output(Float)).output(Float, "Max") - count) < 0.5
        origin = geo.named(SOURCE_ATTRIBUTE).output(Float)
        weighed = geo.switch(geo.text_length(vertex_group) > 0, vertices, source)
        fitted = geo.store(fitted, WEIGHT_ATTRIBUTE, geo.sample_index(weighed, weight, origin))
        fitted = geo.set_position(fitted, geo.sample_index(vertices, geo.position(), origin))
    with section("Otherwise, welded now"):
        low, high = geo.bounds(source)
        cell = sqrt(geo.statistics(source, geo.face_area(), "FACE").output(Float, "Sum") / MOST_VERTICES) * 0.7
        inputs = {
            "Geometry": geo.store(source, WEIGHT_ATTRIBUTE, weight),
            "Distance": mix(length(high - low) * 2e-5, cell, count > _DENSE),
        }
        merged = Geometry(native("GeometryNodeMergeByDistance", inputs))
        merged = Geometry(native("GeometryNodeTriangulate", {0: merged}))
        # Custom normals would be wrong once the mesh is pushed.
        merged = Geometry(native("GeometryNodeRemoveAttribute", {"Geometry": merged, "Name": "custom_normal"}))
        merged = geo.wear_first_slot(Geometry(native("GeometryNodeSetShadeSmooth", {0: merged})))
    return geo.switch(fits, merged, fitted)


@group("Fire Enough Faces")
def refined(mesh: Geometry) -> Geometry:
    """Cuts up a box or the like, whose few normals would spread the fading of its edges over whole sides."""
    faces = geo.count(mesh, "MESH", "Face Count")
    cuts = (faces < _FEW_FACES) * 2 + (faces < _FEW_FACES / 4)
    return Geometry(native("GeometryNodeSubdivideMesh", {"Mesh": mesh, "Level": cuts}))


class Push(NamedTuple):
    moved: Vector
    burn: Vector


def push_point(
    point: Vector, normal: Vector, top: Float, weight: Scalar, foot: Float, height: Float, push: Float, outward: Float,
    wind: Vector,
) -> Push:  # fmt: skip
    """Where a point of the body goes, and its `BURN_ATTRIBUTE`. `top` is how far up the faces round it look."""
    up = saturate(normal.z)
    lift = (wind * up + (0.0, 0.0, 1.0)) * (up * push)
    moved = (normal * ((up + GAP) * outward) + lift) * height + point
    return Push(moved, vector(weight, top, (moved.z - foot) / height))


def place_in_noise(moved: Vector, centre: Vector, height: Float, wind: Vector) -> Vector:
    """World space in flame heights, carried along with the body and leaning with the wind."""
    place = moved - centre
    return (place - wind * (place.z * 0.6)) / height


@group("Fire Shell")
def pushed(mesh: Geometry, height: Float, push: Float, outward: Float, wind: Vector, origin: Vector) -> Geometry:
    """Pushes the mesh up, and stores what its shader needs."""
    with section("The body"):
        weight = geo.named(WEIGHT_ATTRIBUTE).output(Float)
        # Near the most upward face round a vertex, so that flames end at the rim of a flat top.
        top = geo.on_domain(geo.on_domain(saturate(geo.normal().z) ** 8, "FACE"), "POINT") ** 0.125
        spread = geo.vector_statistics(mesh, geo.position())
        centre, foot = Vector(spread, "Mean"), Vector(spread, "Min").z
    with section("Push"):
        moved, burn = push_point(geo.position(), geo.normal(), top, weight, foot, height, push, outward, wind)
        mesh = geo.store(mesh, BURN_ATTRIBUTE, burn)
        mesh = geo.set_position(geo.store(mesh, FROM_ATTRIBUTE, geo.position() - origin), moved)
    with section("Place in the noise"):
        return geo.store(mesh, PLACE_ATTRIBUTE, place_in_noise(geo.position(), centre, height, wind))
