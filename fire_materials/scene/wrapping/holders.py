"""The places where an object holds materials: its slots, an effect's modifier, and swaps after geometry nodes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from bpy.types import Material, Object

from .. import modifiers, stamps
from ..slots import PropertySlot, modifier_slot
from . import swaps


class ModifierInput:
    """Stands for a material slot that is linked to the object."""

    link = "OBJECT"
    slot_index = -1

    def __init__(self, item: Object, held: PropertySlot) -> None:
        self.id_data, self._held = item, held

    @property
    def material(self) -> Material | None:
        return self._held.read()

    @material.setter
    def material(self, material: Material) -> None:
        self._held.write(material)


class Swap(ModifierInput):
    """The material that stands in for one that comes out of geometry nodes."""


def modifier_inputs(item: Object) -> list[ModifierInput]:
    """The input called Material of an effect's own modifier."""
    bodies = modifiers.with_role(item, "body") if stamps.is_stamped(item) else ()
    return [ModifierInput(item, held) for body in bodies if (held := modifier_slot(body, "Material")) and held.read()]


def slots_of(item: Object) -> list[Any]:
    if swapped := swaps.pairs(item) if item.modifiers else ():
        # Blender applies these after all modifiers.
        overriding = (slot for slot in item.material_slots if slot.link == "OBJECT")
        return [*overriding, *(Swap(item, new) for _, new in swapped)]
    return [*item.material_slots, *modifier_inputs(item)]


def slots_by_material(objects: Iterable[Object]) -> dict[Any, list[Any]]:
    slots = defaultdict(list)
    for item in objects:
        for slot in slots_of(item):
            slots[slot.material].append(slot)
    return slots
