"""How a card fire's look gets on screen.

A look is a function of its controls, the time and a `Drawing`, which tells it where each pixel lies in the flame and
which flame that is. The look reads nothing else from Blender, so it can be drawn in another way without changing.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import cross, dot, normalize, vector
from ...graph.values import Float, Vector
from ..fires.controls import OUTLINE
from . import card, hull, projection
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
    is_two_sided = False
    """Whether its back is drawn too."""

    @abstractmethod
    def card_point(self, c: Any, rows: Float | None = None) -> CardPoint:
        """`rows` snaps it to square pixels."""

    @abstractmethod
    def skin_point(self) -> SkinPoint:
        """For a look that covers a surface and has no outline."""

    def random(self) -> Float:
        """A number in 0..1 for each object and instance."""
        return shading.object_random()

    def phase(self) -> Float | None:
        """A number in 0..1 for each flame of a scattered fire."""
        return shading.float_attribute(hull.PHASE_ATTRIBUTE, "INSTANCER")

    def farness(self) -> Float:
        """From 0 near the camera to 1 where the least detail takes over."""
        return shading.float_attribute(hull.FAR_ATTRIBUTE, "INSTANCER")


class _OnHull(Drawing):
    """On a closed hull, as if on a card that faces each ray."""

    def card_point(self, c: Any, rows: Float | None = None) -> CardPoint:
        return projection.facing(rows if rows is not None else 0.0, pixelated=rows is not None)

    def skin_point(self) -> SkinPoint:
        return SkinPoint(shading.vector_attribute(hull.PLACE_ATTRIBUTE), shading.float_attribute(hull.SKIN_ATTRIBUTE))


class _OnCard(_OnHull):
    """On what a standing fire's modifier makes."""

    is_two_sided = True

    def card_point(self, c: Any, rows: Float | None = None) -> CardPoint:
        uv, outline = shading.vector_attribute(card.POINT) * (1.0, 1.0, 0.0), shading.vector_attribute(card.OUTLINE)
        return CardPoint(uv if rows is None else _in_pixels(uv, rows, outline.z), outline.x, outline.y)

    def farness(self) -> Float:
        return super().farness() + shading.float_attribute(hull.FAR_ATTRIBUTE)


class _OnOneCard(_OnCard):
    def phase(self) -> None:
        """Without one, Cycles works the pulse out once for the frame."""


@group("Fire Pixels")
def _in_pixels(uv: Vector, rows: Float, slenderness: Float) -> Vector:
    """Snapped as the viewer sees it, which keeps the pixels square while the flame leans."""
    right = normalize(cross((0.0, 0.0, 1.0), shading.surface("True Normal")))
    lean = vector(dot(shading.vector_attribute(card.WIND), right) * slenderness)
    snapped = projection.snapped(lean * (uv.y * uv.y) + uv, rows, slenderness)
    return snapped - lean * (snapped.y * snapped.y)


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
ON_CARD: Drawing = _OnOneCard()
ON_CARDS: Drawing = _OnCard()
ON_ANY_MESH: Drawing = _OnAnyMesh()
