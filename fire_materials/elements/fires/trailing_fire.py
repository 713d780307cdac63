"""A fire that leans away from its motion."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from bpy.types import Object

from ...core.controls import Control
from ...core.derived import Derived
from . import trail
from .fire_type import FireType
from .trail import Trailing


class TrailingFireType(FireType):
    derived: ClassVar[tuple[Derived, ...]] = (*FireType.derived, trail.TRAIL)

    @property
    @abstractmethod
    def tracked(self) -> list[Object]:
        """The objects whose motion it feels."""

    @abstractmethod
    def steady_height(self) -> float:
        """How tall its flames are in the world, whatever the frame."""

    @abstractmethod
    def rebuild(self, options: dict[str, Any]) -> None:
        """Changes the options that bear on its nodes."""

    def equip(self, values: dict[str, Any]) -> None:
        super().equip(values)
        if not values["auto_trail"]:
            Trailing(self.carrier).is_by_hand = True

    def option(self, control: Control[Any]) -> Any:
        return not Trailing(self.carrier).is_by_hand if control.name == "auto_trail" else super().option(control)

    def restructure(self, options: dict[str, Any]) -> None:
        if others := {name: value for name, value in options.items() if name != "auto_trail"}:
            self.rebuild(others)
        if "auto_trail" in options:
            Trailing(self.carrier).is_by_hand = None if options["auto_trail"] else True
            trail.TRAIL.renew(self)

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if "trail" in values:
            trail.stop(self)
        super().write(values, required=required)

    def before_keying(self, name: str, values: Sequence[Any]) -> None:
        if name == "trail":
            trail.stop(self)

    def shows(self, control: Control[Any]) -> bool:
        return not trail.is_playing(self) if control.name == "trail" else super().shows(control)
