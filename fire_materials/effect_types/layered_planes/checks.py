"""What a stack refuses."""

from bpy.types import Image, Object

from ...core.placement import OBJECT_ARGUMENTS, Placement
from ...errors import FireMaterialsError
from ...scene import stamps
from .controls import MOST_FACES


def surfaces(placement: Placement, layers: int) -> None:
    for name in OBJECT_ARGUMENTS:
        if getattr(placement, name) is not None:
            raise FireMaterialsError(f"A stack on a surface is part of that object, so it takes no {name}.")
    for surface in placement.target:
        if surface.type != "MESH" or not (surface.data.polygons or surface.modifiers):
            raise FireMaterialsError(f"{surface.name!r} is not a mesh with faces, so layers cannot be stacked on it.")
        if not surface.is_editable:
            raise FireMaterialsError(f"{surface.name!r} is linked from another file. Make it local first.")
        not_an_effect(surface)
        if len(surface.data.polygons) * layers > MOST_FACES:
            raise FireMaterialsError(f"{layers} layers of {surface.name!r} pass {MOST_FACES:,} faces. Bake it instead.")


def not_in_edit_mode(*objects: Object) -> None:
    for item in objects:
        if item.mode == "EDIT":
            raise FireMaterialsError(f"{item.name!r} is in edit mode. Leave it first.")


def not_an_effect(item: Object) -> None:
    if stamps.is_stamped(item):
        raise FireMaterialsError(f"{item.name!r} is a stack or another effect already.")


def no_image_on_a_model(image: Image | None) -> None:
    if image is not None:
        raise FireMaterialsError("A stack is cut by an image or baked from a model, not both.")
