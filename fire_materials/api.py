"""The Python API. The panel and the command line are built on it."""

from typing import Any

import bpy

from .core import finding, registry
from .core.effect import Effect, handle_on
from .core.request import Request
from .scene import current


def add(type: str, preset: str | None = None, **arguments: Any) -> Effect[Any]:
    """Adds an effect to the current scene.

    `arguments` are controls, `keyframes` and, where the type takes them, `name`, `location`, `rotation`, `scale`,
    `parent`, `collection` and `target`.
    """
    return Request.parse(type, preset, arguments).add()


def material(type: str, preset: str | None = None, **arguments: Any) -> bpy.types.Material:
    """A bare material, placed nowhere. `arguments` are controls, `keyframes` and `name`."""
    return Request.parse(type, preset, arguments).bare().material()


def effects(scene: bpy.types.Scene | None = None) -> list[Effect[Any]]:
    """The effects in a scene, the current one by default."""
    return list(map(handle_on, finding.in_scene(scene or current.scene())))


def types() -> list[str]:
    return list(registry.types())


def presets(type: str) -> list[str]:
    """The built-in presets of a type, then the user's."""
    return registry.named(type).presets().names()


def rename_preset(type: str, name: str, new_name: str) -> str:
    return registry.named(type).presets().rename(name, new_name)


def delete_preset(type: str, name: str) -> None:
    registry.named(type).presets().delete(name)


def describe(type: str) -> dict[str, Any]:
    """A type's presets, arguments and controls, as plain data."""
    kind = registry.named(type)
    return {
        "type": kind.type,
        "label": kind.label,
        "description": kind.description,
        "default_preset": kind.default_preset,
        "presets": kind.presets().names(),
        "arguments": list(kind.arguments),
        "controls": [control.describe() for control in kind.controls.declared.values()],
    }
