"""A recipe: a TOML or JSON list of calls of `add`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .. import documents
from ..api import Request
from ..effects.base import Effect
from ..errors import FireMaterialsError, unknown
from ..scene.transaction import atomic

MOST_EFFECTS = 20_000


class Entry(NamedTuple):
    place: str
    request: Request


def load(path: Path, overrides: Mapping[str, Any] | None = None) -> list[Entry]:
    """Checks every entry. Objects are looked up later, since an entry may name an earlier one.

    Each of the `overrides` goes to every entry whose type has that control.
    """
    table = documents.read(path)
    with documents.located(str(path)):
        for key in table.keys() - {"effect"}:
            raise unknown("key", key, ("effect", "format"))
        listed = table.get("effect")
        listed = [listed] if isinstance(listed, dict) else listed
        if not isinstance(listed, list) or not listed:
            raise FireMaterialsError("A recipe needs at least one [[effect]] table.")
        if len(listed) > MOST_EFFECTS:
            raise FireMaterialsError(f"A recipe holds at most {MOST_EFFECTS:,} effects, not {len(listed):,}.")
    entries = [_entry(f"{path}: effect {number}", item, path.parent) for number, item in enumerate(listed, 1)]
    for key, value in (overrides or {}).items():
        requests = [request for _, request in entries if key in request.kind.controls.declared]
        if not requests:
            raise unknown("control", key, {name for _, r in entries for name in r.kind.controls.declared})
        for request in requests:
            request.values.update(request.kind.controls.parse({key: value}))
    return entries


def _entry(place: str, item: object, folder: Path) -> Entry:
    with documents.located(place):
        given = documents.tidy_keys(item)
        if "type" not in given:
            raise FireMaterialsError('It needs a type, such as type = "toon_fire".')
        return Entry(place, Request.parse(given.pop("type"), given.pop("preset", None), given, folder))


def build(entries: list[Entry]) -> list[Effect]:
    """Adds them all to the current scene, or none."""
    effects = []
    with atomic():
        for place, request in entries:
            with documents.located(place):
                effects.append(request.add())
    return effects
