"""Finds the effects of every type on an object or in a scene."""

from collections.abc import Iterator
from typing import Any

from bpy.types import Material, Object, Scene

from ..scene import linking, stamps, wrapping
from ..scene.wrapping.holders import slots_of
from . import registry
from .checks import FOR_ANY_EFFECT, Check
from .contract import EffectType


def on_object(candidate: Object) -> list[EffectType]:
    return [effect for kind in registry.types().values() for effect in kind.on_object(candidate)]


def on_scene_itself(scene: Scene) -> list[EffectType]:
    return [effect for kind in registry.types().values() for effect in kind.on_scene(scene)]


def in_scene(scene: Scene) -> Iterator[EffectType]:
    """Each effect once, however many objects it touches."""
    yield from on_scene_itself(scene)
    seen: set[EffectType] = set()
    has_layers = bool(wrapping.layer_groups())
    looks: set[tuple[Material | None, ...]] = set()
    for candidate in scene.objects:
        # An effect in materials leaves no stamp on the objects, and is the same wherever they are.
        look = tuple(slot.material for slot in slots_of(candidate)) if has_layers else ()
        if stamps.is_stamped(candidate) or (look and look not in looks):
            looks.add(look)
            for effect in on_object(candidate):
                if effect not in seen:
                    seen.add(effect)
                    yield effect


def stamped_objects(scene: Scene) -> list[Object]:
    """Also those in the collections that it instances."""
    found: list[Object] = []
    shown: list[Any] = [None]
    for collection in shown:
        # Listing a collection takes Blender a time that grows with the square of its size. Listing a scene does not.
        for item in collection.all_objects if collection else scene.objects:
            if stamps.is_stamped(item):
                found.append(item)
            if (instanced := item.instance_collection) and instanced not in shown:
                shown.append(instanced)
    return list(dict.fromkeys(found))


def in_materials() -> list[EffectType]:
    """The file's own effects that are a layer over materials."""
    layers = filter(linking.is_own, wrapping.layer_groups())
    return [registry.named(name)(tree) for tree in layers if (name := stamps.Carrier(tree).type)]


def checks(*, in_file_only: bool = True) -> dict[str, Check]:
    """By name: those for any effect, and those that the types declare."""
    kinds = (kind for kind in registry.types().values() if kind.checks and (not in_file_only or kind.is_in_file()))
    return {check.name: check for check in (*FOR_ANY_EFFECT, *(check for kind in kinds for check in kind.checks))}
