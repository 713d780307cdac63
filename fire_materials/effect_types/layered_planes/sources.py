"""The objects that a stack was baked from.

They are held as the variables of a muted driver. That is a link which survives renaming and yet is
not a user, so deleting a heavy model really takes it out of the file.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Vector

from ... import compat
from ...errors import FireMaterialsError
from ...scene import stamps, states
from ...scene.transaction import assign_custom
from ...scene.wrapping import checksums
from . import checks, hiding

_PROPERTY = stamps.beside(
    "sources", "On a baked stack: a muted driver, whose variables are the objects that it was baked from"
)
_HIDDEN = stamps.beside("hidden", "On a model that a baked stack stands in for: how it was hidden")
_PATH = f'["{_PROPERTY}"]'


def among(target: Sequence[Object]) -> list[Object]:
    """Largest first. Objects that never render, such as cutters, are left out."""
    if not target:
        raise FireMaterialsError("bake needs a target: the model to bake.")
    objects = [item for item in target if item.type not in ("LIGHT", "CAMERA")]
    for item in objects:
        checks.not_an_effect(item)
    shown = [item for item in objects if not item.hide_render] or objects or target
    return sorted(shown, key=lambda item: -item.dimensions.length)


def remember(carrier: Object, hidden: Mapping[Any, int]) -> None:
    """`hidden` has each source, with what `hiding.hide` returned for it."""
    carrier[_PROPERTY] = 0
    curve = carrier.driver_add(_PATH)
    curve.mute, curve.driver.type = True, "SUM"
    for number, (source, how) in enumerate(hidden.items()):
        variable = curve.driver.variables.new()
        variable.name = f"source_{number}_hidden_{how}"
        variable.targets[0].id, variable.targets[0].data_path = source, "pass_index"
        if how:
            assign_custom(source, _HIDDEN, how)


def release(carrier: Object) -> None:
    """Shows what was hidden for this stack, unless a duplicate of it still stands in."""
    hidden = recall(carrier)
    for duplicate in bpy.data.objects if hidden else ():
        if duplicate != carrier:
            hidden |= {source: 0 for source, how in recall(duplicate).items() if how}
    for source, how in hidden.items():
        if how:
            _show(source, how)


def show_abandoned() -> None:
    """The models of stacks that the user has deleted."""
    if marked := [item for item in bpy.data.objects if item.get(_HIDDEN) and item.is_editable]:
        held = {source for item in bpy.data.objects for source in recall(item)}
        for source in set(marked) - held:
            _show(source, source[_HIDDEN])


def _show(source: Object, how: int) -> None:
    hiding.show(source, how)
    assign_custom(source, _HIDDEN, None)


def state(models: Sequence[Object]) -> object:
    """All that a bake is made from. A lone model can be moved without changing it."""
    materials = dict.fromkeys(slot.material for item in models for slot in item.material_slots if slot.material)
    images = [node.image for m in materials for node in compat.nodes_of(m.node_tree) if getattr(node, "image", None)]
    places = map(states.of_place if len(models) > 1 else states.of_scale, models)
    looks = [m.node_tree and m.node_tree.animation_data is None and checksums.of_tree(m.node_tree) for m in materials]
    uvs = [states.of_uvs(item.data) for item in models if item.type == "MESH" and images]  # type: ignore[arg-type]
    return states.of_shapes(models), list(places), looks, list(map(states.of_image, images)), uvs


def are_whole(carrier: Object) -> bool:
    variables = _variables(carrier)
    return bool(variables) and all(variable.targets[0].id for variable in variables)


def _variables(carrier: Object) -> Any:
    curve = carrier.animation_data and carrier.animation_data.drivers.find(_PATH)
    return curve.driver.variables if curve else ()


def recall(carrier: Object) -> dict[Any, int]:
    """What `remember` was given, less the objects deleted since."""
    return {v.targets[0].id: int(v.name[-1]) for v in _variables(carrier) if v.targets[0].id is not None}


def is_centred_on(item: Object, models: list[Object]) -> bool:
    to_local = item.matrix_basis.inverted_safe()
    corners = [to_local @ model.matrix_world @ Vector(corner) for model in models for corner in model.bound_box]
    return all(abs(min(axis) + max(axis)) <= (max(axis) - min(axis)) / 1000 for axis in zip(*corners, strict=True))
