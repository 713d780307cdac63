"""A recipe: a TOML or JSON list of calls of `add` and `material`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from .. import documents
from ..core import placement, registry
from ..core.controls import Color
from ..core.effect import Effect
from ..core.keyframes import TRANSFORMS
from ..core.names import parse_name
from ..core.request import Request
from ..errors import FireMaterialsError, brief, slug, unknown
from ..scene import current
from ..scene.transaction import atomic, created
from . import variations

MOST_EFFECTS = 20_000
MOST_KEYS = 200_000
SUFFIXES = (".toml", ".json")
_SECTIONS = ("effect", "material")
_REFERENCES = {"parent": ("objects",), "collection": ("collections",), "target": ("objects", "collections")}
_MOST_FAULTS = 20


class Entry(NamedTuple):
    place: str
    request: Request

    @property
    def name(self) -> str:
        return self.request.arguments.get("name") or f"{self.request.kind.type}_{self.request.preset}"


def files_of(request: Request) -> list[Path]:
    """Those that its controls read."""
    named = (getattr(value, "path", value) for value in request.values.values())
    paths = [path for path in named if isinstance(path, Path)]
    return [
        file for path in paths for file in (sorted([*path.glob("*"), *path.glob("*/*")]) if path.is_dir() else [path])
    ]


class _Faults:
    """Gathers errors, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except FireMaterialsError as error:
            self.found.append(f"{place}: {error}")
            if len(self.found) == _MOST_FAULTS:
                self.found.append("The rest was not checked.")
                self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise FireMaterialsError("\n".join(self.found))


class _Table:
    """One [[effect]] or [[material]], before its variations are spelt out."""

    def __init__(self, place: str, item: object, folder: Path, *, is_bare: bool) -> None:
        self.place, self.folder, self.is_bare = place, folder, is_bare
        given = documents.tidy_keys(item)
        if "type" not in given:
            raise FireMaterialsError(f'It needs a type, such as type = "{next(iter(registry.types()))}".')
        self.kind = registry.named(given.pop("type"))
        if is_bare:
            Request.parse(self.kind.type, None, {}).bare()
        declared = self.kind.controls.declared
        self.known = {*declared, *placement.ARGUMENTS, "preset", "keyframes"}
        self.count = 1
        self.is_varied = any(key in given for key in variations.KEYS)
        self.variations = variations.Variations(given, self._parse_varied, self._on_a_line, MOST_EFFECTS)
        self.count = self.variations.count
        self.given = {key: value for key, value in given.items() if key not in variations.KEYS}

    def request(self, given: dict[str, Any]) -> Request:
        for key in sorted(given.keys() - self.known):
            raise unknown(f"{self.kind.type} control", key, [*self.known, *variations.KEYS])
        request = checked(Request.parse(self.kind.type, given.pop("preset", None), given, self.folder))
        if sum(map(len, request.tracks.values())) * self.count > MOST_KEYS:
            raise FireMaterialsError(f"keyframes: an entry and its variations hold at most {MOST_KEYS:,} keys.")
        return request.bare() if self.is_bare else request

    def entries(self) -> Iterator[Entry]:
        digits = len(str(self.count))
        for number, varied in enumerate(self.variations, 1):
            request = self.request(self.given | varied)
            if not self.is_varied:
                yield Entry(self.place, request)
                continue
            if "name" in self.kind.arguments and "name" not in varied:
                request.arguments["name"] = f"{self.given.get('name') or self.kind.label} {number:0{digits}}"
            yield Entry(f"{self.place}, variation {number}", request)

    def _parse_varied(self, key: str, value: Any) -> Any:
        request = self.request({key: value})
        if key in TRANSFORMS:
            return getattr(placement.resolve(request.arguments), key)
        return request.values.get(key)

    def _on_a_line(self, key: str) -> bool:
        return key == "scale" or isinstance(self.kind.controls.declared.get(key), Color)


def checked(request: Request) -> Request:
    """Checks as much of its placement as needs no scene."""
    placement.resolve({key: value for key, value in request.arguments.items() if key not in _REFERENCES})
    for key, name in _references(request):
        parse_name(name, key)
    return request


def _references(request: Request) -> Iterator[tuple[str, Any]]:
    for key in _REFERENCES:
        if (value := request.arguments.get(key)) is not None:
            yield from ((key, name) for name in (value if key == "target" and isinstance(value, list) else [value]))


