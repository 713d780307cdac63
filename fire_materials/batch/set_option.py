"""The --set option, which several commands have."""

import tomllib
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from ..errors import slug


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], type=setting, metavar="KEY=VALUE", help="set a control")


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
