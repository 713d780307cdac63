"""The scene and view layer that Blender's context points to, and its selection."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, cast

import bpy
from bpy.types import Object, Scene, ViewLayer

from ..errors import FireMaterialsError


def scene() -> Scene:
    return cast(Scene, bpy.context.scene)


def view_layer() -> ViewLayer:
    return cast(ViewLayer, bpy.context.view_layer)


def as_scene(chosen: Scene) -> AbstractContextManager[Any]:
    """Makes a scene the current one for a block."""
    if chosen == scene():
        return nullcontext()
    return bpy.context.temp_override(scene=chosen, view_layer=chosen.view_layers[0])


def frame_rate() -> float:
    return scene().render.fps / scene().render.fps_base


def selected() -> list[Object]:
    objects = list(view_layer().objects.selected)
    if not objects:
        raise FireMaterialsError("Select at least one object first.")
    return objects


def shows(item: Object | None) -> bool:
    """Whether the view layer has an object."""
    view_layer().update()
    return item is not None and view_layer().objects.get(item.name) == item


def activate(item: Object | None, *, alone: bool = True) -> bool:
    """Selects an object and makes it the active one, if the view layer has it."""
    objects = view_layer().objects
    if item is None or not (objects.get(item.name) == item or shows(item)):
        return False
    for other in list(objects.selected) if alone else ():
        other.select_set(False)
    item.select_set(True)
    objects.active = item
    return True
