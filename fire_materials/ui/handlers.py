"""What the add-on does unasked. No look depends on it."""

from typing import Any

import bpy

from ..core import checks
from ..scene import current, notes, paintings, settings
from ..scene.modifiers import ModifierGroup


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def pack_paintings(*_: object) -> None:
    paintings.pack_all()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def allow_dropped_transparency(imported: Any, *_: object) -> None:
    """An asset cannot raise Cycles' transparent bounces, as adding its effect would."""
    scene = current.scene()
    is_see_through = any(ModifierGroup(item.id).layers for item in imported.import_items)
    if is_see_through and scene.is_editable and checks.BOUNCES.fails(scene, None):
        with notes.collected() as told:
            settings.allow_transparency(scene)
        print("Fire Materials:", *told)
