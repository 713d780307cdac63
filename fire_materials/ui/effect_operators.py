"""Operators on the active effect, and the scene check's fixes."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ..core import finding
from ..core.checks import Check
from ..core.effect import handle_on
from ..core.targets import WITH_GEOMETRY
from ..errors import FireMaterialsError, unknown
from ..scene import stamps
from ..scene.colors import KELVIN_RANGE
from ..scene.transaction import atomic
from .common import Browsing, EnumItems, OnEffect, Operator, effect_of, held_effect, offer
from .waiting import Patient


class FIRE_MATERIALS_OT_remove(OnEffect, Operator):
    """Remove the effect and restore what it changed"""

    bl_idname = "fire_materials.remove"
    bl_label = "Remove Fire Effect"

    def run(self, context: Context) -> list[str]:
        effect = effect_of(self, context)
        effect.remove()
        return effect.notes


class FIRE_MATERIALS_OT_make_unique(OnEffect, Operator):
    """Give this duplicate a look and a light of its own"""

    bl_idname = "fire_materials.make_unique"
    bl_label = "Make Fire Effect Unique"

    def run(self, context: Context) -> None:
        effect_of(self, context).make_unique()


class FIRE_MATERIALS_OT_copy_to_selected(OnEffect, Operator):
    """Copy these settings, except seed and time offset, to the selected effects of the same type"""

    bl_idname = "fire_materials.copy_to_selected"
    bl_label = "Copy Fire Settings to Selected"

    def run(self, context: Context) -> list[str]:
        source = effect_of(self, context)
        selected = {effect for item in context.view_layer.objects.selected for effect in finding.on_object(item)}
        others = [handle_on(effect) for effect in selected if effect.type == source.type and effect != source.built]
        if not others:
            raise FireMaterialsError(f"Select another {source.built.label} as well.")
        with atomic():
            for other in others:
                other.copy_from(source)
        return [f"Copied to {len(others)} of the selected effects."]


class _OnControl(OnEffect):
    control: StringProperty(options={"HIDDEN"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return effect_of(properties, context).built.controls.named(properties.control).tooltip

    def set_control(self, context: Context, value: Any) -> list[str]:
        effect = held_effect(self, context)
        effect[self.control] = value
        return effect.notes


class FIRE_MATERIALS_OT_set_option(_OnControl, Patient):
    """Change an option of the effect"""

    bl_idname = "fire_materials.set_option"
    bl_label = "Set Fire Option"
    bl_options = {"UNDO", "INTERNAL"}

    value: StringProperty(options={"HIDDEN"})

    def run(self, context: Context) -> list[str]:
        return self.set_control(context, self.value)


class FIRE_MATERIALS_OT_fill_ramp(_OnControl, Patient):
    """Replace the ramp with the colours of a glowing body that cools toward the flame's tips"""

    bl_idname = "fire_materials.fill_ramp"
    bl_label = "Fill from Temperature"
    bl_options = {"REGISTER", "UNDO", "INTERNAL"}

    kelvin: IntProperty(
        name="Kelvin",
        description="Temperature of the core",
        default=2600,
        min=KELVIN_RANGE[0],
        max=KELVIN_RANGE[1],
        step=100,
    )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return cls.__doc__ or ""

    def invoke(self, context: Context, event: Event) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> list[str]:
        return self.set_control(context, f"{self.kelvin} K")


def _images(operator: Any, context: Context) -> EnumItems:
    usable = [image for image in bpy.data.images if image.type in ("IMAGE", "UV_TEST")]
    return offer("images", [(image.name_full, image.name_full, "") for image in usable])


class FIRE_MATERIALS_OT_pick_image(_OnControl, Patient):
    """Use an image that is already in this file"""

    bl_idname = "fire_materials.pick_image"
    bl_label = "Pick Image"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "image"

    image: EnumProperty(name="Image", items=_images)

    def invoke(self, context: Context, event: Event) -> Any:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> list[str]:
        return self.set_control(context, next((i for i in bpy.data.images if i.name_full == self.image), None))


def _pickable(context: Context) -> dict[str, tuple[str, str, list[Any]]]:
    """By identifier: a label, an icon, and what it stands for."""
    solids = [item for item in context.scene.objects if item.type in WITH_GEOMETRY and not stamps.is_stamped(item)]
    found = {"selected": ("Selected Objects", "RESTRICT_SELECT_OFF", [item for item in solids if item.select_get()])}
    for icon, listed in (("OUTLINER_COLLECTION", context.scene.collection.children_recursive), ("OBJECT_DATA", solids)):
        found |= {f"{icon} {item.name_full}": (item.name_full, icon, [item]) for item in listed}
    return {key: entry for key, entry in found.items() if entry[2]}


def _objects(operator: Any, context: Context) -> EnumItems:
    entries = enumerate(_pickable(context).items())
    return offer("objects", [(key, label, "", icon, number) for number, (key, (label, icon, _)) in entries])


class FIRE_MATERIALS_OT_pick_objects(_OnControl, Patient):
    """Add an object or a collection to the list"""

    bl_idname = "fire_materials.pick_objects"
    bl_label = "Pick Objects"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "picked"

    picked: EnumProperty(name="Objects", items=_objects)

    def invoke(self, context: Context, event: Event) -> Any:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> list[str]:
        _, _, picked = _pickable(context)[self.picked]
        return self.set_control(context, [*held_effect(self, context)[self.control], *picked])


class FIRE_MATERIALS_OT_open_image(Browsing, _OnControl, Patient):
    """Open an image file, or a folder of them, and pack it"""

    bl_idname = "fire_materials.open_image"
    bl_label = "Open Image"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: StringProperty(subtype="FILE_PATH")
    filter_image: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: Context) -> list[str]:
        return self.set_control(context, self.filepath)


class FIRE_MATERIALS_OT_act(OnEffect, Operator):
    """Run one of the effect's own actions"""

    bl_idname = "fire_materials.act"
    bl_label = "Fire Effect Action"
    bl_options = {"UNDO", "INTERNAL"}

    method: StringProperty(options={"HIDDEN"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        action = effect_of(properties, context).actions.get(properties.method)
        return action.tooltip if action else ""

    def run(self, context: Context) -> list[str]:
        effect = effect_of(self, context)
        if self.method not in effect.actions:
            raise unknown("action", self.method, effect.actions)
        getattr(effect, self.method)()
        return effect.notes


def view_shading(context: Context) -> Any:
    return getattr(context.space_data, "shading", None)


def _check(name: str) -> Check:
    checks = finding.checks(in_file_only=False)
    if name not in checks:
        raise unknown("check", name, checks)
    return checks[name]


class FIRE_MATERIALS_OT_fix(Operator):
    """Fix something in the scene that would spoil the picture"""

    bl_idname = "fire_materials.fix"
    bl_label = "Fix Scene for Fire"
    bl_options = {"UNDO", "INTERNAL"}

    check: StringProperty(options={"HIDDEN"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        check = _check(properties.check)
        return f"{check.problem}.\n{check.tooltip}"

    def run(self, context: Context) -> None:
        check = _check(self.check)
        if check.fails(context.scene, view_shading(context)):
            check.fix(context.scene, view_shading(context))
