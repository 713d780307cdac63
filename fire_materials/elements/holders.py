"""Objects in no collection, which only an effect's modifier reads: its lamps, its path and its obstacles."""

import bpy
from bpy.types import Object

from ..scene import drivers, parts
from ..scene.stamps import Field, Record
from ..scene.transaction import unlink


class Holder(Record):
    """A hidden object that an effect's modifier reads."""

    is_holder = Field(False, "True, unless it is a lamp")


def hidden(holder: Object) -> Object:
    """Call it last: of a hidden object's drivers, Blender runs only those made before the one that hides it."""
    # Append puts every loose object in the scene and unhides it. Hidden, it still shows through its instances.
    holder.hide_render = holder.hide_viewport = True
    drivers.drive(holder, "hide_viewport", "1", {})
    return holder


def with_mesh(name: str) -> Object:
    holder = parts.part(bpy.data.objects.new(name, parts.part(bpy.data.meshes.new(name))))
    Holder(holder).is_holder = True
    return hidden(holder)


def release(holder: Object) -> None:
    """Takes an appended one out of the scene again, so that it goes when its last effect does."""
    if holder.library is None:
        for collection in holder.users_collection:
            unlink(collection, holder)


def release_idle() -> None:
    """Those of appended effects that the user has deleted."""
    for item in bpy.data.objects:
        is_holder = parts.Part(item).part and (item.type == "LIGHT" or Holder(item).is_holder)
        if is_holder and 0 < item.users == len(item.users_collection):
            release(item)
