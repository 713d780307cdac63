"""The fire in a scene."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from bpy.types import Object

from ...core.abilities import AddButton, AssetForm, Reach, Whereabouts
from ...core.controls import Control
from ...core.effect import Action
from ...core.placement import OBJECT_ARGUMENTS, Placement
from ...core.targets import WITH_GEOMETRY
from ...elements import embers, following
from ...elements.cards import scatter, smoke
from ...elements.fires import light
from ...elements.fires.fire_type import FireType
from ...elements.fires.handle import SeparableFire
from ...elements.fires.material import FireMaterial
from ...elements.modifiers import EffectModifier
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import animation, current, notes, parts, settings, units
from ...scene.modifiers import ModifierGroup
from ...scene.stamps import Field, Record
from ...scene.transaction import assign
from . import body, lamps, shader
from .controls import FireControls

if TYPE_CHECKING:
    from ...scene.stage import Stage

# With fewer, Cycles ends rays at random among the sheets, and the flames come out speckled.
_SURE_LAYERS = 12
# Above 1, so that Solid shading hardly darkens it.
_SOLID_VIEW_COLOR = (5.0, 1.3, 0.05, 0.4)
_SIZES = ("height", "width")


class SheetsGroup(Record):
    """The node group of the modifier of a `fire`."""

    source = Field("disc", "What it burns from: a bed's shape, `surface` or `curve`")
    crowd = Field("", "Where on the target a crowd's fires stand")
    embers = Field(False, "Whether it has embers")
    smoke = Field(False, "Whether it has smoke")


class SheetFireEffect(SeparableFire["Fire"]):
    @Action(
        "Hold Pace", "Keep the present pace while Height and Width change, so that the flames do not race",
        icon="TIME", offered=lambda fire: fire.races(),
    )  # fmt: skip
    def hold_pace(self) -> None:
        """Sets `pace_height` and `pace_width` to the present size."""
        self.update(**{f"pace_{name}": self[name] for name in _SIZES})

    @Action(
        "Refit Roots", "Spread the flames over the target again, after its vertices changed in number", "Target",
        "FILE_REFRESH", offered=lambda fire: fire.stored.source == "surface",
    )  # fmt: skip
    def refit(self) -> None:
        """Fixes the roots to the target's present faces."""
        self.built.fit_roots(self.built.stored.source)


class Fire(FireType):
    type = "fire"
    label = "Fire"
    description = "Real fire in three dimensions, with nothing to simulate or bake"
    controls = FireControls
    default_preset = "campfire"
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
    has_glint = True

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
        return shader.graph(options["detail"])

    @classmethod
    def light_scaling(cls) -> light.Scaling:
        return lamps.scaling(units.metre())

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        build = _build(values, placement.target)
        fire = cls(placement.new_object(cls.label, parts.carrier_mesh()))
        if placement.target:
            following.attach(fire.carrier, _burning(placement.target), following.with_top)
            fire.fit_roots(build.source)
        fire.equip(values)
        material: Any = fire.material
        material.diffuse_color, material.specular_intensity = _SOLID_VIEW_COLOR, 0
        settings.raise_to(current.scene(), settings.SURE_BOUNCES, _SURE_LAYERS)
        return fire

    @property
    def stored(self) -> SheetsGroup:
        return SheetsGroup(EffectModifier(self.carrier).group)

    def option(self, control: Control[Any]) -> Any:
        if control.name == "spread":
            return self.stored.crowd or "rooted"
        return (
            bool(getattr(self.stored, control.name)) if control.name in SheetsGroup.fields else super().option(control)
        )

    def restructure(self, options: dict[str, Any]) -> None:
        source = _build(self.values() | options, following.of(self.carrier)).source
        if "spread" in options:
            self.fit_roots(source)
        super().restructure(options)

    def fit_roots(self, source: str) -> None:
        """Only a fire on a surface has a mesh of its own, which holds its anchors."""
        if source == "surface":
            from . import anchors

            anchors.fit(self.carrier)
        elif self.carrier.data.vertices:
            assign(self.carrier, "data", parts.carrier_mesh())

    def fit_modifier(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        build, modifier = _build(options, following.of(self.carrier)), EffectModifier(self.carrier)
        if modifier.use(body.graph(build), layers=build.layers):
            self.stored.update(**{name: getattr(build, name) for name in SheetsGroup.fields})
            ModifierGroup(modifier.group).sure_layers = _SURE_LAYERS
        modifier.follow({name: material.source(name) for name in body.FOLLOWED})
        modifier.set("metre", units.metre())
        modifier.set("ember_material", embers.material() if build.embers else None)
        modifier.set("smoke_material", smoke.material() if build.smoke else None)

    def before_keying(self, name: str) -> None:
        if name in _SIZES and not self[f"pace_{name}"]:
            self.write({f"pace_{name}": self[name]})
            notes.tell(f"It keeps the pace of its present {name}, in pace_{name}.")

    def races(self) -> bool:
        """Whether its size is animated and sets its pace. The flames would then rush through their cycles."""
        slots = (self.slot(self.controls.declared[name]) for name in _SIZES if not self._value(f"pace_{name}"))
        return any(slot and animation.is_animated(slot.data, slot.paths()[0]) for slot in slots)

    def shows(self, control: Control[Any]) -> bool:
        stored = self.stored
        has_bed, is_crowd = stored.source in body.BEDS, bool(stored.crowd)
        return {
            "bed": has_bed,
            "depth": stored.source == "rectangle",
            "spread": is_crowd or not has_bed,
            "most_lights": is_crowd or not has_bed,
            "vertex_group": stored.source == "surface" or stored.crowd in ("surface", "vertices"),
            "count": stored.crowd not in ("", "tops"),
            "size_variation": is_crowd,
        }.get(control.name, True) and super().shows(control)

    def status(self) -> list[str]:
        return ["Its material was replaced"] if FireMaterial(self.material).controls_node is None else []

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(following.of(self.carrier), self.carrier)

    def _value(self, name: str) -> Any:
        slot = self.slot(self.controls.declared[name])
        return slot and slot.read()


def _build(options: Mapping[str, Any], target: Sequence[Object]) -> body.Build:
    build = body.Build(options["detail"], options["bed"], "", options["embers"], options["smoke"])
    spread, solid = options["spread"], [item for item in target if item.type in WITH_GEOMETRY]
    if not target:
        if spread != "rooted" or options.get("count"):
            raise FireMaterialsError("spread and count are for a crowd of fires. Add the fire with a target.")
        return build
    if spread != "rooted" or not solid:
        # What has no surface, such as an empty, gets a fire on top.
        return build._replace(crowd="tops" if spread == "rooted" else scatter.choose(spread, target))
    return build._replace(source="curve" if scatter.choose("auto", solid) == "curve" else "surface")


def _burning(target: Sequence[Object]) -> Sequence[Object]:
    """Without the armatures and empties that only stand for their children."""
    holders = {item.parent for item in target}
    return [item for item in target if item.type in WITH_GEOMETRY or item not in holders]
