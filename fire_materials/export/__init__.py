"""Takes an effect to a game engine, with its controls as they stand. Each target has a folder of its own."""

from .flipbooks.card import card
from .flipbooks.writing import FLIPBOOK, flipbook
from .godot_files.writing import GODOT, godot
from .output import Exported

TARGETS = {target.name: target for target in (FLIPBOOK, GODOT)}

__all__ = ["TARGETS", "Exported", "card", "flipbook", "godot"]
