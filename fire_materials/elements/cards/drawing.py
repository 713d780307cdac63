"""How a card fire's look gets on screen.

A look is a function of its controls, the time and a `Drawing`, which tells it where each pixel lies in the flame and
which flame that is. The look reads nothing else from Blender, so it can be drawn in another way without changing.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.values import Float, Vector
from ..fires.controls import OUTLINE
from . import hull, projection
from .projection import CardPoint


class SkinPoint(NamedTuple):
    place: Vector
    """In flame heights."""
    level: Float
    """From 0 at the bottom of the surface to 1 at its top."""


class Drawing(ABC):
    owners: tuple[str, ...] = ("",)
    """Whose controls the material holds."""
    is_on_own_geometry = True
    """Where the look is clear, something else shows."""

    @abstractmethod
    def card_point(self, c: Any, rows: Float | None = None) -> CardPoint:
        """`rows` snaps it to square pixels."""

    @abstractmethod
    def skin_point(self) -> SkinPoint:
        """For a look that covers a surface and has no outline."""

    def random(self) -> Float:
        """A number in 0..1 for each object and instance."""
        return shading.object_random()

    def phase(self) -> Float:
        """A number in 0..1 for each flame of a scattered fire, and otherwise 0."""
        return shading.float_attribute(hull.PHASE_ATTRIBUTE, "INSTANCER")

    def farness(self) -> Float:
        """From 0 near the camera to 1 where the least detail takes over."""
        return shading.float_attribute(hull.FAR_ATTRIBUTE, "INSTANCER")


class _OnHull(Drawing):
    """On what the fire's modifier makes."""

    def card_point(self, c: Any, rows: Float | None = None) -> CardPoint:
        return projection.facing(rows if rows is not None else 0.0, pixelated=rows is not None)

    def skin_point(self) -> SkinPoint:
        return SkinPoint(shading.vector_attribute(hull.PLACE_ATTRIBUTE), shading.float_attribute(hull.SKIN_ATTRIBUTE))


class _OnAnyMesh(Drawing):
    """As a bare material, which fills the mesh's UV square."""

    owners = ("", OUTLINE)
    is_on_own_geometry = False

    def card_point(self, c: Any, rows: Float | None = None) -> CardPoint:
        uv = shading.coordinates("UV") - (0.5, 0.0, 0.0)
        return CardPoint(uv if rows is None else projection.snapped(uv, rows, 1.0), c.belly, c.taper)

    def skin_point(self) -> SkinPoint:
        return SkinPoint(shading.coordinates("Object"), shading.coordinates("Generated").z)


ON_HULL: Drawing = _OnHull()
ON_ANY_MESH: Drawing = _OnAnyMesh()
