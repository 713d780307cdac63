"""Pixels out of Blender's images and into files."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image

from .. import compat, working_space
from ..errors import FireMaterialsError
from ..graph.sources import Texture, UserImage
from ..scene import parts
from ..scene.transaction import created, scratch
from ..textures import Pixels

LARGEST_INPUT = 4096


def to_linear(coded: Pixels) -> Pixels:
    return np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)


def pixels_of(image: Image) -> Pixels:
    """Linear Rec.709, and premultiplied unless they are data."""
    width, height = compat.size_of(image)
    if not 0 < min(width, height) <= max(width, height) <= LARGEST_INPUT:
        raise FireMaterialsError(f"The image {image.name!r} is missing, or over {LARGEST_INPUT} pixels on a side.")
    pixels = np.empty((height, width, 4), "f")
    image.pixels.foreach_get(pixels.ravel())
    if not image.is_float and not image.colorspace_settings.is_data:
        if "srgb" in image.colorspace_settings.name.lower():
            pixels[..., :3] = to_linear(pixels[..., :3])
        pixels[..., :3] *= pixels[..., 3:]
    elif not image.colorspace_settings.is_data:
        working_space.pixels_from_scene(pixels)
    return pixels


def reader(values: Mapping[str, Any]) -> Callable[[Texture | UserImage], Pixels]:
    """Finds the pixels of the images that an effect with these controls reads, once each."""

    @cache
    def find(image: Texture | UserImage) -> Pixels:
        with scratch():
            return pixels_of(parts.Builder(values).image(image))

    return find


def save(pixels: Pixels, path: Path) -> None:
    """Writes the numbers as they are, to an 8-bit PNG or a float EXR."""
    is_exr = path.suffix == ".exr"
    with scratch():
        size = pixels.shape[1], pixels.shape[0]
        image = created(bpy.data.images.new("Export", *size, alpha=True, float_buffer=is_exr, is_data=is_exr))
        image.alpha_mode = "CHANNEL_PACKED"
        image.pixels.foreach_set(np.ascontiguousarray(pixels, "f").ravel())  # type: ignore[arg-type]
        image.file_format = "OPEN_EXR" if is_exr else "PNG"
        try:
            image.save(filepath=str(path.resolve()))
        except RuntimeError as error:
            raise FireMaterialsError(f"Cannot write {path.name}. {str(error).strip()}") from error
