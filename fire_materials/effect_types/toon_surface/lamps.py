"""Finds the lights that the scene renders with, and chooses those that a toon surface lists."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import bpy
from bpy.types import Object, Scene
from mathutils import Vector as Point

from ...core import registry
from ...core.derived import CaughtUp
from ...core.placement import renders
from ...elements import following
from ...elements.fires.fire_type import FireType
from ...elements.modifiers import EffectModifier
from ...scene import current, drivers, looking, stamps, states

MOST_LIGHTS = 12
MOST_WATCHED = 48
"""In a file with more lights, adding a fire leaves the list for the watcher, so that a crowd stays quick to add."""


class Lamp(NamedTuple):
    light: Any
    owner: Any
    """The object that it shows and hides with: the light itself, or the fire that instances it."""
    anchor: Object
    """The object that it moves with: its owner, or the nearest of that fire's targets."""
    axis: tuple[float, ...]
    """A sun's direction or a lamp's place, in the anchor's space, with 0 or 1 as a fourth number."""
    color: tuple[float, ...]
    power: float
    """When it was listed, like the colour."""

    @property
    def is_fire(self) -> bool:
        return stamps.is_stamped(self.light)

    @property
    def kind(self) -> str:
        """Lights that shift as a burning body moves have too vague a place for rings."""
        name = stamps.Carrier(self.owner).type
        kind = registry.named(name) if name else None
        wanders = kind and issubclass(kind, FireType) and kind(self.owner).has_wandering_lights
        return "VAGUE" if wanders else self.light.type

    @property
    def place(self) -> Any:
        return (self.anchor.matrix_world @ Point(self.axis)).xyz

    @property
    def height(self) -> Any:
        """The slot of a single fire's height, with which its light rises. Otherwise None."""
        return EffectModifier(self.owner).slot("height") if self.is_fire and self.owner == self.anchor else None

    def movers(self) -> Iterator[Object]:
        item: Object | None = self.anchor
        while item is not None:
            yield item
            item = item.parent

    @property
    def may_move(self) -> bool:
        return any(item.constraints or is_driven(item) or _is_keyed(item) for item in self.movers())


def _is_keyed(item: Object) -> bool:
    return bool(item.animation_data and (item.animation_data.action or item.animation_data.nla_tracks))


def is_driven(data: Any) -> bool:
    """Our own drivers feed only modifiers."""
    curves = data.animation_data.drivers if data.animation_data else ()
    return any(not curve.data_path.startswith("modifiers") for curve in curves)


def listed_for(objects: Sequence[Object]) -> list[Lamp]:
    """Suns, then the lamps that throw most light on any of the objects. Those that may move come first."""
    lamps = list(_in_scene())
    if len(lamps) > MOST_LIGHTS:
        places = [item.matrix_world.translation for item in objects] or [Point()]

        def rank(lamp: Lamp) -> tuple[bool, float]:
            place = lamp.place
            return lamp.kind == "SUN", lamp.power / max(1.0, min((place - other).length_squared for other in places))

        lamps = sorted(lamps, key=rank, reverse=True)[:MOST_LIGHTS]
    return sorted(lamps, key=lambda lamp: not lamp.may_move)


def _in_scene() -> Iterator[Lamp]:
    depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    for instance in depsgraph.object_instances:
        is_lamp = instance.is_instance and instance.object.type == "LIGHT"
        # A fire's glint only makes highlights.
        is_glint = is_lamp and stamps.is_stamped(instance.object.data) and not instance.object.data.diffuse_factor
        if is_lamp and not is_glint and is_rendered(instance.parent.original):
            yield _lamp(instance.object, instance.parent.original, instance.matrix_world)
    # The instances leave out a lamp that is hidden in the viewport alone.
    for item in depsgraph.view_layer.objects:
        if item.type == "LIGHT" and not stamps.is_stamped(item) and is_rendered(item):
            yield _lamp(item.evaluated_get(depsgraph), item, item.matrix_world)


def _lamp(evaluated: Any, owner: Any, matrix: Any) -> Lamp:
    light, place = evaluated.data, matrix.translation
    anchor = min(following.of(owner) or [owner], key=lambda item: (item.matrix_world.translation - place).length)
    axis = anchor.matrix_world.inverted_safe() @ matrix.col[2 if light.type == "SUN" else 3]
    if anchor.type == "LIGHT":
        axis = (0, 0, 1, 0) if light.type == "SUN" else (0, 0, 0, 1)
    power = max(light.energy, 0) * 2**light.exposure * (not owner.hide_render)
    return Lamp(evaluated.original.data, owner, anchor, tuple(round(p, 5) + 0.0 for p in axis), (*light.color,), power)


def is_rendered(item: Object) -> bool:
    """Leaves its own `hide_render` to a driver, as that may be animated."""
    is_in_layer = item.visible_get() or item.name in current.view_layer().objects
    return is_in_layer and _shows(current.scene().collection, item)


def _shows(collection: Any, item: Object) -> bool:
    """Looks for it only where there is a collection that renders leave out."""
    if not any(child.hide_render for child in collection.children_recursive):
        return True
    return any(renders(holder, collection) for holder in item.users_collection)


@looking.once
def census() -> str:
    """Changes when a light or a fire comes, goes or is duplicated."""
    lights = [light for light in islice(bpy.data.lights, MOST_WATCHED) if light.users]
    return " ".join(sorted(f"{light.type}{_copies(light)}" for light in lights))


def _copies(light: Any) -> int:
    """Duplicates of a fire share its light, and the material that this follows."""
    followed = (target.id for target in drivers.targets(light)) if stamps.is_stamped(light) else ()
    return next((data for data in followed if isinstance(data, bpy.types.Material)), light).users


@looking.once
def _sources(scene: Scene) -> list[Object]:
    """The scene's lamps, its fires that have a light, and its instances of collections that hold either."""

    def shines(item: Object) -> bool:
        if stamps.is_stamped(item):
            return EffectModifier(item).get("light_object") is not None
        instanced = item.instance_collection
        return item.type == "LIGHT" or (instanced is not None and is_lit(instanced))

    is_lit = cache(lambda collection: any(map(shines, collection.all_objects)))
    return list(filter(shines, scene.objects))


def watched() -> list[Any]:
    return [current.scene().world, *_sources(current.scene())]


def state(scene: Scene) -> object:
    """What decides the list. Where lamps stand and how strong they are counts only when there are too many."""
    sources = list(filter(is_rendered, _sources(scene)))

    def described(item: Any) -> object:
        light = item.data if item.type == "LIGHT" else None
        crowd = [EffectModifier(item).get(name) for name in ("most_lights", "count")]
        # A fire's lamps move with its roots and its tail.
        made = CaughtUp(item).states or {}
        roots = [made.get("roots"), made["path"]] if "path" in made else made.get("roots")
        facts = light and light.type, states.of_motion([item]) is None, crowd, roots
        if len(sources) <= MOST_LIGHTS:
            return facts
        return facts, states.of_place(item), light and not states.is_animated(light) and light.energy

    return sorted(repr(described(item)) for item in sources)
