"""A stack on a new plane, on the user's surface, or fitted to a model."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import bpy
from bpy.types import Object

from ...core import catching_up, derived
from ...core.abilities import AddButton, AssetForm, Reach, Whereabouts
from ...core.contract import EffectType
from ...core.controls import Control
from ...core.derived import SceneNeed
from ...core.placement import OBJECT_ARGUMENTS, Placement
from ...errors import FireMaterialsError
from ...scene import notes, parts, settings
from ...scene.slots import Slot
from ...scene.stamps import Carrier
from . import checks, filling, hiding, report, sources, upkeep
from .controls import MOST_LAYERS, StackControls
from .geometry import Base
from .handle import LayeredPlanesEffect
from .stack import Stack

if TYPE_CHECKING:
    from ...scene.stage import Stage

_USUAL_BOUNCES = 8


class LayeredPlanes(EffectType):
    type = "layered_planes"
    label = "Layered Planes"
    description = "A solid-looking grate or plate from a few cut-out planes"
    controls = StackControls
    default_preset = "catwalk"
    purpose = "Grates and Fences"
    order = 60
    arguments = (*OBJECT_ARGUMENTS, "target")
    settings_used = (settings.TRANSPARENT_BOUNCES, settings.SURE_BOUNCES)
    buttons = (
        AddButton(),
        AddButton("Stack on Selected", "Turn each selected surface into a stack of cut-out layers", True),
        AddButton("Bake Selected to Layers", "Fit a stack to the selected model and bake it", True, {"bake": "slices"}),
    )
    reach = Reach.PARTS
    handle = LayeredPlanesEffect
    derived = (upkeep.FILLING,)
    # An asset cannot raise the scene's limit on transparent bounces, past which Cycles draws the holes black.
    asset = AssetForm(adjust=lambda values: {"layers": min(values["layers"], _USUAL_BOUNCES)})

    def __init__(self, carrier: Object) -> None:
        super().__init__(carrier)
        self._added_with: list[LayeredPlanes] = []

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        stage.add_floor()
        stage.add_sun(4.0)
        stage.set_sky((0.3, 0.35, 0.44))
        stage.elevation, stage.azimuth, stage.margin = math.radians(48), math.radians(28), 1.04
        arguments.setdefault("location", (0, 0, 0.16))

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        if values["bake"] != "off":
            effect = cls._from_model(values, placement)
        elif placement.target:
            checks.surfaces(placement, values["layers"])
            effect, *others = [cls._on(surface, Base.SURFACE, values) for surface in placement.target]
            effect._added_with += others
        else:
            carrier = placement.new_object(cls.label, parts.part(bpy.data.meshes.new(cls.label)))
            effect = cls._on(carrier, Base.PLANE, values)
        for need in effect.scene_needs():
            need.meet(placement.scene)
        return effect

    def scene_needs(self) -> list[SceneNeed]:
        # Without the second, Cycles drops bounced light at random at each layer, and stacks come out grainy.
        return [settings.ENOUGH_BOUNCES, settings.Need(settings.SURE_BOUNCES, MOST_LAYERS)]

    @classmethod
    def tidy_scenes(cls) -> None:
        sources.show_abandoned()

    @classmethod
    def _on(cls, carrier: Object, base: Base, values: dict[str, Any]) -> Self:
        Stack.attach(carrier, base, **{n: values[n] for n in ("pattern", "image", "resolution")})
        Carrier(carrier).type = cls.type
        effect = cls(carrier)
        effect.write(values | cls._unless_given(filling.read_cut_out(effect.stack), values))
        filling.read_uvs(effect.stack)
        return effect

    @classmethod
    def _from_model(cls, values: dict[str, Any], placement: Placement) -> Self:
        checks.no_image_on_a_model(values["image"])
        models = sources.among(placement.target)
        baked = filling.bake(models, values)
        carrier = placement.new_object(f"{models[0].name} Layers", filling.outline_mesh(baked, models[0].name))
        in_place = placement.location is None and placement.parent is None
        if in_place:
            carrier.location = baked.placement.translation
        if placement.rotation is None and placement.parent is None:
            carrier.rotation_euler = baked.placement.to_euler()
        effect = cls(carrier)
        Stack.attach(carrier, Base.MODEL, bake=values["bake"], resolution=values["resolution"])
        Carrier(carrier).type = cls.type
        effect.write(values | cls._unless_given(filling.take_bake(effect.stack, baked), values), required=True)
        sources.remember(carrier, {model: hiding.hide(model) if in_place else 0 for model in models})
        if in_place:
            notes.tell("Hid the model. Remove shows it again.")
            hiding.select_stand_in(carrier)
        return effect

    @classmethod
    def _unless_given(cls, suggested: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
        """The suggestions for controls that the caller left out, whose values are a preset's very objects."""
        store = cls.presets()
        stock = [cls.controls.defaults(), *(store.load(name).values for name in store.built_in())]
        return {name: value for name, value in suggested.items() if any(values[name] is s.get(name) for s in stock)}

    def slot(self, control: Control[Any]) -> Slot | None:
        return self.stack.slot(control.name)

    def option(self, control: Control[Any]) -> Any:
        return getattr(self.stack.record, control.name) or control.default

    def restructure(self, options: dict[str, Any]) -> None:
        is_baked = self.stack.base is Base.MODEL
        if "bake" in options and (not is_baked or options["bake"] == "off"):
            raise FireMaterialsError("A stack cannot start or stop being baked. Add a new one, with a target to bake.")
        if is_baked:
            checks.no_image_on_a_model(options.get("image"))
        self.stack.record.update(**options)
        if is_baked and options.keys() & {"bake", "resolution"}:
            upkeep.FILLING.renew(self)
        elif not is_baked and options.keys() & {"pattern", "image"}:
            suited, defaults = filling.read_cut_out(self.stack), self.controls.defaults()
            self.write({name: value for name, value in suited.items() if self[name] == defaults[name]})

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if not required and self.stack.base is Base.MODEL:
            values = {name: values[name] for name in ("color", "metallic", "roughness") if name in values}
        super().write(values, required=required)

    def dismantle(self) -> None:
        sources.release(self.carrier)
        if self.stack.base is Base.SURFACE:
            hiding.show(self.carrier, self.stack.record.hidden)
            self.stack.detach()
        else:
            parts.delete_object(self.carrier)

    def shows(self, control: Control[Any]) -> bool:
        base, has_image = self.stack.base, self.stack.record.image is not None
        if control.name in ("bake", "resolution"):
            return base is Base.MODEL
        if control.name in ("width", "length", "frame"):
            return base is Base.PLANE
        if control.name in ("image", "image_repeats", "pattern", "pattern_size"):
            return base is not Base.MODEL and (control.name == "image" or control.name.startswith("image") == has_image)
        return True

    def status(self) -> list[str]:
        if self.stack.modifier is None:
            return ["Its modifier was deleted or applied"]
        before, after, angle = report.measure(self.stack)
        return [f"Triangles: {before:,} to {after:,}", f"Layers show below {angle:.0f}°"]

    def remember_preset(self, name: str) -> None:
        # A fresh bake looks like its model, whichever preset the call named.
        is_fresh_bake = self.stack.base is Base.MODEL and Carrier(self.carrier).preset is None
        super().remember_preset("" if is_fresh_bake else name)
        while self._added_with:
            other = self._added_with.pop()
            other.remember_preset(name)
            derived.start(other)
            catching_up.expect(other)

    def whereabouts(self) -> Whereabouts:
        # It suits unnamed controls to its image or model.
        names_all = bool(self["image"]) or self["bake"] != "off"
        if self.stack.base is Base.SURFACE:
            return Whereabouts([self.carrier], names_all_controls=names_all)
        models = sources.recall(self.carrier)
        # Only a bake that is given no place hides its model.
        hides_model = any(models.values())
        is_in_place = hides_model and not self.carrier.parent and sources.is_centred_on(self.carrier, list(models))
        if hides_model and not is_in_place:
            notes.tell(f"Rebuilding {self.name!r} will leave its model visible.")
        return Whereabouts(list(models), self.carrier, is_in_place, names_all)

    @property
    def stack(self) -> Stack:
        return Stack(self.carrier)
