"""Finds the effect types: each folder of `effect_types`. A type is imported when it is first asked for."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from ..errors import slug, unknown
from ..scene.wrapping import kinds

if TYPE_CHECKING:
    from .contract import EffectType

_FOLDER = "effect_types"


@cache
def _names() -> list[str]:
    return [module.name for module in iter_modules([str(Path(__file__).parent.with_name(_FOLDER))])]


@cache
def _load(name: str) -> type["EffectType"]:
    return import_module(f"..{_FOLDER}.{name}", __package__).EFFECT_TYPE


@cache
def types() -> dict[str, type["EffectType"]]:
    """By name, in the order of the menus."""
    return {kind.type: kind for kind in sorted(map(_load, _names()), key=lambda kind: kind.order)}


def named(name: object) -> type["EffectType"]:
    if slug(name) not in _names():
        raise unknown("effect type", name, types())
    return _load(slug(name))


kinds.declare_all = types
