"""A collection and a view layer that hold fire alone, for compositing."""

import bpy
from bpy.types import Collection, LayerCollection, Object, Scene, ViewLayer

from ...errors import FireMaterialsError
from ...scene import current, notes
from ...scene.stamps import Stamp
from ...scene.transaction import created, link, on_failure, unlink

_ROLE = "fire layer"


def _is_ours(data: Collection | ViewLayer) -> bool:
    return Stamp(data).role == _ROLE


def view_layer_of(scene: Scene) -> ViewLayer | None:
    return next(filter(_is_ours, scene.view_layers), None)


def adopt(scene: Scene, carrier: Object) -> None:
    """Moves a fire into the scene's fire collection, making that and its view layer if need be."""
    here = {scene.collection, *scene.collection.children_recursive}
    holders = [holder for holder in carrier.users_collection if holder in here]
    if not all(data.is_editable for data in (scene, *holders)):
        raise FireMaterialsError(f"{carrier.name!r} is in a linked scene or collection.")
    if any(
        item.instance_collection and carrier in item.instance_collection.all_objects[:] for item in bpy.data.objects
    ):
        raise FireMaterialsError(
            f"{carrier.name!r} is in a collection that is instanced, and the instances would lose it."
        )
    elsewhere = [other for other in carrier.users_scene if other != scene and _renders(other, carrier)]
    collection = next(filter(_is_ours, scene.collection.children), None) or _add_collection(scene)
    for holder in holders:
        unlink(holder, carrier)
    link(collection, carrier)
    # These saw it through a collection that they share with this scene.
    for other in elsewhere:
        if other not in carrier.users_scene:
            link(other.collection, carrier)
            notes.tell(f"Put it in the Scene Collection of {other.name!r}, which shared its collection.")
    if any(item.type not in ("CAMERA", "LIGHT", "EMPTY", "ARMATURE") for item in scene.collection.objects):
        notes.tell("Objects directly in the Scene Collection show in every layer. Move them into a collection.")


def _renders(scene: Scene, carrier: Object) -> bool:
    def shows_in(layer: LayerCollection) -> bool:
        is_inside = carrier.name in layer.collection.objects and not layer.exclude
        return not layer.collection.hide_render and (is_inside or any(map(shows_in, layer.children)))

    for layer in scene.view_layers:
        layer.update()
    return any(shows_in(layer.layer_collection) for layer in scene.view_layers)


def _add_collection(scene: Scene) -> Collection:
    collection = created(bpy.data.collections.new("Fire"))
    Stamp(collection).role = _ROLE
    scene.collection.children.link(collection)
    for layer in scene.view_layers:
        layer.layer_collection.children[collection.name].indirect_only = True
    notes.tell(f"Added the view layer {_add_layer(scene, collection).name!r}. Lay it over the others.")
    return collection


def _add_layer(scene: Scene, collection: Collection) -> ViewLayer:
    model = current.view_layer().layer_collection
    layer = scene.view_layers.new("Fire")
    on_failure(lambda: scene.view_layers.remove(layer))
    Stamp(layer).role = _ROLE

    def hold_out(parent: LayerCollection, like: LayerCollection) -> None:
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
