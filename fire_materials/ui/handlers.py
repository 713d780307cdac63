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
    scene, groups = current.scene(), [ModifierGroup(item.id) for item in imported.import_items]
    if scene.is_editable and any(group.layers for group in groups):
        with notes.collected() as told:
            if checks.BOUNCES.fails(scene, None):
                settings.allow_transparency(scene)
            settings.raise_to(scene, settings.SURE_BOUNCES, max(group.sure_layers for group in groups))
        if told:
            print("Fire Materials:", *told)
