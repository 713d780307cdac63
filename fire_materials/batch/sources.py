"""What a command works on: a type with a preset, or a recipe, and the controls set beside it."""

import tomllib
from argparse import ArgumentTypeError
from typing import Any

from ..errors import slug
from . import recipes


def entries(source: str, settings: dict[str, Any]) -> list[recipes.Entry]:
    return recipes.from_source(source, settings)


def setting(text: str) -> tuple[str, Any]:
    """The value is read as TOML where it is that, and as text otherwise."""
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should read KEY=VALUE")
    for spelling in (value, f"[{value}]", f"0{value.strip()}"):
        try:
            parsed = tomllib.loads(f"value = {spelling}")["value"]
        except (ValueError, RecursionError):
            continue
        return slug(key), parsed if value.strip() else ""
    return slug(key), value.strip()
