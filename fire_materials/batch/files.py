"""Opening and saving .blend files for the command line."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path

import bpy

from .. import documents
from ..errors import FireMaterialsError

VERBOSE = "FIRE_MATERIALS_VERBOSE"
"""Set in the environment, it lets Blender's own messages through."""


@contextmanager
def quiet() -> Iterator[None]:
    """Hides what Blender's C code prints. Python's standard error still shows."""
    with ExitStack() as stack:
        if not os.environ.get(VERBOSE):
            stack.enter_context(_silenced(1))
            errors = stack.enter_context(_silenced(2))
            if sys.stderr and sys.stderr is sys.__stderr__:
                stream = os.fdopen(errors, "w", 1, errors="backslashreplace", closefd=False)
                stack.enter_context(redirect_stderr(stack.enter_context(stream)))
        yield


@contextmanager
def _silenced(descriptor: int) -> Iterator[int]:
    """Yields a descriptor that still leads where that one did."""
    sys.stdout.flush()
    saved = os.dup(descriptor)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)
        yield saved
    finally:
        sys.stdout.flush()
        os.dup2(saved, descriptor)
        os.close(saved)


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuses an output that is a folder, or is an input under any name."""

    def identity(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except (OSError, ValueError):
            return None
        return status.st_dev, status.st_ino

    taken = set(map(identity, set(inputs))) - {None}
    for path in outputs:
        if os.path.isdir(path):  # noqa: PTH112  Unlike Path's, this never raises.
            raise FireMaterialsError(f"{path} is a folder.")
        if identity(path) in taken:
            raise FireMaterialsError(f"{path} is an input. Name another output.")


def linked_files() -> list[Path]:
    """The .blend files that the open one links from."""
    return [Path(bpy.path.abspath(library.filepath)) for library in bpy.data.libraries]


def start_empty() -> None:
    # read_factory_settings would disable the extension that is running.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def open_blend(path: Path) -> None:
    if not os.path.isfile(path):  # noqa: PTH113
        raise FireMaterialsError(f"There is no file {path}.")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    except RuntimeError as error:
        raise FireMaterialsError(f"Cannot open {path}. {_reason(error)}") from error


def save_blend(path: Path) -> None:
    """Relative paths in the file are rewritten for its new folder."""
    with documents.replacing(path.resolve()) as draft:
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, relative_remap=True, compress=True)
        except RuntimeError as error:
            raise FireMaterialsError(f"Cannot write {path}. {_reason(error)}") from error


def _reason(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()
