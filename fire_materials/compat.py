"""Every difference between Blender 4.5 and 5.2."""

import atexit
import sys
from typing import Any

import bpy

IS_5 = bpy.app.version >= (5, 0, 0)

EEVEE = "BLENDER_EEVEE" if IS_5 else "BLENDER_EEVEE_NEXT"


def enable_nodes(data: Any) -> Any:
    """The node tree of a material or world."""
    if not IS_5:
        data.use_nodes = True
    return data.node_tree


def modifier_input(modifier: Any, identifier: str) -> tuple[Any, str]:
    """The struct and the property path that hold an input of a geometry nodes modifier."""
    if IS_5:
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def set_file_format(image_settings: Any, file_format: str) -> None:
    if IS_5:
        image_settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    image_settings.file_format = file_format


def _release_bpy_at_exit() -> None:
    """The bpy 4.5 module hangs at exit while anything holds it, as typing's caches do through our classes.

    Python empties each module that is still alive at exit, so each is made to live as long as its globals.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{__package__}."):
            vars(module)["__itself__"] = module


if not IS_5 and not bpy.app.binary_path:
    atexit.register(_release_bpy_at_exit)
