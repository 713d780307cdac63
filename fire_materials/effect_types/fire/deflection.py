"""Stops flames at obstacles, and spreads them along them."""

from math import tau
from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import (
    cross,
    dot,
    length,
    maximum,
    minimum,
    mix_vector,
    normalize,
    saturate,
    sin,
    smoothstep,
    sqrt,
    vector,
)
from ...graph.values import Float, Geometry, Matrix, Scalar, Triple, Vector, native, section
from . import jet, roots, sheets

# In flame heights. Flames on the ground must not count as hitting it.
CLEARANCE = 0.003
_HIT, _SPREAD = "fire_hit", "fire_spread"


class Flight(NamedTuple):
    end: Vector
    normal: Vector
    """Of what it hit, toward where it came from. Zero where it hit nothing."""


@group("Fire Flight")
def flight(obstacles: Geometry, to_world: Matrix, start: Triple, goal: Vector, margin: Scalar) -> Flight:
    """In a straight line, up to `margin` short of the first obstacle. Those are in the world."""
    line = goal - start
    way = geo.transform_direction(line, to_world)
    rays = {"Source Position": geo.transform_point(start, to_world), "Ray Direction": way, "Ray Length": length(way)}
    ray = native("GeometryNodeRaycast", {0: obstacles, **rays})
    is_hit, normal = Float(ray, "Is Hit"), Vector(ray, "Hit Normal")
    share = maximum(Float(ray, "Hit Distance") / length(way) - margin / length(line), 0.0)
    facing = geo.transform_direction(normal * dot(normal, way), geo.inverted(to_world))
    return Flight(line * ((share - 1) * is_hit) + goal, normalize(facing) * -is_hit)


def _along(way: Vector, normal: Vector) -> Vector:
    return way - normal * dot(way, normal)


@group("Fire Splash")
def _splashed(mesh: Geometry, left: Float, eddy_size: Float, spurt: Scalar) -> Geometry:
    """Where gas is stopped it mixes, and so flares. A sheet that fans out has room for more tatters."""
    flaring = smoothstep(0.0, 0.03, left) * smoothstep(0.1, 0.6, left, 1.0, 0.0)
    shift = vector(geo.named_vector(sheets.GRID).x * 0.45, spurt * -1.0) * (left / eddy_size)
    burn = geo.named_vector(sheets.BURN) - geo.named_vector(jet.SHROUD) * smoothstep(0.0, 0.02, left)
    mesh = geo.store(mesh, sheets.BURN, vector(smoothstep(-0.3, 0.0, burn.x, -0.03, 0.14), 0.03) * flaring + burn)
    for name, tiles in ((sheets.BROAD, sheets.BROAD_TILES), (sheets.FINE, sheets.FINE_TILES)):
        mesh = geo.store(mesh, name, shift * tiles + geo.named_vector(name))
    return mesh


@group("Fire Spreading")
def _spread(way: Vector, left: Float, normal: Vector, eddy: Vector, up: Vector) -> Vector:
    """From a hit along the surface. Each tongue goes its own way, as an arch that grows."""
    own, squareness = geo.named_vector(roots.TONGUE).z, dot(way, normal)
    heading = normalize(roots.circle(own * tau) * 0.002 - geo.named_vector(roots.INWARD))
    out = _along(heading * (squareness * squareness * 0.7) + way, normal)
    out, girth = out / (length(out) + 0.05), sqrt(left) * 0.16
    arch = roots.circle(sin(left * 9 + own * 40) * 0.5 + geo.named_vector(sheets.GRID).x * 1.6)
    # Under a ceiling it lies flatter, and up a wall it climbs.
    level, tossed = dot(up, normal), smoothstep(0.0, 0.2, left)
    height = girth * abs(arch.x + 0.2) * 0.9 + abs(dot(eddy, normal)) * tossed * 1.5
    height = height * smoothstep(-1.0, 0.0, level, 0.4, 1.0)
    climb = up * (minimum(left * 0.9, 0.45) * left * saturate(level + 1))
    across = cross(normal, out) * ((left * 0.45 + girth * 0.5) * arch.y)
    return out * (left * (arch.x * 0.2 + 0.65)) + across + normal * height + _along(eddy, normal) * tossed * 1.5 + climb


@group("Fire Round the Edge")
def _round_edge(obstacles: Geometry, to_world: Matrix, normal: Vector, up: Vector) -> Vector:
    """What has slid out from under an obstacle turns back to it, and up its side."""
    near = {0: obstacles, "Sample Position": geo.transform_point(geo.position(), to_world)}
    nearest = geo.transform_point(Vector(native("GeometryNodeProximity", near), "Position"), geo.inverted(to_world))
    back = _along(nearest - geo.position(), normal) * saturate(dot(up, normal) * -1.0)
    return back * smoothstep(0.0, 0.2, length(back), 0.3, 0.8) + normalize(up) * length(back)


@group("Fire Deflection")
def deflected(
    mesh: Geometry, obstacles: Geometry, to_world: Matrix, start: Vector, eddy: Vector, eddy_size: Float, up: Vector,
    spurt: Scalar, force: Scalar,
) -> Geometry:  # fmt: skip
    """Each point has come from its `start`. What is left of its way after a hit, it runs along the surface.

    `eddy` is how far it has swirled, and `up` is its buoyancy. `spurt` draws the tatters out along the surface,
    and `force` throws the gas further along it.
    Every step is a flight, so no point passes through anything.
    """
    with section("Up to the hit. One vector holds its normal and the way that is left, so that one ray finds both"):
        hit = flight(obstacles, to_world, start, geo.position(), CLEARANCE)
        mesh = geo.store(mesh, _HIT, hit.normal * length(hit.end - geo.position()))
        normal, left = normalize(geo.named_vector(_HIT)), length(geo.named_vector(_HIT))
        line, untouched, is_hit = geo.position() - start, mesh, geo.statistics(mesh, left).output(Float, "Max") > 0
    with section("Along the surface. Blurred, or each brick would throw a spike of its own"):
        spread = _spread(normalize(line), left * force, normal, eddy, up)
        spread = Vector(native("GeometryNodeBlurAttribute", {0: spread}, data_type="FLOAT_VECTOR"))
        mesh, spread = geo.store(mesh, _SPREAD, spread), geo.named_vector(_SPREAD)
        stopped = geo.position() - normalize(line) * left
        # From a little before the hit, it clears the bumps in the surface.
        before = mix_vector(stopped, start, minimum(left * 0.5 / length(line), 0.5))
        mesh = geo.set_position(mesh, flight(obstacles, to_world, before, stopped + spread, CLEARANCE).end, left > 0)
    with section("Round the edge"):
        turned = geo.position() + _round_edge(obstacles, to_world, normal, up)
        turned = flight(obstacles, to_world, geo.position(), turned, CLEARANCE).end
        mesh = geo.set_position(mesh, turned, dot(up, normal) * left < -0.01)
    return geo.switch(is_hit, untouched, _splashed(mesh, left * force, eddy_size, spurt))


def redirected(velocity: Vector) -> Vector:
    """On a `deflected` mesh: along the surface, and slower, for what has hit it."""
    along = normalize(geo.named_vector(_SPREAD)) * (length(velocity) * 0.4)
    return mix_vector(velocity, along, length(geo.named_vector(_HIT)) > 0)
