"""The add-on's colours are linear Rec.709. A file in Blender 5, or a studio's configuration, may use another space."""

from typing import Any

from mathutils import Color

Rows = tuple[tuple[float, ...], ...]
_SAME: Rows = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def is_rec709() -> bool:
    """Configurations round their matrices, so it need not be exact."""
    red = Color((1, 0, 0)).from_rec709_linear_to_scene_linear()
    return abs(red.r - 1) + abs(red.g) + abs(red.b) < 2e-3


def to_scene(color: Any) -> tuple[float, ...]:
    """Three or four numbers, as the file holds that colour."""
    if is_rec709():
        return tuple(color)
    made = Color(color[:3]).from_rec709_linear_to_scene_linear()
    return made.r, made.g, made.b, *color[3:]


def from_scene(color: Any) -> tuple[float, ...]:
    """Rounded, so that a colour reads back as it was given. One outside Rec.709 has a negative part."""
    if is_rec709():
        return tuple(color)
    made = Color(color[:3]).from_scene_linear_to_rec709_linear()
    return *(round(part, 5) + 0.0 for part in (made.r, made.g, made.b)), *color[3:]


def matrices() -> tuple[Rows, Rows] | None:
    """The rows of `to_scene` and of `from_scene`, or None where they change nothing."""
    if is_rec709():
        return None
    into, back = ([convert(axis) for axis in _SAME] for convert in (to_scene, from_scene))
    return tuple(zip(*into, strict=True)), tuple(zip(*back, strict=True))


def pixels_from_scene(pixels: Any) -> Any:
    """Converts, in place, a numpy array whose last axis begins with red, green and blue."""
    if both := matrices():
        pixels[..., :3] = pixels[..., :3] @ list(zip(*both[1], strict=True))
    return pixels
