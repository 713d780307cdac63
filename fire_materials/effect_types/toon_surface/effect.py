"""The toon surface effect: its layer, its list of lights and its outline."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import bpy
from bpy.types import NodeTree, Object, Scene

from ...core import finding
from ...core.abilities import AddButton, AssetForm
from ...core.controls import Control
from ...core.derived import Derived, SceneNeed
from ...core.effect import editing
from ...elements.surfaces import SurfaceEffect, SurfaceType
from ...graph.groups import Graph
from ...scene import current, notes, settings
from ...scene.stage import Stage
from ...scene.transaction import atomic, on_success
from ...scene.wrapping import LayerKind
from ...scene.wrapping.copies import lineage
from ...scene.wrapping.holders import modifier_inputs
from . import firelight, lamps, light_drivers, outline, records, shader
from .controls import ToonControls
from .stage import still_life

_INK = ("outline_width", "outline_color")
_BOUNCES_FOR_OUTLINES = settings.Need(settings.TRANSPARENT_BOUNCES, 64)
_LISTING = "listing"


class ToonSurfaceEffect(SurfaceEffect["ToonSurface"]):
    @editing
    def read_lights(self) -> None:
        """Lists the scene's lights again at once."""
        self.built.read_lights()


_LIGHTS = Derived(
    "lights", lambda _: lamps.watched(), lambda toon: toon.read_lights(), state=lambda _: lamps.state(current.scene()),
    is_stale=lambda toon: toon.has_stale_lights(), is_slow=True, is_made_on_adding=True,
)  # fmt: skip


class ToonSurface(SurfaceType):
    type = "toon_surface"
    label = "Toon Surface"
    description = "Cel shading for the selected objects' own materials, lit by the scene's lights"
    controls = ToonControls
    default_preset = "adventure"
    purpose = "Cel Shading"
    handle = ToonSurfaceEffect
    layer_kind = LayerKind("toon", place=20, replaces_shading=True)
    order = 70
    settings_used = (settings.TRANSPARENT_BOUNCES,)
    buttons = (AddButton(on_selection=True),)
    # An outline is a modifier, which a material cannot bring along.
    asset = AssetForm("material", "Drag it onto an object.", on_crate=True, adjust=lambda _: {"outline": False})
    follows_other_effects = True
    derived = (*SurfaceType.derived, _LIGHTS)

    @classmethod
    def dress_stage(cls, stage: Stage, arguments: dict[str, Any]) -> None:
        stage.add_sun()
        stage.set_sky((0.05, 0.065, 0.11))
        stage.elevation, stage.margin = math.radians(20), 1.0
        if "target" not in arguments:
            arguments["target"] = still_life(stage)

    @classmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
        matcap = cls.controls.declared["matcap_image"].recorded(options["matcap_image"]) or options["matcap"]
        listing = options.get(_LISTING) or light_drivers.listing_of(lamps.listed_for(()))
        return shader.graph(matcap, options["eevee_light"], listing)

    def attach(self, objects: Iterable[Object]) -> None:
        targets = list(objects)
        # First, because changing the layer later makes Blender revisit every material that has it.
        self._list_lights(targets + self.objects)
        before = set(self.layer.materials())
        super().attach(targets)
        added = (material for material in self.layer.materials() if material not in before)
        if names := [repr((lineage(m)[-1] or m).name) for m in added if not outline.is_shaded(self.layer, m)]:
            notes.tell(f"Glass, and what only glows or shades itself, stays as it is: {', '.join(names)}.")

    def restructure(self, options: dict[str, Any]) -> None:
        self._list_lights(self.objects, options)
        self.refit()

    def fit(self) -> None:
        self._fit_outline([item for item in self.objects if item.is_editable] if self["outline"] else [])
        if self.has_stale_lights():
            self._list_lights(self.objects)
        if self["hard_firelight"]:
            firelight.harden(current.scene())
        else:
            self._release_fires(current.scene())

    def read_lights(self) -> None:
        self._list_lights(self.objects)
        self.refit()

    def follow_lights(self) -> None:
        may_be_stale = len(bpy.data.lights) <= lamps.MOST_WATCHED and self.has_stale_lights()
        if may_be_stale and not set(self.objects).isdisjoint(current.scene().objects):
            with atomic():
                self.read_lights()

    def take_off_everything(self) -> None:
        self._fit_outline([])
        for scene in bpy.data.scenes:
            self._release_fires(scene)
        super().take_off_everything()

    @classmethod
    def tidy_scenes(cls) -> None:
        on_success(records.sweep)

    def shows(self, control: Control[Any]) -> bool:
        if control.name == "matcap":
            return self["matcap_image"] is None
        return super().shows(control)

    def status(self) -> list[str]:
        is_traced = self["eevee_light"] == "listed" and settings.EEVEE_RAYTRACING.value(current.scene())
        return ["Ray tracing needs Measured light"] * bool(is_traced)

    def scene_needs(self) -> list[SceneNeed]:
        return [_BOUNCES_FOR_OUTLINES] if self["outline"] else []

    def has_stale_lights(self) -> bool:
        tree = self._lights_group()
        return tree is not None and not light_drivers.is_current(tree, current.scene())

    def _lights_group(self) -> NodeTree | None:
        holder = self.layer.controls_node
        nodes = holder.node_tree.nodes if holder else ()
        return next((node.node_tree for node in nodes if node.type == "GROUP" and "Gain" in node.outputs), None)

    def _list_lights(self, objects: list[Object], options: Mapping[str, Any] = {}) -> None:
        listed, before = lamps.listed_for(objects), self._lights_group()
        self.set_options({**options, _LISTING: light_drivers.listing_of(listed)})
        group = self._lights_group()
        assert group is not None
        if group != before:
            on_success(records.sweep)
        light_drivers.follow(group, current.scene(), listed)
        _LIGHTS.record(self)

    def _release_fires(self, scene: Scene) -> None:
        others = (other for other in finding.in_scene(scene) if other.type == self.type and other != self)
        if not any(other["hard_firelight"] for other in others):
            firelight.restore(scene)

    def _fit_outline(self, objects: list[Object]) -> None:
        # A stack is see-through, and its material changes with its pattern.
        objects = [item for item in objects if not modifier_inputs(item)]
        tree = None
        if objects:
            slots = {name: self.required_slot(self.controls.declared[name]) for name in _INK}
            tree = outline.build(self.layer, slots)
            _BOUNCES_FOR_OUTLINES.meet(current.scene())
        outline.show(self.carrier, tree, objects)
