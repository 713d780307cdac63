"""Builds the library in another Blender, since building replaces the open file."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import FireMaterialsError
from ..scene import errands


def build_library(folder: Path) -> list[str]:
    """Returns the faults of the presets that are missing."""
    return errands.outcome("Building the library", _build, folder, is_never_here=True)


def _build(folder: Path) -> list[str]:
    from .cli import main

    with TemporaryDirectory() as scratch:
        path = Path(scratch, "report.json")
        main(["library", "-o", str(folder), "--report", str(path)])
        report = json.loads(path.read_bytes())
    if report["status"] not in ("done", "failed"):
        raise FireMaterialsError(f"The library was not built. {report['error'] or ''}".strip())
    return list(dict.fromkeys(item["error"] for item in report["items"] if item["error"]))[:3]
