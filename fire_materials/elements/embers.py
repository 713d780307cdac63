"""Embers: each one's place is a function of time, so any frame renders alone and a loop holds."""

from functools import cache
from math import pi, tau
from typing import Any

import bpy

from ..graph import geometry as geo
from ..graph import shading
from ..graph.groups import Graph, group
from ..graph.maths import floor, maximum, minimum, mix_vector, remap, sin, sqrt, vector
from ..graph.values import Color, Float, Geometry, Material, Vector, native, section
from ..scene import parts
from .cards.hull import PHASE_ATTRIBUTE
from .clock import Clock, TimeControls

_TINT = "fire_tint"
_MOST_EMBERS = 20_000
_RISES_A_SECOND = 0.55


@group("Fire Embers")
def _embers(
    emitters: Geometry, count: Float, size: Float, color: Color, material: Material, reach: Vector, wind: Vector,
    up: Vector, amount: Float, progress: Float, speed: Float, loop_seconds: Float, time_offset: Float, seed: Float,
) -> Geometry:  # fmt: skip
    """Sparks that rise from each point. `reach` is the fire's width (X) and height (Z)."""
    with section("One point for each ember"):
        each = floor(minimum(count, maximum(_MOST_EMBERS / geo.count(emitters), 1.0)) + 0.5)
        points, number = geo.duplicate(emitters, each)
        # Not by index, which shifts when another emitter comes or goes.
        identity = geo.named(PHASE_ATTRIBUTE).output(Float) * 997 + number
        luck, start = geo.random_vector(identity, seed), geo.random_vector(identity, seed + 0.5)
    with section("Rise and wander"):
        timing = TimeControls({"speed": speed, "loop_seconds": loop_seconds, "time_offset": time_offset})
        rates = (luck * 0.7 + 0.65) * (_RISES_A_SECOND, 0.23, 0.31)
        cycles = Clock(timing, progress, start).cycles(rates, start)
        age = cycles.x
        turn = vector(cycles.y, cycles.z) * tau + age * (5.0, 4.0, 0.0)
        height = age * (luck.y * 0.9 + 0.9) + 0.2
        offset = sin(turn) * (reach.x * (age * 0.42 + 0.18)) + (wind * (height * age) + up) * (height * reach.z)
        points = geo.set_position(points, offset * sqrt(amount) + geo.position())
    with section("Shrink and cool"):
        alive = sqrt(sin(age * pi)) * remap(amount * 1.2 - luck.z, 0.0, 0.2)
        radius = alive * size * (start.x * start.x * 0.004 + 0.0022) * reach.z
        spark = geo.set_material(Geometry(native("GeometryNodeMeshUVSphere", {"Segments": 4, "Rings": 2})), material)
        heading = geo.point_z_at(sin(turn + 1.57) * 0.6 + up + wind)
        points = geo.store(points, _TINT, mix_vector(color, color * (0.25, 0.08, 0.05), age))
    return geo.instance_on(points, spark, rotation=heading, scale=radius * (1.0, 1.0, 3.6))


def embers(
    emitters: Geometry, c: Any, clock: Clock, material: Material, reach: Vector, wind: Vector, up: Vector, amount: Float
) -> Geometry:
    """`c` has the ember and time controls."""
    return _embers(
        emitters, c.ember_count, c.ember_size, c.ember_color, material, reach, wind, up, amount,
        clock.progress, c.speed, c.loop_seconds, c.time_offset, c.seed,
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
