"""The one `main` behind `fire-materials`, `python -m fire_materials` and `blender --command`."""

import json
import re
import signal
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import bpy

from .. import api
from ..core import pictures
from ..core.request import Request
from ..errors import FireMaterialsError
from ..scene import views
from . import burning, commands, export_command, files, listing, rendering, set_option

MOST_WORKERS = 64


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 on success, 1 if refused, 2 for wrong usage, 3 if part of a batch failed and 130 if interrupted."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if bpy.app.binary_path and bpy.app.background:
        # Blender's own handler would only cut the present render short.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):
        # A name that the console cannot show must not fail a finished command.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments, Namespace(given=arguments))
        return options.run(options) or 0
    except SystemExit as usage:
        return int(usage.code or 0)
    except FireMaterialsError as error:
        for line in str(error).splitlines():
            print(f"fire-materials: {line}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> ArgumentParser:
    parser = ArgumentParser("fire-materials", description="Fire and surface effects for Blender, with no window.")
    parser.add_argument("--as-worker", action="store_true", help=SUPPRESS)
    chooser = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[Namespace], int | None]) -> ArgumentParser:
        made = chooser.add_parser(name, help=run.__doc__, description=run.__doc__)
        made.set_defaults(run=run)
        return made

    command("list", _list).add_argument("--json", action="store_true", help="print JSON")

    describe = command("describe", _describe)
    describe.add_argument("type", metavar="TYPE")
    describe.add_argument("--json", action="store_true", help="print JSON")

    build = command("build", commands.build)
    build.add_argument("recipe", metavar="RECIPE", type=Path, help="a .toml or .json file")
    each = "{name} in the file's name writes a file for each entry"
    build.add_argument("-o", "--output", required=True, type=_ending_in(".blend"), metavar="OUT.blend", help=each)
    build.add_argument("--into", type=Path, metavar="SCENE.blend", help="start from this file, with scripts off")
    build.add_argument("--in-place", action="store_true", help="allow the output to replace the --into file")

    render, shot = command("render", commands.render), rendering.Shot()
    render.add_argument("source", metavar="TYPE[/PRESET]|RECIPE")
    render.add_argument("-o", "--output", required=True, type=_ending_in(*rendering.SUFFIXES), metavar="OUT", help=each)
    render.add_argument("--sheet", action="store_true", help="write a contact sheet, with a cell for each entry")
    render.add_argument("--engine", type=str.lower, choices=rendering.ENGINES, default=shot.engine)
    set_option.declare(render)
    render.add_argument("--size", type=_size, metavar="WIDTHxHEIGHT", help="default: 640, or 256 for a sheet's cells")
    render.add_argument("--samples", type=_between(int, 1, 4096), default=shot.samples)
    render.add_argument("--view", type=str.lower, choices=views.CHOICES, default=shot.view, help="view transform")
    render.add_argument("--frame", type=_between(int, 0, 1_000_000), default=shot.frame, help="the first frame")
    render.add_argument("--seconds", type=_between(float, 0.01, 600), default=shot.seconds, help="length of a clip")

    library = command("library", commands.library)
    library.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")
    library.add_argument("--size", type=_between(int, 32, 1024), help="render the thumbnails anew, this wide")

    for batch in (build, render, library):
        batch.add_argument("--workers", type=_between(int, 1, MOST_WORKERS), help="use this many other processes")
        batch.add_argument("--shard", type=_shard, default=(1, 1), metavar="NUMBER/COUNT", help="do one share of it")
        batch.add_argument("--report", type=_ending_in(".json"), metavar="REPORT.json", help="write what happened")
        batch.add_argument("-q", "--quiet", action="store_true", help="print errors only")

    burn = command("burn", _burn)
    burn.add_argument("input", metavar="INPUT", type=Path, help="a picture, a movie, or frames such as shot_####.png")
    burn.add_argument("-o", "--output", required=True, type=_ending_in(*burning.SUFFIXES), metavar="OUT")
    burn.add_argument("--preset", help="one of the burn's presets")
    set_option.declare(burn)
    frame = _between(int, 0, 1_000_000)
    burn.add_argument("--first", type=frame, metavar="FRAME", help="the last untouched frame (default: the first)")
    burn.add_argument("--last", type=frame, metavar="FRAME", help="the frame with nothing left (default: the last)")
    burn.add_argument("--fps", type=_between(float, 0.1, 1000), help="frame rate (default: the movie's, or 24)")
    burn.add_argument("--seconds", type=_between(float, 0.01, 600), help="length of a clip made from a still")

    export_command.declare(command("export", export_command.run))
    return parser


def _list(options: Namespace) -> None:
    """List the effect types and their presets."""
    print(json.dumps(listing.overview(), indent=2) if options.json else listing.overview_text())


def _describe(options: Namespace) -> None:
    """Show a type's controls, with their defaults and ranges."""
    described = api.describe(options.type)
    print(json.dumps(described, indent=2) if options.json else listing.description_text(described))


def _burn(options: Namespace) -> None:
    """Burn a picture, a sequence or a movie like paper, with no 3D render."""
    settings = dict(options.set)
    request = Request.parse(pictures.main_type().type, settings.pop("preset", options.preset), settings)
    timing = burning.Timing(options.first, options.last, options.fps, options.seconds)
    with files.quiet():
        notes = burning.burn(options.input, options.output, request, timing)
    print(f"Wrote {options.output}.", *notes)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ArgumentTypeError("give NUMBER/COUNT, from 1/COUNT to COUNT/COUNT")
    return int(found[1]), int(found[2])


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})(?:\s*x\s*(\d{1,9}))?", text.strip().lower())
    size = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 4 <= min(size) <= max(size) <= rendering.LARGEST_PICTURE:
        raise ArgumentTypeError(f"give WIDTHxHEIGHT, each from 4 to {rendering.LARGEST_PICTURE}")
    return size


def _between(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= kind(text) <= high:
            raise ArgumentTypeError(f"must be from {low} to {high}")
        return kind(text)

    return number


def _ending_in(*suffixes: str) -> Callable[[str], Path]:
    def path(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise ArgumentTypeError(f"must end in {' or '.join(suffixes)}")
        return Path(text)

    return path
