"""Movies and image sequences in the compositor's Image node."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Image

from ..errors import FireMaterialsError
from .parts import part
from .transaction import assign


def is_movie(path: Path) -> bool:
    return path.suffix.lower() in bpy.path.extensions_movie  # type: ignore[attr-defined]


def load(path: Path) -> Image:
    """A still or a movie, left on disk."""
    try:
        image: Any = part(bpy.data.images.load(str(path)))
    except RuntimeError as error:
        raise FireMaterialsError(f"Cannot read {path}.") from error
    if not image.size[0]:
        raise FireMaterialsError(f"{path} is not a picture or a movie that Blender can read.")
    return image


def play(node: Any, image: Image | None, first_frame: int, length: int) -> None:
    """Shows an image, or None. A movie holds its first and last frames outside its time."""
    assign(node, "image", image)
    if image is not None and image.source in ("MOVIE", "SEQUENCE"):
        assign(node, "frame_duration", image.frame_duration if image.source == "MOVIE" else length)
        assign(node, "frame_start", first_frame)
        assign(node, "use_auto_refresh", True)
