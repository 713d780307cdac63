"""Where an export's files go, and how they get there all together or not at all."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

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
    stem = "_".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_NAME] or "fire"
    return f"{stem}_fire" if _DEVICES.fullmatch(stem) else stem


def parse_folder(folder: object) -> Path:
    if not isinstance(folder, str | Path) or not str(folder).strip() or "\0" in str(folder):
        raise FireMaterialsError(f"folder must be the path of a folder, not {brief(folder)}.")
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
def drafting(folder: Path, replaced: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields an empty folder to write in. If the block ends well, its files move into `folder` and `replaced` go."""
    with nullcontext() if _waiting else together():
        yield _waiting[-1].enter_context(_draft(folder, replaced))


@contextmanager
def _draft(folder: Path, replaced: Iterable[Path]) -> Iterator[Path]:
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        with TemporaryDirectory(prefix=".draft-", dir=nearest) as name:
            draft = Path(name)
            yield draft
            moves = {file: folder / file.relative_to(draft) for file in files_in(draft)}
            for target in moves.values():
                if target.is_dir():
                    raise FireMaterialsError(f"Cannot write {target}: a folder has that name.")
                target.parent.mkdir(parents=True, exist_ok=True)
            for file, target in moves.items():
                file.replace(target)
            for stale in set(replaced) - set(moves.values()):
                stale.unlink(missing_ok=True)
    except OSError as error:
        raise FireMaterialsError(f"Cannot write to {folder}: {error.strerror}.") from error


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
