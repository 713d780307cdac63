"""Game-quality fire and surface effects for Blender, as native nodes."""
# ruff: noqa: E402

from . import chatter

chatter.load_bpy()

from .api import add, delete_preset, describe, effects, material, presets, rename_preset, types
from .core.effect import Effect
from .errors import FireMaterialsError

__all__ = [
    "Effect",
    "FireMaterialsError",
    "add",
    "delete_preset",
    "describe",
    "effects",
    "material",
    "presets",
    "rename_preset",
    "types",
]


def register() -> None:
    from .ui import registration

    registration.register()


def unregister() -> None:
    from .ui import registration

    registration.unregister()
