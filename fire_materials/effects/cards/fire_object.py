"""What all three fires are in a scene: one object with a modifier, a material and perhaps a light."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import bpy

from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import parts, settings, stamps
from ...scene.slots import Slot
from ...scene.transaction import assign, atomic, on_failure, when_settled
from .. import targets
from ..base import Action, Effect, lights_changed
from ..controls import Control
from ..modifiers import Body
from . import light, trail
from .controls import IN_MODIFIER
from .material import FireMaterial
from .surface import Form

_SHOWN_WITH = {"light": "light", "ember": "embers", "smoke": "smoke", "char": "char"}


class FireObject(Effect):
    settings_used = (settings.TRANSPARENT_BOUNCES,)
    light_scaling: ClassVar[light.Scaling] = light.Scaling()
    actions: ClassVar[tuple[Action, ...]] = (
        Action("bake_trail", "Bake Trail", "Keyframe Trail from its motion over the frame range", "Shape", "KEYINGSET"),
    )

    @classmethod
    @abstractmethod
    def record(cls, options: Mapping[str, Any], *, bare: bool) -> Graph:
        """The flame's graph."""

    @abstractmethod
    def fit_body(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        """Gives the modifier the group, the materials and the drivers that these options call for."""

    @abstractmethod
    def place_now(self) -> tuple[Any, float]:
        """Where it is in the world at this frame, and how tall its flames are."""

    def equip(self, values: dict[str, Any], form: Form, scene: Any) -> None:
        """Makes a new object a fire."""
        carrier = self.carrier
        stamps.stamp(carrier, type=self.type)
        carrier.visible_shadow = False
        material = FireMaterial.create(carrier.name, self.controls, partial(self.record, bare=False), values, form=form)
        carrier.material_slots[0].link = "OBJECT"
        carrier.material_slots[0].material = material.data
        self.fit_body(material, values)
        shape = (c for c in self.controls.declared.values() if c.owner in IN_MODIFIER)
        self.write({c.name: values[c.name] for c in shape if values[c.name] != c.default})
        if values["light"]:
            self._set_light(material)
        self.notes += settings.allow_transparency(scene)

    @classmethod
    def next_seed(cls) -> int:
        return sum(tree.users for tree in bpy.data.node_groups if stamps.field(tree, "role") == "body") % 100_000

    @property
    def material(self) -> Any:
        """The Blender material that draws the flame."""
        slots = self._alive().material_slots
        return slots[0].material if slots else None

    @property
    def light(self) -> Any:
        """The light object, or None."""
        return Body(self._alive()).get("light_object")

    def slot(self, control: Control[Any]) -> Slot | None:
        if control.owner in IN_MODIFIER:
            return Body(self.carrier).slot(control.name)
        return FireMaterial(self.material).slot(control)

    def option(self, control: Control[Any]) -> Any:
        return self.light is not None if control.name == "light" else FireMaterial(self.material).option(control)

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if values.get("vertex_group"):
            targets.check_vertex_group(targets.of(self.carrier), values["vertex_group"])
        super().write(values, required=required)

    def restructure(self, options: dict[str, Any]) -> None:
        material, values = self.whole_material(), self.values() | options
        if options.keys() - {"light"}:
            family = {fire: fire.values() for fire in self._family()}
            # Drivers are not recorded one by one. Fitting the old options again puts them back.
            on_failure(lambda: [fire.fit_body(material, old) for fire, old in family.items()])
            parts.sweep()
            material.rebuild(self.controls, partial(self.record, bare=False), values)
            shared = {name: value for name, value in options.items() if not self.controls.declared[name].owner}
            for fire, old in family.items():
                fire.fit_body(material, values if fire == self else old | shared)
            self.notes += settings.allow_transparency(bpy.context.scene)
        if "light" in options:
            self._set_light(material if options["light"] else None)

    def dismantle(self) -> None:
        holder = self.light
        light.release(holder)
        parts.delete_object(self.carrier)
        if holder is not None:
            parts.sweep()
            self._announce_light()

    def shows(self, control: Control[Any]) -> bool:
        switch = _SHOWN_WITH.get(control.name.partition("_")[0])
        return switch in (None, control.name) or self[switch]

    def bake_trail(self) -> None:
        """Keyframes `trail` over the scene's frame range, so that the flames lean away from their motion."""
        self._editable()
        for frame, lean in trail.leans(bpy.context.scene, self.place_now):
            self.keyframe("trail", frame, lean)

    def sharers(self) -> int:
        material = self.material
        return 0 if material is None else material.users - material.use_fake_user - 1

    def needs_own_copy(self) -> bool:
        # After the user copies the material themselves, the light still follows the old one.
        return self.sharers() > 0 or (self.light is not None and not light.follows(self.light, self.material))

    def make_unique(self) -> None:
        self._editable()
        with atomic():
            material = self.whole_material()
            if self.sharers():
                material = material.copy()
                material.data.name = self.name
                assign(self.carrier.material_slots[0], "material", material.data)
            self.fit_body(material, self.values())
            if self.light is not None:
                self._set_light(material)
        parts.sweep()

    def whole_material(self) -> FireMaterial:
        material = FireMaterial(self.material)
        if material.front is None:
            raise FireMaterialsError(f"The material of {self.name!r} no longer has its {self.label} group.")
        return material

    def _family(self) -> list[Self]:
        """This fire and those that share its material."""
        if not self.sharers():
            return [self]
        fires = (fire for candidate in bpy.data.objects for fire in self.on_object(candidate))
        return [fire for fire in fires if fire.material == self.material and fire.carrier.is_editable]

    def _set_light(self, material: FireMaterial | None) -> None:
        light.release(self.light)
        Body(self.carrier).set("light_object", material and light.create(material, self.light_scaling))
        self._announce_light()

    def _announce_light(self) -> None:
        when_settled(lambda: self.notes.extend(lights_changed()))
