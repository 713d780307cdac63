"""The generated images that puddles read. numpy is imported only when one is made."""

from ...graph.sources import Texture
from ...textures import Pixels


def _noise() -> Pixels:
    from ...textures import terrain

    return terrain.puddle_noise(256)


def _mud() -> Pixels:
    from ...textures import terrain

    return terrain.mud(512)


def _ring() -> Pixels:
    from ...textures import terrain

    return terrain.rain_ring(RING_REACH)


RING_REACH = 0.38
RING = Texture("Puddle Ring", _ring)
NOISE = Texture("Puddle Noise", _noise)
MUD = Texture("Puddle Mud", _mud)
