"""The toon fire in a scene."""

from collections.abc import Mapping
from typing import Any

from ...core.abilities import AddButton
from ...core.controls import Control
from ...elements.cards.drawing import Drawing
from ...elements.cards.standing_fire import StandingFire, material_controls, scatter_buttons
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from . import shader
from .controls import ToonControls

_PIXEL_SLACK = 0.3


class ToonFire(StandingFire):
    type = "toon_fire"
    label = "Toon Fire"
    description = shader.DESCRIPTION
    controls = ToonControls
    default_preset = "torch"
    purpose = "Campfires"
    style = "Toon"
    order = 10
    buttons = (AddButton(), *scatter_buttons("Toon Fire"))
    material_controls = material_controls(ToonControls)
    crisp_smoke = True
    carving_images = ("Fire Tongues", "noise_1")

    @classmethod
    def look(cls, options: Mapping[str, Any], drawing: Drawing) -> Graph:
        if options["spread"] == "skin":
            raise FireMaterialsError("Only a flame can be a skin. For toon fire on a mesh, use overlay_fire.")
        return shader.graph(ToonControls.recorded_options(options, ""), drawing)

    @classmethod
    def slack(cls, options: Mapping[str, Any]) -> float:
        return 1.0 if options["mask"] else _PIXEL_SLACK if options["pixel_art"] else 0.0

    def shows(self, control: Control[Any]) -> bool:
        return self["mask"] is None if control.name in ("belly", "taper", "point") else super().shows(control)
