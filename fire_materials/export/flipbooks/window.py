"""A rectangle of the flame's card, and the pixels that cover it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...textures import Pixels
from .plan import Instant


class Window(NamedTuple):
    """In metres from the flame's foot, seen from the front."""

    left: float
    bottom: float
    width: float
    height: float
    columns: int
    rows: int

    @classmethod
    def round_hull(cls, values: Mapping[str, Any], pixels: int) -> "Window":
        lean, half = values["wind"][0] * values["height"], values["width"] * 0.55
        height = values["height"]
        return cls(min(lean, 0) - half, height * -0.02, abs(lean) + 2 * half, height * 1.04, pixels, pixels)

    @property
    def pixel(self) -> tuple[float, float]:
        return self.width / self.columns, self.height / self.rows

    def centres(self) -> tuple[Pixels, Pixels]:
        """A row of X and a column of heights."""
        across, up = self.pixel
        x, y = (np.arange(count, dtype="f") + 0.5 for count in (self.columns, self.rows))
        return (x * across + self.left)[None], (y * up + self.bottom)[:, None]

    def grown(self, columns: int, rows: int) -> "Window":
        """With so many more pixels on each side."""
        across, up = self.pixel
        x, y = across * columns, up * rows
        size = self.width + 2 * x, self.height + 2 * y, self.columns + 2 * columns, self.rows + 2 * rows
        return Window(self.left - x, self.bottom - y, *size)

    def cropped(self, shown: Any) -> "Window":
        """To the pixels that are true."""
        across, up = self.pixel
        x, y = (np.flatnonzero(shown.any(axis=axis)).tolist() for axis in (0, 1))
        columns, rows = x[-1] + 1 - x[0], y[-1] + 1 - y[0]
        return Window(self.left + x[0] * across, self.bottom + y[0] * up, columns * across, rows * up, columns, rows)


Painter = Callable[[Window, Instant], Pixels]
"""Gives linear, premultiplied pixels."""
