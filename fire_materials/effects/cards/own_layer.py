"""A collection and a view layer that hold fire alone, for compositing."""

from typing import Any

import bpy

from ...errors import FireMaterialsError
from ...scene import stamps


def _is_ours(data: Any) -> bool:
    return stamps.field(data, "role") == "fire layer"


def adopt(scene: Any, carrier: Any) -> list[str]:
    """Moves a fire into the scene's fire collection, making that and its view layer if need be."""
    if any(not collection.is_editable for collection in (scene, *carrier.users_collection)):
        raise FireMaterialsError(f"{carrier.name!r} is in a linked scene or collection.")
    notes = []
    collection = next(filter(_is_ours, scene.collection.children), None)
    if collection is None:
        collection = bpy.data.collections.new("Fire")
        stamps.stamp(collection, role="fire layer")
        scene.collection.children.link(collection)
        for layer in scene.view_layers:
            layer.layer_collection.children[collection.name].indirect_only = True
        notes.append(f"Added the view layer {_add_layer(scene, collection).name!r}. Lay it over the others.")
    for holder in carrier.users_collection:
        holder.objects.unlink(carrier)
    collection.objects.link(carrier)
    if any(item.type not in ("CAMERA", "LIGHT", "EMPTY", "ARMATURE") for item in scene.collection.objects):
        notes.append("Objects directly in the Scene Collection show in every layer. Move them into a collection.")
    return notes


def _add_layer(scene: Any, collection: Any) -> Any:
    model = bpy.context.view_layer.layer_collection  # type: ignore[union-attr]
    layer = scene.view_layers.new("Fire")
    stamps.stamp(layer, role="fire layer")

    def hold_out(parent: Any, like: Any) -> None:
        for child, original in zip(parent.children, like.children, strict=True):
            if child.collection != collection:
                child.exclude, child.holdout = original.exclude, True
                hold_out(child, original)

    hold_out(layer.layer_collection, model)
    # With no sky of its own the layer is black where it is empty, even on an opaque film.
    layer.use_sky = False
    return layer


def tidy() -> None:
    """The collection and its layer go with the last thing in them."""
    for scene in bpy.data.scenes:
        for collection in filter(_is_ours, list(scene.collection.children)):
            if not collection.all_objects and not collection.children and collection.is_editable:
                bpy.data.collections.remove(collection)
                for layer in filter(_is_ours, list(scene.view_layers)):
                    if len(scene.view_layers) > 1:
                        scene.view_layers.remove(layer)
