"""Everything that enabling the add-on registers. The effects themselves load on first use."""

from typing import Any

import bpy

from ..core import watcher
from . import (
    add_operator,
    batch_operators,
    browser,
    burn_operators,
    effect_menus,
    effect_operators,
    export_panel,
    handles,
    menus,
    panels,
    preset_operators,
    thumbnails,
    waiting,
)

CLASSES: tuple[Any, ...] = (
    add_operator.FIRE_MATERIALS_OT_add,
    effect_operators.FIRE_MATERIALS_OT_remove,
    effect_operators.FIRE_MATERIALS_OT_make_unique,
    effect_operators.FIRE_MATERIALS_OT_copy_to_selected,
    effect_operators.FIRE_MATERIALS_OT_set_option,
    effect_operators.FIRE_MATERIALS_OT_fill_ramp,
    effect_operators.FIRE_MATERIALS_OT_pick_image,
    effect_operators.FIRE_MATERIALS_OT_pick_objects,
    effect_operators.FIRE_MATERIALS_OT_open_image,
    effect_operators.FIRE_MATERIALS_OT_act,
    effect_operators.FIRE_MATERIALS_OT_fix,
    preset_operators.FIRE_MATERIALS_OT_apply_preset,
    preset_operators.FIRE_MATERIALS_OT_save_preset,
    preset_operators.FIRE_MATERIALS_OT_rename_preset,
    preset_operators.FIRE_MATERIALS_OT_delete_preset,
    burn_operators.FIRE_MATERIALS_OT_burn_strip,
    burn_operators.FIRE_MATERIALS_OT_reveal_movie,
    burn_operators.FIRE_MATERIALS_OT_reveal_scene,
    batch_operators.FIRE_MATERIALS_OT_write_recipe,
    batch_operators.FIRE_MATERIALS_OT_build_library,
    effect_menus.FIRE_MATERIALS_OT_select,
    effect_menus.FIRE_MATERIALS_MT_presets,
    effect_menus.FIRE_MATERIALS_MT_choices,
    effect_menus.FIRE_MATERIALS_MT_in_scene,
    waiting.FIRE_MATERIALS_OT_cancel,
    browser.FIRE_MATERIALS_PG_browser,
    browser.FIRE_MATERIALS_PT_browser,
    handles.FIRE_MATERIALS_GGT_handles,
    panels.FIRE_MATERIALS_PT_add,
    panels.FIRE_MATERIALS_PT_check,
    panels.FIRE_MATERIALS_PT_effect,
    panels.FIRE_MATERIALS_PT_compositor,
    panels.FIRE_MATERIALS_PT_sequencer,
    export_panel.FIRE_MATERIALS_OT_export_flipbook,
    export_panel.FIRE_MATERIALS_OT_export_godot,
    export_panel.FIRE_MATERIALS_OT_add_flipbook_card,
    export_panel.FIRE_MATERIALS_PT_export,
    panels.FIRE_MATERIALS_PT_batch,
    menus.FIRE_MATERIALS_MT_add,
    menus.FIRE_MATERIALS_MT_effect,
)
_MENU_ENTRIES = (
    ("VIEW3D_MT_add", menus.in_add_menu),
    ("VIEW3D_MT_object", menus.in_object_menu),
    ("TOPBAR_MT_file_export", menus.in_export_menu),
)

_commands: list[Any] = []


def _run_command(arguments: list[str]) -> int:
    from ..batch.cli import main

    return main(arguments)


def register() -> None:
    for item in CLASSES:
        bpy.utils.register_class(item)
    bpy.types.WindowManager.fire_materials = bpy.props.PointerProperty(type=browser.FIRE_MATERIALS_PG_browser)  # type: ignore[attr-defined]
    for menu, entry in _MENU_ENTRIES:
        getattr(bpy.types, menu).append(entry)
    watcher.install()
    _commands.append(bpy.utils.register_cli_command("fire_materials", _run_command))


def unregister() -> None:
    while _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
    watcher.uninstall()
    for menu, entry in _MENU_ENTRIES:
        getattr(bpy.types, menu).remove(entry)
    del bpy.types.WindowManager.fire_materials  # type: ignore[attr-defined]
    for item in reversed(CLASSES):
        bpy.utils.unregister_class(item)
    add_operator.forget_presets()
    thumbnails.release()
