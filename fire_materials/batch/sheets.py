"""Contact sheets: pictures of one size, in rows from the top left."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .. import documents
from ..errors import FireMaterialsError
from ..textures import png
from .rendering import LARGEST_PICTURE


def columns(count: int, size: tuple[int, int]) -> int:
    """About as many as make the sheet square."""
    rows = min(count, max(1, round(math.sqrt(count * size[0] / size[1]))))
    across = math.ceil(count / rows)
    if max(across * size[0], math.ceil(count / across) * size[1]) > LARGEST_PICTURE:
        raise FireMaterialsError(f"A sheet of {count:,} would be over {LARGEST_PICTURE:,} pixels. Lower --size.")
    return across


def read(path: Path) -> Any:
    """RGBA from 0 to 1 as stored, with rows from the bottom up."""
    image: Any = bpy.data.images.load(str(path.absolute()))
    pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(image)
    return pixels


def write(cells: Sequence[Path | None], size: tuple[int, int], across: int, path: Path) -> None:
    """A cell of None stays black."""
    (width, height), rows = size, math.ceil(len(cells) / across)
    sheet: Any = np.zeros((rows, height, across, width, 3), np.uint8)
    for index, cell in enumerate(cells):
        if cell is not None:
            sheet[rows - 1 - index // across, :, index % across] = np.rint(read(cell)[..., :3] * 255)
    with documents.replacing(path) as draft:
        draft.write_bytes(png.encode(sheet.reshape(rows * height, across * width, 3)))
