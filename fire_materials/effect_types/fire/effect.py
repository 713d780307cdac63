"""The fire in a scene."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import bpy
from bpy.types import Object

from ...core import keyframes
from ...core.abilities import AddButton, AssetForm, Reach, Whereabouts
from ...core.controls import Control
from ...core.derived import SceneNeed
from ...core.placement import OBJECT_ARGUMENTS, Placement
from ...core.targets import WITH_GEOMETRY
from ...elements import embers, following, holders
from ...elements.cards import scatter, smoke
from ...elements.fires import light
from ...elements.fires.fire_type import FireType
from ...elements.fires.material import BRIGHT_IN_SOLID_VIEW, FireMaterial
from ...elements.modifiers import EffectModifier
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import animation, current, notes, parts, settings, units
from ...scene.stamps import Carrier, Field, Record
from ...scene.transaction import assign, on_success
from . import body, course, lamps, mounting, obstacles, roots, shader, upkeep
from .controls import SIZES, FireControls
from .handle import SheetFireEffect

if TYPE_CHECKING:
    from ...scene.stage import Stage

# With fewer, Cycles ends rays at random among the sheets, and the flames come out speckled.
_SURE_BOUNCES = settings.Need(settings.SURE_BOUNCES, 12)


class SheetsGroup(Record):
    """The node group of the modifier of a `fire`."""

    source = Field("disc", "What it burns from: a bed's shape, or `target`")
    crowd = Field("", "Where on the target a crowd's fires stand")
    embers = Field(False, "Whether it has embers")
    smoke = Field(False, "Whether it has smoke")
    jet = Field(False, "Whether it is a jet")


class Bedded(Record):
    """The object of a `fire`."""

    bed = Field("disc", "The option `bed`, which outlasts a target or a jet")


class Fire(FireType):
    type = "fire"
    label = "Fire"
    description = "Real fire in three dimensions, with nothing to simulate or bake"
    controls = FireControls
    default_preset = "campfire"
    purpose = "Campfires"
    style = "Real"
    order = 5
    handle = SheetFireEffect
    arguments = (*OBJECT_ARGUMENTS, "target")
    reach = Reach.PARTS
    buttons = (
        AddButton(
            tooltip="Set the selected objects alight or, with none selected, add a fire at the 3D cursor",
            on_selection=True,
            else_at_cursor=True,
        ),
        AddButton("Fire on Each Selected", "One fire on top of each selected object", True, {"spread": "tops"}),
        AddButton("Scatter Fires", "A crowd of fires over the selected surfaces", True, {"spread": "surface"}),
    )
    settings_used = (settings.TRANSPARENT_BOUNCES, settings.SURE_BOUNCES)
    asset = AssetForm(use="Drag it into the 3D view. Without the add-on, give Cycles 64 transparent bounces.")
    form = "bright sheet"
    derived = (*FireType.derived, *upkeep.ALL)

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        stage.add_floor()
        stage.margin = 1.0

    @classmethod
    def stand_in_values(cls, values: Mapping[str, Any], *, had_target: bool) -> dict[str, Any] | None:
        spread = values.get("spread", "rooted")
        if not had_target and spread == "rooted":
            return None
        return {"spread": "surface" if spread == "curve" else spread}

    @classmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
        return shader.graph(options["detail"], options["style"])

    @classmethod
    def light_scaling(cls) -> light.Scaling:
        return lamps.scaling(units.metre())

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        fire = cls(placement.new_object(cls.label, empty := parts.carrier_mesh()))
        target = placement.target
        if mounting.is_mounted(values, target):
            mounting.mount(fire.carrier, target[0], is_jet=values["jet"], is_placed=placement.location is not None)
            target = ()
        values = values | {"spread": fire._attach(target, values["spread"])}
        if not empty.users:
            on_success(partial(bpy.data.batch_remove, [empty]))
        fire.equip(values)
        if values["obstacles"]:
            obstacles.choose(fire, values["obstacles"])
        material: Any = fire.material
        material.diffuse_color, material.specular_intensity = BRIGHT_IN_SOLID_VIEW, 0
        _SURE_BOUNCES.meet(current.scene())
        return fire

    def scene_needs(self) -> list[SceneNeed]:
        return [*super().scene_needs(), _SURE_BOUNCES]

    @property
    def stored(self) -> SheetsGroup:
        return SheetsGroup(EffectModifier(self.carrier).group)

    def option(self, control: Control[Any]) -> Any:
        if control.name == "spread":
            return self.stored.crowd or "rooted"
        if control.name == "bed":
            return Bedded(self.carrier).bed
        if control.name == "obstacles":
            return obstacles.given(self)
        return (
            bool(getattr(self.stored, control.name)) if control.name in SheetsGroup.fields else super().option(control)
        )

    def restructure(self, options: dict[str, Any]) -> None:
        if "spread" in options:
            options = options | {"spread": self._attach(following.of(self.carrier), options["spread"])}
        if others := {name: value for name, value in options.items() if name != "obstacles"}:
            super().restructure(others)
        if "obstacles" in options:
            obstacles.choose(self, options["obstacles"])

    def hold(self, name: str, holder: Object | None) -> None:
        """Gives the modifier another path or other obstacles, and the nodes that read them."""
        modifier = EffectModifier(self.carrier)
        if (before := modifier.get(name)) != holder:
            modifier.set(name, holder)
            if before:
                holders.release(before)
                parts.sweep()
            if not (before and holder):
                self.fit_modifier(self.whole_material(), self.values())

    def dismantle(self) -> None:
        for holder in filter(None, map(EffectModifier(self.carrier).get, body.HELD)):
            holders.release(holder)
        super().dismantle()

    @property
    def is_upright(self) -> bool:
        return not self.stored.jet

    @property
    def has_wandering_lights(self) -> bool:
        has_tail = self.stored.source in body.BEDS and EffectModifier(self.carrier).get("path") is not None
        return self.stored.jet or (has_tail and not self.stored.crowd)

    @classmethod
    def suited(cls, values: Mapping[str, Any], target: Sequence[Object]) -> dict[str, Any]:
        is_mounted = mounting.is_mounted(values, target)
        return mounting.suited(values, target) if is_mounted else super().suited(values, target)

    def retarget(self, target: Sequence[Object]) -> None:
        if mounting.is_mounted(self.values(), target):
            following.detach(self.carrier)
            self.fit_roots("")
            mounting.mount(self.carrier, target[0], is_jet=self["jet"])
            target = ()
        spread = self._attach(target, self["spread"])
        self.fit_modifier(self.whole_material(), self.values() | {"spread": spread})
        settings.ENOUGH_BOUNCES.meet(current.scene())

    def _attach(self, target: Sequence[Object], spread: str) -> str:
        """Makes it follow the target, and returns the spread that suits that."""
        if not target:
            if spread != "rooted":
                raise FireMaterialsError("spread is for a crowd of fires. Add the fire with a target.")
            return spread
        fuel = _fuel_among(target)
        if spread != "rooted":
            scatter.choose(spread, fuel)
        elif not any(item.type in WITH_GEOMETRY for item in fuel):
            # What has no surface, such as an empty, gets a fire on top.
            spread = "tops"
        following.attach(self.carrier, fuel, following.with_top)
        self.fit_roots(roots.ON_TARGET if spread == "rooted" else "")
        if Carrier(self.carrier).type:
            upkeep.ROOTS.record(self)
        return spread

    def fit_roots(self, source: str) -> None:
        """Only a fire that is rooted on a target has vertices in its mesh. They are its anchors."""
        from . import anchors

        fuel = following.of(self.carrier)
        if source != roots.ON_TARGET:
            if self.carrier.data.vertices:
                assign(self.carrier, "data", parts.carrier_mesh())
        elif not fuel:
            raise FireMaterialsError(f"The target of {self.name!r} was deleted.")
        elif not anchors.fit(self.carrier) and not any(item.type in ("CURVE", "CURVES") for item in fuel):
            raise FireMaterialsError(f"{fuel[0].name!r} has no faces to burn.")

    def fit_modifier(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        modifier, crowd = EffectModifier(self.carrier), "" if options["spread"] == "rooted" else options["spread"]
        if Bedded(self.carrier).bed != options["bed"]:
            Bedded(self.carrier).bed = options["bed"]
        bed = roots.NOZZLE if options["jet"] else options["bed"]
        source = roots.ON_TARGET if following.is_attached(self.carrier) and not crowd else bed
        is_moving, is_blocked = (modifier.get(name) is not None for name in body.HELD)
        shape = course.Shape(options["jet"], options["style"] == "toon", is_moving, is_blocked, source)
        build = body.Build(options["detail"], source, crowd, options["embers"], options["smoke"], shape)
        if modifier.use(body.graph(build), layers=build.layers):
            self.stored.update(source=source, crowd=crowd, embers=build.embers, smoke=build.smoke, jet=shape.is_jet)
        modifier.follow({name: material.source(name) for name in body.FOLLOWED})
        modifier.set("metre", units.metre())
        modifier.set("ember_material", embers.material() if build.embers else None)
        modifier.set("smoke_material", smoke.material() if build.smoke else None)

    def before_keying(self, name: str, values: Sequence[Any]) -> None:
        if name in SIZES and not self[f"pace_{name}"]:
            self.write({f"pace_{name}": max(values)})
            notes.tell(f"It keeps the pace of a {name} of {max(values):g}, in pace_{name}.")

    def animated_sizes(self) -> list[str]:
        if not getattr(getattr(self.material, "node_tree", None), "animation_data", None):
            return []
        slots = {name: self.slot(self.controls.declared[name]) for name in SIZES}
        return [name for name, slot in slots.items() if slot and animation.is_animated(slot.data, slot.paths()[0])]

    def keep_pace(self) -> None:
        """A size that changes and sets the pace would rush the flames through their cycles."""
        for name in self.animated_sizes():
            keys = keyframes.read(self.required_slot(self.controls.declared[name]))
            self.before_keying(name, [self[name], *(key.value for key in keys)])

    def shows(self, control: Control[Any]) -> bool:
        stored = self.stored
        has_bed, is_crowd = stored.source in body.BEDS, bool(stored.crowd)
        return {
            "bed": has_bed and not stored.jet,
            "gather": not stored.jet,
            "depth": stored.source == "rectangle",
            "spread": is_crowd or not has_bed,
            "most_lights": is_crowd or not has_bed,
            "vertex_group": not has_bed or stored.crowd in ("surface", "vertices"),
            "count": stored.crowd not in ("", "tops"),
            "size_variation": is_crowd,
        }.get(control.name, True) and super().shows(control)

    def status(self) -> list[str]:
        fuel = [item for item in following.of(self.carrier) if item.users > 1]
        problems = {
            "Its material was replaced": FireMaterial(self.material).controls_node is None,
            "Its target was deleted": following.is_attached(self.carrier) and not fuel,
        }
        return [text for text, applies in problems.items() if applies]

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(following.of(self.carrier), self.carrier)


def _fuel_among(target: Sequence[Object]) -> list[Object]:
    """Without other fires, and without the armatures and empties that only stand for their children."""
    holders = {item.parent for item in target}
    fuel = [item for item in target if item.type in WITH_GEOMETRY or item not in holders]
    fuel = [item for item in fuel if not (Carrier(item).type and parts.Part(item.data).part)]
    if not fuel:
        raise FireMaterialsError("The target holds only other effects. Choose something that can burn.")
    return fuel
