"""Makes undo safe after changes that are in no undo step.

Blender keeps each data-block that two steps agree on, as it is in memory. One that was changed since would stay
changed, and might point at data that the undo has freed. With global undo off, it reads the whole file back instead.
"""

from dataclasses import dataclass
from typing import Any

import bpy


@dataclass
class _Guard:
    witness: Any = None
    """A data-block from the time of the changes. Reading the file back frees it."""
    was_dirty: bool | None = None


_guard = _Guard()


def arm() -> None:
    _guard.witness = bpy.data.scenes[0]


def disarm() -> None:
    _guard.witness = None


def before_undo() -> None:
    preferences: Any = bpy.context.preferences
    if _guard.witness is not None and preferences.edit.use_global_undo:
        _guard.was_dirty, preferences.edit.use_global_undo = preferences.is_dirty, False


def after_undo() -> None:
    """A step of edit mode, sculpting or painting reads nothing back, so the guard stays up."""
    preferences: Any = bpy.context.preferences
    if _guard.was_dirty is None:
        return
    preferences.edit.use_global_undo = True
    preferences.is_dirty, _guard.was_dirty = _guard.was_dirty, None
    try:
        _ = _guard.witness.name
    except ReferenceError:
        disarm()
