"""The scene's unit scale. Blender stores and renders plain units, and only shows them as metres."""

from typing import Any

import bpy

from .slots import plain


def metre(scene: Any = None) -> float:
    """Blender units in a metre of a scene, the current one by default: 100 at a unit scale of 0.01."""
    units = (scene or bpy.context.scene).unit_settings  # type: ignore[union-attr]
    return 1.0 if units.system == "NONE" else 1 / plain(units.scale_length)
