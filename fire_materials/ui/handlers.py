"""What the add-on does unasked. No look depends on it."""

from typing import Any

import bpy

from ..scene import settings, stamps
from ..scene.checks import CHECKS


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def pack_paintings(*_: object) -> None:
    """Blender saves a file without the strokes in its images."""
    for image in bpy.data.images:
        if image.is_dirty and stamps.field(image, "painted"):
            image.pack()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def allow_dropped_transparency(imported: Any, *_: object) -> None:
    """An asset cannot raise Cycles' transparent bounces, as adding its effect would."""
    scene: Any = bpy.context.scene
    is_see_through = any(stamps.field(item.id, "layers") for item in imported.import_items)
    if is_see_through and scene.is_editable and CHECKS["BOUNCES"].fails(scene, None):
        print("Fire Materials:", *settings.allow_transparency(scene))
