"""Opening and saving .blend files for the command line."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from .. import documents
from ..errors import FireMaterialsError


@contextmanager
def quiet() -> Iterator[None]:
    """Hides what Blender's C code prints to standard output."""
    sys.stdout.flush()
    saved = os.dup(1)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def start_empty() -> None:
    # read_factory_settings would disable the extension that is running.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def open_blend(path: Path) -> None:
    if not path.is_file():
        raise FireMaterialsError(f"There is no file {path}.")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    except RuntimeError as error:
        raise FireMaterialsError(f"Cannot open {path}. {_reason(error)}") from error


def save_blend(path: Path) -> None:
    """Relative paths in the file are rewritten for its new folder."""
    with documents.replacing(path.resolve()) as draft:
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, relative_remap=True)
        except RuntimeError as error:
            raise FireMaterialsError(f"Cannot write {path}. {_reason(error)}") from error


def _reason(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()
