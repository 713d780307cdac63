"""The arguments of `add` that say where an effect goes, checked and resolved to Blender data."""

import math
import unicodedata
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import bpy

from ..errors import FireMaterialsError, brief, unknown
from ..scene import linking
from ..scene.transaction import created


class Placement(NamedTuple):
    scene: Any
    name: str | None = None
    location: tuple[float, ...] | None = None
    rotation: tuple[float, ...] | None = None
    scale: tuple[float, ...] | None = None
    parent: Any = None
    collection: Any = None
    target: tuple[Any, ...] = ()

    def new_object(self, default_name: str, data: Any) -> Any:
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


def resolve(arguments: Mapping[str, Any]) -> Placement:
    """Objects and collections may be given by name."""
    given = {key: _PARSERS[key](value, key) for key, value in arguments.items() if value is not None}
    return Placement(bpy.context.scene, **given)


def selected() -> list[Any]:
    objects = list(bpy.context.view_layer.objects.selected)  # type: ignore[union-attr]
    if not objects:
        raise FireMaterialsError("Select at least one object first.")
    return objects


def _default_collection(scene: Any) -> Any:
    """The active collection, if what is put there would show."""
    if not scene.collection.children:
        # Asking the view layer makes it list all its objects again.
        return scene.collection
    layer: Any = bpy.context.view_layer
    active = layer.active_layer_collection
    usable = active.is_visible and linking.is_own(active.collection) and renders(active.collection, scene.collection)
    return active.collection if usable else scene.collection


def renders(collection: Any, root: Any) -> bool:
    """Whether some path from the root reaches it through no collection that is disabled in renders."""
    return not root.hide_render and (root == collection or any(renders(collection, child) for child in root.children))


def is_one_line(text: str) -> bool:
    """`str.isprintable` would also refuse no-break spaces, and the joiners in emoji and in Persian."""
    return text.isprintable() or not any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text)


def parse_name(value: Any, key: str = "name") -> str:
    if not isinstance(value, str) or not value.strip() or not is_one_line(value):
        raise FireMaterialsError(f"{key} must be a line of text, not {brief(value)}.")
    return value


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


def _lookup(value: Any, key: str, kinds: Mapping[Any, Any]) -> Any:
    if isinstance(value, str):
        for collection in kinds.values():
            if is_one_line(value) and (found := collection.get(value)) is not None:
                return found
        raise unknown(key, value, [data.name for collection in kinds.values() for data in collection])
    if not issubclass(type(value), tuple(kinds)):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise FireMaterialsError(f"{key} must be a Blender {wanted}, or the name of one, not {brief(value)}.")
    try:
        _ = value.name
    except ReferenceError:
        raise FireMaterialsError(f"The {key} has been deleted.") from None
    return value


def _object(value: Any, key: str) -> Any:
    return _lookup(value, key, {bpy.types.Object: bpy.data.objects})


def _collection(value: Any, key: str) -> Any:
    found = _lookup(value, key, {bpy.types.Collection: bpy.data.collections})
    if not linking.is_own(found):
        raise FireMaterialsError(f"The collection {found.name!r} is linked from another file.")
    return found


def _targets(value: Any, key: str) -> tuple[Any, ...]:
    kinds = {bpy.types.Object: bpy.data.objects, bpy.types.Collection: bpy.data.collections}
    objects: dict[Any, None] = {}
    for item in value if isinstance(value, list | tuple) else [value]:
        found = _lookup(item, key, kinds)
        objects |= dict.fromkeys(found.all_objects if isinstance(found, bpy.types.Collection) else [found])
    if not objects:
        raise FireMaterialsError("The target holds no objects.")
    return tuple(objects)


_PARSERS: dict[str, Any] = {
    "name": parse_name,
    "location": parse_triple,
    "rotation": parse_triple,
    "scale": _scale,
    "parent": _object,
    "collection": _collection,
    "target": _targets,
}
