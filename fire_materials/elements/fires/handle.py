"""What users can call on any fire."""

from typing import TYPE_CHECKING, TypeVar

from bpy.types import Material, Object

from ...core.effect import Action, Effect, editing
from ...scene import current, stamps
from ..modifiers import EffectModifier
from . import overdraw, own_layer, steps, trail

if TYPE_CHECKING:
    from .fire_type import FireType

F = TypeVar("F", bound="FireType", covariant=True)


class FireEffect(Effect[F]):
    @property
    def material(self) -> Material | None:
        """The Blender material that draws the flame."""
        return self.built.material

    @property
    def light(self) -> Object | None:
        """The light object, or None."""
        return self.built.light


class TrailingFire(FireEffect[F]):
    @editing
    def bake_trail(self) -> None:
        """Records the lean from its motion at once, as keyframes of `trail` over the scene's frame range."""
        trail.bake(self.built)
        trail.TRAIL.record(self.built)


class SeparableFire(FireEffect[F]):
    @Action("Overdraw View", "Show or hide where the scene's fires pile up", "Render", "XRAY")
    def toggle_overdraw(self) -> None:
        """Shows or hides, in the viewport only, where the scene's fires pile up."""
        stamped = filter(stamps.is_stamped, current.scene().objects)
        overdraw.toggle([item for item in stamped if item.is_editable and EffectModifier(item).modifier])

    @Action("Own View Layer", "Render this fire by itself", "Render", "RENDERLAYERS")
    def move_to_own_layer(self) -> None:
        """Moves it to a collection that one view layer shows alone, and the others only as light."""
        own_layer.adopt(current.scene(), self.built.carrier)
        for need in steps.needs_of(self.material):
            need.meet(current.scene())
