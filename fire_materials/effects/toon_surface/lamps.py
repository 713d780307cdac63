"""Finds the scene's lights, and chooses those that a toon surface lists."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import bpy
from mathutils import Vector as Point

from ...scene import drivers, stamps

MOST_LIGHTS = 12
MOST_WATCHED = 48
"""In a file with more lights, changes to the rest go unnoticed, so that a crowd of fires stays quick."""


class Lamp(NamedTuple):
    light: Any
    owner: Any
    """The object that it moves with: the light itself, or the fire that instances it."""
    offset: Any
    """Its matrix, relative to the owner."""
    color: tuple[float, ...]
    power: float
    """When it was listed, like the colour."""

    @property
    def is_fire(self) -> bool:
        return stamps.KEY in self.light

    @property
    def may_move(self) -> bool:
        item = self.owner
        while item is not None and not (item.constraints or _is_animated(item)):
            item = item.parent
        return item is not None


def _is_animated(item: Any) -> bool:
    animation = item.animation_data
    # Our own drivers only follow visibility and controls.
    return bool(animation and (animation.action or animation.nla_tracks or stamps.KEY not in item))


def listed_for(objects: Sequence[Any]) -> list[Lamp]:
    """Suns, then the lamps that throw most light on any of the objects. Those that may move come first."""
    lamps = _in_scene()
    if len(lamps) > MOST_LIGHTS:
        places = [item.matrix_world.translation for item in objects] or [Point()]

        def rank(lamp: Lamp) -> tuple[bool, float]:
            place = (lamp.owner.matrix_world @ lamp.offset).translation
            nearest = min((place - other).length_squared for other in places)
            return lamp.light.type == "SUN", lamp.power / max(1.0, nearest)

        lamps = sorted(lamps, key=rank, reverse=True)[:MOST_LIGHTS]
    return sorted(lamps, key=lambda lamp: not lamp.may_move)


def _in_scene() -> list[Lamp]:
    found = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item: Any = instance.object
        if item.type == "LIGHT":
            owner = instance.parent or item
            offset = owner.matrix_world.inverted_safe() @ instance.matrix_world
            power = max(item.data.energy, 0) * 2**item.data.exposure * (not owner.hide_render)
            found.append(Lamp(item.original.data, owner.original, offset, tuple(item.data.color), power))
    return found


def census() -> str:
    """Changes when a light or a fire comes, goes or is duplicated. The panel asks on each redraw."""
    lights = [light for light in islice(bpy.data.lights, MOST_WATCHED) if light.users]
    return " ".join(sorted(f"{light.type}{_copies(light)}" for light in lights))


def _copies(light: Any) -> int:
    """Duplicates of a fire share its light, and the material that this follows."""
    followed = (target.id for target in drivers.targets(light)) if stamps.KEY in light else ()
    return next((data for data in followed if isinstance(data, bpy.types.Material)), light).users
