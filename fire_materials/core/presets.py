"""Built-in presets, and the user's own in Blender's presets folder."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from .. import documents
from ..errors import FireMaterialsError, brief, slug, unknown
from ..scene import migrations, units
from .controls import Controls

_PACKAGE = Path(__file__).parent.parent
# The packages hold the presets inside; a checkout has them beside.
_BUILT_IN = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent / "presets"
_RESERVED_ON_WINDOWS = r"con|prn|aux|nul|com\d|lpt\d"


class Preset(NamedTuple):
    description: str
    values: dict[str, Any]
    purpose: str = ""


class PresetStore:
    """The presets of one effect type."""

    def __init__(self, effect_type: str, controls: type[Controls]) -> None:
        self.effect_type = effect_type
        self.controls = controls

    @property
    def user_folder(self) -> Path:
        return Path(bpy.utils.user_resource("SCRIPTS"), "presets", "fire_materials", self.effect_type)

    def built_in(self) -> dict[str, Path]:
        return _built_in_files(self.effect_type)

    def own(self) -> dict[str, Path]:
        return {name: path for name, path in _files(self.user_folder).items() if name not in self.built_in()}

    def names(self) -> list[str]:
        return [*self.built_in(), *self.own()]

    def path(self, name: object) -> Path:
        found = self.built_in().get(slug(name)) or self.own().get(slug(name))
        if found is None:
            raise unknown(f"{self.effect_type} preset", name, self.names())
        return found

    def load(self, name: object) -> Preset:
        """The file holds metres. The values are in the current scene's units."""
        path = self.path(name)
        status = path.stat()
        return _read(path, (status.st_mtime_ns, status.st_size), self.controls, units.metre())  # type: ignore[arg-type]

    def description(self, name: str) -> str:
        """For a tooltip, so a broken file gives its fault."""
        try:
            return self.load(name).description
        except FireMaterialsError as error:
            return str(error)

    def save(self, name: str, values: Mapping[str, Any], *, overwrite: bool) -> str:
        """Returns the name as it is stored."""
        path = self._free_path(name, overwrite)
        with documents.replacing(path) as draft:
            draft.write_text(documents.toml_table({"format": migrations.FORMAT, **values}), encoding="utf-8")
        return slug(name)

    def rename(self, name: str, new_name: str) -> str:
        source = self._own_path(name)
        if slug(new_name) != slug(name):
            source.rename(self._free_path(new_name, overwrite=False))
        return slug(new_name)

    def delete(self, name: str) -> None:
        self._own_path(name).unlink()

    def _own_path(self, name: str) -> Path:
        if slug(name) in self.built_in():
            raise FireMaterialsError(f"{slug(name)!r} is built in and cannot be changed.")
        return self.path(name)

    def _free_path(self, name: str, overwrite: bool) -> Path:
        stem = slug(name)
        if not re.fullmatch(r"\w{1,60}", stem) or re.fullmatch(_RESERVED_ON_WINDOWS, stem):
            raise FireMaterialsError(f"{brief(name)} cannot name a preset. Use up to 60 letters, digits and spaces.")
        if stem in self.built_in():
            raise FireMaterialsError(f"{stem!r} is a built-in preset. Choose another name.")
        if stem in self.own() and not overwrite:
            raise FireMaterialsError(f"You already have a preset named {stem!r}.")
        return self.own().get(stem, self.user_folder / f"{stem}.toml")


def _files(folder: Path) -> dict[str, Path]:
    return {slug(path.stem): path for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))}


@cache
def _built_in_files(effect_type: str) -> dict[str, Path]:
    return _files(_BUILT_IN / effect_type)


@lru_cache(maxsize=256)
def _read(path: Path, version: object, controls: type[Controls], metre: float) -> Preset:
    table = documents.read(path)
    description, purpose = str(table.pop("description", "")), str(table.pop("purpose", ""))
    with documents.located(str(path)):
        return Preset(description, controls.scaled(controls.parse(table, path.parent), metre), purpose)
