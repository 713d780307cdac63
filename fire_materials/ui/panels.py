"""The Fire tab of the sidebar."""

from typing import Any

import bpy
from bpy.types import Context, Scene

from ..core import finding, pictures, registry
from ..core.effect import Effect, handle_on
from ..scene import current, stamps
from . import browser
from .add_operator import add_button
from .burn_operators import active_strip, draw_reveal_buttons
from .common import about, current_effects, is_on_objects, title
from .effect_layout import draw_effect
from .effect_operators import view_shading
from .waiting import draw_progress


class Sidebar(bpy.types.Panel):
    bl_space_type: Any = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Fire"


class FIRE_MATERIALS_PT_add(Sidebar):
    bl_label = "Add"

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        row = layout.row(align=True)
        row.scale_y = 1.3
        add_button(row, next(iter(registry.types().values())), icon="ADD")
        row.popover("FIRE_MATERIALS_PT_browser", text="Browse")
        row.menu("FIRE_MATERIALS_MT_add", text="", icon="COLLAPSEMENU")
        draw_progress(layout)


class FIRE_MATERIALS_PT_check(Sidebar):
    bl_label = "Scene Check"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return any(tree.users and stamps.is_stamped(tree) for tree in bpy.data.node_groups)

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        failing = {
            key: check for key, check in finding.checks().items() if check.fails(context.scene, view_shading(context))
        }
        column = layout.column(align=True)
        for key, check in failing.items():
            column.operator("fire_materials.fix", text=check.remedy, icon="ERROR").check = key
        if not failing:
            layout.label(text="Nothing to fix", icon="CHECKMARK")


class FIRE_MATERIALS_PT_effect(Sidebar):
    bl_label = "Effect"

    def draw_header_preset(self, context: Context) -> None:
        layout: Any = self.layout
        layout.emboss = "NONE"
        layout.menu("FIRE_MATERIALS_MT_in_scene", text="", icon="VIEWZOOM")

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        effects = current_effects(context)
        on_scene = [effect for effect in effects if not is_on_objects(effect)]
        on_object = [effect for effect in effects if is_on_objects(effect)]
        # Below an object's controls it would be out of sight.
        draw_effects(layout, on_scene, closed=bool(on_object))
        draw_effects(layout, on_object)
        if not on_object:
            layout.menu("FIRE_MATERIALS_MT_in_scene", icon="VIEWZOOM")


def draw_effects(layout: Any, effects: list[Effect[Any]], *, closed: bool = False) -> None:
    for effect in effects:
        header, body = layout.panel(f"fire_materials_{effect.type}{'_aside' * closed}", default_closed=closed)
        header.label(text=title(effect.built), translate=False)
        if body:
            draw_effect(about(body, effect), effect)
            if not is_on_objects(effect):
                draw_reveal_buttons(body, effect)


class FIRE_MATERIALS_PT_batch(Sidebar):
    bl_label = "Library and Recipes"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.operator("fire_materials.build_library", icon="ASSET_MANAGER")
        layout.operator("fire_materials.write_recipe", icon="FILE_TEXT")


def _burns(scene: Scene) -> list[Any]:
    return list(map(handle_on, pictures.main_type().on_scene(scene)))


class FIRE_MATERIALS_PT_compositor(Sidebar):
    bl_space_type = "NODE_EDITOR"
    bl_label = "Burn"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return getattr(context.space_data, "tree_type", "CompositorNodeTree") == "CompositorNodeTree"

    def draw(self, context: Context) -> None:
        if burns := [burn for burn in _burns(current.scene()) if burn.built.node]:
            draw_effects(self.layout, burns)
        else:
            browser.draw_thumbnails(self.layout, browser.entries(pictures.main_type()), 2)


class FIRE_MATERIALS_PT_sequencer(Sidebar):
    bl_space_type = "SEQUENCE_EDITOR"
    bl_label = "Burn"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return active_strip(context) is not None

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        strip = active_strip(context)
        # The sequencer may be editing another scene than the window's.
        layout.context_pointer_set("scene", strip.id_data)
        if burns := [burn for burn in _burns(strip.id_data) if strip in burn.built.strips]:
            draw_effects(layout, burns)
        else:
            layout.operator_menu_enum("fire_materials.burn_strip", "preset")
