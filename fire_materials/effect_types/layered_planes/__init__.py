"""Layered planes: solid-looking grates and plates from a few cut-out cards."""

from .effect import LayeredPlanes

EFFECT_TYPE = LayeredPlanes
