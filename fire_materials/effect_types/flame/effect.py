"""The flame in a scene."""

from collections.abc import Mapping
from typing import Any

from ...core.abilities import AddButton
from ...core.controls import Control
from ...core.derived import Derived
from ...core.effect import editing
from ...elements.cards import body
from ...elements.cards.drawing import Drawing
from ...elements.cards.standing_fire import StandingFire, StandingFireEffect, material_controls, scatter_buttons
from ...elements.fires.material import FireMaterial
from ...elements.modifiers import EffectModifier
from ...graph.groups import Graph
from ...scene import parts
from . import far, shader
from .controls import FlameControls


class FlameEffect(StandingFireEffect["Flame"]):
    @editing
    def refresh(self) -> None:
        """Remakes the far material of auto detail at once."""
        self.built.remake_far_material()


_FAR_COLORS = Derived(
    "far colours", lambda flame: [flame.material] * flame.build.by_distance, lambda flame: flame.remake_far_material(),
    is_stale=lambda flame: flame.far_is_stale(),
)  # fmt: skip


class Flame(StandingFire):
    type = "flame"
    label = "Flame"
    description = "A soft, layered flame close to filmed fire"
    controls = FlameControls
    default_preset = "torch"
    purpose = "Campfires"
    style = "Soft"
    order = 20
    handle = FlameEffect
    derived = (*StandingFire.derived, _FAR_COLORS)
    buttons = (
        AddButton(),
        *scatter_buttons("Flame"),
        AddButton("Hot Surface", "Cover the selected objects in flowing fire", True, {"spread": "skin"}),
    )
    material_controls = material_controls(FlameControls)
    carving_images = ("Fire Tongues",)

    @classmethod
    def look(cls, options: Mapping[str, Any], drawing: Drawing) -> Graph:
        return shader.graph(options["detail"], drawing, skin=options["spread"] == "skin")

    @classmethod
    def build_for(cls, options: Mapping[str, Any]) -> body.Build:
        by_distance = options["detail"] == "auto" and options["spread"] != "skin"
        return super().build_for(options)._replace(by_distance=by_distance)

    def fit_modifier(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        super().fit_modifier(material, options)
        if self.build_for(options).by_distance:
            modifier = EffectModifier(self.carrier)
            modifier.follow({"far_distance": material.source("far_distance")})
            modifier.set("far_material", far.create(material))

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        super().write(values, required=required)
        if "colors" in values and self.far_is_stale():
            self.remake_far_material()

    def remake_far_material(self) -> None:
        if self.build.by_distance:
            EffectModifier(self.carrier).set("far_material", far.create(self.whole_material()))
            parts.sweep()

    def shows(self, control: Control[Any]) -> bool:
        return self.build.by_distance if control.name == "far_distance" else super().shows(control)

    def far_is_stale(self) -> bool:
        distant = EffectModifier(self.carrier).get("far_material")
        return distant is not None and far.is_stale(distant, FireMaterial(self.material))
