"""Reading and writing the TOML and JSON files that hold presets and recipes."""

import json
import os
import shutil
import tomllib
import uuid
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .errors import FireMaterialsError, brief, slug
from .scene import migrations

MOST_BYTES = 16 * 2**20


def read(path: Path) -> dict[str, Any]:
    """The file's top table with tidied keys, after a check of its `format`."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FireMaterialsError(f"{path} is larger than the limit of {MOST_BYTES // 2**20} MiB.")
        text = path.read_text(encoding="utf-8-sig")
        is_json = path.suffix.lower() == ".json"
        data = json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
    except OSError as error:
        raise FireMaterialsError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise FireMaterialsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise FireMaterialsError(f"{path}: {error}") from error
    with located(str(path)):
        table = tidy_keys(data)
    version = table.pop("format", migrations.FORMAT)
    version = int(version) if isinstance(version, float) and version.is_integer() else version
    migrations.check_format(version, str(path))
    return migrations.upgraded(table, version, migrations.DOCUMENT_STEPS)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two equal keys in silence."""
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"The key {brief(key)} is given twice.")
    return table


def tidy_keys(table: Any) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise FireMaterialsError("Expected a table of keys and values.")
    tidied: dict[str, Any] = {}
    for key, value in table.items():
        if slug(key) in tidied:
            raise FireMaterialsError(f"The key {slug(key)!r} is given twice.")
        tidied[slug(key)] = value
    return tidied


@contextmanager
def located(place: str) -> Iterator[None]:
    """Says where an error in the block comes from."""
    try:
        yield
    except FireMaterialsError as error:
        raise FireMaterialsError(f"{place}: {error}") from error


def toml_table(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_toml_value(value)}\n" for key, value in table.items())


def _toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def draft_mark(name: str) -> str:
    """How the names of a file's drafts begin, so that those of a killed process can be found."""
    return f".draft-{zlib.crc32(os.fsencode(name)):08x}"


def clear_drafts(folder: Path, names: Iterable[str]) -> None:
    """Deletes what killed runs left in a folder, of their drafts for these names."""
    marks = set(map(draft_mark, names))
    with suppress(OSError):
        for draft in list(folder.glob(".draft-*")):
            if draft.name.rpartition("-")[0] in marks:
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name beside `path` to write to, so that the file appears whole or not at all.

    A file that it replaces hands on its permissions.
    """
    draft = path.with_name(f"{draft_mark(path.name)}-{os.getpid()}{path.suffix.lower()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        try:
            draft.unlink()
            yield draft
            if path.is_file():
                shutil.copymode(path, draft)
            draft.replace(path)
            clear_drafts(path.parent, [path.name])
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FireMaterialsError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def draft_folder(parent: Path, name: str) -> Iterator[Path]:
    """Lasts for the block, and counts as a draft for `name`.

    On Windows, files from a `TemporaryDirectory` would keep its owner-only access.
    """
    folder = parent / f"{draft_mark(name)}-{uuid.uuid4().hex[:12]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
