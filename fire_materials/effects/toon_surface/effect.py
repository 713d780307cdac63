"""The toon surface effect: its layer, its list of lights and its outline."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import bpy

from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import parts, settings, stamps
from ...scene.stage import Stage
from ...scene.transaction import assign, atomic
from ..base import Action, AddButton, in_scene
from ..controls import Control
from ..surface import SurfaceEffect
from . import firelight, lamps, outline, rings, shader, unmixing
from .controls import ToonControls
from .stage import still_life

_INK = ("outline_width", "outline_color")
_BOUNCES_FOR_OUTLINES = 64
# Listing the lights anew for each fire of a crowd would make adding them slow.
_MOST_FOLLOWED = 48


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
        return shader.graph(options)

    def attach(self, objects: Iterable[Any]) -> None:
        targets = list(objects)
        # First, because changing the layer later makes Blender revisit every material that has it.
        self._list_lights(targets + self.objects)
        super().attach(targets)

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
        self._editable()
        self.notes = []
        with atomic():
            self._list_lights(self.objects)
            self.fit()
        parts.sweep()

    def follow_lights(self) -> list[str]:
        shown = not set(self.objects).isdisjoint(bpy.context.scene.objects)  # type: ignore[union-attr]
        if len(bpy.data.lights) > _MOST_FOLLOWED or not self._has_stale_lights() or not shown:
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

    def shows(self, control: Control[Any]) -> bool:
        if control.name == "matcap":
            return self["matcap_image"] is None
        return control.name not in _INK or self["outline"]

    def status(self) -> list[str]:
        return super().status() + ["Lights changed: read them again"] * self._has_stale_lights()

    def _has_stale_lights(self) -> bool:
        node = self._node_with("Gain")
        return node is not None and stamps.field(node.node_tree, "lights") != lamps.census()

    def _node_with(self, output: str) -> Any:
        front = self.layer.front
        nodes = front.node_tree.nodes if front else ()
        return next((node for node in nodes if node.type == "GROUP" and output in node.outputs), None)

    def _list_lights(self, objects: list[Any]) -> None:
        listed = lamps.strongest(lamps.in_scene(), objects)
        for output, graph in (("Gain", rings.graph(listed)), ("Trust", unmixing.graph(listed))):
            node = self._node_with(output)
            if node is None:
                raise FireMaterialsError(
                    f"{self.name!r} no longer has its node {graph.name}. Remove it and add it again."
                )
            assign(node, "node_tree", lamps.build(graph, listed))
            node.node_tree[stamps.KEY]["lights"] = lamps.census()

    def _release_fires(self, scene: Any) -> None:
        others = (other for other in in_scene(scene) if other.type == self.type and other != self)
        if not any(other["hard_firelight"] for other in others):
            firelight.restore(scene)

    def _fit_outline(self, objects: list[Any]) -> None:
        tree = None
        if objects:
            slots = {name: self._required_slot(self.controls.declared[name]) for name in _INK}
            tree = outline.build(self.carrier, self.layer.materials(), slots)
            self.notes += settings.raise_to(bpy.context.scene, settings.TRANSPARENT_BOUNCES, _BOUNCES_FOR_OUTLINES)
        outline.show(self.carrier, tree, objects)
