"""What every fire is in a scene: one object with a modifier, a material and perhaps a light."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import bpy
from bpy.types import Material, NodeTree, Object
from mathutils import Matrix, Vector

from ... import compat, working_space
from ...core import checks, edits, keyframes
from ...core.abilities import Footing
from ...core.contract import EffectType
from ...core.controls import Control, Ramp
from ...core.derived import Derived, SceneNeed
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import animation, current, hand_edits, parts, settings, units
from ...scene.slots import Slot
from ...scene.stamps import Carrier, Stamp
from ...scene.transaction import assign
from .. import following, holders, modifiers
from ..modifiers import EffectModifier
from ..speed_ramp import SPEED
from . import light, own_layer, sizing, steps
from .controls import IN_MODIFIER
from .material import FireMaterial, LookGroup, wiring
from .surface import Form


class BareFire:
    """A fire's material that the user puts on a mesh of their own."""

    derived: ClassVar[tuple[Derived, ...]] = (SPEED,)

    def __init__(self, material: Material) -> None:
        self.carrier = material

    @property
    def clock_node(self) -> Any:
        return FireMaterial(self.carrier).controls_node

    def renew_nodes(self) -> None:
        raise FireMaterialsError("This material is too old to follow a changing speed. Make it again.")


def _working_space(fire: "FireType") -> object:
    return None if working_space.is_rec709() else [round(part, 3) for part in working_space.to_scene((1, 0, 0))]


# Blender converts colours to a new working space, but not the drivers that work the light's out.
_LIGHT = Derived(
    "light", lambda _: (), lambda fire: fire.renew_light(), state=_working_space, is_slow=True, is_made_on_adding=True
)


class FireType(EffectType):
    derived: ClassVar[tuple[Derived, ...]] = (SPEED, _LIGHT)
    settings_used: ClassVar[tuple[settings.Setting, ...]] = (settings.TRANSPARENT_BOUNCES,)
    checks = checks.FOR_FIRE
    form: ClassVar[Form]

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
        settings.ENOUGH_BOUNCES.meet(current.scene())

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
        holders.release_idle()
        own_layer.tidy()
        steps.tidy()

    @classmethod
    def bare(cls, material: Material) -> BareFire:
        return BareFire(material)

    def scene_needs(self) -> list[SceneNeed]:
        return [settings.ENOUGH_BOUNCES, *steps.needs_of(self.material)]

    @property
    def clock_node(self) -> Any:
        return FireMaterial(self.material).controls_node

    def renew_nodes(self) -> None:
        """Gives it this release's."""
        self.restructure({name: self[name] for name in ("embers", "light")})

    def renew_light(self) -> None:
        if self.light is not None:
            self._set_light(self.whole_material())

    def followed(self) -> list[Object]:
        return following.of(self.carrier)

    def footing(self) -> Footing:
        """On top of its targets, if it has any."""
        place, turn, scale = self.carrier.matrix_world.decompose()
        if targets := following.of(self.carrier):
            place = sizing.top_of(targets)
        if self.is_upright:
            turn = (turn @ Vector((0, 0, 1))).rotation_difference((0, 0, 1)) @ turn
        return Footing(Matrix.LocRotScale(place, turn, scale))

    @property
    def has_wandering_lights(self) -> bool:
        """Whether its lights shift so far that nothing can rely on where they are."""
        return False

    @property
    def is_upright(self) -> bool:
        return True

    @classmethod
    def suited(cls, values: Mapping[str, Any], target: Sequence[Object]) -> dict[str, Any]:
        return sizing.shrunk(cls.controls, values, target) if target and "height" in values else {}

    def steady(self, name: str) -> float:
        """A control's value or, if it has keyframes, the greatest of those."""
        slot = self.slot(self.controls.declared[name])
        if slot is None or not animation.is_animated(slot.data, slot.paths()[0]):
            return slot.read() if slot else self.controls.defaults()[name]
        return max((key.value for key in keyframes.read(slot)), default=self.controls.defaults()[name])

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
            settings.ENOUGH_BOUNCES.meet(current.scene())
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
            holders.release(lamp)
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
