"""The flame in a scene."""

from collections.abc import Mapping
from typing import Any, Self

import bpy

from ...graph.groups import Graph
from ...scene.transaction import on_failure
from ..base import Action, AddButton
from ..cards import body
from ..cards.fire import CardFire, scatter_buttons
from ..cards.material import FireMaterial
from ..controls import Control
from ..modifiers import Body
from ..placement import Placement
from . import far, shader, stages
from .controls import FlameControls


class Flame(CardFire):
    type = "flame"
    label = "Flame"
    description = "A soft, layered flame close to filmed fire"
    controls = FlameControls
    default_preset = "torch"
    order = 20
    buttons = (
        AddButton(),
        *scatter_buttons("Flame"),
        AddButton("Hot Surface", "Cover the selected objects in flowing fire", True, {"spread": "skin"}),
    )
    actions = (
        *CardFire.actions,
        Action("refresh", "Refresh Far Colours", "Copy added or deleted ramp stops to auto detail", "Render", "COLOR"),
    )

    @classmethod
    def record(cls, options: Mapping[str, Any], *, bare: bool) -> Graph:
        return shader.graph(options["detail"], skin=options["spread"] == "skin", bare=bare)

    @classmethod
    def build_for(cls, options: Mapping[str, Any]) -> body.Build:
        return (
            super().build_for(options)._replace(by_distance=options["detail"] == "auto" and options["spread"] != "skin")
        )

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        flame = super().create(values, placement)
        flame._set_stages({name: True for name in stages.STAGES if values[name]})
        return flame

    def option(self, control: Control[Any]) -> Any:
        if control.name in stages.STAGES:
            return stages.is_on(control.name, self.material, self.scene)
        return super().option(control)

    def restructure(self, options: dict[str, Any]) -> None:
        if others := {name: value for name, value in options.items() if name not in stages.STAGES}:
            super().restructure(others)
        switches = {name: options[name] for name in stages.STAGES if name in options}
        on_failure(lambda: self._set_stages({name: True for name, on in switches.items() if not on}))
        self._set_stages(switches)

    def fit_body(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        super().fit_body(material, options)
        if self.build_for(options).by_distance:
            modifier = Body(self.carrier)
            modifier.follow({"far_distance": material.source("far_distance")})
            modifier.set("far_material", far.create(material))

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        super().write(values, required=required)
        if "colors" in values and self._far_is_stale():
            self.refresh()

    def refresh(self) -> None:
        """Remakes the far material of auto detail."""
        self._editable()
        if self.build.by_distance:
            Body(self.carrier).set("far_material", far.create(self.whole_material()))

    def dismantle(self) -> None:
        super().dismantle()
        stages.tidy()

    def shows(self, control: Control[Any]) -> bool:
        if control.name == "far_distance":
            return self.build.by_distance
        name, _, part = control.name.partition("_")
        return self[name] if name in stages.STAGES and part else super().shows(control)

    def offers(self, action: Action) -> bool:
        return action.method != "refresh" or self.build.by_distance

    def status(self) -> list[str]:
        return super().status() + ["Far colours need a refresh"] * self._far_is_stale()

    def _far_is_stale(self) -> bool:
        distant = Body(self.carrier).get("far_material")
        return distant is not None and far.is_stale(distant, FireMaterial(self.material))

    def _set_stages(self, switches: Mapping[str, bool]) -> None:
        for name, on in switches.items():
            self.notes += stages.switch(name, self.whole_material(), bpy.context.scene, on=on)
        if switches:
            self.refresh()
            stages.tidy()
