"""Opening and saving .blend files for the command line."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy

from .. import documents
from ..chatter import quiet as quiet
from ..errors import FireMaterialsError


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
    saved_by: Any = bpy.data.version
    if saved_by[:2] > bpy.app.version[:2]:
        newer, running = ("{}.{}".format(*version) for version in (saved_by, bpy.app.version))
        raise FireMaterialsError(
            f"{path} was saved by Blender {newer}, and {running} would lose what it does not know."
        )


def save_blend(path: Path) -> None:
    """Relative paths are rewritten for the new folder. If it replaces the open file, that becomes a backup."""
    with documents.replacing(path.resolve()) as draft:
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, relative_remap=True, compress=True)
        except RuntimeError as error:
            raise FireMaterialsError(f"Cannot write {path}. {_reason(error)}") from error
        if bpy.data.filepath and path.exists() and path.samefile(bpy.data.filepath):
            shutil.copy2(path, f"{path.resolve()}1")


def _reason(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()
