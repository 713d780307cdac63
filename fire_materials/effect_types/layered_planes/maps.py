"""Turns cut-outs into packed images."""

from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Image

from ... import compat, working_space
from ...errors import FireMaterialsError
from ...scene import parts
from ...textures import cut_outs, fields, png
from ...textures.fields import Array
from .material import ColorMap, Images

LARGEST_IMAGE = 4096
_CUTOFFS = np.linspace(0.05, 0.95, 7)


class Maps(NamedTuple):
    images: Images
    has_color: bool = False


def pack(name: str, pixels: Array, *, is_data: bool) -> Image:
    encoded = png.encode(pixels)
    image: Any = parts.part(bpy.data.images.new(name, 1, 1, alpha=not is_data, is_data=is_data))
    image.pack(data=encoded, data_len=len(encoded))
    image.source = "FILE"
    image.alpha_mode = "CHANNEL_PACKED"
    return image


def pack_color(name: str, pixels: Array, widths: list[float]) -> Image:
    """`widths` are those of `bar_widths`."""
    image = pack(f"{name} Color", pixels, is_data=False)
    ColorMap(image).update(bar_widths=widths, size=pixels.shape[1::-1])
    return image


def bar_widths(field: Array) -> list[float]:
    """As fractions of the image, at evenly spaced cut-offs."""
    masks = (field > cutoff for cutoff in _CUTOFFS)
    return [fields.bar_width(mask) / max(field.shape) if mask.any() else 0.0 for mask in masks]


def color_bytes(color: Array, field: Array) -> Array:
    return np.dstack([fields.to_bytes(color), fields.to_bytes(field)])


def _pack_map(cut_out: cut_outs.CutOut, role: str, name: str) -> Image:
    if role == "color":
        return pack_color(name, color_bytes(cut_out.color, cut_out.field), bar_widths(cut_out.field))
    return pack(f"{name} {role.title()}", fields.normal_bytes(getattr(cut_out, role)), is_data=True)


def of_pattern(pattern: str) -> Maps:
    """Made once for each file."""
    cut_out = cache(lambda: cut_outs.pattern(pattern))
    name = f"Layers {pattern.title()}"

    def shared(role: str) -> Image:
        key = f"{name} {role.title()}"
        return parts.shared(bpy.data.images, key, key, lambda _: _pack_map(cut_out(), role, name))

    return Maps(Images(*map(shared, Images._fields)))


def of_image(image: Image) -> Maps:
    """The user's image stays as it is."""
    pixels = read_pixels(image)
    rgb, alpha = pixels[..., :3], pixels[..., 3]
    has_alpha = alpha.min() < 0.99
    field = np.clip(alpha if has_alpha else rgb.mean(axis=2), 0, 1)
    if field.max() < 0.01:
        raise FireMaterialsError(f"The image {image.name!r} is all black or transparent, so nothing would be left.")
    solid = field > field.max() / 2
    # A mask drawn in one shade of grey, often black, has no colour to give.
    has_color = bool(has_alpha and np.ptp(rgb[solid]) > 0.02)
    color = fields.spread(rgb * solid[..., None], solid) if has_color else np.ones_like(rgb)
    if image.is_float and not image.colorspace_settings.is_data:
        color = fields.srgb(working_space.pixels_from_scene(color))
    cut_out = cut_outs.from_image(field, color)
    return Maps(Images(*(_pack_map(cut_out, role, image.name) for role in Images._fields)), has_color)


def read_pixels(image: Image) -> Array:
    width, height = compat.size_of(image)
    if not 0 < max(width, height) <= LARGEST_IMAGE:
        raise FireMaterialsError(
            f"The image {image.name!r} is {width} by {height} pixels. A cut-out needs 1 to {LARGEST_IMAGE} a side."
        )
    pixels = np.empty((height, width, image.channels), "f")
    image.pixels.foreach_get(pixels.ravel())
    if image.channels < 4:
        pixels = np.dstack([np.broadcast_to(pixels, (height, width, 3)), np.ones((height, width), "f")])
    return np.nan_to_num(pixels, copy=False)
