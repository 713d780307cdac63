"""The Python API. The panel and the command line are built on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import bpy

from .core import finding, registry, watcher
from .core.effect import Effect, handle_on
from .core.request import Request
from .scene import current

P = ParamSpec("P")
R = TypeVar("R")


def _watched(function: Callable[P, R]) -> Callable[P, R]:
    """A script that never registers the add-on still gets its effects caught up before it renders or saves."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        watcher.install()
        return function(*arguments, **keywords)

    return call


@_watched
def add(type: str, preset: str | None = None, **arguments: Any) -> Effect[Any]:
    """Adds an effect to the current scene.

    `arguments` are controls, `keyframes` and, where the type takes them, `name`, `location`, `rotation`, `scale`,
    `parent`, `collection` and `target`.
    """
    return Request.parse(type, preset, arguments).add()


@_watched
def material(type: str, preset: str | None = None, **arguments: Any) -> bpy.types.Material:
    """A bare material, placed nowhere. `arguments` are controls, `keyframes` and `name`."""
    return Request.parse(type, preset, arguments).bare().material()


@_watched
def effects(scene: bpy.types.Scene | None = None) -> list[Effect[Any]]:
    """The effects in a scene, the current one by default."""
    return list(map(handle_on, finding.in_scene(scene or current.scene())))


@_watched
def types() -> list[str]:
    return list(registry.types())


@_watched
def presets(type: str) -> list[str]:
    """The built-in presets of a type, then the user's."""
    return registry.named(type).presets().names()


@_watched
def rename_preset(type: str, name: str, new_name: str) -> str:
    return registry.named(type).presets().rename(name, new_name)


@_watched
def delete_preset(type: str, name: str) -> None:
    registry.named(type).presets().delete(name)


@_watched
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
