"""What every fire is in a scene: one object with a modifier, a material and perhaps a light."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import bpy
from bpy.types import Material, NodeTree, Object
from mathutils import Vector

from ... import compat
from ...core import checks, edits
from ...core.contract import EffectType
from ...core.controls import Control, Ramp
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import current, hand_edits, parts, settings, units
from ...scene.slots import Slot
from ...scene.stamps import Carrier, Stamp
from ...scene.transaction import assign
from .. import following, modifiers
from ..modifiers import EffectModifier
from . import light, own_layer, steps
from .controls import IN_MODIFIER
from .material import FireMaterial, LookGroup, wiring
from .surface import Form


class FireType(EffectType):
    settings_used: ClassVar[tuple[settings.Setting, ...]] = (settings.TRANSPARENT_BOUNCES,)
    checks = checks.FOR_FIRE
    form: ClassVar[Form]
    has_wandering_lights: ClassVar[bool] = False
    """Its lights shift as its target moves, so nothing can rely on where they are."""

    @classmethod
    @abstractmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
        """The look, as its own object draws it."""

    @classmethod
    def finish_material(cls, material: Material, builder: parts.Builder | None = None) -> Material:
        """Adds whatever a new one needs beside its look."""
        return material

    @abstractmethod
    def fit_modifier(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        """Gives the modifier the group, the materials and the drivers that these options call for."""

    @classmethod
    def light_scaling(cls) -> light.Scaling:
        return light.Scaling()

    def place_now(self) -> tuple[Vector, float]:
        """Where it is in the world at this frame, and how tall its flames are."""
        return self.carrier.matrix_world.translation, self["height"] * abs(self.carrier.matrix_world.to_scale().z)

    def equip(self, values: dict[str, Any]) -> None:
        """Makes a new object a fire."""
        carrier = self.carrier
        Carrier(carrier).type = self.type
        carrier.visible_shadow = False
        carrier.lineart.usage = "EXCLUDE"
        material = FireMaterial.create(
            carrier.name, self.controls, self.graph(values), values, form=self.form, finish=self.finish_material
        )
        carrier.material_slots[0].link = "OBJECT"
        carrier.material_slots[0].material = material.data
        self._switch_steps(material, {step: True for step in steps.STEPS if values.get(step)})
        self.fit_modifier(material, values)
        shape = (c for c in self.controls.declared.values() if c.owner in IN_MODIFIER)
        self.write({c.name: values[c.name] for c in shape if values[c.name] != c.default})
        if values["light"]:
            self._set_light(material)
        settings.allow_transparency(current.scene())

    @classmethod
    def next_seed(cls) -> int:
        return sum(tree.users for tree in bpy.data.node_groups if Stamp(tree).role == modifiers.ROLE) % 100_000

    @classmethod
    def is_in_file(cls) -> bool:
        """Any fire counts, since its groups do not name their type."""
        return any(
            tree.users and LookGroup(tree).options is not None and not Carrier(tree).type
            for tree in bpy.data.node_groups
        )

    @classmethod
    def tidy_scenes(cls) -> None:
        own_layer.tidy()
        steps.tidy()

    @property
    def material(self) -> Material | None:
        slots = self.carrier.material_slots
        return slots[0].material if slots else None

    @property
    def light(self) -> Object | None:
        return EffectModifier(self.carrier).get("light_object")

    def slot(self, control: Control[Any]) -> Slot | None:
        if control.owner in IN_MODIFIER:
            return EffectModifier(self.carrier).slot(control.name)
        return FireMaterial(self.material).slot(control)

    def option(self, control: Control[Any]) -> Any:
        if control.name in steps.STEPS:
            return steps.is_on(control.name, self.material, self.scene)
        return self.light is not None if control.name == "light" else FireMaterial(self.material).option(control)

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if values.get("vertex_group"):
            following.check_vertex_group(following.of(self.carrier), values["vertex_group"])
        super().write(values, required=required)

    def restructure(self, options: dict[str, Any]) -> None:
        material, values = self.whole_material(), self.values() | options
        if options.keys() - {"light"}:
            family = {fire: fire.values() for fire in self._family()}
            if options.keys() - {"light", *steps.STEPS}:
                material.rebuild(self.controls, self.graph(values), values)
            self._switch_steps(material, {step: options[step] for step in steps.STEPS if step in options})
            shared = {name: value for name, value in options.items() if not self.controls.declared[name].owner}
            for fire, old in family.items():
                fire.fit_modifier(material, values if fire == self else old | shared)
            settings.allow_transparency(current.scene())
        if "light" in options:
            self._set_light(material if options["light"] else None)

    def dismantle(self) -> None:
        parts.delete_object(self.carrier)
        if self._release_lamps():
            edits.lights_changed()

    def sharers(self) -> int:
        material = self.material
        return 0 if material is None else material.users - material.use_fake_user - 1

    def needs_own_copy(self) -> bool:
        # After the user copies the material themselves, the light still follows the old one.
        return self.sharers() > 0 or (self.light is not None and not light.follows(self.light, self.material))

    def make_unique(self) -> None:
        material = self.whole_material()
        if self.sharers():
            material = material.copy()
            material.data.name = self.name
            assign(self.carrier.material_slots[0], "material", material.data)
        self.fit_modifier(material, self.values())
        if self.light is not None:
            self._set_light(material)

    def whole_material(self) -> FireMaterial:
        material = FireMaterial(self.material)
        if material.controls_node is None:
            raise FireMaterialsError(f"The material of {self.name!r} no longer has its {self.label} group.")
        return material

    def portable_fields(self, *also_left_out: str) -> dict[str, Any]:
        """Those of any `Portable`."""
        material, values = self.whole_material(), self.values()
        look = self.graph(values)

        def build(builder: parts.Builder) -> NodeTree:
            return compat.tree_of(self.finish_material(builder.material(wiring(look, self.form), "Reference"), builder))

        names = [name for name in ("embers", "smoke", "haze", *also_left_out) if values.get(name)]
        ramps = (name for name, control in self.controls.declared.items() if isinstance(control, Ramp))
        return {
            "name": self.name,
            "controls": self.controls,
            "values": self.controls.scaled(values, 1 / units.metre()),
            "ramps": {name: material.ramp.color_ramp for name in ramps if material.ramp},
            "left_out": names,
            "hand_edits": lambda: hand_edits.verdict(material.data.node_tree, build, look, values),
        }

    def _family(self) -> list[Self]:
        """This fire and those that share its material."""
        if not self.sharers():
            return [self]
        fires = (fire for candidate in bpy.data.objects for fire in self.on_object(candidate))
        return [fire for fire in fires if fire.material == self.material and fire.carrier.is_editable]

    def _switch_steps(self, material: FireMaterial, switches: Mapping[str, bool]) -> None:
        for step, on in switches.items():
            steps.switch(step, material, current.scene(), on=on)

    def _release_lamps(self) -> bool:
        """Whether it had any."""
        lamps = list(filter(None, map(EffectModifier(self.carrier).get, ("light_object", "glint_object"))))
        for lamp in lamps:
            light.release(lamp)
            parts.sweep()
        return bool(lamps)

    def _set_light(self, material: FireMaterial | None) -> None:
        self._release_lamps()
        modifier = EffectModifier(self.carrier)
        has_glint = modifier.slot("glint_object") is not None
        broad = material and light.create(material, self.light_scaling(), has_glint=has_glint)
        modifier.set("light_object", broad)
        if has_glint:
            modifier.set("glint_object", light.create_glint(material, broad) if material and broad else None)
        edits.lights_changed()
