"""The toon surface effect: its layer, its list of lights and its outline."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import bpy

from ...graph.groups import Graph
from ...scene import parts, settings
from ...scene.stage import Stage
from ...scene.transaction import atomic, when_settled
from ...scene.wrapping.holders import modifier_inputs
from ..base import Action, AddButton, in_scene
from ..controls import Control
from ..surface import SurfaceEffect
from . import feed, firelight, lamps, outline, records, shader
from .controls import ToonControls
from .stage import still_life

_INK = ("outline_width", "outline_color")
_BOUNCES_FOR_OUTLINES = 64
_LISTING = "listing"


class ToonSurface(SurfaceEffect):
    type = "toon_surface"
    label = "Toon Surface"
    description = "Cel shading for the selected objects' own materials, lit by the scene's lights"
    controls = ToonControls
    default_preset = "adventure"
    layer_kind = "toon"
    order = 70
    settings_used = (settings.TRANSPARENT_BOUNCES,)
    buttons = (AddButton(on_selection=True),)
    actions = (
        Action("read_lights", "Read Lights Again", "Give rings to lamps and fires that were added since", "", "LIGHT"),
        *SurfaceEffect.actions,
    )

    @classmethod
    def dress_stage(cls, stage: Stage, arguments: dict[str, Any]) -> None:
        stage.add_sun()
        stage.set_sky((0.05, 0.065, 0.11))
        stage.elevation, stage.margin = math.radians(20), 1.0
        if "target" not in arguments:
            arguments["target"] = still_life(stage)

    @classmethod
    def record(cls, options: Mapping[str, Any]) -> Graph:
        matcap = cls.controls.declared["matcap_image"].recorded(options["matcap_image"]) or options["matcap"]
        listing = options.get(_LISTING) or feed.listing_of(lamps.listed_for(()))
        return shader.graph(matcap, options["eevee_light"], listing)

    def attach(self, objects: Iterable[Any]) -> None:
        targets = list(objects)
        # First, because changing the layer later makes Blender revisit every material that has it.
        self._list_lights(targets + self.objects)
        super().attach(targets)

    def restructure(self, options: dict[str, Any]) -> None:
        self._list_lights(self.objects, options)
        self.fit()

    def fit(self) -> None:
        self._fit_outline([item for item in self.objects if item.is_editable] if self["outline"] else [])
        if self._has_stale_lights():
            self._list_lights(self.objects)
        if self["hard_firelight"]:
            self.notes += firelight.harden(bpy.context.scene)
        else:
            self._release_fires(bpy.context.scene)

    def read_lights(self) -> None:
        """Lists the scene's lights again, after some were added."""
        self.notes = []
        with self.editing(), atomic():
            self._list_lights(self.objects)
            self.fit()
        parts.sweep()

    def follow_lights(self) -> list[str]:
        if len(bpy.data.lights) > lamps.MOST_WATCHED or not self._has_stale_lights():
            return []
        if set(self.objects).isdisjoint(bpy.context.scene.objects):  # type: ignore[union-attr]
            return []
        self.read_lights()
        return self.notes

    def include(self, target: Any) -> None:
        super().include(target)
        parts.sweep()

    def dismantle(self) -> None:
        self._fit_outline([])
        for scene in bpy.data.scenes:
            self._release_fires(scene)
        super().dismantle()

    @classmethod
    def sweep_scenes(cls) -> None:
        when_settled(records.sweep)

    def shows(self, control: Control[Any]) -> bool:
        if control.name == "matcap":
            return self["matcap_image"] is None
        return control.name not in _INK or self["outline"]

    def status(self) -> list[str]:
        is_traced = self["eevee_light"] == "listed" and settings.EEVEE_RAYTRACING.value(bpy.context.scene)
        warnings = {
            "Lights changed: read them again": self._has_stale_lights(),
            "Ray tracing needs Measured light": is_traced,
        }
        return super().status() + [text for text, applies in warnings.items() if applies]

    def _has_stale_lights(self) -> bool:
        tree = self._lights_group()
        return tree is not None and not feed.is_current(tree, bpy.context.scene)

    def _lights_group(self) -> Any:
        front = self.layer.front
        nodes = front.node_tree.nodes if front else ()
        return next((node.node_tree for node in nodes if node.type == "GROUP" and "Gain" in node.outputs), None)

    def _list_lights(self, objects: list[Any], options: Mapping[str, Any] = {}) -> None:
        listed, before = lamps.listed_for(objects), self._lights_group()
        self.set_options({**options, _LISTING: feed.listing_of(listed)})
        if self._lights_group() != before:
            when_settled(records.sweep)
        feed.follow(self._lights_group(), bpy.context.scene, listed)

    def _release_fires(self, scene: Any) -> None:
        others = (other for other in in_scene(scene) if other.type == self.type and other != self)
        if not any(other["hard_firelight"] for other in others):
            firelight.restore(scene)

    def _fit_outline(self, objects: list[Any]) -> None:
        # A stack is see-through, and its material changes with its pattern.
        objects = [item for item in objects if not modifier_inputs(item)]
        tree = None
        if objects:
            slots = {name: self._required_slot(self.controls.declared[name]) for name in _INK}
            tree = outline.build(self.carrier, self.layer.materials(), slots)
            self.notes += settings.raise_to(bpy.context.scene, settings.TRANSPARENT_BOUNCES, _BOUNCES_FOR_OUTLINES)
        outline.show(self.carrier, tree, objects)
