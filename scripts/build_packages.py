"""Builds the wheel and the extension zip into dist/, and validates the zip.

    python scripts/build_packages.py [FOLDER]

It needs hatchling. The zip is made by Blender's own tool: the executable named by BLENDER, or else the
copy of that tool inside the bpy module.
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def extension_tool() -> list[str]:
    if "BLENDER" in os.environ:
        return [os.environ["BLENDER"], "--factory-startup", "--command", "extension"]
    import bpy

    return [sys.executable, bpy.utils.system_resource("SCRIPTS", path="addons_core/bl_pkg/cli") + "/blender_ext.py"]


def build(folder: Path) -> tuple[Path, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", work], cwd=ROOT, check=True)
        [wheel] = work.glob("*.whl")
        # The wheel already holds the presets, the manifest and the licence inside the package.
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(work)
        tool = extension_tool()
        subprocess.run([*tool, "build", "--source-dir", work / "fire_materials", "--output-dir", work], check=True)
        [extension] = work.glob("*.zip")
        subprocess.run([*tool, "validate", extension], check=True)
        for package in (wheel, extension):
            (folder / package.name).write_bytes(package.read_bytes())
    return folder / wheel.name, folder / extension.name


if __name__ == "__main__":
    print(*build(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist"), sep="\n")
