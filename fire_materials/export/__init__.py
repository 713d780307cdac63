"""Takes an effect to a game engine, with its controls as they stand."""

from .flipbooks.card import card
from .flipbooks.writing import flipbook
from .godot_files.writing import godot
from .output import Exported

__all__ = ["Exported", "card", "flipbook", "godot"]
