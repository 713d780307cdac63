"""Names as users give them, and the Blender data that they stand for."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from ..errors import FireMaterialsError, brief, unknown


def is_one_line(text: str) -> bool:
    """`str.isprintable` would also refuse no-break spaces, and the joiners in emoji and in Persian."""
    return text.isprintable() or not any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text)


def parse_name(value: Any, key: str = "name") -> str:
    if not isinstance(value, str) or not value.strip() or not is_one_line(value):
        raise FireMaterialsError(f"{key} must be a line of text, not {brief(value)}.")
    return value


def look_up(value: Any, key: str, kinds: Mapping[Any, Any]) -> Any:
    """`kinds` has the classes that `value` may be, each with the collection in which to find a name."""
    if isinstance(value, str):
        for collection in kinds.values():
            if is_one_line(value) and (found := collection.get(value)) is not None:
                return found
        raise unknown(key, value, [data.name for collection in kinds.values() for data in collection])
    if not issubclass(type(value), tuple(kinds)):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise FireMaterialsError(f"{key} must be a Blender {wanted}, or the name of one, not {brief(value)}.")
    try:
        _ = value.name
    except ReferenceError:
        raise FireMaterialsError(f"The {key} has been deleted.") from None
    return value
