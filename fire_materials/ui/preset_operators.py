"""Applying presets, and managing the user's own."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ..core.effect import name_preset
from ..errors import FireMaterialsError, slug
from ..graph.groups import label_of
from .add_operator import preset_items
from .common import EnumItems, OnEffect, Operator, effect_of


def _presets(operator: Any, context: Context) -> EnumItems:
    try:
        return preset_items(type(effect_of(operator, context).built)) if context else []
    except FireMaterialsError:
        return []


class FIRE_MATERIALS_OT_apply_preset(OnEffect, Operator):
    """Give the effect a preset's look. Amount, seed, loop and wind stay"""

    bl_idname = "fire_materials.apply_preset"
    bl_label = "Apply Fire Preset"

    preset: EnumProperty(name="Preset", items=_presets)

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        look = effect_of(properties, context).built.presets().description(properties.preset).rstrip(".")
        return ". ".join(filter(None, (look, "Amount, seed, loop and wind stay")))

    def run(self, context: Context) -> list[str]:
        effect = effect_of(self, context)
        effect.apply_preset(self.preset)
        return effect.notes


class _Naming(OnEffect):
    bl_property = "name"

    name: StringProperty(name="Name", description="Letters, digits and spaces", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Any:
        effect = effect_of(self, context)
        self.name = label_of(effect.preset if effect.preset in effect.built.presets().own() else f"my {effect.preset}")
        return context.window_manager.invoke_props_dialog(self)  # type: ignore[arg-type]


class FIRE_MATERIALS_OT_save_preset(_Naming, Operator):
    """Save these settings as a preset of your own"""

    bl_idname = "fire_materials.save_preset"
    bl_label = "Save Fire Preset"
    bl_options = {"UNDO"}

    overwrite: BoolProperty(name="Overwrite", description="Replace your preset of that name", options={"SKIP_SAVE"})

    def run(self, context: Context) -> list[str]:
        stored = effect_of(self, context).save_preset(self.name, overwrite=self.overwrite)
        return [f"Saved the preset {label_of(stored)}."]


class FIRE_MATERIALS_OT_rename_preset(_Naming, Operator):
    """Rename your preset that this effect uses"""

    bl_idname = "fire_materials.rename_preset"
    bl_label = "Rename Fire Preset"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        effect = effect_of(self, context)
        effect.built.presets().rename(effect.preset, self.name)
        name_preset(effect, slug(self.name))


class FIRE_MATERIALS_OT_delete_preset(OnEffect, Operator):
    """Delete your preset that this effect uses. Effects keep their look"""

    bl_idname = "fire_materials.delete_preset"
    bl_label = "Delete Fire Preset"
    bl_options = {"UNDO"}

    def invoke(self, context: Context, event: Event) -> Any:
        message = f"{label_of(effect_of(self, context).preset)} is deleted from disk. Undo does not bring it back."
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Delete")

    def run(self, context: Context) -> None:
        effect = effect_of(self, context)
        effect.built.presets().delete(effect.preset)
        name_preset(effect, "")
