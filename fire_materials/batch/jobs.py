"""A batch: many outputs, each made by itself. What is finished is remembered, so a second run resumes."""

import hashlib
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import bpy

from .. import documents
from ..errors import FireMaterialsError
from . import files
from .progress import Progress
from .recipes import Entry, files_of

NAME = "{name}"
"""In an output's file name, it asks for one file for each entry."""
_LEDGER = ".fire-materials"
_RESERVED_ON_WINDOWS = r"(?i)con|prn|aux|nul|com\d|lpt\d"
_MOST_NAME_BYTES = 100


class Result(NamedTuple):
    name: str
    output: str
    status: str
    """written, kept or failed."""
    seconds: float = 0.0
    notes: Sequence[str] = ()
    error: str | None = None


class Job(NamedTuple):
    """`make` writes `output` whole, and may return notes. `digest` covers all that the output depends on."""

    name: str
    output: Path
    digest: str
    make: Callable[[Path], Sequence[str] | None]
    companions: tuple[Path, ...] = ()
    """Other files that it writes."""

    def run(self) -> Result:
        start = time.monotonic()
        with files.quiet():
            notes = self.make(self.output)
        return Result(self.name, str(self.output), "written", round(time.monotonic() - start, 3), notes or ())

    def attempt(self) -> Result:
        """Runs it and records that. No failure of one job stops the others."""
        try:
            result = self.run()
            documents.write_text(_receipt(self.output), self._proof())
        except FireMaterialsError as error:
            return self.failed(str(error))
        except Exception as error:
            return self.failed(f"{type(error).__name__}: {error}")
        return result

    def failed(self, reason: str) -> Result:
        return Result(self.name, str(self.output), "failed", error=reason)

    def is_done(self) -> bool:
        try:
            return _receipt(self.output).read_bytes() == self._proof().encode()
        except OSError:
            return False

    def _proof(self) -> str:
        return " ".join([self.digest, *map(_hash_of, (self.output, *self.companions))])


def _receipt(output: Path) -> Path:
    """A file each, so that workers and shards never write to the same one."""
    return output.parent / _LEDGER / f"{output.name}.done"


def was_edited(output: Path) -> bool:
    """Whether it has changed since a job wrote it."""
    try:
        return _hash_of(output).encode() not in _receipt(output).read_bytes()
    except OSError:
        return False


Runner = Callable[[list[Job]], Iterable[Result]]


def in_this_process(jobs: list[Job]) -> Iterator[Result]:
    return map(Job.attempt, jobs)


def run(jobs: list[Job], runner: Runner, *, silent: bool) -> Iterator[Result]:
    _clear_drafts(jobs)
    pending = []
    for job in jobs:
        if job.is_done():
            yield Result(job.name, str(job.output), "kept")
        else:
            pending.append(job)
    progress = Progress(len(pending), silent=silent)
    for result in runner(pending):
        if result.error:
            print(f"fire-materials: {result.name} failed. {result.error}", file=sys.stderr)
        progress.step()
        yield result


def _clear_drafts(jobs: list[Job]) -> None:
    """Those that a killed run left. Another shard's are spared."""
    paths = [path for job in jobs for path in (job.output, _receipt(job.output), *job.companions)]
    for folder in {path.parent for path in paths}:
        documents.clear_drafts(folder, (path.name for path in paths if path.parent == folder))


def outputs(pattern: Path, names: Iterable[str]) -> list[Path]:
    """A file for each name. They lie in the pattern's folder, and differ on any file system."""
    paths, taken = [], set[str]()
    repeats: dict[str, int] = {}
    encoding = sys.getfilesystemencoding()
    for name in names:
        # On a server with an ASCII locale, no file's name can hold an accent.
        storable = name.encode(encoding, "replace").decode(encoding)
        plain = re.sub(r"[^\w-]+", "_", storable).encode()[:_MOST_NAME_BYTES].decode(errors="ignore").strip("_-")
        stem = plain = f"{plain}_" if re.fullmatch(_RESERVED_ON_WINDOWS, plain) else plain or "effect"
        while stem.casefold() in taken:
            repeats[plain] = repeats.get(plain, 1) + 1
            stem = f"{plain}-{repeats[plain]}"
        taken.add(stem.casefold())
        paths.append(pattern.with_name(pattern.name.replace(NAME, stem)))
    return paths


def digests(entries: Sequence[Entry], *settings: object, reading: Sequence[Path] = ()) -> list[str]:
    """For each entry, a hash of it, the files it reads, the `settings` and the software."""
    contents = cache(_hash_of)
    try:
        read = [[contents(path) for path in (*files_of(r), *reading) if path.is_file()] for _, r in entries]
    except OSError as error:
        raise FireMaterialsError(f"Cannot read {error.filename}: {error.strerror}.") from error
    texts = (ascii((e.request, hashes, settings, _software())) for e, hashes in zip(entries, read, strict=True))
    # The class's module is named after the way the add-on was installed.
    package = __name__.removesuffix(".batch.jobs")
    return [hashlib.sha256(text.replace(f"<class '{package}", "").encode()).hexdigest() for text in texts]


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _software() -> str:
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return bpy.app.version_string + hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
