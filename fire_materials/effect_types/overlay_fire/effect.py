"""The overlay fire in a scene."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import bpy
from bpy.types import Object
from mathutils import Vector

from ...core import targets
from ...core.abilities import AddButton, AssetForm, Footing, Reach, Whereabouts
from ...core.controls import Control
from ...core.placement import Placement
from ...core.portable import Shell
from ...elements import embers, following
from ...elements.fires import light
from ...elements.fires.fire_type import FireType
from ...elements.fires.material import FireMaterial
from ...elements.fires.trailing_fire import TrailingFireType
from ...elements.modifiers import EffectModifier
from ...graph.groups import Graph
from ...scene import linking, parts
from ...scene.hand_edits import Verdict
from ...scene.stamps import Carrier, Field, Record, Stamp
from ...scene.transaction import created
from . import body, char, portable, shader, shell, sources, upkeep
from .controls import SIZE, TIMELINE, OverlayControls, flame_height, level
from .handle import OverlayFireEffect

if TYPE_CHECKING:
    from ...scene.stage import Stage

_SHELL_ONLY = ("push", "outward", "erosion", "fresnel", "coverage")
_ORIGIN = "origin"


class OverlayGroup(Record):
    """The node group of an overlay fire's modifier."""

    embers = Field(False, "Whether it has embers")
    method = Field("shell", "The option `method`")


def _light_factors(inputs: dict[str, Any]) -> tuple[Any, Any]:
    c = OverlayControls(inputs)
    height = flame_height(c)
    return level(c) * height * height / body.LIGHTS, height


