"""Where the tongues start: a point for each, with the attributes below."""

from math import tau
from typing import NamedTuple

from ...elements import following
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import (
    cross,
    floor,
    fract,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    remap,
    saturate,
    select,
    sin,
    sqrt,
    vector,
)
from ...graph.values import Float, Geometry, Rotation, Scalar, String, Vector, native, section

NOZZLE, BALL, ON_TARGET = "nozzle", "ball", "target"

TONGUE = "fire_tongue"
"""Its radius in flame heights, its life as a share of the tallest one's, and a number in 0..1 that is its own."""
INWARD = "fire_inward"
"""From the root toward the middle of the plume that it joins, in flame heights."""
STANDING = "fire_standing"
"""How far below the middle of its fire's roots it is, and whether it is the first of them."""
SLOPE = "fire_slope"
"""Sideways along the surface, in the direction that climbs it."""
VARIED = "fire_varied"
"""On the places of a crowd: a fire's size, and a number in 0..1 that is its own."""

CORNERS, BLEND, FITTED = "fire_corners", "fire_blend", "fire_fitted"
"""On anchors: three vertex numbers, their weights, and the target's area, vertex count and number of anchors."""
IN_RENDERS = "_in_renders"
"""Ends the names of the same three for the target as it renders, which may be subdivided further."""

_SHAPE = "fire_shape"
_GOLDEN_ANGLE = 2.399963
# Multiples of this fill a line evenly, however many are taken.
_EVEN_ON_LINE = 0.618034
_MOST_TONGUES = 160
_FARTHEST_PULL = 0.4
_FLAT = (1.0, 1.0, 0.0)


def circle(angle: Float) -> Vector:
    return sin(angle * _FLAT + (tau / 4, 0.0, 0.0))


def _limited(count: Float) -> Float:
    return minimum(maximum(count, 1.0), _MOST_TONGUES)


def _points(count: Float, place: Vector) -> Geometry:
    return geo.points(floor(count + 0.99), place)


def _shaped(points: Geometry, count: Float, radius: Float, outness: Scalar) -> Geometry:
    """`outness` is 0 in the heart of the fire and 1 at its rim. The last tongue grows in with a fractional count."""
    return geo.store(points, _SHAPE, vector(radius, outness, saturate(count - geo.index())))


@group("Fire Bed")
def on_bed(width: Float, depth: Float, height: Float, tongues: Float, seed: Float, *, bed: str) -> Geometry:
    """Roots in the object's XY plane. A ball's are those of its widest cross-section."""
    number, breadth = geo.index(), width / height
    if bed in (NOZZLE, BALL):
        count = floor(_limited(tongues * 7) + 0.5)
        place = circle(number * _GOLDEN_ANGLE + seed) * (sqrt(number / count) * width * 0.3)
        radius = minimum(width * 0.75 / sqrt(count), width * 0.5)
        return _shaped(_points(count, place), count, radius, number / count * (0.55 if bed == NOZZLE else 0.8))
    if bed == "ring":
        count = floor(_limited(minimum(breadth, 2.0) * tongues * 12) + 0.5)
        return _shaped(_points(count, circle(number * (tau / count)) * (width * 0.5)), count, width * 1.8 / count, 0.3)
    if bed == "rectangle":
        count = _limited(((breadth + depth / height) * 6.5 + breadth * depth / height * 5) * tongues)
        # Steps of one over the count keep a long, thin bed free of gaps.
        spot = vector((number + 0.5) / count, fract(number * _EVEN_ON_LINE + seed * 0.37 + 0.5)) * 2 - _FLAT
        radius = maximum(sqrt(width * depth / count) * 0.62, width / count * 1.3)
        points = _points(count, spot * vector(width, depth) * 0.46)
        return _shaped(points, count, radius, maximum(abs(spot.x), abs(spot.y) * 0.8))
    count = _limited((breadth * 4 + 8.4) * breadth * tongues)
    out = sqrt(number / count)
    points = _points(count, circle(number * _GOLDEN_ANGLE + seed) * (out * (width * 0.5 - width * 0.15 / sqrt(count))))
    return _shaped(points, count, minimum(width * 0.63 / sqrt(count), width * 0.42), out)


def _natural_radius(width: Float, height: Float) -> Float:
    return minimum(width * 0.2, height * 0.13)


@group("Fire Roots on Curves")
def on_curves(source: Geometry, width: Float, height: Float, tongues: Float, seed: Float) -> Geometry:
    curve = geo.component(source, "Curve")
    span = Float(native("GeometryNodeCurveLength", {0: curve}))
    count = _limited(span / _natural_radius(width, height) * tongues * 1.1)
    along = fract(geo.index() * _EVEN_ON_LINE + seed * 0.37)
    sampled = native("GeometryNodeSampleCurve", {"Curves": curve, "Factor": along}, use_all_curves=True)
    radius = minimum(span / count * 1.1, _natural_radius(width, height) * 2)
    outness = geo.random_vector(geo.index(), seed + 0.25).x
    return geo.only_if(span > 0, _shaped(_points(count, sampled.output(Vector, "Position")), count, radius, outness))


class Density(NamedTuple):
    tongues: Float
    radius: Float


@group("Fire Root Density")
def _density(area: Float, span: Float, natural: Float, tongues: Float, most: Float) -> Density:
    """Fewer for its area on a large target, whose flames would merge into one flat mass. A long one has no gaps."""
    count = minimum(_limited(maximum((area / (natural * natural)) ** 0.8 * 0.4, span / natural) * tongues), most)
    return Density(count, minimum(maximum(sqrt(area / count) * 0.44, span / count * 1.25), natural * 2.5))


