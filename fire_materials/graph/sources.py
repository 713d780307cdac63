"""What a graph reads from outside itself: the frame, images and colour ramps."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from .values import Color, Float, Node, Vector

if TYPE_CHECKING:
    from ..textures import Pixels


class Texture(NamedTuple):
    """A generated image, made once for each file. Give it a new name when its pixels change."""

    name: str
    generate: "Callable[[], Pixels]"

    def __repr__(self) -> str:
        return f"Texture({self.name!r})"


class UserImage(NamedTuple):
    """The image that a control holds. A group that reads one belongs to a single effect."""

    control: str


class Sample(NamedTuple):
    color: Color
    alpha: Float


def sample(image: Texture | UserImage, uv: Vector, *, tile: bool = True, interpolation: str = "Linear") -> Sample:
    """Reads an image. Outside 0..1 it repeats, or is transparent black when `tile` is off."""
    node = Node("sample", {0: uv}, image=image, tile=tile, interpolation=interpolation)
    return Sample(Color(node, 0), Float(node, 1))


def whole_image(image: Texture | UserImage) -> Color:
    """The image itself. Only the compositor can pass one along a link."""
    return Color(Node("image", {}, image=image))


def ramp(control: str, position: Float) -> Sample:
    """Reads the colour ramp that a control holds."""
    node = Node("ramp", {0: position}, control=control)
    return Sample(Color(node, 0), Float(node, 1))


def frame() -> Float:
    """The current frame, with subframes and time remapping."""
    return Float(Node("frame", {}))


def frame_rate() -> Float:
    return Float(Node("frame_rate", {}))


def render_setting(name: str) -> Float:
    """A number among the scene's render settings, through a driver."""
    return Float(Node("setting", {}, path=f"render.{name}"))
