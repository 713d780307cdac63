"""The `export` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from .. import export
from ..errors import FireMaterialsError
from ..export import output
from ..scene import current
from ..scene.stage import Stage
from . import files, recipes, rendering, set_option

_FLIPBOOK: dict[str, dict[str, Any]] = {
    "frames": {"type": int, "help": "default: 64, or one for each drawing of a fire that holds its frames"},
    "seconds": {"type": float, "help": "how long it plays (default: the fire's loop, or about 2)"},
    "size": {"type": int, "help": "the sheet's width, a power of two (default: 2048)"},
    "padding": {"type": int, "help": "empty pixels inside each side of a cell (default: 2)"},
    "layout": {"metavar": "sheet|sequence"},
    "format": {"metavar": "png|exr"},
    "playback": {"metavar": "loop|once"},
    "alpha": {"metavar": "straight|premultiplied"},
    "motion_vectors": {"action": "store_const", "const": True, "help": "also write a sheet of motion vectors"},
}


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="TYPE[/PRESET]|RECIPE")
    parser.add_argument("--as", dest="product", required=True, type=str.lower, choices=export.TARGETS)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")
    set_option.declare(parser)
    flipbook = parser.add_argument_group("flipbooks")
    for name, details in _FLIPBOOK.items():
        flipbook.add_argument(f"--{name.replace('_', '-')}", **details)


def run(options: Namespace) -> None:
    """Export an effect, or each one in a recipe, for a game engine."""

    settings = {name: getattr(options, name) for name in _FLIPBOOK if getattr(options, name) is not None}
    if settings and options.product != "flipbook":
        raise FireMaterialsError(f"--{next(iter(settings)).replace('_', '-')} is for --as flipbook.")
    entries = recipes.from_source(options.source, dict(options.set))
    with files.quiet():
        effects = _build(entries)
        if len({output.file_stem(effect.name) for effect in effects}) < len(effects):
            raise FireMaterialsError("Two effects would be written to the same files. Give them different names.")
        with output.together():
            results = [getattr(export, options.product)(effect, options.output, **settings) for effect in effects]
    for result in results:
        print(*result.notes, f"Wrote {result.main} and {len(result.files) - 1} more.", sep="\n")


def _build(entries: list[recipes.Entry]) -> list[Any]:
    files.start_empty()
    # An export is placed by the game, so the objects that a recipe names need not exist here.
    entries = list(map(rendering.alone, entries))
    stage = Stage(current.scene())
    for _, request in entries:
        rendering.give_stand_in(request, stage)
        if len(entries) == 1:
            # So that two presets can share a folder.
            request.arguments.setdefault("name", f"{request.kind.type} {request.preset}")
    return list(dict.fromkeys(recipes.build(entries)))
