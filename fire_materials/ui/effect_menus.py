"""The drop-down menus of the Effect panel.

`operator_menu_enum` cannot serve: it lists its items before the operator is told which effect or control is meant.
"""

from typing import Any

import bpy
from bpy.props import IntProperty
from bpy.types import Context

from ..core import finding
from ..errors import FireMaterialsError
from ..graph.groups import label_of
from ..scene import current
from .add_operator import preset_items
from .common import CONTROL, Operator, button, drawn_effect, title


class FIRE_MATERIALS_MT_presets(bpy.types.Menu):
    """Give the effect a preset's look"""

    bl_label = "Presets"

    def draw(self, context: Context | None) -> None:
        effect = drawn_effect(context)
        for name, label, _, icon, _ in preset_items(type(effect.built)):
            picture = {"icon_value" if isinstance(icon, int) else "icon": icon}
            button(self.layout, "apply_preset", effect, text=label, **picture).preset = name


class FIRE_MATERIALS_MT_choices(bpy.types.Menu):
    bl_label = "Choices"

    def draw(self, context: Context | None) -> None:
        effect = drawn_effect(context)
        control: Any = effect.built.controls.named(getattr(context, CONTROL))
        for name in control.choices:
            properties = button(self.layout, "set_option", effect, text=label_of(name))
            properties.control, properties.value = control.name, name


class FIRE_MATERIALS_MT_in_scene(bpy.types.Menu):
    """Go to one of this scene's effects"""

    bl_label = "In This Scene"

    def draw(self, context: Context | None) -> None:
        layout: Any = self.layout
        on_objects = [
            (number, effect) for number, effect in enumerate(finding.in_scene(current.scene())) if effect.object
        ]
        for number, effect in on_objects:
            layout.operator("fire_materials.select", text=title(effect), translate=False).number = number
        if not on_objects:
            layout.label(text="No object has an effect")


class FIRE_MATERIALS_OT_select(Operator):
    """Select this effect's object, to show its controls"""

    bl_idname = "fire_materials.select"
    bl_label = "Select Fire Effect"
    bl_options = {"UNDO", "INTERNAL"}

    number: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Go to Object Mode first")
        return context.mode == "OBJECT"

    def run(self, context: Context) -> None:
        chosen = list(finding.in_scene(current.scene()))[self.number : self.number + 1]
        if not chosen or not current.activate(chosen[0].object):
            raise FireMaterialsError("That effect is not in this view layer.")
