"""A free-standing fire in a scene: one object with a modifier, a material and perhaps a light."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import bpy

from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import drivers, parts, settings, stamps
from ...scene.slots import Slot
from ...scene.transaction import assign, atomic
from .. import embers, targets
from ..base import Action, AddButton, Effect
from ..controls import Control
from ..modifiers import Body
from ..placement import OBJECT_ARGUMENTS, Placement
from . import body, light, overdraw, own_layer, scatter, smoke
from .controls import IN_MODIFIER, SCATTER, CardControls
from .material import FireMaterial

_SHOWN_WITH = {"light": "light", "ember": "embers", "smoke": "smoke"}


def scatter_buttons(label: str) -> tuple[AddButton, ...]:
    return (
        AddButton(f"Scatter {label}", "Many flames along the selected curves or over the selected surfaces", True),
        AddButton(f"{label} on Each Selected", "One flame on top of each selected object", True, {"spread": "tops"}),
    )


class CardFire(Effect):
    controls: ClassVar[type[CardControls]]
    arguments = (*OBJECT_ARGUMENTS, "target")
    settings_used = (settings.TRANSPARENT_BOUNCES,)
    crisp_smoke: ClassVar[bool] = False
    actions: ClassVar[tuple[Action, ...]] = (
        Action("toggle_overdraw", "Overdraw View", "Show or hide where the scene's fires pile up", "Render", "XRAY"),
        Action("move_to_own_layer", "Own View Layer", "Render this fire by itself", "Render", "RENDERLAYERS"),
    )

    @classmethod
    @abstractmethod
    def record(cls, options: Mapping[str, Any], *, bare: bool) -> Graph:
        """The flame's graph."""

    @classmethod
    def slack(cls, options: Mapping[str, Any]) -> float:
        """How far the hull stands off the envelope, from 0 to a full cylinder at 1."""
        return 0.0

    @classmethod
    def build_for(cls, options: Mapping[str, Any]) -> body.Build:
        return body.Build(options["embers"], options["smoke"], options["spread"])

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        values = values | {"spread": _spread(values, placement.target, cls.controls)}
        carrier = placement.new_object(cls.label, parts.carrier_mesh())
        stamps.stamp(carrier, type=cls.type)
        carrier.visible_shadow = False
        material = FireMaterial.create(carrier.name, cls.controls, partial(cls.record, bare=False), values, bare=False)
        carrier.material_slots[0].link = "OBJECT"
        carrier.material_slots[0].material = material.data
        if placement.target:
            targets.attach(carrier, placement.target, targets.with_top)
        fire = cls(carrier)
        fire.fit_body(material, values)
        shape = (c for c in cls.controls.declared.values() if c.owner in IN_MODIFIER)
        fire.write({c.name: values[c.name] for c in shape if values[c.name] != c.default})
        if values["light"]:
            fire._set_light(light.create(material))
        fire.notes = settings.allow_transparency(placement.scene)
        return fire

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> Any:
        return FireMaterial.create(name, cls.controls, partial(cls.record, bare=True), values, bare=True).data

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

    @property
    def build(self) -> body.Build:
        embers, smoke, by_distance = map(bool, Body(self.carrier).field("build", (False,) * 3))
        return body.Build(embers, smoke, Body(self.carrier).field("spread", "auto"), by_distance)

    def slot(self, control: Control[Any]) -> Slot | None:
        if control.owner in IN_MODIFIER:
            return Body(self.carrier).slot(control.name)
        return FireMaterial(self.material).slot(control)

    def option(self, control: Control[Any]) -> Any:
        if control.name == "light":
            return self.light is not None
        if control.name in body.Build._fields:
            return getattr(self.build, control.name)
        return FireMaterial(self.material).option(control)

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if values.get("vertex_group"):
            targets.check_vertex_group(targets.of(self.carrier), values["vertex_group"])
        super().write(values, required=required)

    def restructure(self, options: dict[str, Any]) -> None:
        material, values = self.whole_material(), self.values() | options
        if "spread" in options:
            values["spread"] = _spread(values, targets.of(self.carrier), self.controls)
        if options.keys() - {"light"}:
            if values["spread"] != self["spread"] and "skin" in (values["spread"], self["spread"]) and self.sharers():
                raise FireMaterialsError("This fire shares its material. Make it unique first.")
            material.rebuild(self.controls, partial(self.record, bare=False), values)
            for fire in self._family():
                fire.fit_body(material, values if fire == self else fire.values())
            self.notes += settings.allow_transparency(bpy.context.scene)
        if "light" in options:
            self._set_light(light.create(material) if options["light"] else None)

    def fit_body(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        """Gives the modifier the group, the materials and the drivers that these options call for."""
        build, modifier = self.build_for(options), Body(self.carrier)
        if modifier.modifier:
            modifier.unfollow(*body.FOLLOWED, "far_distance")
        flags = [build.embers, build.smoke, build.by_distance]
        modifier.use(body.graph(build), layers=build.layers, build=flags, spread=build.spread)
        modifier.set("slack", self.slack(options))
        if build != body.Build():
            modifier.follow({n: drivers.Source(material.data, material.control_path(n)) for n in body.FOLLOWED})
            modifier.set("ember_material", embers.material() if build.embers else None)
            modifier.set("smoke_material", smoke.material() if build.smoke else None)
            modifier.set("crisp_smoke", float(self.crisp_smoke))
            modifier.set("far_material", None)

    def dismantle(self) -> None:
        light.release(self.light)
        parts.delete_object(self.carrier)
        own_layer.tidy()

    def shows(self, control: Control[Any]) -> bool:
        if control.section == "Scatter":
            spread = self.build.spread
            unused = {"tops": ("count", "vertex_group"), "curve": ("vertex_group",)}.get(spread, ())
            return spread != "auto" and control.name not in unused
        switch = _SHOWN_WITH.get(control.name.partition("_")[0])
        return switch in (None, control.name) or self[switch]

    def status(self) -> list[str]:
        build, front = self.build, FireMaterial(self.material).front
        if front is None:
            return ["Its material was replaced"]
        layers, reads = 1 + build.embers + build.smoke, stamps.field(front.node_tree, "reads", 0) + 2 * build.smoke
        return [f"{layers} layer{'s' * (layers > 1)}, {reads} texture reads"]

    def toggle_overdraw(self) -> None:
        """Shows or hides, in the viewport only, where the scene's fires pile up."""
        objects: Any = bpy.context.scene.objects  # type: ignore[union-attr]
        overdraw.toggle([item for item in objects if item.is_editable and stamps.KEY in item and Body(item).modifier])

    def move_to_own_layer(self) -> None:
        """Moves it to a collection that one view layer shows alone, and the others only as light."""
        self._editable()
        self.notes = own_layer.adopt(bpy.context.scene, self.carrier)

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
                self._set_light(light.create(material))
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

    def _set_light(self, holder: Any) -> None:
        light.release(self.light)
        Body(self.carrier).set("light_object", holder)


def _spread(values: Mapping[str, Any], objects: Any, controls: type[CardControls]) -> str:
    if objects:
        return scatter.choose(values["spread"], objects)
    for name, control in controls.declared.items():
        if (control.owner == SCATTER or name == "spread") and values.get(name, control.default) != control.default:
            raise FireMaterialsError(f"{name} is for a scattered fire. Add the fire with a target.")
    return "auto"