@group("Fire Roots on a Surface")
def on_surface(source: Geometry, vertex_group: String, width: Float, height: Float, tongues: Float) -> Geometry:
    """Roots at the first few anchors. Each anchor keeps its place on one triangle, however that moves."""
    with section("The anchors, which come after the target's vertices"):
        mesh = geo.component(source, "Mesh")
        vertices = geo.count(mesh, "MESH")
        fitted = geo.sample_index(mesh, geo.named_vector(FITTED), vertices - 1)
        first = vertices - fitted.z
        rendered = abs(first - geo.sample_index(mesh, geo.named_vector(FITTED + IN_RENDERS), vertices - 1).y) < 0.5
        fits = maximum(abs(first - fitted.y) < 0.5, rendered)
        anchors = _points(fitted.z, geo.sample_index(mesh, geo.position(), geo.index() + first))
        for name in (CORNERS, BLEND):
            stored = select(geo.named_vector(name), geo.named_vector(name + IN_RENDERS), rendered)
            anchors = geo.store(anchors, name, geo.sample_index(mesh, stored, geo.index() + first))
        corners, blend = geo.named_vector(CORNERS), geo.named_vector(BLEND)
    with section("As many as the burning area needs"):
        nearest = Float(native("GeometryNodeSampleNearest", {0: mesh}, domain="CORNER"))
        weight = following.weight(vertex_group)
        is_named = geo.text_length(vertex_group) > 0
        held = geo.delete(anchors, geo.sample_index(mesh, weight, corners.x) < 0.5)
        loose = geo.delete(anchors, geo.sample_index(mesh, weight, nearest, "CORNER") < 0.5)
        anchors = geo.switch(is_named, anchors, geo.switch(fits, loose, held))
        area = fitted.x * geo.count(anchors) / fitted.z
        natural = minimum(_natural_radius(width, height), sqrt(area) * 0.2)
        span = length(geo.vector_statistics(anchors, geo.position()).output(Vector, "Range") * _FLAT)
        count, radius = _density(area, span, natural, tongues, geo.count(anchors))
        anchors = geo.delete(anchors, geo.index() > count - 0.01)
    with section("On their triangles"):
        a, b, c = (geo.sample_index(mesh, geo.position(), at) for at in (corners.x, corners.y, corners.z))
        normal = normalize(cross(b - a, c - a))
        held = geo.store(anchors, SLOPE, normal)
        held = geo.set_position(held, a * blend.x + b * blend.y + c * blend.z)
    with section("Or, once the target has other vertices, on the nearest face"):
        loose = geo.set_position(anchors, Vector(native("GeometryNodeProximity", {0: mesh}), "Position"))
    points = geo.switch(fits, loose, held)
    away = length((geo.position() - geo.mean(points, geo.position())) * _FLAT)
    outness = away / geo.statistics(points, away).output(Float, "Max")
    return _shaped(points, count, radius, outness)


@group("Fire Tongue")
def _tongue(shape: Vector, from_middle: Float, height: Float, amount: Scalar, seed: Float) -> Vector:
    """A dying fire shrinks, and goes out from its rim."""
    outness, luck = shape.y, geo.random_vector(geo.index(), seed)
    burning = remap(amount, outness * 0.3, 1.0) ** 0.7 * shape.z
    # Only a narrow fire has one tall heart. A wide one is uneven all over.
    lowness = mix(outness * outness, luck.z, remap(from_middle, 0.25, 0.8, 0.0, outness * 0.8))
    life = (1 - lowness * (luck.y * 0.3 + 0.4)) * burning
    radius = shape.x / height * (1.18 - outness * 0.42) * sqrt(burning)
    return vector(radius, life, fract(geo.index() * 0.381966 + luck.x * 0.1 + seed * 0.37))


@group("Fire Tongues")
def as_tongues(points: Geometry, upright: Rotation, height: Float, amount: Scalar, seed: Float) -> Geometry:
    """Stands the roots in the flame's upright space, in flame heights, and gives each its size and its way."""
    with section("Place and way"):
        turn = geo.inverse(upright)
        shape, normal = geo.named_vector(_SHAPE), geo.rotate(geo.named_vector(SLOPE), turn)
        # Off the side of a surface, so that the tongue wraps it and is not buried in it.
        clear = normal * (shape.x * (0.3, 0.3, 0.0))
        points = geo.set_position(points, (geo.rotate(geo.position(), turn) + clear) / height)
        points = geo.store(points, SLOPE, normal * (normal.z * (-1.0, -1.0, 0.0)))
        to_middle = geo.mean(points, geo.position()) - geo.position()
        points, inward = geo.store(points, STANDING, vector(to_middle.z, geo.index() < 0.5)), to_middle * _FLAT
        points = geo.store(points, INWARD, inward * minimum(_FARTHEST_PULL / length(inward), 1.0))
    return geo.store(points, TONGUE, _tongue(shape, length(inward), height, amount, seed))


@group("Fire Crowd Roots")
def repeated(tongues: Geometry, places: Geometry, upright: Rotation, height: Float) -> Geometry:
    """One fire's tongues at each of the places. Those have a `VARIED` attribute."""
    places = geo.set_position(places, geo.rotate(geo.position(), geo.inverse(upright)) / height)
    varied, tongue = geo.named_vector(VARIED), geo.named_vector(TONGUE)
    points = geo.realize(geo.instance_on(places, tongues, scale=varied.x * (1.0, 1.0, 1.0)))
    return geo.store(points, TONGUE, vector(tongue.x * varied.x, tongue.y * varied.x, fract(tongue.z + varied.y)))
