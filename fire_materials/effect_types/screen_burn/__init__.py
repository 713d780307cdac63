"""Screen burn: the picture burns away like paper, in the compositor."""

from .effect import ScreenBurn

EFFECT_TYPE = ScreenBurn
