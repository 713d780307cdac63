"""Where an export's files go, and how they get there all together or not at all."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from .. import documents
from ..errors import FireMaterialsError, brief

_LONGEST_NAME = 60
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

_waiting: list[ExitStack] = []


class Exported(NamedTuple):
    main: Path
    """The file to open: a flipbook's JSON, or Godot's scene or material."""
    files: list[Path]
    notes: list[str]
    """What was left out, or done another way."""


def file_stem(name: str) -> str:
    """Only letters, digits and underscores, so it is safe in a path, a shader and a scene on every system."""
    stem = "_".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_NAME] or "effect"
    return f"{stem}_fire" if _DEVICES.fullmatch(stem) else stem


def parse_folder(folder: object) -> Path:
    if not isinstance(folder, str | Path) or not str(folder).strip() or "\0" in str(folder):
        raise FireMaterialsError(f"folder must be the path of a folder, not {brief(folder)}.")
    try:
        Path(folder).exists()
    except OSError as error:
        raise FireMaterialsError(f"Cannot write to {brief(str(folder))}: {error.strerror}.") from error
    return Path(folder)


@contextmanager
def together() -> Iterator[None]:
    """No export in the block appears until all of them are made."""
    with ExitStack() as stack:
        _waiting.append(stack)
        try:
            yield
        finally:
            _waiting.pop()


@contextmanager
def drafting(folder: Path, stem: str, is_ours: Callable[[Path], bool], stale: Iterable[Path]) -> Iterator[Path]:
    """Yields an empty folder to write in. If the block ends well, its files move into `folder` and the stale go.

    Only a file that `is_ours` is replaced.
    """
    with nullcontext() if _waiting else together():
        draft = _waiting[-1].enter_context(_draft(folder, stem, stale))
        yield draft
        for target in _moves(draft, folder).values():
            if target.exists() and not (target.is_file() and is_ours(target)):
                raise FireMaterialsError(
                    f"{target} is not from an earlier export. Choose another folder, or rename the effect."
                )


@contextmanager
def _draft(folder: Path, stem: str, stale: Iterable[Path]) -> Iterator[Path]:
    try:
        places = [place for place in (folder, *folder.absolute().parents) if place.exists()]
        name = str((folder / stem).absolute())
        with documents.draft_folder(places[0], name) as both:
            draft, earlier = both / "new", both / "old"
            draft.mkdir()
            earlier.mkdir()
            yield draft
            _swap_in(_moves(draft, folder), stale, earlier)
        for place in places:
            documents.clear_drafts(place, [name])
    except OSError as error:
        raise FireMaterialsError(f"Cannot write to {folder}: {error.strerror}.") from error


def _swap_in(moves: dict[Path, Path], stale: Iterable[Path], earlier: Path) -> None:
    """Old files step aside first, so that they can all come back if one is locked."""
    with ExitStack() as undo:
        for number, old in enumerate(path for path in dict.fromkeys((*moves.values(), *stale)) if path.exists()):
            undo.callback(old.rename(earlier / str(number)).replace, old)
        for file, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(file.replace(target).unlink)
        undo.pop_all()


def _moves(draft: Path, folder: Path) -> dict[Path, Path]:
    return {file: folder / file.relative_to(draft) for file in files_in(draft)}


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
