"""The generated images that effects read."""

from ..graph.sources import Texture
from . import Pixels

_SIZE = 256


def _fire_noise() -> Pixels:
    import numpy as np

    from . import noise

    channels = (
        noise.tongues(_SIZE, seed=4, across=6, up=4),
        noise.smooth(_SIZE, seed=2, waves=3.5),
        noise.smooth(_SIZE, seed=3, waves=2.5),
        noise.smooth(_SIZE, seed=7, waves=4, octaves=4, roughness=0.55),
    )
    return np.stack(channels, axis=-1)


FIRE_NOISE = Texture("Fire Noise", _fire_noise)
"""Red: 6 by 4 tongues. Green: blobs. Blue: larger blobs. Alpha: four octaves of cloud."""
