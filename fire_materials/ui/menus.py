"""Entries in the Add and Object menus, which is also where operator search finds them."""

from typing import Any

import bpy
from bpy.types import Context

from ..core import registry
from .add_operator import add_button
from .common import about, button, current_effects, is_on_objects, title


class FIRE_MATERIALS_MT_add(bpy.types.Menu):
    bl_label = "Fire"

    def draw(self, context: Context | None) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("wm.call_panel", text="Browse Presets...", icon="VIEWZOOM").name = "FIRE_MATERIALS_PT_browser"
        for kind in registry.types().values():
            layout.separator()
            for index in range(len(kind.buttons)):
                add_button(layout, kind, index)
        layout.separator()
        layout.operator("fire_materials.build_library")


class FIRE_MATERIALS_MT_effect(bpy.types.Menu):
    bl_label = "Fire Effect"

    def draw(self, context: Context | None) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        for effect in current_effects(context):
            column, name = about(layout.column(), effect), title(effect.built)
            column.menu("FIRE_MATERIALS_MT_presets", text=f"Presets of {name}")
            button(column, "save_preset", effect, text=f"Save {name} as Preset")
            if is_on_objects(effect):
                button(column, "copy_to_selected", effect, text=f"Copy {name} to Selected")
            if effect.built.needs_own_copy():
                button(column, "make_unique", effect, text=f"Make {name} Unique")
            button(column, "remove", effect, text=f"Remove {name}")
            layout.separator()
        layout.menu("FIRE_MATERIALS_MT_in_scene")


def in_add_menu(menu: Any, context: Context) -> None:
    menu.layout.menu("FIRE_MATERIALS_MT_add", icon="OUTLINER_OB_VOLUME")


def in_export_menu(menu: Any, context: Context) -> None:
    menu.layout.operator("fire_materials.write_recipe", text="Fire Recipe (.toml)")


def in_object_menu(menu: Any, context: Context) -> None:
    menu.layout.menu("FIRE_MATERIALS_MT_effect")
