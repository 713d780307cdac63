"""The built-in images."""

from ...graph.sources import Texture
from ...textures import Pixels

SPARK_CELLS = 32
GRID = 256
"""The side of the small copy of the picture on which the pace, the flames' reach and the glow are worked out."""


def _texture(name: str, generator: str, size: int) -> Texture:
    def generate() -> Pixels:
        from ...textures import paper

        return getattr(paper, generator)(size)

    return Texture(name, generate)


DISSOLVE = _texture("Burn Dissolve", "dissolve", GRID)
GRAIN = _texture("Burn Grain", "grain", 256)
SPARKS = _texture("Burn Sparks", "sparks", SPARK_CELLS)
