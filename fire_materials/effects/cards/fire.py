"""A free-standing fire in a scene: one object with a modifier, a material and perhaps a light."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import bpy

from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import parts, settings, stamps
from ...scene.slots import PropertySlot, Slot, change, modifier_slot
from ...scene.transaction import assign, atomic
from ..base import Effect
from ..controls import Control
from ..placement import Placement
from . import hull, light
from .controls import HULL, OUTLINE, PARTS, CardControls
from .material import FireMaterial

_GEOMETRY = "GeometryNodeTree"
_LAYERS_PER_HULL = 2


class CardFire(Effect):
    controls: ClassVar[type[CardControls]]
    settings_used = (settings.TRANSPARENT_BOUNCES,)

    @classmethod
    @abstractmethod
    def record(cls, options: Mapping[str, Any], *, bare: bool) -> Graph:
        """The flame's graph."""

    @classmethod
    def slack(cls, options: Mapping[str, Any]) -> float:
        """How far the hull stands off the envelope, from 0 to a full cylinder at 1."""
        return 0.0

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        body = parts.Builder().group(hull.graph(), _GEOMETRY)
        body[stamps.KEY].update({"role": "body", "layers": _LAYERS_PER_HULL})
        carrier = placement.new_object(cls.label, parts.shared(bpy.data.meshes, "Fire", "carrier", _carrier_mesh))
        stamps.stamp(carrier, type=cls.type)
        carrier.visible_shadow = False
        material = FireMaterial.create(carrier.name, cls.controls, partial(cls.record, bare=False), values, bare=False)
        carrier.material_slots[0].link = "OBJECT"
        carrier.material_slots[0].material = material.data
        carrier.modifiers.new("Fire", "NODES").node_group = body
        fire = cls(carrier)
        shape = (c for c in cls.controls.declared.values() if c.owner in (HULL, OUTLINE))
        fire.write({c.name: values[c.name] for c in shape if values[c.name] != c.default})
        fire._fit_hull(values)
        if values["light"]:
            fire._set_light(light.create(material))
        fire.notes = settings.allow_transparency(placement.scene)
        return fire

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> Any:
        return FireMaterial.create(name, cls.controls, partial(cls.record, bare=True), values, bare=True).data

    @classmethod
    def next_seed(cls) -> int:
        body = bpy.data.node_groups.get(hull.graph().name)
        return 0 if body is None else body.users % 100_000

    @property
    def material(self) -> Any:
        """The Blender material that draws the flame."""
        slots = self._alive().material_slots
        return slots[0].material if slots else None

    @property
    def light(self) -> Any:
        """The light object, or None."""
        slot = modifier_slot(self._modifier("body"), hull.LIGHT_INPUT)
        return slot.read() if slot else None

    def _modifier(self, role: str) -> Any:
        for modifier in self.carrier.modifiers:
            if modifier.type == "NODES" and stamps.field(modifier.node_group, "role") == role:
                return modifier
        return None

    def slot(self, control: Control[Any]) -> Slot | None:
        if control.owner in (HULL, OUTLINE):
            return modifier_slot(self._modifier("body"), control.label)
        return FireMaterial(self.material).slot(control)

    def option(self, control: Control[Any]) -> Any:
        return self.light is not None if control.name == "light" else FireMaterial(self.material).option(control)

    def restructure(self, options: dict[str, Any]) -> None:
        material = self._whole_material()
        declared = self.controls.declared
        if any(declared[name].owner != PARTS for name in options):
            values = self.values() | options
            material.rebuild(self.controls, partial(self.record, bare=False), values)
            for fire in self._family():
                fire._fit_hull(values)
        if "light" in options:
            self._set_light(light.create(material) if options["light"] else None)

    def dismantle(self) -> None:
        light.release(self.light)
        parts.delete_object(self.carrier)

    def shows(self, control: Control[Any]) -> bool:
        return not control.name.startswith("light_") or self.light is not None

    def sharers(self) -> int:
        material = self.material
        return 0 if material is None else material.users - material.use_fake_user - 1

    def make_unique(self) -> None:
        self._editable()
        with atomic():
            material = self._whole_material()
            if self.sharers():
                material = material.copy()
                material.data.name = self.name
                assign(self.carrier.material_slots[0], "material", material.data)
            if self.light is not None:
                self._set_light(light.create(material))
        parts.sweep()

    def needs_own_copy(self) -> bool:
        # After the user copies the material themselves, the light still follows the old one.
        return self.sharers() > 0 or (self.light is not None and not light.follows(self.light, self.material))

    def _family(self) -> list[Self]:
        """This fire and those that share its material."""
        if not self.sharers():
            return [self]
        fires = (fire for candidate in bpy.data.objects for fire in self.on_object(candidate))
        return [fire for fire in fires if fire.material == self.material and fire.carrier.is_editable]

    def _whole_material(self) -> FireMaterial:
        material = FireMaterial(self.material)
        if material.front is None:
            raise FireMaterialsError(f"The material of {self.name!r} no longer has its {self.label} group.")
        return material

    def _body_input(self, label: str) -> PropertySlot:
        slot = modifier_slot(self._modifier("body"), label)
        if slot is None:
            raise FireMaterialsError(f"{self.name!r} no longer has its Fire modifier.")
        return slot

    def _fit_hull(self, options: Mapping[str, Any]) -> None:
        change(self._body_input(hull.SLACK_INPUT), self.slack(options))

    def _set_light(self, holder: Any) -> None:
        light.release(self.light)
        change(self._body_input(hull.LIGHT_INPUT), holder)


def _carrier_mesh(name: str) -> Any:
    """Empty, with one material slot. The modifier makes the geometry."""
    mesh = parts.part(bpy.data.meshes.new(name))
    mesh.materials.append(None)
    return mesh