class OverlayFire(TrailingFireType):
    type = "overlay_fire"
    label = "Overlay Fire"
    description = "Sets any object or animated character alight"
    controls = OverlayControls
    default_preset = "blaze"
    purpose = "Things on Fire"
    order = 30
    handle = OverlayFireEffect
    arguments = ("target", "name", "collection")
    reach = Reach.FAMILY
    buttons = (AddButton("Ignite", "Set the selected objects, and everything parented to them, alight", True),)
    asset = AssetForm(
        "collection",
        "Drag it into the 3D view, then edit the crate or give it your own mesh. "
        "Without the add-on, give Cycles 64 transparent bounces.",
        on_crate=True,
    )
    export_form = Shell
    form = "sheet"
    derived = (*upkeep.ALL, *TrailingFireType.derived)

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        stage.add_floor()
        stage.add_sun(0.8)
        stage.margin = 1.05
        if "target" not in arguments:
            arguments["target"] = stage.add_crate()

    @classmethod
    def stand_in_values(cls, values: Mapping[str, Any], *, had_target: bool) -> dict[str, Any] | None:
        return {}

    @classmethod
    def light_scaling(cls) -> light.Scaling:
        return light.Scaling(("flicker", *TIMELINE[1:], *SIZE), _light_factors)

    @classmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
        return shader.graph(OverlayControls.recorded_options(options, ""))

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        from . import fitting

        burning = sources.among(placement.target)
        name = placement.name or f"{placement.target[0].name} Fire"
        mesh = parts.carrier_mesh(name)
        # Fitted where it is sure to be evaluated, then moved to where it shows and hides with its source.
        carrier = placement._replace(name=name, collection=placement.scene.collection).new_object(name, mesh)
        _attach(carrier, burning, values["method"])
        size = fitting.fit(carrier) or sources.size_of_hidden(burning)
        _move(carrier, placement.collection or sources.home_of(burning[0]))
        carrier.lock_location = carrier.lock_rotation = carrier.lock_scale = (True,) * 3  # type: ignore[assignment]
        # It wraps the source, so it would take every click meant for that.
        carrier.hide_select = True
        fire = cls(carrier)
        fire.equip(values | {"body_size": values["body_size"] or size})
        fire._set_char(values["char"] or values["char_burn_away"] > 0)
        return fire

    @classmethod
    def on_object(cls, candidate: Object) -> Iterable[Self]:
        """It is shown with the objects that burn and with their parents."""
        carriers = following.carriers_following(partial(targets.descends_from, {candidate}))
        return [*super().on_object(candidate), *(cls(item) for item in carriers if Carrier(item).type == cls.type)]

    @classmethod
    def tidy_scenes(cls) -> None:
        char.remove_orphans()
        for empty in bpy.data.objects:
            if Stamp(empty).role == _ORIGIN and linking.is_own(empty) and empty.users == len(empty.users_collection):
                parts.delete_object(empty)

    @property
    def sources(self) -> list[Object]:
        return following.of(self.carrier)

    @property
    def origin(self) -> Object | None:
        return EffectModifier(self.carrier).get("origin")

    def option(self, control: Control[Any]) -> Any:
        if control.name == "char":
            return char.find(self.material) is not None
        if control.name in OverlayGroup.fields:
            return control.parse(getattr(OverlayGroup(EffectModifier(self.carrier).group), control.name))
        return super().option(control)

    def rebuild(self, options: dict[str, Any]) -> None:
        if "method" in options and "bones" in (options["method"], self["method"]):
            _attach(self.carrier, self.sources, options["method"])
        FireType.restructure(self, {name: value for name, value in options.items() if name != "char"})
        self._set_char(options.get("char", self["char"]))

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        super().write(values, required=required)
        if values.get("char_burn_away") and not self["char"]:
            self._set_char(True)
        if "vertex_group" in values and (layer := char.find(self.material)):
            char.confine(layer, values["vertex_group"])
            parts.sweep()

    def fit_modifier(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        modifier = EffectModifier(self.carrier)
        if modifier.modifier:
            modifier.unfollow(*body.FOLLOWED_BY_EMBERS)
        graph = body.graph(options["method"], options["spreading"], options["embers"], options["style"] == "toon")
        if modifier.use(graph, layers=body.LAYERS):
            OverlayGroup(modifier.group).update(embers=options["embers"], method=options["method"])
        followed = (*body.FOLLOWED, *(body.FOLLOWED_BY_EMBERS if options["embers"] else ()))
        modifier.follow({name: material.source(name) for name in followed})
        modifier.set("ember_material", embers.material() if options["embers"] else None)
        if options["spreading"] and self.origin is None:
            modifier.set("origin", self._new_origin())
        elif not options["spreading"]:
            self._drop_origin()

    def dismantle(self) -> None:
        self._drop_origin()
        super().dismantle()

    def shows(self, control: Control[Any]) -> bool:
        if control.name in _SHELL_ONLY:
            return self["method"] == "shell"
        return self["style"] == "soft" if control.name in ("folds", "alpha_max", "core_min") else super().shows(control)

    @property
    def has_wandering_lights(self) -> bool:
        return True

    @property
    def tracked(self) -> list[Object]:
        return self.sources

    def footing(self) -> Footing:
        return super().footing()._replace(height=self.steady_height())

    def steady_height(self) -> float:
        return self.steady("body_size") * self.steady("flame_size")

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self.sources, self.carrier)

    def portable(self) -> Shell:
        fields = self.portable_fields("licks", "light", "char", "vertex_group")
        if EffectModifier(self.carrier).modifier is None:
            fields["hand_edits"] = lambda: Verdict(is_edited=True)
        look, foot = self.graph(fields["values"]), portable.foot(self.sources)
        return Shell(**fields, vertex=portable.vertex(), look=look, fixed=portable.FIXED, foot=foot)

    def _set_char(self, on: bool) -> None:
        layer = char.find(self.material)
        if on and layer is None:
            char.remove_orphans()
            layer = char.add(self.sources, self.name, self["vertex_group"])
        if layer is not None and on:
            char.follow(layer, self.whole_material(), self.origin)
        elif layer is not None:
            layer.remove()

    def _new_origin(self) -> Object:
        """At the foot of the first source, and carried by it."""
        source = self.sources[0]
        empty = created(bpy.data.objects.new(f"{self.name} Origin", None))
        Stamp(empty).role = _ORIGIN
        corners = [Vector(corner) for corner in source.bound_box]
        empty.parent, empty.location = source, sum(corners, Vector()) / 8
        empty.location.z = min(corner.z for corner in corners)
        empty.empty_display_type, empty.empty_display_size = "SPHERE", (corners[6] - corners[0]).length / 20 or 0.1
        self.carrier.users_collection[0].objects.link(empty)
        return empty

    def _drop_origin(self) -> None:
        if (empty := self.origin) is not None:
            EffectModifier(self.carrier).set("origin", None)
            if Stamp(empty).role == _ORIGIN:
                parts.delete_object(empty)


def _attach(carrier: Object, burning: list[Object], method: str) -> None:
    following.attach(carrier, burning, shell.source_mesh, while_visible=True, bones=sources.bones(burning, method))


def _move(carrier: Object, collection: Any) -> None:
    [first] = carrier.users_collection
    if collection not in (None, first):
        collection.objects.link(carrier)
        first.objects.unlink(carrier)
