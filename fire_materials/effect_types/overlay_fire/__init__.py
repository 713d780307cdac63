"""Fire on any object: a live, stretched copy of it, with small flames where it faces up."""

from .effect import OverlayFire

EFFECT_TYPE = OverlayFire
