"""Cel shading over the user's own materials."""

from .effect import ToonSurface

EFFECT_TYPE = ToonSurface
