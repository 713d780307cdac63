"""Puddles: opaque water, drawn over the ground's own material."""

from .effect import Puddle

EFFECT_TYPE = Puddle
