"""Finds the effect types: each module or folder here that defines `EFFECT`, and is named after it."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from ..errors import slug, unknown

if TYPE_CHECKING:
    from .base import Effect


@cache
def _modules() -> list[str]:
    return [module.name for module in iter_modules([str(Path(__file__).parent)])]


@cache
def _effect_in(module: str) -> type["Effect"] | None:
    return getattr(import_module(f".{module}", __package__), "EFFECT", None)


@cache
def types() -> dict[str, type["Effect"]]:
    found = filter(None, map(_effect_in, _modules()))
    return {kind.type: kind for kind in sorted(found, key=lambda kind: kind.order)}


def named(name: object) -> type["Effect"]:
    """Imports that one effect only."""
    kind = _effect_in(slug(name)) if slug(name) in _modules() else None
    if kind is None:
        raise unknown("effect type", name, types())
    return kind
