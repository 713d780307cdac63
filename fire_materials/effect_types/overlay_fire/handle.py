"""What users can call on an overlay fire."""

from typing import TYPE_CHECKING

from bpy.types import Object

from ...core.effect import Action, editing
from ...elements.fires.handle import TrailingFire
from . import upkeep
from .controls import OverlayControls

if TYPE_CHECKING:
    from .effect import OverlayFire  # noqa: F401

_WHEN = "Lead In and Out"


class OverlayFireEffect(TrailingFire["OverlayFire"]):
    @property
    def sources(self) -> list[Object]:
        """The objects that burn."""
        return self.built.sources

    @property
    def origin(self) -> Object | None:
        """The empty that it spreads from, or None."""
        return self.built.origin

    @Action("Ignite Here", "Catch fire at the current frame", _WHEN, "PLAY")
    def ignite_here(self) -> None:
        """Catches fire at the current frame. An earlier extinguishing is dropped."""
        frame, never = self.scene.frame_current, OverlayControls.extinguish_frame.default
        self.update(ignite_frame=frame, **({"extinguish_frame": never} if self["extinguish_frame"] <= frame else {}))

    @Action("Extinguish Here", "Start to go out at the current frame", _WHEN, "PAUSE")
    def extinguish_here(self) -> None:
        """Starts to go out at the current frame."""
        self["extinguish_frame"] = self.scene.frame_current

    @editing
    def refit(self) -> None:
        """Fits the shell to the sources' present topology at once."""
        upkeep.SHELL.renew(self.built)

    @editing
    def update_char(self) -> None:
        """Catches up at once with a vertex group that was named in the panel or the modifier."""
        self["vertex_group"] = self["vertex_group"]
