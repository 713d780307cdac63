"""The version of all stored data, and the steps that bring older data up to it.

A change in what a field or key means raises `FORMAT`, and adds a step here under the old number. Stamps and
documents are upgraded as they are read, so linked data is too, and a file changes only when it is edited.
"""

from collections.abc import Callable, Mapping
from typing import Any

from ..errors import FireMaterialsError, brief

FORMAT = 1

Step = Callable[[dict[str, Any]], dict[str, Any]]
"""Takes a table in one format, and returns it in the next."""

STAMP_STEPS: dict[int, Step] = {}
DOCUMENT_STEPS: dict[int, Step] = {}
"""For presets, recipes and the descriptions of flipbooks."""


def upgraded(table: dict[str, Any], version: int, steps: Mapping[int, Step]) -> dict[str, Any]:
    """A format with no step changed nothing in such tables."""
    for older in range(version, FORMAT):
        table = steps[older](table) if older in steps else table
    return table


def check_format(version: Any, source: str) -> None:
    if type(version) is not int or version < 1:
        raise FireMaterialsError(f"{source}: format must be a whole number from 1, not {brief(version)}.")
    if version > FORMAT:
        raise FireMaterialsError(
            f"{source} is stored in format {version}, and this release reads up to {FORMAT}. Update Fire Materials."
        )
