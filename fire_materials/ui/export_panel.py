"""Exporting the active effect for a game engine."""

from typing import Any

CLASSES: tuple[Any, ...] = ()
