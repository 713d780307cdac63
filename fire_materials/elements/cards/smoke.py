"""A wisp of smoke: a second card above the flame, with one material for the whole file."""

from functools import cache
from math import tau
from typing import Any

import bpy

from ...graph import geometry as geo
from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import mix, saturate, sin, smoothstep, vector
from ...graph.values import Color, Float, Geometry, Material, Scalar, Vector, section
from ...scene import parts
from ...textures.catalog import clouds
from ..clock import SCATTERING, Clock, TimeControls, timing_of
from ..fires.surface import unless_skipped
from . import billboard, card, envelope
from .drawing import ON_CARD

_TIME, _STEPS, _LOOK, _TINT = "fire_time", "fire_steps", "fire_smoke", "fire_tint"
_SOLID_VIEW_COLOR = (0.3, 0.3, 0.3, 0.12)
_FOOT, _SIZE = 0.45, (1.25, 0.0, 1.8)


def plume(
    c: Any, material: Material, crisp: Scalar, upright: Scalar, facing: Scalar, wind: Vector, local_wind: Vector
) -> Geometry:
    """An instance, yet to be turned upright. `c` has the smoke and time controls, and amount, size and variation."""
    size, lift = vector(c.width, z=c.height) * _SIZE, c.amount * (_FOOT / _SIZE[2])
    wisp = card.mesh(size, 0.58, 0.0, 0.0, upright, facing, wind * 1.6, card.UNTURNED, local_wind * 1.6, lift, 0.0)
    wisp = geo.as_instance(geo.set_material(wisp, material))
    told = {
        _TIME: vector(*timing_of(c)),
        _STEPS: vector(c.seed, c.hold_frames, c.variation),
        _LOOK: vector(c.smoke_density * c.amount, crisp),
        _TINT: c.smoke_color,
    }
    for name, value in told.items():
        wisp = geo.store(wisp, name, value, "INSTANCE")
    return wisp


def _told(name: str) -> Vector:
    return shading.vector_attribute(name, "INSTANCER")


@group("Fire Smoke")
def _coverage() -> Float:
    """A thread that widens, curls and thins out as it rises."""
    with section("Time"):
        time, steps = _told(_TIME), _told(_STEPS)
        values = {"speed": time.x, "loop_seconds": time.y, "time_offset": time.z, "seed": steps.x}
        clock = Clock.of(TimeControls(values | {"hold_frames": steps.y}))
        cycles = shading.object_random() * steps.z * SCATTERING + clock.cycles((-0.11, -0.19, -0.37), clock.seeded)
    with section("Wisp"):
        point = ON_CARD.card_point(None)
        x, y = point.uv.x, point.uv.y
        curl = clouds(vector(x * 0.2, y * 0.33 + cycles.x)) - 0.5
        x = x + (sin(y * 7 + cycles.z * tau) * 0.17 + curl * 0.55) * y
        billow = clouds(vector(x * 0.55 + 0.4, y * 0.5 + cycles.y))
        body = saturate(1 - abs(x) / (y * 0.42 + 0.1)) * smoothstep(0.0, 0.45, envelope.inside(*point))
        thickness = body * (billow * 1.3 + 0.5 - y * 0.75)
        look = _told(_LOOK)
        return mix(smoothstep(0.03, 1.0, thickness), thickness > 0.42, look.y) * look.x


@cache
def _graph() -> Graph:
    def body(_: object) -> dict[str, Any]:
        tint = shading.attribute(_TINT, "INSTANCER").output(Color, "Color")
        smoke = shading.mix_shader(shading.transparent(), shading.emission(tint, 1.0), _coverage())
        return {"Surface": unless_skipped(smoke, "sheet")}

    return Graph("Fire Smoke", "", (), body)


def material() -> bpy.types.Material:
    # Dithering would make thin smoke grainy, and smoke need not show in EEVEE's reflections.
    made = parts.shared_material(_graph(), blended=True, finish=billboard.dress)
    made.diffuse_color = _SOLID_VIEW_COLOR  # type: ignore[assignment]
    return made
