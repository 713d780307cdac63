"""What the panel and the command line know of an effect on a scene's picture, as opposed to one among its objects."""

from abc import abstractmethod
from typing import Any, TypeGuard

from bpy.types import Node, Strip

from . import registry
from .contract import EffectType
from .derived import SceneNeed


class PictureType(EffectType):
    """It sits in the compositor or on a strip. Its controls include `amount`, `strip`, `transparent` and `reveal`."""

    arguments = ("name",)

    @property
    @abstractmethod
    def node(self) -> Node | None:
        """Its node in the scene's compositor, or None on a strip."""

    @property
    @abstractmethod
    def strips(self) -> list[Strip]: ...

    @abstractmethod
    def animate(self, first: float | None = None, last: float | None = None) -> None:
        """Keys it from untouched to done, by default over the frame range."""

    @abstractmethod
    def leaves_holes(self) -> bool:
        """Whether its result needs an alpha channel."""

    @classmethod
    @abstractmethod
    def dropped(cls) -> SceneNeed:
        """Makes a node of this type that came from the Asset Browser the scene's effect, unless it has one."""


def is_picture_type(kind: type[Any]) -> TypeGuard[type[PictureType]]:
    return issubclass(kind, PictureType)


def main_type() -> type[PictureType]:
    """The one that the command `burn`, the compositor and the sequencer offer."""
    return next(filter(is_picture_type, registry.types().values()))
