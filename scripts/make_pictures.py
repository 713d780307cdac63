"""Remakes the docs' pictures and the presets' thumbnails.

    python scripts/make_pictures.py [--assets FOLDER] [MODULE[.PICTURE] ...]

Each module in scripts/pictures lists its pictures in PICTURES. With no names, all are made.
"""

import argparse
import importlib
import pkgutil
from pathlib import Path

import pictures
from pictures import common

from fire_materials.batch.files import quiet

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*")
parser.add_argument("--assets", type=Path, help="the folder of models named in docs/contributing.md")
options = parser.parse_args()
common.assets = options.assets

for name in options.names or [module.name for module in pkgutil.iter_modules(pictures.__path__)]:
    module, _, only = name.partition(".")
    for picture in getattr(importlib.import_module(f"pictures.{module}"), "PICTURES", ()):
        if only in ("", picture.__name__):
            print(f"{module}.{picture.__name__}", flush=True)
            with quiet():
                picture()
