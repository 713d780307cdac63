"""Times the effects beside direct ports of the articles. docs/performance.md explains the cases.

    python scripts/benchmark.py [--assets FOLDER] [MODULE[.CASE] ...]

Each module in scripts/benchmarks lists its cases in CASES. With no names, all run.
"""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import benchmarks
import bpy
from benchmarks import common

from fire_materials.batch.files import quiet

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*")
parser.add_argument("--assets", type=Path, help="the folder of models named in docs/contributing.md")
options = parser.parse_args()
common.assets = options.assets

print(f"Blender {bpy.app.version_string}")
for name in options.names or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
    module, _, only = name.partition(".")
    for case in getattr(importlib.import_module(f"benchmarks.{module}"), "CASES", ()):
        if only in ("", case.__name__):
            with quiet():
                rows = list(case())
            print(
                f"\n{module}.{case.__name__}", *(f"  {label}: {value}" for label, value in rows), sep="\n", flush=True
            )
