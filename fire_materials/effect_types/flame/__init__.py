"""The soft, layered flame."""

from .effect import Flame

EFFECT_TYPE = Flame
