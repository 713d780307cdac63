"""The arguments of `add` that say where an effect goes, checked and resolved to Blender data."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import bpy
from bpy.types import Collection, Object, Scene

from ..errors import FireMaterialsError, brief
from ..scene import current, linking
from ..scene.transaction import created
from . import targets
from .abilities import Reach
from .names import look_up, parse_name


class Placement(NamedTuple):
    scene: Scene
    name: str | None = None
    location: tuple[float, ...] | None = None
    rotation: tuple[float, ...] | None = None
    scale: tuple[float, ...] | None = None
    parent: Object | None = None
    collection: Any = None
    target: tuple[Any, ...] = ()

    def new_object(self, default_name: str, data: Any) -> Object:
        """An object in the scene, where the arguments say. Its transform is relative to its parent."""
        linking.require_own(self.scene)
        carrier = created(bpy.data.objects.new(self.name or default_name, data))
        for name, value in (("location", self.location), ("rotation_euler", self.rotation), ("scale", self.scale)):
            if value is not None:
                setattr(carrier, name, value)
        if self.parent is not None:
            carrier.parent = self.parent
        (self.collection or _default_collection(self.scene)).objects.link(carrier)
        return carrier


ARGUMENTS = Placement._fields[1:]
OBJECT_ARGUMENTS = ("name", "location", "rotation", "scale", "parent", "collection")


def resolve(arguments: Mapping[str, Any], reach: Reach = Reach.GIVEN) -> Placement:
    """Objects and collections may be given by name."""
    parsers = _PARSERS | {"target": lambda value, _: targets.resolve(value, reach)}
    given: dict[str, Any] = {key: parsers[key](value, key) for key, value in arguments.items() if value is not None}
    return Placement(current.scene(), **given)


def _default_collection(scene: Scene) -> Collection:
    """The active collection, if what is put there would show."""
    if not scene.collection.children:
        # Asking the view layer makes it list all its objects again.
        return scene.collection
    active = current.view_layer().active_layer_collection
    usable = active.is_visible and linking.is_own(active.collection) and renders(active.collection, scene.collection)
    return active.collection if usable else scene.collection


def renders(collection: Any, root: Collection) -> bool:
    """Whether some path from the root reaches it through no collection that is disabled in renders."""
    return not root.hide_render and (root == collection or any(renders(collection, child) for child in root.children))


def parse_triple(value: Any, key: str) -> tuple[float, ...]:
    parts = (value,) * 3 if key == "scale" and isinstance(value, Real) else value
    if not (
        hasattr(parts, "__len__")
        and len(parts) == 3
        and all(isinstance(part, Real) and not isinstance(part, bool) and abs(part) < 1e12 for part in parts)  # type: ignore[operator]
    ):
        raise FireMaterialsError(f"{key} must be three numbers, not {brief(value)}.")
    return tuple(map(float, parts))


def _scale(value: Any, key: str) -> tuple[float, ...]:
    """An object may be keyed to grow from nothing, but cannot be added so."""
    parts = parse_triple(value, key)
    if math.prod(parts) == 0:
        raise FireMaterialsError("scale must not be zero.")
    return parts


def _object(value: Any, key: str) -> Object:
    return look_up(value, key, {bpy.types.Object: bpy.data.objects})


def _collection(value: Any, key: str) -> Collection:
    found = look_up(value, key, {bpy.types.Collection: bpy.data.collections})
    if not linking.is_own(found):
        raise FireMaterialsError(f"The collection {found.name!r} is linked from another file.")
    return found


_PARSERS: dict[str, Any] = {
    "name": parse_name,
    "location": parse_triple,
    "rotation": parse_triple,
    "scale": _scale,
    "parent": _object,
    "collection": _collection,
}
