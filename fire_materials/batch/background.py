"""Builds the library in another Blender, since building replaces the open file."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import FireMaterialsError
from . import workers


class LibraryBuild:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._scratch = TemporaryDirectory()
        self._log, self._report = Path(self._scratch.name, "log.txt"), Path(self._scratch.name, "report.json")
        command = workers.command(["library", "-o", str(folder), "--report", str(self._report)])
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def progress(self) -> str:
        return next((line for line in reversed(self._lines()) if line.endswith(" left")), "")

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
        self._scratch.cleanup()

    def finish(self) -> list[str]:
        """Waits for it. Returns the faults of the presets that are missing."""
        code = self._process.wait()
        with self._scratch:
            report = json.loads(self._report.read_bytes()) if self._report.exists() else {}
            if report.get("status") not in ("done", "failed"):
                reason = report.get("error") or f"Blender stopped with code {code}. {' '.join(self._lines()[-2:])}"
                raise FireMaterialsError(f"The library was not built. {reason}")
        failures = [item["error"] for item in report["items"] if item["error"]]
        return list(dict.fromkeys(failures))[:3]

    def _lines(self) -> list[str]:
        return self._log.read_text(encoding="utf-8", errors="replace").splitlines()
