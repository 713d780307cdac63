"""Fire in three dimensions: luminous sheets, moved by geometry nodes."""

from .effect import Fire

EFFECT_TYPE = Fire
