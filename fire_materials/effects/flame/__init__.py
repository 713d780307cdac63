"""The soft, layered flame."""

from .effect import Flame

EFFECT = Flame
