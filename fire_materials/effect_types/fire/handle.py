"""What users can call on a fire."""

from typing import TYPE_CHECKING, Any

from ...core import targets
from ...core.effect import Action, editing
from ...elements.fires.handle import SeparableFire
from ...scene import current
from . import motion
from .controls import SIZES
from .upkeep import ROOTS

if TYPE_CHECKING:
    from .effect import Fire  # noqa: F401


class SheetFireEffect(SeparableFire["Fire"]):
    @editing
    def hold_pace(self) -> None:
        """Sets `pace_height` and `pace_width` to the present size."""
        self.update(**{f"pace_{name}": self[name] for name in SIZES})

    @editing
    def refit(self) -> None:
        """Fixes the roots to the target's present faces at once."""
        ROOTS.renew(self.built)

    @editing
    def bake_trail(self) -> None:
        """Records the path of its source at once."""
        motion.PATH.renew(self.built)

    @editing
    def burn(self, target: Any) -> None:
        """Gives it this target, in place of any that it has."""
        self.built.retarget(targets.resolve(target, self.built.reach))

    @Action("Burn Selected", "Move this fire onto the other selected objects", "Target", "RESTRICT_SELECT_OFF")
    def burn_selected(self) -> None:
        self.burn(current.selected())
