"""Generated images. This module names them; numpy is imported only when one is made."""

from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Pixels: TypeAlias = "NDArray[np.floating]"
"""Rows from the bottom up, columns, and RGBA."""
