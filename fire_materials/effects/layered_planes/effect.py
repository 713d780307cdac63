"""A stack on a new plane, on the user's surface, or fitted to a model."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import bpy

from ...errors import FireMaterialsError
from ...scene import parts, settings
from ...scene.slots import Slot
from ...scene.transaction import atomic
from ..base import Action, AddButton, Effect
from ..controls import Control
from ..placement import OBJECT_ARGUMENTS, Placement
from . import checks, filling, hiding, report, sources
from .controls import MOST_LAYERS, StackControls
from .geometry import Base
from .stack import Stack

if TYPE_CHECKING:
    from ...scene.stage import Stage


class LayeredPlanes(Effect):
    type = "layered_planes"
    label = "Layered Planes"
    description = "A solid-looking grate or plate from a few cut-out planes"
    controls = StackControls
    default_preset = "catwalk"
    order = 60
    arguments = (*OBJECT_ARGUMENTS, "target")
    settings_used = (settings.TRANSPARENT_BOUNCES, settings.SURE_BOUNCES)
    buttons = (
        AddButton(),
        AddButton("Stack on Selected", "Turn each selected surface into a stack of cut-out layers", True),
        AddButton("Bake Selected to Layers", "Fit a stack to the selected model and bake it", True, {"bake": "slices"}),
    )
    actions = (
        Action("refresh", "Refresh", "Read the model, image or UVs again after a change", icon="FILE_REFRESH"),
        Action("make_plain", "Make Plain Mesh", "Make a copy that exports to glTF, and hide the stack", icon="EXPORT"),
    )

    def __init__(self, carrier: Any) -> None:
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
        effect.notes += settings.allow_transparency(placement.scene)
        # Otherwise Cycles drops bounced light at random at each layer, and stacks come out grainy.
        effect.notes += settings.raise_to(placement.scene, settings.SURE_BOUNCES, MOST_LAYERS)
        return effect

    @classmethod
    def _on(cls, carrier: Any, base: Base, values: dict[str, Any]) -> Self:
        Stack.attach(carrier, base, type=cls.type, **{n: values[n] for n in ("pattern", "image", "resolution")})
        effect = cls(carrier)
        effect.write(values | cls._unless_given(filling.read_cut_out(effect._stack), values))
        filling.read_uvs(effect._stack)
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
        Stack.attach(carrier, Base.MODEL, type=cls.type, bake=values["bake"], resolution=values["resolution"])
        effect.write(values | cls._unless_given(filling.take_bake(effect._stack, baked), values), required=True)
        sources.remember(carrier, {model: hiding.hide(model) if in_place else 0 for model in models})
        if in_place:
            effect.notes.append("Hid the model. Remove shows it again.")
            hiding.select_stand_in(carrier)
        return effect

    @classmethod
    def _unless_given(cls, suggested: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
        """The suggestions for controls that the caller left out, whose values are a preset's very objects."""
        shelf = cls.shelf()
        stock = [cls.controls.defaults(), *(shelf.load(name).values for name in shelf.built_in())]
        return {name: value for name, value in suggested.items() if any(values[name] is s.get(name) for s in stock)}

    def slot(self, control: Control[Any]) -> Slot | None:
        return self._stack.slot(control.name)

    def option(self, control: Control[Any]) -> Any:
        return self._stack.recorded(control.name, control.default)

    def restructure(self, options: dict[str, Any]) -> None:
        is_baked = self._stack.base is Base.MODEL
        if "bake" in options and (not is_baked or options["bake"] == "off"):
            raise FireMaterialsError("A stack cannot start or stop being baked. Add a new one, with a target to bake.")
        if is_baked:
            checks.no_image_on_a_model(options.get("image"))
        self._stack.record(**options)
        if is_baked and options.keys() & {"bake", "resolution"}:
            filling.bake_again(self._stack, self.values())
        elif not is_baked and options.keys() & {"pattern", "image"}:
            suited, defaults = filling.read_cut_out(self._stack), self.controls.defaults()
            self.write({name: value for name, value in suited.items() if self[name] == defaults[name]})

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if not required and self._stack.base is Base.MODEL:
            values = {name: values[name] for name in ("color", "metallic", "roughness") if name in values}
        super().write(values, required=required)

    def dismantle(self) -> None:
        sources.release(self.carrier)
        if self._stack.base is Base.SURFACE:
            hiding.show(self.carrier, self._stack.recorded("hidden", 0))
            self._stack.detach()
        else:
            parts.delete_object(self.carrier)

    def shows(self, control: Control[Any]) -> bool:
        base, has_image = self._stack.base, self._stack.recorded("image") is not None
        if control.name in ("bake", "resolution"):
            return base is Base.MODEL
        if control.name in ("width", "length", "frame"):
            return base is Base.PLANE
        if control.name in ("image", "image_repeats", "pattern", "pattern_size"):
            return base is not Base.MODEL and (control.name == "image" or control.name.startswith("image") == has_image)
        return True

    def status(self) -> list[str]:
        if self._stack.modifier is None:
            return ["Its modifier was deleted or applied"]
        before, after, angle = self.report()
        lines = [f"Triangles: {before:,} to {after:,}", f"Layers show below {angle:.0f}°"]
        if self["bake"] == "slices" and (slices := int(self._stack.get("atlas")[2])) != self["layers"]:
            lines.append(f"Slices baked: {slices}")
        return lines

    def remember_preset(self, name: str) -> None:
        # A fresh bake looks like its model, whichever preset the call named.
        is_fresh_bake = self._stack.base is Base.MODEL and self._stack.recorded("preset") is None
        super().remember_preset("" if is_fresh_bake else name)
        while self._added_with:
            self._added_with.pop().remember_preset(name)

    @property
    def _stack(self) -> Stack:
        return Stack(self._alive())

    @property
    def material(self) -> Any:
        """The Blender material that draws the layers."""
        return self._stack.get("material")

    @property
    def sources(self) -> list[Any]:
        """The objects it was baked from, less any that have been deleted."""
        return list(sources.recall(self._alive()))

    def report(self) -> report.Report:
        """Triangles before and after, and the angle at which the layers begin to show."""
        return report.measure(self._stack)

    def refresh(self) -> None:
        """Bakes the model again, with a slice for each layer, or reads the image and the UVs again."""
        self._editable()
        self.notes = []
        with atomic():
            if self._stack.base is Base.MODEL:
                filling.bake_again(self._stack, self.values())
            else:
                filling.read_cut_out(self._stack)
                filling.read_uvs(self._stack)
        parts.sweep()

    def make_plain(self) -> Any:
        """Returns a new object that needs no modifier and exports to glTF. The stack is hidden, and kept."""
        # It needs numpy, which would slow the enabling of the add-on.
        from . import plain

        self._editable()
        with atomic():
            made = plain.stand_in(self._stack)
        for setting in self.settings_used:
            settings.keep(bpy.context.scene, setting)
        hiding.select_stand_in(made)
        self.notes = [f"Made {made.name!r} and hid the stack."]
        return made