def load(path: Path, overrides: Mapping[str, Any] | None = None) -> list[Entry]:
    """Checks every entry. Objects are looked up later, by `check_names`.

    Each of the `overrides` goes to every entry whose type has that control.
    """
    faults, tables = _Faults(), []
    for section, number, item in _items(path):
        place = f"{path}: {section} {number}"
        if isinstance(item, dict) and isinstance(item.get("name"), str):
            place += f" ({brief(item['name'])})"
        with faults.at(place):
            tables.append(_Table(place, item, path.parent, is_bare=section == "material"))
    _check_count(path, sum(table.count for table in tables))
    entries: list[Entry] = []
    for table in tables:
        before = len(faults.found)
        for key, value in table.given.items():
            with faults.at(table.place):
                table.request({key: value})
        if len(faults.found) == before:
            with faults.at(table.place):
                entries += table.entries()
    faults.raise_any()
    for key, value in (overrides or {}).items():
        requests = [request for _, request in entries if key in request.kind.controls.declared]
        if not requests:
            raise unknown("control", key, {name for _, r in entries for name in r.kind.controls.declared})
        for request in requests:
            request.values.update(request.kind.controls.parse({key: value}))
            request.tracks.pop(key, None)  # type: ignore[attr-defined]
    return entries


def _items(path: Path) -> list[tuple[str, int, object]]:
    items: list[tuple[str, int, object]] = []
    for section, listed in documents.read(path).items():
        with documents.located(str(path)):
            if section not in _SECTIONS:
                raise unknown("key", section, (*_SECTIONS, "format"))
        items += [(section, n, item) for n, item in enumerate(listed if isinstance(listed, list) else [listed], 1)]
    if not items:
        raise FireMaterialsError(f"{path}: A recipe needs at least one [[effect]] or [[material]] table.")
    _check_count(path, len(items))
    return items


def _check_count(path: Path, count: int) -> None:
    if count > MOST_EFFECTS:
        raise FireMaterialsError(f"{path}: A recipe makes at most {MOST_EFFECTS:,} effects and materials.")


def from_source(source: str, settings: Mapping[str, Any], *, every_preset: bool = False) -> list[Entry]:
    """The entries of a recipe, or of TYPE or TYPE/PRESET."""
    if Path(source).suffix.lower() in SUFFIXES:
        return load(Path(source), settings)
    name, _, preset = source.partition("/")
    given = dict(settings)
    chosen = given.pop("preset", preset or None)
    presets = registry.named(name).presets().names() if chosen is None and every_preset else [chosen]
    return [Entry(f"{slug(name)}/{p}" if p else source, checked(Request.parse(name, p, given))) for p in presets]


def check_names(entries: Iterable[Entry], *, in_order: bool = True) -> None:
    """Each object and collection must be in the open file or, `in_order`, be an earlier entry."""
    faults = _Faults()
    known = {kind: set(getattr(bpy.data, kind).keys()) for kind in ("objects", "collections")}
    repeated = set()
    for place, request in entries:
        for key, name in _references(request):
            if key != "collection" and isinstance(name, str) and name in repeated:
                with faults.at(place):
                    raise FireMaterialsError(f"{key} {name!r} could be either of two objects. Rename the entry.")
            if isinstance(name, str) and not any(name in known[kind] for kind in _REFERENCES[key]):
                with faults.at(place):
                    choices = [other for kind in _REFERENCES[key] for other in known[kind]]
                    hint = "" if choices else " The file is empty: to add to a scene, use build with --into."
                    raise FireMaterialsError(f"{unknown(key, name, choices)}{hint}")
        if (
            "target" in (takes := request.kind.arguments)
            and "location" not in takes
            and not request.arguments.get("target")
        ):
            with faults.at(place):
                raise FireMaterialsError(f"{request.kind.type} needs a target: an object, a collection or a list.")
        if in_order and not request.is_bare:
            name = request.arguments.get("name")
            # With a target, an effect may make no object.
            if name in known["objects"] and "location" in request.kind.arguments and "target" not in request.arguments:
                repeated.add(name)
            known["objects"].add(name or request.kind.label)
    faults.raise_any()


def add_collections(entries: Iterable[Entry]) -> None:
    """For a new file, which has none of those that the entries go into."""
    for name in dict.fromkeys(filter(None, (request.arguments.get("collection") for _, request in entries))):
        current.scene().collection.children.link(created(bpy.data.collections.new(name)))


def build(entries: list[Entry], step: Callable[[], object] = lambda: None) -> list[Effect[Any]]:
    """Adds them all to the current file, or none. Returns the effects. `step` is called after each entry."""
    check_names(entries)
    effects = []
    with atomic():
        for place, request in entries:
            with documents.located(place):
                if request.is_bare:
                    request.material().use_fake_user = True
                else:
                    effects.append(request.add())
            step()
    return effects
