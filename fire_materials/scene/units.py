"""The scene's unit scale. Blender stores and renders plain units, and only shows them as metres."""

from bpy.types import Scene

from . import current
from .slots import plain


def metre(scene: Scene | None = None) -> float:
    """Blender units in a metre of a scene, the current one by default: 100 at a unit scale of 0.01."""
    units = (scene or current.scene()).unit_settings
    return 1.0 if units.system == "NONE" else 1 / plain(units.scale_length)
