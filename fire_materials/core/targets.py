"""Turns a `target` into objects, for the panel, the API and recipes alike."""

from typing import Any

import bpy
from bpy.types import Collection, Object

from ..errors import FireMaterialsError
from ..scene import current
from ..scene.stamps import Carrier
from .abilities import Reach
from .names import look_up

WITH_GEOMETRY = ("MESH", "CURVE", "FONT", "SURFACE", "META", "CURVES")
_HOLDERS = ("ARMATURE", "EMPTY")


def resolve(target: Any, reach: Reach) -> tuple[Object, ...]:
    """`target` is an object, a collection, the name of one, or a list of those. What was given comes first."""
    given: dict[Object, None] = {}
    for item in target if isinstance(target, list | tuple) else [target]:
        found = look_up(item, "target", {Object: bpy.data.objects, Collection: bpy.data.collections})
        given |= dict.fromkeys(found.all_objects if isinstance(found, Collection) else [found])
    if not given:
        raise FireMaterialsError("The target holds no objects.")
    roots = {item for item in given if reach is Reach.FAMILY or (reach is Reach.PARTS and item.type in _HOLDERS)}
    # One pass, since asking for an object's children looks through the whole file.
    below = (item for item in current.scene().objects if descends_from(roots, item.parent)) if roots else ()
    return tuple(given | dict.fromkeys(item for item in below if not Carrier(item).type))


def descends_from(ancestors: set[Object], item: Object | None) -> bool:
    """Whether it is one of them, or is parented to one at any depth."""
    return item is not None and (item in ancestors or descends_from(ancestors, item.parent))
