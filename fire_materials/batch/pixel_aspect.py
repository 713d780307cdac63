"""The shape of a movie's pixels, which Blender writes but does not read."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_MATROSKA = b"\x1a\x45\xdf\xa3"
# Segment, Tracks, TrackEntry and Video hold other elements.
_PARENTS = (0x18538067, 0x1654AE6B, 0xAE, 0xE0)
_CLUSTER, _PIXELS, _DISPLAY = 0x1F43B675, (0xB0, 0xBA), (0x54B0, 0x54BA)


def of_movie(path: Path) -> float:
    """A pixel's width over its height, in MP4, QuickTime, Matroska or WebM. Otherwise 1."""
    with path.open("rb") as file:
        is_matroska = file.read(4) == _MATROSKA
        file.seek(0)
        wide, high = _in_matroska(file) if is_matroska else _in_quicktime(file)
    return wide / high if wide and high else 1.0


def _in_quicktime(file: BinaryIO) -> tuple[int, ...]:
    while len(header := file.read(16)) == 16:
        short, kind, long = struct.unpack(">I4sQ", header)
        size = long if short == 1 else short
        if size < 8 or not kind.isalpha():
            break
        if kind == b"moov":
            found = file.read(size).partition(b"\0\0\0\x10pasp")[2][:8]
            return struct.unpack(">II", found) if len(found) == 8 else (1, 1)
        file.seek(size - 16, 1)
    return 1, 1


def _in_matroska(file: BinaryIO) -> tuple[int, ...]:
    sizes = dict(_numbers(file))
    (width, height), (shown_width, shown_height) = ([sizes.get(key, 0) for key in keys] for keys in (_PIXELS, _DISPLAY))
    return shown_width * height, shown_height * width


def _numbers(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """The picture's sizes, which come before the first frame."""
    while (key := _variable(file)[0]) not in (0, _CLUSTER):
        marked, length = _variable(file)
        size = marked & ((1 << 7 * length) - 1)
        if key in (*_PIXELS, *_DISPLAY):
            yield key, int.from_bytes(file.read(min(size, 8)))
        elif key not in _PARENTS:
            file.seek(size, 1)


def _variable(file: BinaryIO) -> tuple[int, int]:
    """A number whose first set bit gives its length, with that bit, and the length. 0 at the end of the file."""
    first = file.read(1)
    length = 9 - int.from_bytes(first).bit_length()
    return (int.from_bytes(first + file.read(length - 1)), length) if length <= 8 else (0, 0)
