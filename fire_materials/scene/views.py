"""View transforms, whose names depend on the colour configuration."""

from contextlib import suppress
from typing import Any

from bpy.types import Scene

# In Blender's own configuration, and in the ACES ones.
_NAMES = {"standard": ("Standard", "Un-tone-mapped"), "agx": ("AgX",)}
CHOICES = tuple(_NAMES)


def use(scene: Scene, choice: str) -> None:
    """Where the configuration has nothing like it, the scene keeps its view. Only trying tells which names exist."""
    settings: Any = scene.view_settings
    for name in _NAMES[choice]:
        with suppress(TypeError):
            settings.view_transform = name
            return
