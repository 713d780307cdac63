"""A fire's light: a point light in no collection, which the fire's modifier instances.

That way it goes with a duplicate and with a deletion. Its drivers read the material, not the object,
so a duplicate's light outlives the original.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import bpy
from bpy.types import Material, Object

from ... import working_space
from ...graph.groups import Graph, Port
from ...graph.maths import dot, maximum, mix_vector, sqrt, vector
from ...graph.values import Float, Scalar, Vector
from ...scene import drivers, parts
from .. import holders
from ..clock import ELAPSED, TIME_CONTROLS, Clock, TimeControls
from .controls import LightControls
from .material import FireMaterial

_CONTROLS = (*TIME_CONTROLS, ELAPSED.name, "amount", "light_power", "light_radius")
# A driver cannot count a ramp's stops, and complains of one that is missing.
_STOPS = ("first_stop", "second_stop")
_OUTPUTS = {"Power": "energy", "Color": "color", "Radius": "shadow_soft_size"}
_STRONGEST_PULSE = 0.6
# Under a light with no blue at all, blue things are black.
_WHITENESS = 0.035
# Shares of the broad lamp's power and radius.
_GLINT_POWER, _GLINT_RADIUS = 0.35, 0.07


class _Inputs(LightControls, TimeControls):
    pass


def _pulsing(inputs: dict[str, Any]) -> Float:
    return Clock.of(_Inputs(inputs)).pulse() * (inputs["flicker"] * _STRONGEST_PULSE) + 1


class Scaling(NamedTuple):
    """How a kind of fire scales its light: the further controls it reads, and factors for power and radius."""

    controls: tuple[str, ...] = ("flicker",)
    factors: Callable[[dict[str, Any]], tuple[Scalar, Scalar]] = lambda inputs: (inputs["amount"], 1.0)
    flicker: Callable[[dict[str, Any]], Float] = _pulsing
    """A further factor for power, around 1."""


def _converted(color: Vector, rows: working_space.Rows | None) -> Vector:
    return vector(*(dot(color, row) for row in rows)) if rows else color  # type: ignore[arg-type]


def _body(inputs: dict[str, Any], scaling: Scaling, matrices: Any) -> dict[str, Any]:
    c = _Inputs(inputs)
    power, radius = scaling.factors(inputs)
    into_scene, from_scene = matrices or (None, None)
    total = _converted(inputs["first_stop"] + inputs["second_stop"], from_scene)
    hue = total / maximum(maximum(total.x, total.y), total.z)
    # The outer bands are the deepest; the square root brings them to the colour of the whole flame.
    color = vector(sqrt(hue.x), sqrt(hue.y), sqrt(hue.z))
    return {
        "Power": c.light_power * power * scaling.flicker(inputs),
        "Color": _converted(mix_vector(color, (1.0, 1.0, 1.0), _WHITENESS), into_scene),
        "Radius": c.light_radius * radius,
    }


@cache
def graph(scaling: Scaling, matrices: Any = None) -> Graph:
    """`matrices` are those of the working space."""
    ports = [Port(name, name, Float) for name in (*_CONTROLS, *scaling.controls)]
    ports += [Port(name, name, Vector) for name in _STOPS]
    return Graph("Fire Light", "", ports, lambda inputs: _body(inputs, scaling, matrices))


def create(material: FireMaterial, scaling: Scaling, *, has_glint: bool) -> Object:
    """The light object. Where it `has_glint`, another lamp makes its highlights, unless it is a point itself."""
    data = material.data
    name = f"{data.name} Light"
    light = parts.part(bpy.data.lights.new(name, "POINT"))
    inputs = {key: (material.source(key),) for key in (*_CONTROLS, *scaling.controls)}
    for index, key in enumerate(_STOPS):
        path = f"{material.ramp_path()}.elements[{index}].color"
        inputs[key] = tuple(drivers.Source(data, f"{path}[{channel}]") for channel in range(3))  # type: ignore[assignment]
    drivers.drive_from_graph(light, graph(scaling, working_space.matrices()), inputs, _OUTPUTS)
    holder = parts.part(bpy.data.objects.new(name, light))
    for owner, path in ((light, "specular_factor"), (holder, "visible_glossy")):
        drivers.drive(owner, path, "on and radius <= 0" if has_glint else "on", _highlighting(material))
    return _hidden(holder)


def create_glint(material: FireMaterial, broad: Object) -> Object:
    """A tiny lamp for highlights, which follows the broad one and is lost in the flame's own reflection.

    The broad lamp is gentle on whatever stands in the fire, but a mirror would show it as a ball.
    """
    light: Any = parts.part(bpy.data.lights.new(f"{material.data.name} Glint", "POINT"))
    sources = {name: drivers.Source(broad.data, name) for name in ("energy", "shadow_soft_size")}
    sources |= _highlighting(material)
    # Cycles picks one lamp for each sample, so a second would put grain in a toon surface's hard bands.
    drivers.drive(light, "energy", f"energy * (on and radius > 0) * {_GLINT_POWER}", sources)
    drivers.drive(light, "shadow_soft_size", f"shadow_soft_size * {_GLINT_RADIUS}", sources)
    for channel in range(3):
        drivers.drive(light, "color", "same", {"same": drivers.Source(broad.data, f"color[{channel}]")}, channel)
    if hasattr(light, "cycles"):
        # Rough metal samples it, but no mirrored ray can hit it.
        light.cycles.use_multiple_importance_sampling = False
    holder = parts.part(bpy.data.objects.new(light.name, light))
    light.diffuse_factor = light.volume_factor = 0.0
    holder.visible_diffuse = holder.visible_volume_scatter = False
    return _hidden(holder)


def _highlighting(material: FireMaterial) -> dict[str, drivers.Source]:
    return {"on": material.source("light_highlights"), "radius": material.source("light_radius")}


def _hidden(holder: Object) -> Object:
    holder.visible_camera = holder.visible_transmission = False
    return holders.hidden(holder)


def follows(holder: Object, material: Material | None) -> bool:
    return any(target.id == material for target in drivers.targets(holder.data))
