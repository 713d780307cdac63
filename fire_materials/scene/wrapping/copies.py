"""Gives the targets materials that nothing else shows, and puts the originals back afterwards."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any

import bpy
from bpy.types import Material, Object

from ... import compat
from ...errors import FireMaterialsError
from .. import linking, notes, parts, stamps
from ..transaction import assign, on_failure, scratch
from . import checksums, swaps
from .holders import ModifierInput, Swap, slots_by_material, slots_of
from .marks import SLOTS, StandIn
from .stack import layers_of

_BETWEEN = ("MESH", "CURVE", "META", "NODETREE")


def plain_surface(original: Material | None = None) -> Material:
    """A node material that renders as an empty slot does, or as a material without nodes."""
    material = parts.part(bpy.data.materials.new("Surface"))
    shader = next(node for node in compat.enable_nodes(material).nodes if node.type == "BSDF_PRINCIPLED")
    if original is not None:
        for name, field in (("Base Color", "diffuse_color"), ("Roughness", "roughness"), ("Metallic", "metallic")):
            setattr(material, field, getattr(original, field))
            shader.inputs[name].default_value = getattr(original, field)  # type: ignore[attr-defined]
    return material


def own_materials(
    objects: Collection[Object], wanted: Callable[[Any], bool], label: str, blank: Callable[[], Any] = plain_surface
) -> Iterator[Material]:
    """Each material of the objects that is `wanted`, or its new copy. `blank` makes one for empty slots."""
    for item in objects:
        swaps.prepare(item, lambda material: _objects_reaching(material) <= set(objects))
        if not slots_of(item) and wanted(None):
            _add_slot(item)
    for material, showing in slots_by_material(objects).items():
        if not wanted(material):
            continue
        if material is not None and compat.has_nodes(material) and _is_only_in(material, showing):
            yield material
        else:
            yield stand_in(blank() if material is None else _copy(material, label), material, showing)


def stand_in(copy: Material, original: Material | None, slots: list[Any]) -> Material:
    """Puts a new part in slots that show `original`, until `settle` finds it idle."""
    StandIn(copy).update(unedited=checksums.of_material(copy), original=original)
    for slot in slots:
        _occupy(slot, copy)
    return copy


def withdraw(copy: Material, slots: list[Any]) -> None:
    """Undoes `stand_in`."""
    for slot in slots:
        _vacate(slot, StandIn(copy).original)
        on_failure(partial(_occupy, slot, copy))


def _is_only_in(material: Material, slots: list[Any]) -> bool:
    if not linking.is_own(material) or material.asset_data:
        return False
    if any(isinstance(slot, Swap) for slot in slots):
        return _objects_reaching(material) <= {slot.id_data for slot in slots}
    holders = Counter((s.id_data if s.link == "OBJECT" else s.id_data.data, s.slot_index) for s in slots)
    return material.users - material.use_fake_user == len(holders) and all(
        isinstance(holder, bpy.types.Object) or holder.users - holder.use_fake_user == count
        for (holder, _), count in holders.items()
    )


def _objects_reaching(material: Material) -> set[Any]:
    """Through meshes and node groups. Any other kind of user is listed as it is."""
    found: set[Any] = set()
    between: set[Any] = {material}
    while between:
        users = set().union(*bpy.data.user_map(subset=between).values()) - found
        found |= users
        between = {user for user in users if user.id_type in _BETWEEN}
    return {user for user in found if user.id_type not in _BETWEEN}


def _copy(material: Material, label: str) -> Material:
    copy = parts.part(linking.local_copy(material)) if compat.has_nodes(material) else plain_surface(material)
    copy.name, copy.use_fake_user = f"{material.name} {label}", False
    return copy


def _add_slot(item: Object) -> None:
    data: Any = item.data
    if not linking.is_own(data):
        raise FireMaterialsError(f"{item.name!r} has no material slot, and its data is linked. Make that local first.")
    data.materials.append(None)
    data[SLOTS] = True
    on_failure(lambda: _drop_slot(data))


def _drop_slot(data: Any) -> None:
    del data[SLOTS]
    if data.materials[:] == [None]:
        data.materials.clear()


def _is_stand_in(material: Material | None) -> bool:
    return StandIn(material).unedited is not None


def _occupy(slot: Any, copy: Material) -> None:
    """The object holds the copy, so a shared or linked mesh stays as it is."""
    item, link, shown = slot.id_data, slot.link, slot.material
    assign(slot, "link", "OBJECT")
    needs_no_note = _is_stand_in(shown) or isinstance(slot, ModifierInput)
    if not needs_no_note and (link == "OBJECT" or slot.material is not None):
        entry = {"link": link} | ({"hidden": slot.material} if link == "DATA" else {})
        if SLOTS not in item:
            item[SLOTS] = {}
        item[SLOTS][str(slot.slot_index)] = entry
        on_failure(lambda: _forget(slot))
    assign(slot, "material", copy)


def _forget(slot: Any) -> dict[str, Any]:
    """What was noted about a slot."""
    item = slot.id_data
    noted = item.get(SLOTS, {})
    entry = dict(noted.get(str(slot.slot_index), {}))
    noted.pop(str(slot.slot_index), None)
    if not noted:
        item.pop(SLOTS, None)
    return entry


def _vacate(slot: Any, original: Material | None) -> None:
    keeps_link = slot.link == "DATA" or _is_stand_in(original) or isinstance(slot, ModifierInput)
    entry = {"link": "OBJECT"} if keeps_link else _forget(slot)
    if entry.get("link") == "OBJECT" or (not entry and _was_on_override(slot, original)):
        slot.material = original
    else:
        slot.material = entry.get("hidden")
        slot.link = "DATA"


def _was_on_override(slot: Any, original: Material | None) -> bool:
    """An override loses its notes on reopening. A material that its data lacks was the object's own."""
    item = slot.id_data
    return item.override_library is not None and item.data.materials[slot.slot_index] != original


