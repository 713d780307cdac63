"""What users can call on any fire."""

from typing import TYPE_CHECKING, TypeVar

from bpy.types import Material, Object

from ...core import keyframes
from ...core.effect import Action, Effect
from ...scene import current, stamps
from ..modifiers import EffectModifier
from . import overdraw, own_layer, trail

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
    @Action("Bake Trail", "Keyframe Trail from its motion over the frame range", "Shape", "KEYINGSET")
    def bake_trail(self) -> None:
        """Keyframes `trail` over the scene's frame range, so that the flames lean away from their motion."""
        control = self.built.controls.named("trail")
        leans = trail.leans(current.scene(), self.built.place_now)
        keys = [keyframes.Key(frame, control.parse(lean)) for frame, lean in leans]
        keyframes.write({"trail": keys}, lambda _: self.built.required_slot(control), current.scene().frame_current)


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
