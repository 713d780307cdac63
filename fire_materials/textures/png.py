"""Encodes PNG files. Packing these bytes is several times faster than having Blender pack pixels."""

import struct
import zlib

import numpy as np

from .fields import Array

_COLOR_TYPES = {3: 2, 4: 6}
_FILTER_UP = 2


def encode(pixels: Array) -> bytes:
    """`pixels` are RGB or RGBA bytes, with rows from the bottom up."""
    height, width, channels = pixels.shape
    rows = pixels[::-1].reshape(height, -1)
    lines = np.empty((height, width * channels + 1), np.uint8)
    lines[:, 0] = _FILTER_UP
    lines[:, 1:] = rows
    lines[1:, 1:] -= rows[:-1]
    header = struct.pack(">IIBBBBB", width, height, 8, _COLOR_TYPES[channels], 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(lines.data, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
