"""The scene's lights as data, which is what it takes to turn their falloff into rings in Cycles.

Drivers follow each light's place, power and visibility. The engines still do the lighting, so a light
that is not listed here has bands and shadows too, but no rings.
"""

from collections.abc import Sequence
from math import pi
from typing import Any, NamedTuple

import bpy
from mathutils import Vector as Point

from ...graph import shading
from ...graph.groups import Graph, Port, group
from ...graph.maths import dot, floor, fract, minimum, mix, normalize, remap, sqrt, vector
from ...graph.values import Float, Vector, apply
from ...scene import drivers, parts, stamps
from ...scene.drivers import Source

MOST_LIGHTS = 12
_RING_RATIO = 2.6
_BRIGHTEST = 1.7
"""A lamp shows no brighter than this, so that colours survive beside a torch."""
_WATTS_TO_LEVEL = 1 / (4 * pi * pi)
_FAINT = 1e-3
"""Rings fade out below this level."""
_GAIN = "Gain"
_PORTS = [Port("normal", "Normal", Vector), *(Port(n, n.title(), Float) for n in ("reach", "rings", "softness"))]


class Lamp(NamedTuple):
    light: Any
    owner: Any
    """The object that it moves with: the light itself, or the fire that instances it."""
    offset: Any
    """Its matrix, relative to the owner."""

    @property
    def is_sun(self) -> bool:
        return self.light.type == "SUN"


def in_scene() -> list[Lamp]:
    found = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item: Any = instance.object
        if item.type == "LIGHT":
            owner = instance.parent or item
            offset = owner.matrix_world.inverted_safe() @ instance.matrix_world
            found.append(Lamp(item.original.data, owner.original, offset))
    return found


def _strongest(lamps: Sequence[Lamp], objects: Sequence[Any]) -> list[Lamp]:
    """Suns, then the lamps that throw most light on any of the objects."""
    if len(lamps) <= MOST_LIGHTS:
        return list(lamps)
    places = [item.matrix_world.translation for item in objects] or [Point()]

    def rank(lamp: Lamp) -> tuple[bool, float]:
        place = (lamp.owner.matrix_world @ lamp.offset).translation
        return lamp.is_sun, lamp.light.energy / max(1.0, min((place - other).length_squared for other in places))

    return sorted(lamps, key=rank, reverse=True)[:MOST_LIGHTS]


@group("Toon Sun")
def _sun(place: Vector, power: Float, normal: Vector, reach: Float) -> Vector:
    """Three levels: as the engine lights this face, as it should look, and daylight whichever way it faces."""
    level = power * (1 / pi)
    facing = level * (dot(normalize(place), normal) > reach)
    return vector(facing, facing, level)


@group("Toon Lamp")
def _lamp(place: Vector, power: Float, normal: Vector, reach: Float, softness: Float, *, ringed: bool) -> Vector:
    """The same three levels, of which daylight is 0."""
    ray = place - shading.surface("Position")
    # Half of a flicker moves the rings, and half changes their brightness.
    root = sqrt(power * _WATTS_TO_LEVEL)
    falloff = root / dot(ray, ray)
    ring = apply("logarithm", falloff, _RING_RATIO)
    stepped = apply("power", _RING_RATIO, floor(ring) + remap(fract(ring), 0.9999 - softness, 1.0, 0.5, 1.5))
    level = minimum(stepped * root, _BRIGHTEST) if ringed else falloff * root
    facing = dot(normalize(ray), normal) > reach
    return vector(falloff * root, level) * facing


def graph(lamps: Sequence[Lamp] = ()) -> Graph:
    """Its Gain turns the engine's light into rings. Level is that light on this face, were there no shadows."""

    def body(inputs: dict[str, Any]) -> dict[str, Any]:
        total = vector(_FAINT, _FAINT)
        normal, reach, softness = inputs["normal"], inputs["reach"], inputs["softness"]
        driven: tuple[Any, Any] = ((0.0, 0.0, 0.0), 0.0)
        for lamp in lamps:
            if lamp.is_sun:
                total += _sun(*driven, normal, reach)
            else:
                # Spot and area lights have beams. They count only so that a candle prints no rings on their light.
                total += _lamp(*driven, normal, reach, softness, ringed=lamp.light.type == "POINT")
        gain = mix(1.0, total.y / total.x, inputs["rings"])
        return {_GAIN: gain, "Level": total.x, "Daylight": total.z, "Sky": vector()}

    made = Graph("Toon Lights", "The scene's lights and sky, followed by drivers", _PORTS, body)
    # It holds one effect's drivers.
    made.is_shareable = False
    return made


def holder(shader: Any) -> Any:
    """The node of an effect's shader group that holds the lights, or None if the user has deleted it."""
    return next((node for node in shader.nodes if node.type == "GROUP" and _GAIN in node.outputs), None)


def build(objects: Sequence[Any]) -> Any:
    """A node group that follows the current scene's sky, and the lights that matter to these objects."""
    present = in_scene()
    lamps = _strongest(present, objects)
    tree = parts.Builder().group(graph(lamps), "ShaderNodeTree")
    tree[stamps.KEY]["lights"] = census(present)
    for lamp, node in zip(lamps, (node for node in tree.nodes if node.type == "GROUP"), strict=True):
        node.label = lamp.owner.name
        _follow(node, lamp)
    sky = next(link.from_node for link in tree.links if link.to_socket.name == "Sky")
    _follow_sky(sky, bpy.context.scene.world)  # type: ignore[union-attr]
    return tree


def census(lamps: Sequence[Lamp]) -> str:
    """Changes when a light is added, deleted or given another type."""
    return " ".join(sorted(lamp.light.type for lamp in lamps))


def _follow(node: Any, lamp: Lamp) -> None:
    local = (*lamp.offset.col[2].xyz, 0) if lamp.is_sun else (*lamp.offset.translation, 1)
    for axis in range(3):
        sources = {f"m{column}": Source(lamp.owner, f"matrix_world[{column}][{axis}]") for column in range(4)}
        terms = (f"m{column} * {part:.5f}" for column, part in enumerate(local) if abs(part) > 1e-5)
        drivers.drive(node.inputs["Place"], "default_value", " + ".join(terms) or "0", sources, axis)
    sources = {name: Source(lamp.light, f"color[{index}]") for index, name in enumerate("rgb")}
    sources |= {name: Source(lamp.light, name) for name in ("energy", "exposure")}
    # A deleted light's drivers read 0 for everything, and so it must count as out.
    sources |= {"hidden": Source(lamp.owner, "hide_render"), "exists": Source(lamp.owner, "matrix_world[3][3]")}
    power = "max(energy, 0) * pow(2, exposure) * (r + g + b) / 3 * exists * (1 - hidden)"
    drivers.drive(node.inputs["Power"], "default_value", power, sources)


def _follow_sky(node: Any, world: Any) -> None:
    """Only a sky of one colour can be followed."""
    output = world and world.node_tree and world.node_tree.get_output_node("CYCLES")
    links = output.inputs["Surface"].links if output else ()
    if not links or links[0].from_node.type != "BACKGROUND":
        return
    color, strength = links[0].from_node.inputs[:2]
    if not (color.is_linked or strength.is_linked):
        tint, scale = (f"world.node_tree.{socket.path_from_id('default_value')}" for socket in (color, strength))
        for index in range(3):
            sources = {"color": Source(None, f"{tint}[{index}]"), "strength": Source(None, scale)}
            drivers.drive(node.inputs[index], "default_value", "color * strength", sources)
