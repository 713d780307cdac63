"""A fire's light: a point light in no collection, which the fire's modifier instances.

That way it goes with a duplicate and with a deletion. Its drivers read the material, not the object,
so a duplicate's light outlives the original.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import bpy
from bpy.types import Material, Object

from ...graph.groups import Graph, Port
from ...graph.maths import maximum, mix_vector, sqrt, vector
from ...graph.values import Float, Scalar, Vector
from ...scene import drivers, parts
from ...scene.transaction import unlink
from ..clock import TIME_CONTROLS, Clock, TimeControls
from .controls import LightControls
from .material import FireMaterial

_CONTROLS = (*TIME_CONTROLS, "amount", "flicker", "light_power", "light_radius")
# A driver cannot count a ramp's stops, and complains of one that is missing.
_STOPS = ("first_stop", "second_stop")
_OUTPUTS = {"Power": "energy", "Color": "color", "Radius": "shadow_soft_size"}
_STRONGEST_PULSE = 0.6
# Under a light with no blue at all, blue things are black.
_WHITENESS = 0.035


class _Inputs(LightControls, TimeControls):
    pass


class Scaling(NamedTuple):
    """How a kind of fire scales its light: the further controls it reads, and factors for power and radius."""

    controls: tuple[str, ...] = ()
    factors: Callable[[dict[str, Any]], tuple[Scalar, Scalar]] = lambda inputs: (inputs["amount"], 1.0)


def _body(inputs: dict[str, Any], scaling: Scaling) -> dict[str, Any]:
    c = _Inputs(inputs)
    power, radius = scaling.factors(inputs)
    total: Vector = inputs["first_stop"] + inputs["second_stop"]
    hue = total / maximum(maximum(total.x, total.y), total.z)
    # The outer bands are the deepest; the square root brings them to the colour of the whole flame.
    color = vector(sqrt(hue.x), sqrt(hue.y), sqrt(hue.z))
    return {
        "Power": c.light_power * power * (Clock.of(c).pulse() * (inputs["flicker"] * _STRONGEST_PULSE) + 1),
        "Color": mix_vector(color, (1.0, 1.0, 1.0), _WHITENESS),
        "Radius": c.light_radius * radius,
    }


@cache
def graph(scaling: Scaling) -> Graph:
    ports = [Port(name, name, Float) for name in (*_CONTROLS, *scaling.controls)]
    ports += [Port(name, name, Vector) for name in _STOPS]
    return Graph("Fire Light", "", ports, lambda inputs: _body(inputs, scaling))


def create(material: FireMaterial, scaling: Scaling) -> Object:
    """The light object."""
    data = material.data
    name = f"{data.name} Light"
    light = parts.part(bpy.data.lights.new(name, "POINT"))
    inputs = {key: (material.source(key),) for key in (*_CONTROLS, *scaling.controls)}
    for index, key in enumerate(_STOPS):
        path = f"{material.ramp_path()}.elements[{index}].color"
        inputs[key] = tuple(drivers.Source(data, f"{path}[{channel}]") for channel in range(3))  # type: ignore[assignment]
    drivers.drive_from_graph(light, graph(scaling), inputs, _OUTPUTS)
    holder = parts.part(bpy.data.objects.new(name, light))
    holder.visible_camera = holder.visible_transmission = False
    for owner, path in ((light, "specular_factor"), (holder, "visible_glossy")):
        drivers.drive(owner, path, "on", {"on": material.source("light_highlights")})
    # Append puts every loose object in the scene and unhides it. Hidden, it still shines through its instances.
    holder.hide_render = holder.hide_viewport = True
    drivers.drive(holder, "hide_viewport", "1", {})
    return holder


def release(holder: Object | None) -> None:
    """Takes an appended light out of the scene again, so that it goes when its last fire does."""
    if holder is not None and holder.library is None:
        for collection in holder.users_collection:
            unlink(collection, holder)


def follows(holder: Object, material: Material | None) -> bool:
    return any(target.id == material for target in drivers.targets(holder.data))
