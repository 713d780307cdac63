"""A card fire in a scene: one flame that stands by itself, or many scattered over a target."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self

import bpy
from bpy.types import Material, Object

from ... import compat
from ...core.abilities import AddButton, Whereabouts
from ...core.controls import Control, Controls
from ...core.derived import Derived
from ...core.placement import OBJECT_ARGUMENTS, Placement
from ...core.portable import Card
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import parts, states
from ...scene.slots import Slot, change
from ...scene.stamps import Field, Record
from ...scene.transaction import assign
from .. import embers, following
from ..fires import steps
from ..fires.controls import OUTLINE, SCATTER
from ..fires.fire_type import FireType
from ..fires.handle import F, SeparableFire, TrailingFire
from ..fires.material import BRIGHT_IN_SOLID_VIEW, FireMaterial, LookGroup
from ..fires.surface import Form
from ..fires.trailing_fire import TrailingFireType
from ..modifiers import EffectModifier
from . import billboard, body, scatter, smoke
from .controls import CardControls
from .drawing import ON_ANY_MESH, ON_CARD, ON_CARDS, Drawing


class CardGroup(Record):
    """The node group of a card fire's modifier."""

    build = Field([False] * 3, "Whether it has embers, smoke, and less detail far away")
    spread = Field("auto", "Where on the target its flames go, or `auto` for a single flame")


def fit_body(modifier: EffectModifier, build: body.Build) -> None:
    if modifier.use(body.graph(build), layers=build.layers):
        CardGroup(modifier.group).update(build=[build.embers, build.smoke, build.by_distance], spread=build.spread)


def _is_freestyle_on() -> bool:
    return any(scene.render.use_freestyle for scene in bpy.data.scenes)


# A driver would run every card's modifier again whenever an object is added.
_FREESTYLE = Derived(
    "freestyle", lambda _: (), lambda fire: fire.follow_freestyle(), state=lambda _: _is_freestyle_on() or None,
    is_made_on_adding=True,
)  # fmt: skip


class StandingFireEffect(SeparableFire[F], TrailingFire[F]):
    pass


def scatter_buttons(label: str) -> tuple[AddButton, ...]:
    return (
        AddButton(f"Scatter {label}", "Many flames along the selected curves or over the selected surfaces", True),
        AddButton(f"{label} on Each Selected", "One flame on top of each selected object", True, {"spread": "tops"}),
    )


def material_controls(controls: type[Controls]) -> set[str]:
    """Those that need no object. `spread` chooses between a flame and a hot surface."""
    return {name for name, control in controls.declared.items() if control.owner in ("", OUTLINE)} | {"spread"}


