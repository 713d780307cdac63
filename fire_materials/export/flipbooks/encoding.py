"""From linear, premultiplied pixels to the numbers in a file."""

import numpy as np

from ...textures import Pixels
from ...textures.fields import srgb
from .filters import bled
from .plan import Settings

_FAINTEST = 1e-4


def encoded(pixels: Pixels, settings: Settings) -> Pixels:
    is_png = settings.format == "png"
    light, alpha = pixels[..., :3].clip(0, 1 if is_png else None), pixels[..., 3:].clip(0, 1)
    if settings.alpha == "straight":
        brightest = np.maximum(np.maximum(light[..., :1], light[..., 1:2]), light[..., 2:])
        # Straight alpha shows no light where it is zero and, in a PNG, no more light than itself.
        if is_png:
            alpha = np.ceil(np.maximum(alpha, brightest) * 255 - 0.05).clip(0, 255) / 255
        else:
            alpha = np.where(alpha < _FAINTEST, np.minimum(brightest, 1), alpha)
        light = bled(light / np.maximum(alpha, _FAINTEST), (alpha > 0).astype("f"))
    return np.dstack([srgb(light) if is_png else light, alpha])
