"""The mark on every data-block the add-on makes. Data is recognised by it, never by name."""

from typing import Any

from ..errors import FireMaterialsError, brief
from . import linking

KEY = "fire_materials"
FORMAT = 1
"""The version of all stored data: .blend contents, presets and recipes."""


def stamp(data: Any, **fields: Any) -> None:
    if getattr(data, "override_library", None):
        raise linking.refusal(data)
    data[KEY] = {"format": FORMAT, **fields}


def field(data: Any, name: str, default: Any = None) -> Any:
    """One field of the stamp on `data`, which may be None or unstamped."""
    mark: Any = None if data is None else data.get(KEY)
    return mark.get(name, default) if hasattr(mark, "get") else default


def check_format(version: Any, source: str) -> None:
    if type(version) is not int or version < 1:
        raise FireMaterialsError(f"{source}: format must be a whole number from 1, not {brief(version)}.")
    if version > FORMAT:
        raise FireMaterialsError(
            f"{source} is stored in format {version}, and this release reads up to {FORMAT}. Update Fire Materials."
        )
