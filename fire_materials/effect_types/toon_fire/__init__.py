"""A cel-shaded flame."""

from .effect import ToonFire

EFFECT_TYPE = ToonFire
