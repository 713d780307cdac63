"""The noise that effects read."""

from collections.abc import Callable
from typing import Any

from ..graph.groups import group
from ..graph.maths import dot, snap
from ..graph.sources import Texture, sample
from ..graph.values import Float, Vector
from . import Pixels


def noise_field(name: str, size: int, field: Callable[[Any], Pixels]) -> Callable[[Vector], Float]:
    """A tileable field in 0..1, as a function of a UV with no Z. `field` receives the `noise` module.

    Each texel holds a plane: two slopes and a height. So one unfiltered read gives a smooth value,
    and the same one in both engines. EEVEE's filtered reads use mipmaps, which blur the tongues off a
    distant flame and, on software OpenGL, tear along the hull's edges.
    """

    def generate() -> Pixels:
        from . import noise

        return noise.as_planes(field(noise))

    texture = Texture(name, generate)

    @group(name)
    def read(uv: Vector) -> Float:
        """Tileable noise. Each texel of the image holds two slopes and a height."""
        centre = snap(uv, 1 / size) + (0.5 / size, 0.5 / size, -1.0)
        return dot(sample(texture, centre, interpolation="Closest").color, uv - centre)

    return read


tongues = noise_field("Fire Tongues", 256, lambda noise: noise.tongues(256, seed=4, across=6, up=4))
"""Six by four teardrop peaks."""

blobs = noise_field("Fire Blobs", 128, lambda noise: noise.smooth(128, seed=2, waves=3.5))
"""About 3.5 soft waves across."""

clouds = noise_field("Fire Clouds", 256, lambda noise: noise.smooth(256, seed=7, waves=4, octaves=3))
"""Three octaves, from 4 waves across."""
