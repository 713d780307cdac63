"""The commands that write batches: `build`, `render` and `library`."""

import shutil
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .. import documents
from ..errors import FireMaterialsError
from ..scene import current
from . import files, jobs, recipes, rendering
from .jobs import Job
from .recipes import Entry
from .session import Session, command

_CELL = (256, 256)


@command
def build(options: Namespace, session: Session) -> None:
    """Add a recipe's effects and materials to a .blend file."""
    into, output = options.into, options.output
    # First, since the limits of lengths and watts follow the scene's unit scale.
    with files.quiet():
        _start(into, [])
    entries = recipes.load(options.recipe)
    if not into:
        recipes.add_collections(entries)
    inputs = [options.recipe, *_files_of(entries)]
    scene_files = [into, *files.linked_files()] if into else []
    if not _is_pattern(output):
        session.refuse_shards()
        try:
            files.spare_inputs([output], [] if options.in_place else scene_files[:1])
        except FireMaterialsError as error:
            raise FireMaterialsError(f"{error} To replace the --into file, pass --in-place.") from error
        files.spare_inputs([output], inputs + scene_files[1:])
        session.one(output, partial(_build, entries, step=session.progress(len(entries)).step), _holding(entries))
        return
    recipes.check_names(entries, in_order=False)
    outputs = jobs.outputs(output, (entry.name for entry in entries))
    files.spare_inputs(outputs, inputs + scene_files)

    def make(entry: Entry, path: Path) -> list[str]:
        _start(into, [entry])
        return _build([entry], path)

    session.many(_jobs(entries, outputs, jobs.digests(entries, reading=scene_files), make))


def _start(into: Path | None, entries: list[Entry]) -> None:
    if into:
        files.open_blend(into)
    else:
        files.start_empty()
        recipes.add_collections(entries)


def _build(entries: list[Entry], path: Path, step: Callable[[], object] = lambda: None) -> list[str]:
    effects = recipes.build(entries, step)
    files.save_blend(path)
    return list(dict.fromkeys(note for effect in effects for note in effect.notes))


def _holding(entries: list[Entry]) -> str:
    bare = sum(request.is_bare for _, request in entries)
    counts = {"effect": len(entries) - bare, "material": bare}
    return " with " + " and ".join(f"{n:,} new {what}{'s' * (n != 1)}" for what, n in counts.items() if n)


@command
def render(options: Namespace, session: Session) -> None:
    """Render an effect or a recipe on a lit stage, to .png, .mp4 or .webm."""
    output, is_batch = options.output, _is_pattern(options.output)
    is_clip = output.suffix.lower() in rendering.VIDEO_FORMATS
    entries = recipes.from_source(options.source, dict(options.set), every_preset=is_batch or options.sheet)
    options.size = options.size or (_CELL if options.sheet else rendering.Shot().size)
    shot = rendering.Shot(**{name: getattr(options, name) for name in rendering.Shot._fields})
    if is_clip:
        rendering.check_video_size(shot.size)
    if options.sheet and (is_clip or is_batch):
        raise FireMaterialsError(f"A contact sheet is one .png file, with no {jobs.NAME} in its name.")
    outputs = jobs.outputs(output, (entry.name for entry in entries)) if is_batch else [output]
    files.spare_inputs(outputs, _files_of(entries))

    def make(entry: Entry, path: Path) -> None:
        rendering.stage([entry], shot, looping=is_clip)
        if options.sheet:
            rendering.label(entry.request.arguments.get("name") or entry.request.preset)
        rendering.write(path)

    def make_together(path: Path) -> None:
        rendering.stage(entries, shot, looping=is_clip)
        scene = current.scene()
        frames = scene.frame_end - scene.frame_start + 1 if is_clip else 1
        with rendering.after_each_frame(session.progress(frames).step):
            rendering.write(path)

    def each(paths: list[Path]) -> None:
        staged = list(map(rendering.alone, entries))
        session.many(_jobs(staged, paths, jobs.digests(staged, shot), make))

    if is_batch:
        each(outputs)
        return
    session.refuse_shards()
    if options.sheet:
        _sheet(session, output, len(entries), shot.size, each)
    else:
        session.one(output, make_together)


def _sheet(
    session: Session, output: Path, count: int, size: tuple[int, int], each: Callable[[list[Path]], None]
) -> None:
    from . import sheets

    columns = sheets.columns(count, size)
    # The cells stay until the sheet is complete, which lets it resume.
    folder = output.with_name(documents.draft_mark(output.name).replace("draft", "cells"))
    cells = [folder / f"{number}.png" for number in range(count)]
    each(cells)
    failed = {result.output for result in session.results if result.error}
    if len(failed) < count:
        session.one(output, partial(sheets.write, [None if str(c) in failed else c for c in cells], size, columns))
    if not failed:
        shutil.rmtree(folder, ignore_errors=True)


@command
def library(options: Namespace, session: Session) -> None:
    """Write every preset as an asset for the Asset Browser, with a gallery page."""
    from . import assets, gallery

    folder: Path = options.output
    gallery.check(folder)
    catalog = assets.merged_catalog(folder)
    shelf = assets.plan(folder, options.size)
    session.many([asset.job for asset in shelf])
    documents.write_text(folder / assets.CATALOG, catalog)
    finished = [asset for asset in shelf if asset.job.is_done()]
    session.one(folder / gallery.PAGE, partial(gallery.write, finished))
    session.say(f"Add {folder} under Preferences > File Paths > Asset Libraries.")


def _is_pattern(output: Path) -> bool:
    if jobs.NAME in str(output.parent):
        raise FireMaterialsError(f"{jobs.NAME} belongs in the file's name, not in a folder's.")
    return jobs.NAME in output.name


def _files_of(entries: list[Entry]) -> list[Path]:
    return [path for _, request in entries for path in recipes.files_of(request)]


def _jobs(
    entries: list[Entry], outputs: list[Path], digests: list[str], make: Callable[[Entry, Path], list[str] | None]
) -> list[Job]:
    planned = zip(entries, outputs, digests, strict=True)
    return [Job(entry.name, output, digest, partial(make, entry)) for entry, output, digest in planned]
