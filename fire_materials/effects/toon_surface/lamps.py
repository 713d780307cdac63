"""The scene's lights as data: node groups whose drivers follow each light's place, power and colour.

The engines still do the lighting, so a light that is not listed has bands and shadows too.
"""

from collections.abc import Callable, Sequence
from math import pi
from typing import Any, NamedTuple

import bpy
from mathutils import Vector as Point

from ...graph import shading
from ...graph.groups import Graph, Port, group
from ...graph.maths import dot, normalize
from ...graph.values import Float, Vector
from ...scene import drivers, parts, stamps
from ...scene.drivers import Source
from .. import registry

MOST_LIGHTS = 12
SKY = "Sky"
"""A graph's output of this name, made with `vector()`, follows the world's colour."""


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


def strongest(lamps: Sequence[Lamp], objects: Sequence[Any]) -> list[Lamp]:
    """Suns, then the lamps that throw most light on any of the objects."""
    if len(lamps) <= MOST_LIGHTS:
        return list(lamps)
    places = [item.matrix_world.translation for item in objects] or [Point()]

    def rank(lamp: Lamp) -> tuple[bool, float]:
        place = (lamp.owner.matrix_world @ lamp.offset).translation
        return lamp.is_sun, lamp.light.energy / max(1.0, min((place - other).length_squared for other in places))

    return sorted(lamps, key=rank, reverse=True)[:MOST_LIGHTS]


class Ray(NamedTuple):
    direction: Vector
    level: Float
    """How bright it makes a white surface that faces it."""
    strength: Float
    """The same from 1 m away."""
    tint: Vector


@group("Toon Listed Light")
def _ray(place: Vector, power: Float, color: Vector, *, is_sun: bool) -> Ray:
    """A sun's Place is its direction."""
    mean = dot(color, (1 / 3, 1 / 3, 1 / 3))
    strength = power * mean * (1 / pi if is_sun else 1 / (4 * pi * pi))
    path = place if is_sun else place - shading.surface("Position")
    return Ray(normalize(path), strength if is_sun else strength / dot(path, path), strength, color / mean)


def ray(lamp: Lamp) -> Ray:
    """Records the node that `build` gives this light's drivers. A graph asks for each light once, in order."""
    unset: tuple[Any, Any, Any] = (0.0, 0.0, 0.0)
    return _ray(*unset, is_sun=lamp.is_sun)


def driven_graph(name: str, description: str, ports: list[Port], body: Callable[[dict[str, Any]], Any]) -> Graph:
    graph = Graph(name, description, ports, body)
    # It will hold one effect's drivers.
    graph.is_shareable = False
    return graph


def build(graph: Graph, listed: Sequence[Lamp]) -> Any:
    """The graph's node group, following these lights and the current scene's sky."""
    tree = parts.Builder().group(graph, "ShaderNodeTree")
    for lamp, node in zip(listed, [node for node in tree.nodes if "Place" in node.inputs], strict=False):
        node.label = lamp.owner.name
        _follow(node, lamp)
    for link in tree.links:
        if link.to_socket.name == SKY:
            _follow_sky(link.from_node, bpy.context.scene.world)  # type: ignore[union-attr]
    return tree


def census() -> str:
    """Changes when a light or a fire comes or goes. The panel asks on each redraw, so it visits no instances."""
    fires = {name for name, kind in registry.types().items() if "light" in kind.controls.declared}
    objects = bpy.context.scene.objects  # type: ignore[union-attr]
    shining = (item for item in objects if item.type == "LIGHT" or stamps.field(item, "type") in fires)
    kinds = sorted(light.type for light in bpy.data.lights if light.users)
    return f"{sum(item.visible_get() for item in shining)} {' '.join(kinds)}"


def _follow(node: Any, lamp: Lamp) -> None:
    local = (*lamp.offset.col[2].xyz, 0) if lamp.is_sun else (*lamp.offset.translation, 1)
    for axis in range(3):
        sources = {f"m{column}": Source(lamp.owner, f"matrix_world[{column}][{axis}]") for column in range(4)}
        terms = (f"m{column} * {part:.5f}" for column, part in enumerate(local) if abs(part) > 1e-5)
        drivers.drive(node.inputs["Place"], "default_value", " + ".join(terms) or "0", sources, axis)
        drivers.drive(node.inputs["Color"], "default_value", "c", {"c": Source(lamp.light, f"color[{axis}]")}, axis)
    sources = {name: Source(lamp.light, name) for name in ("energy", "exposure")}
    # A deleted light's drivers read 0 for everything, and so it must count as out.
    sources |= {"hidden": Source(lamp.owner, "hide_render"), "exists": Source(lamp.owner, "matrix_world[3][3]")}
    power = "max(energy, 0) * pow(2, exposure) * exists * (1 - hidden)"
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
