"""A free-standing fire in a scene: one object with a modifier, a material and perhaps a light."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import bpy

from ...errors import FireMaterialsError
from ...scene import parts, stamps
from .. import embers, targets
from ..base import Action, AddButton
from ..controls import Control
from ..modifiers import Body
from ..placement import OBJECT_ARGUMENTS, Placement
from . import body, overdraw, own_layer, scatter, smoke
from .controls import SCATTER, CardControls
from .fire_object import FireObject
from .material import FireMaterial
from .surface import Form


def scatter_buttons(label: str) -> tuple[AddButton, ...]:
    return (
        AddButton(f"Scatter {label}", "Many flames along the selected curves or over the selected surfaces", True),
        AddButton(f"{label} on Each Selected", "One flame on top of each selected object", True, {"spread": "tops"}),
    )


class CardFire(FireObject):
    controls: ClassVar[type[CardControls]]
    arguments = (*OBJECT_ARGUMENTS, "target")
    crisp_smoke: ClassVar[bool] = False
    actions: ClassVar[tuple[Action, ...]] = (
        *FireObject.actions,
        Action("toggle_overdraw", "Overdraw View", "Show or hide where the scene's fires pile up", "Render", "XRAY"),
        Action("move_to_own_layer", "Own View Layer", "Render this fire by itself", "Render", "RENDERLAYERS"),
    )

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
        fire = cls(placement.new_object(cls.label, parts.carrier_mesh()))
        if placement.target:
            targets.attach(fire.carrier, placement.target, targets.with_top)
        fire.equip(values, "hull", placement.scene)
        return fire

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> Any:
        form: Form = "solid" if values["spread"] == "skin" else "sheet"
        return FireMaterial.create(name, cls.controls, partial(cls.record, bare=True), values, form=form).data

    @property
    def build(self) -> body.Build:
        embers, smoke, by_distance = map(bool, Body(self.carrier).field("build", (False,) * 3))
        return body.Build(embers, smoke, Body(self.carrier).field("spread", "auto"), by_distance)

    def option(self, control: Control[Any]) -> Any:
        if control.name in body.Build._fields:
            return getattr(self.build, control.name)
        return super().option(control)

    def restructure(self, options: dict[str, Any]) -> None:
        if "spread" in options:
            spread = _spread(self.values() | options, targets.of(self.carrier), self.controls)
            if "skin" in (spread, self["spread"]) and self.sharers():
                raise FireMaterialsError("This fire shares its material. Make it unique first.")
            options = options | {"spread": spread}
        super().restructure(options)

    def place_now(self) -> tuple[Any, float]:
        return self.carrier.matrix_world.translation, self["height"] * abs(self.carrier.matrix_world.to_scale().z)

    def fit_body(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        """Gives the modifier the group, the materials and the drivers that these options call for."""
        build, modifier = self.build_for(options), Body(self.carrier)
        if modifier.modifier:
            modifier.unfollow(*body.FOLLOWED, "far_distance")
        flags = [build.embers, build.smoke, build.by_distance]
        modifier.use(body.graph(build), layers=build.layers, build=flags, spread=build.spread)
        modifier.set("slack", self.slack(options))
        if build != body.Build():
            modifier.follow({n: material.source(n) for n in body.FOLLOWED})
            modifier.set("ember_material", embers.material() if build.embers else None)
            modifier.set("smoke_material", smoke.material() if build.smoke else None)
            modifier.set("crisp_smoke", float(self.crisp_smoke))
            modifier.set("far_material", None)

    def dismantle(self) -> None:
        super().dismantle()
        own_layer.tidy()

    def shows(self, control: Control[Any]) -> bool:
        if control.section == "Scatter":
            spread = self.build.spread
            unused = {"tops": ("count", "vertex_group"), "curve": ("vertex_group",)}.get(spread, ())
            return spread != "auto" and control.name not in unused
        return super().shows(control)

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


def _spread(values: Mapping[str, Any], objects: Any, controls: type[CardControls]) -> str:
    if objects:
        return scatter.choose(values["spread"], objects)
    for name, control in controls.declared.items():
        if (control.owner == SCATTER or name == "spread") and values.get(name, control.default) != control.default:
            raise FireMaterialsError(f"{name} is for a scattered fire. Add the fire with a target.")
    return "auto"
