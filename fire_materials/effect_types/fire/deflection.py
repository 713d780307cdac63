"""Stops flames at obstacles, and spreads them along them."""

from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import dot, length, maximum, minimum, normalize, smoothstep, vector
from ...graph.values import Float, Geometry, Matrix, Scalar, Triple, Vector, native, section
from . import sheets

# In flame heights. Flames on the ground must not count as hitting it.
CLEARANCE = 0.003
_PLACE, _REACHED, _NORMAL = "fire_place", "fire_reached", "fire_normal"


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


def _flown(mesh: Geometry, obstacles: Geometry, to_world: Matrix, goal: Vector) -> Geometry:
    return geo.set_position(mesh, flight(obstacles, to_world, geo.position(), goal, CLEARANCE).end)


@group("Fire Deflection")
def deflected(
    mesh: Geometry, obstacles: Geometry, to_world: Matrix, start: Vector, fan: Vector, eddy: Vector, up: Vector
) -> Geometry:
    """Each point has come from its `start`. What is left of its way after a hit, it runs along the surface and rises.

    `fan` leads away from the middle of the flames, `eddy` is how far the point has swirled, and `up` is its buoyancy.
    """
    with section("Up to the hit"):
        mesh, wanted = geo.store(mesh, _PLACE, geo.position()), geo.named_vector(_PLACE)
        hit = flight(obstacles, to_world, start, wanted, CLEARANCE)
        mesh, normal = geo.store(mesh, _NORMAL, hit.normal), geo.named_vector(_NORMAL)
        mesh = geo.set_position(mesh, hit.end)
        mesh, rest = geo.store(mesh, _REACHED, wanted - geo.position()), geo.named_vector(_REACHED)
        # Where it is stopped it piles up and mixes, and so flares.
        flaring = smoothstep(0.0, 0.03, length(rest)) * smoothstep(0.1, 0.6, length(rest), 1.0, 0.0)
        burn = geo.named_vector(sheets.BURN)
        mesh = geo.store(mesh, sheets.BURN, vector(smoothstep(-0.45, -0.1, burn.x, 0.0, 0.14), 0.12) * flaring + burn)
    with section("Along the surface, in a layer that thickens"):
        way, left = normalize(rest), length(rest)
        squareness = dot(way, normal)
        out = normalize(fan) * (squareness * squareness * 0.55) + way
        out = out - normal * dot(out, normal)
        tossed = abs(dot(eddy, normal)) * 1.5 + abs(dot(eddy, (0.6, -0.5, 0.3)))
        thickness = minimum(left * 0.1 + tossed * smoothstep(0.0, 0.15, left), 0.25)
        slid = out * (left * 0.85 / (length(out) + 0.05)) + normal * thickness + eddy * smoothstep(0.0, 0.25, left)
        mesh = _flown(mesh, obstacles, to_world, geo.position() + slid)
    with section("Up, unless it is still under the obstacle"):
        return _flown(mesh, obstacles, to_world, up * (minimum(left * 0.9, 0.45) * left) + geo.position())
