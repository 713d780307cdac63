"""Images of ours that the user paints on."""

import bpy

from .stamps import Field, Record


class Painting(Record):
    """An image that the user paints on."""

    painted = Field(False, "True")


def pack_all() -> None:
    """Blender saves a file without the strokes in its images."""
    for image in bpy.data.images:
        if image.is_dirty and Painting(image).painted:
            image.pack()
