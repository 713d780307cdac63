"""Writes an effect's shader, textures and scene into a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core.effect import Effect
from ...core.portable import Card, ScreenFilter, Shell
from .. import output
from ..target import Target
from . import card, screen, shell
from .bundle import Bundle

_MARK = "Written by Fire Materials from the effect's own graph. Exporting again replaces this file."
_COMMENTS = {".gdshader": "//", ".gd": "#", ".tscn": ";", ".tres": ";"}

_WRITERS: dict[Any, Callable[[Any], Bundle]] = {Card: card.gather, Shell: shell.gather, ScreenFilter: screen.gather}
GODOT = Target("godot", "Godot shader", tuple(_WRITERS))


def godot(effect: Effect[Any], folder: str | Path) -> output.Exported:
    """Writes a live shader for Godot 4, with its textures and a scene. The folder may be anywhere in a project."""
    with GODOT.reading(effect) as portable:
        folder, bundle = output.parse_folder(folder), _WRITERS[type(portable)](portable)
    files, main, notes = bundle.files, bundle.main, bundle.notes
    earlier_passes = list(folder.glob(f"{Path(main).stem}_passes/pass_[0-9][0-9]_*.gdshader"))
    with output.drafting(folder, Path(main).stem, _is_ours, stale=filter(_is_ours, earlier_passes)) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(_marked(name, text), encoding="utf-8", newline="\n")
    return output.Exported(folder / main, sorted(folder / name for name in files), notes)


def _marked(name: str, text: str) -> str:
    """On the second line, since Godot knows a scene by its first."""
    first, _, rest = text.partition("\n")
    return f"{first}\n{_COMMENTS[Path(name).suffix]} {_MARK}\n{rest}"


def _is_ours(path: Path) -> bool:
    """Godot drops the mark from a scene that it saves, which protects the user's changes to that."""
    with path.open("rb") as file:
        return _MARK.encode() in file.read(1024)