def settle() -> None:
    """Puts back each original whose copy no longer differs from it. It cannot be undone."""
    showing = slots_by_material(item for item in bpy.data.objects if item.is_editable)
    copies = [material for material in bpy.data.materials if _is_stand_in(material) and material.is_editable]
    # A copy of a copy goes first, so that its slots pass to the copy that it came from.
    for copy in sorted(copies, key=lambda copy: len(lineage(copy)), reverse=True):
        original, layers = StandIn(copy).original, layers_of(copy)
        if StandIn(copy).covers in layers:
            continue
        equal = _ancestor_with(layers, original)
        if layers == layers_of(equal) and not is_edited(copy, original):
            for slot in showing[copy]:
                _vacate(slot, equal)
            showing[equal] += showing.pop(copy)
            _retire(copy, equal)
        elif not layers and is_edited(copy, original):
            stamps.erase(copy)
            for slot in showing[copy]:
                _forget(slot)
            notes.tell(f"Kept the material {copy.name!r}, which you have edited.")
    _drop_idle_slots()
    drop_idle_swaps(bpy.data.objects)


def drop_idle_swaps(objects: Iterable[Object]) -> None:
    """A swap that changes nothing stays only to tell that an object shows a layer, where no slot does."""
    for item in objects:
        swapped = [(old.read(), new.read()) for old, new in swaps.pairs(item)] if item.modifiers else []
        in_slots = [slot.material for slot in item.material_slots] if swapped else []
        if swapped and item.is_editable and all(a == b and (b in in_slots or not layers_of(b)) for a, b in swapped):
            swaps.drop(item)


def _ancestor_with(layers: dict[str, Any], material: Material | None) -> Material | None:
    """Goes back through unedited copies until one has these layers."""
    while material and _is_stand_in(material) and layers_of(material) != layers:
        original = StandIn(material).original
        if is_edited(material, original):
            break
        material = original
    return material


def lineage(material: Material | None) -> list[Material | None]:
    """It, and the materials that it stands in for."""
    return [material, *lineage(StandIn(material).original)] if _is_stand_in(material) else [material]


def is_edited(copy: Material, original: Material | None) -> bool:
    # Opening the file in another Blender changes a checksum, but the original's too.
    now = checksums.of_material(copy)
    if now == StandIn(copy).unedited:
        return False
    with scratch():
        return now != checksums.of_material(original or plain_surface())


def _retire(copy: Material, original: Material | None) -> None:
    if original is not None and copy.users:
        copy.user_remap(original)
    bpy.data.materials.remove(copy)


def _drop_idle_slots() -> None:
    added: dict[Any, list[Any]] = defaultdict(list)
    item: Any  # The stubs know no custom properties on its data.
    for item in bpy.data.objects:
        if item.data is not None and SLOTS in item.data and item.data.is_editable:
            added[item.data] += [slot.material for slot in item.material_slots]
    for data, materials in added.items():
        if not any(materials):
            _drop_slot(data)
        elif not any(map(_is_stand_in, materials)):
            del data[SLOTS]
