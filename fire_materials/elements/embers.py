"""Embers: each one's place is a function of time, so any frame renders alone and a loop holds."""

from functools import cache
from math import pi, tau
from typing import Any, NamedTuple

import bpy

from ..graph import geometry as geo
from ..graph import shading
from ..graph.groups import Graph, group
from ..graph.maths import floor, length, maximum, minimum, mix_vector, remap, sin, sqrt, vector
from ..graph.values import Color, Float, Geometry, Material, Scalar, Vector, native, section
from ..scene import parts
from .cards.hull import PHASE_ATTRIBUTE
from .clock import Clock, Timing

_TINT, _CYCLES = "fire_tint", "fire_cycles"
HEAD, LIVED = "fire_head", "fire_lived"
"""On each ember: from its emitter to it, and the seconds since it left that at a speed of 1."""
_MOST_EMBERS = 20_000
_RISES_A_SECOND = 0.55
# The share of an ember's life that one frame sees.
_EXPOSURE = 0.022


@group("Fire Ember Path")
def _path(age: Float, turn: Vector, luck: Vector, reach: Vector, wind: Vector, up: Vector) -> Vector:
    """From its emitter to an ember. It shoots up with the flames, slows above them, and is tossed by eddies."""
    height = (age * -0.35 + 1.35) * age * (luck.y * 0.9 + 0.8) + 0.2
    sway = sin(age * (5.0, 4.0, 0.0) + turn) * (age * 0.45 + 0.15)
    tossed = sin(age * (17.0, 21.0, 13.0) + (luck * 40 - turn)) * (age * 0.1)
    return (sway + tossed) * reach.x + (wind * (height * age) + up) * (height * reach.z)


class Spark(NamedTuple):
    tint: Vector
    shape: Vector


@group("Fire Spark")
def _spark(
    age: Float, luck: Vector, start: Vector, streak: Float, height: Float, size: Float, color: Color, amount: Float
) -> Spark:
    """It glints, cools and vanishes."""
    alive = sqrt(maximum(sin(age * pi) - 0.1, 0.0)) * remap(amount * 1.2 - luck.z, 0.0, 0.2)
    radius = alive * (size * height) * (start.x**3 * 0.0014 + 0.0007)
    glint = sin(age * 31 + start.z * 50) * 0.45 + (start.y * start.y * 1.3 + 0.55)
    shape = vector(radius, radius, streak * (alive > 0) * sqrt(size) * (start.z * 0.5 + 0.25))
    return Spark(mix_vector(color, color * (0.2, 0.07, 0.05), age) * glint, shape)


@group("Fire Embers")
def _embers(
    emitters: Geometry, count: Float, size: Float, color: Color, material: Material, reach: Vector, wind: Vector,
    up: Vector, amount: Float, progress: Float, speed: Float, loop_seconds: Float, time_offset: Float, seed: Float,
    pace: Scalar,
) -> Geometry:  # fmt: skip
    """Sparks that rise from each point. `reach` is the fire's width (X) and height (Z)."""
    with section("One point for each ember"):
        each = floor(minimum(count, maximum(_MOST_EMBERS / geo.count(emitters), 1.0)) + 0.5)
        points, number = geo.duplicate(emitters, each)
        # Not by index, which shifts when another emitter comes or goes.
        identity = geo.named(PHASE_ATTRIBUTE).output(Float) * 997 + number
        luck, start = geo.random_vector(identity, seed), geo.random_vector(identity, seed + 0.5)
    with section("A streak is the way it went while the shutter was open"):
        timing = Timing(speed, loop_seconds, time_offset)
        rates = (luck * 0.7 + 0.65) * (pace * vector(1.0, 0.42, 0.56))
        points = geo.store(points, _CYCLES, Clock(timing, progress, start).cycles(rates, start))
        cycles = geo.named_vector(_CYCLES)
        age, turn = cycles.x, vector(cycles.y, cycles.z) * tau
        head, tail = (_path(at, turn, luck, reach, wind, up) * sqrt(amount) for at in (age, age - _EXPOSURE))
        points, head = geo.store(points, HEAD, head), geo.named_vector(HEAD)
        points = geo.store(points, LIVED, age / rates.x)
        points, streak = geo.set_position(points, head + geo.position()), head - tail
    tint, shape = _spark(age, luck, start, length(streak), reach.z, size, color, amount)
    spark = geo.set_material(Geometry(native("GeometryNodeMeshUVSphere", {"Segments": 4, "Rings": 3})), material)
    return geo.instance_on(geo.store(points, _TINT, tint), spark, rotation=geo.point_z_at(streak), scale=shape)


def embers(
    emitters: Geometry, c: Any, clock: Clock, material: Material, reach: Vector, wind: Vector, up: Vector,
    amount: Float, pace: Scalar = _RISES_A_SECOND,
) -> Geometry:  # fmt: skip
    """`c` has the ember and time controls. `pace` is how many times an ember rises in a second."""
    return _embers(
        emitters, c.ember_count, c.ember_size, c.ember_color, material, reach, wind, up, amount,
        clock.progress, *clock.timing, c.seed, pace,
    )  # fmt: skip


@cache
def _graph() -> Graph:
    def body(_: object) -> dict[str, Any]:
        tint = shading.attribute(_TINT, "INSTANCER").output(Color, "Color")
        # A bright speck that a bounced ray finds by chance would be a firefly.
        return {"Surface": shading.emission(tint, 1 - shading.light_path("Is Diffuse Ray"))}

    return Graph("Fire Ember", "", (), body)


def material() -> bpy.types.Material:
    return parts.shared_material(_graph())