class StandingFire(TrailingFireType):
    controls: ClassVar[type[CardControls]]
    handle = StandingFireEffect
    arguments = (*OBJECT_ARGUMENTS, "target")
    export_form = Card
    derived: ClassVar[tuple[Derived, ...]] = (*TrailingFireType.derived, _FREESTYLE)
    form = "sheet"
    crisp_smoke: ClassVar[bool] = False
    carving_images: ClassVar[tuple[str, ...]]

    @classmethod
    @abstractmethod
    def look(cls, options: Mapping[str, Any], drawing: Drawing) -> Graph: ...

    @classmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
        return cls.look(options, ON_CARD if options["spread"] == "auto" else ON_CARDS)

    @classmethod
    def finish_material(cls, material: Material, builder: parts.Builder | None = None) -> Material:
        material.diffuse_color, material.specular_intensity = BRIGHT_IN_SOLID_VIEW, 0  # type: ignore[assignment]
        return billboard.dress(material, builder)

    @classmethod
    def slack(cls, options: Mapping[str, Any]) -> float:
        """How far the mesh stands off the envelope, from 0 to a full rectangle at 1."""
        return 0.0

    @classmethod
    def build_for(cls, options: Mapping[str, Any]) -> body.Build:
        return body.Build(options["embers"], options["smoke"], options["spread"])

    @classmethod
    def stand_in_values(cls, values: Mapping[str, Any], *, had_target: bool) -> dict[str, Any] | None:
        spread = values.get("spread", "auto")
        if had_target:
            return {"spread": spread if spread in ("skin", "tops") else "surface"}
        return None if spread == "auto" else {}

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        values = values | {"spread": _spread(values, placement.target, cls.controls)}
        fire = cls(placement.new_object(cls.label, parts.carrier_mesh()))
        if placement.target:
            following.attach(fire.carrier, placement.target, following.with_top)
        fire.equip(values)
        return fire

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> tuple[Material, Callable[[str], Slot | None]]:
        form: Form = "solid" if values["spread"] == "skin" else "sheet"
        made = FireMaterial.create(name, cls.controls, cls.look(values, ON_ANY_MESH), values, form=form)
        return made.data, lambda name: made.slot(cls.controls.declared[name])

    @property
    def build(self) -> body.Build:
        stored = CardGroup(EffectModifier(self.carrier).group)
        embers, smoke, by_distance = map(bool, stored.build)
        return body.Build(embers, smoke, stored.spread, by_distance)

    @property
    def is_on_hull(self) -> bool:
        """One that was saved before 0.3.0 is, until its nodes are rebuilt."""
        return self.material is not None and billboard.node_of(self.material) is None

    def option(self, control: Control[Any]) -> Any:
        if control.name in body.Build._fields:
            return getattr(self.build, control.name)
        return super().option(control)

    @property
    def is_upright(self) -> bool:
        return bool(EffectModifier(self.carrier).get("upright"))

    @property
    def tracked(self) -> list[Object]:
        """One lean cannot suit the flames on several objects."""
        targets = following.of(self.carrier) if self.carrier.modifiers[1:] else []
        return targets if len(targets) == 1 else [self.carrier]

    def steady_height(self) -> float:
        return self.steady("height") * states.steady_scale(self.carrier)

    def rebuild(self, options: dict[str, Any]) -> None:
        if "spread" in options:
            spread = _spread(self.values() | options, following.of(self.carrier), self.controls)
            if "skin" in (spread, self["spread"]) and self.sharers():
                raise FireMaterialsError("This fire shares its material. Make it unique first.")
            options = options | {"spread": spread}
        if options.keys() - {"light", *steps.STEPS} and self.is_on_hull:
            material = self.whole_material()
            material.reform(self.graph(self.values()), self.form)
            billboard.dress(material.data)
        FireType.restructure(self, options)

    def fit_modifier(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        build, modifier = self.build_for(options), EffectModifier(self.carrier)
        if self.is_on_hull:
            if build != body.Build():
                modifier.follow({n: material.source(n) for n in body.FOLLOWED if modifier.slot(n)})
            return
        assign(billboard.node_of(material.data), "mute", build.spread == "skin")
        assign(self.carrier.lineart, "usage", "EXCLUDE")
        if modifier.modifier:
            modifier.unfollow(*body.FOLLOWED, "far_distance")
        # Its place among the inputs differs from one group to the next.
        glint = modifier.get("glint_object")
        if glint:
            modifier.set("glint_object", None)
        fit_body(modifier, build)
        modifier.set("glint_object", glint)
        modifier.set("slack", self.slack(options))
        self.follow_freestyle()
        if build != body.Build():
            modifier.follow({n: material.source(n) for n in body.FOLLOWED})
            modifier.set("ember_material", embers.material() if build.embers else None)
            modifier.set("smoke_material", smoke.material() if build.smoke else None)
            modifier.set("crisp_smoke", float(self.crisp_smoke))
            modifier.set("far_material", None)

    def follow_freestyle(self) -> None:
        if slot := EffectModifier(self.carrier).slot("freestyle"):
            change(slot, float(_is_freestyle_on()))

    def shows(self, control: Control[Any]) -> bool:
        if control.section == "Scatter":
            spread = self.build.spread
            unused = {"tops": ("count", "vertex_group"), "curve": ("vertex_group",)}.get(spread, ())
            return spread != "auto" and control.name not in unused
        return super().shows(control)

    def status(self) -> list[str]:
        build, node = self.build, FireMaterial(self.material).controls_node
        if node is None:
            return ["Its material was replaced"]
        layers, reads = 1 + build.embers + build.smoke, LookGroup(node.node_tree).reads + 2 * build.smoke
        return [f"{layers} layer{'s' * (layers > 1)}, {reads} texture reads"]

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(following.of(self.carrier), self.carrier)

    def portable(self) -> Card:
        fields = self.portable_fields()
        # Its lean from moving belongs to the shot.
        values = fields["values"] | {"trail": (0.0, 0.0)}
        if values["spread"] == "skin":
            raise FireMaterialsError(f"{self.name!r} is a hot surface, which has no card to export.")
        if "height" not in values:
            raise FireMaterialsError(f"{self.name!r} no longer has its Fire modifier.")
        return Card(
            **fields | {"values": values},
            notes=["One flame of the scattered fire was exported."] * self.build.is_scattered,
            look=self.look(values, ON_CARD),
            material=self.whole_material().data,
            slack=self.slack(values),
            random=self._object_random(),
            carving_images=self.carving_images,
        )

    def _object_random(self) -> float:
        """A hidden scattered fire has none."""
        if not self.build.is_scattered:
            return compat.object_random(self.carrier.name)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            parent, drawn = instance.parent, instance.object
            if parent and drawn and parent.original == self.carrier and drawn.type == "MESH":
                return instance.random_id % 2**32 / (2**32 - 1)
        return 0.0


def _spread(values: Mapping[str, Any], objects: Sequence[Object], controls: type[CardControls]) -> str:
    if objects:
        return scatter.choose(values["spread"], objects)
    for name, control in controls.declared.items():
        if (control.owner == SCATTER or name == "spread") and values.get(name, control.default) != control.default:
            raise FireMaterialsError(f"{name} is for a scattered fire. Add the fire with a target.")
    return "auto"
