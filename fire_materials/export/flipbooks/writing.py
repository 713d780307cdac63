"""Makes a flipbook: finds the crop, paints the cells, and writes the pictures and their description."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ... import documents
from ...core.effect import Effect
from ...core.portable import Card
from ...errors import FireMaterialsError
from ...scene import current, errands, migrations
from ...scene.transaction import scratch
from ...textures import Pixels
from .. import images, output
from ..target import Target
from . import halo, motion
from .computed import ComputedFlame
from .encoding import encoded
from .plan import SMALLEST_PICTURE, Plan, Settings
from .rendered import RenderedFlame
from .window import Painter, Window

FLIPBOOK = Target("flipbook", "flipbook", (Card,))
_SURVEY = 96
# The least light or alpha that an 8-bit picture shows.
_VISIBLE = 1 / 2048


def flipbook(effect: Effect[Any], folder: str | Path, **settings: Any) -> output.Exported:
    """Writes a fire into a folder, as pictures and a JSON file that describes them.

    `settings` are `frames`, `seconds`, `size`, `padding`, `layout`, `format`, `playback`, `alpha` and `motion_vectors`.
    """
    with FLIPBOOK.reading(effect) as card:
        return _write(card, effect.type, Settings.parse(settings), output.parse_folder(folder))


def _write(card: Card, kind: str, chosen: Settings, folder: Path) -> output.Exported:
    stem = output.file_stem(card.name)
    free = ComputedFlame(card, {**card.values, "hold_frames": 1})
    plan = Plan.of(chosen, card.values, current.frame_rate(), free.turns_a_second)
    values, notes = plan.controls(card.values), card.losses()
    main = folder / f"{stem}.json"
    earlier = _pictures_listed_in(main)
    # An importer would play what is left of a longer sequence after this one.
    numbered = [path for path in folder.glob(f"{stem}_*[0-9].{chosen.format}") if path.name in earlier]
    ours = {main.name, *earlier} if earlier else set()
    with output.drafting(folder, stem, lambda path: path.name in ours, stale=numbered) as draft, scratch():
        flame = ComputedFlame(card, values)
        paint: Painter = flame.paint
        verdict = card.hand_edits()
        notes += verdict.notes
        if verdict.is_edited:
            paint = RenderedFlame(card, values).paint
            notes.append("Its nodes were edited by hand, so it was rendered in Cycles.")
        if values.get("glow"):
            paint = halo.with_halo(paint, values["glow_strength"], values["height"])
        picture = _fitted(_crop(paint, values, plan), plan, chosen)
        cell = picture.grown(chosen.padding, chosen.padding)
        margin = ((chosen.padding,) * 2, (chosen.padding,) * 2, (0, 0))
        numbers = errands.reporting(range(plan.frames), 0.1, 0.5 if chosen.motion_vectors else 1.0)
        cells = (encoded(np.pad(paint(picture, plan.instant(n)), margin), chosen) for n in numbers)
        described = {"format": migrations.FORMAT, "name": card.name, "type": kind} | _description(plan, chosen, cell)
        described["images"] = _save(cells, draft / stem, plan, chosen, blank=(0, 0, 0, 0))
        if chosen.motion_vectors:
            fields = motion.vectors(flame, paint, cell, plan)
            described["motion_vectors"] = _save_motion(fields, draft / f"{stem}_motion", plan, chosen)
        replaced = {file.name for file in (*output.files_in(draft), *numbered)}
        if kept := [name for name in earlier if name not in replaced and (folder / name).is_file()]:
            described["earlier_images"] = kept
        (draft / main.name).write_text(json.dumps(described, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        files = [folder / file.name for file in output.files_in(draft)]
    return output.Exported(main, files, notes)


def _crop(paint: Painter, values: Mapping[str, Any], plan: Plan) -> Window:
    window = Window.round_hull(values, _SURVEY)
    if values.get("glow"):
        reach = halo.REACH * values["height"]
        window = window.grown(*(min(ceil(reach / side), 2 * _SURVEY) for side in window.pixel))
    most = np.zeros((window.rows, window.columns, 4), "f")
    for cell in errands.reporting(range(plan.frames), 0.0, 0.1):
        np.maximum(most, paint(window, plan.instant(cell)), out=most)
    if most.max() <= _VISIBLE:
        raise FireMaterialsError("The fire shows nothing in any frame. Is its amount 0 at the current frame?")
    return window.cropped(most.max(axis=-1) > _VISIBLE)


def _fitted(crop: Window, plan: Plan, settings: Settings) -> Window:
    """A sheet's cells are square and the flame fills them. A sequence has square pixels instead."""
    room = plan.cell - 2 * settings.padding
    if settings.layout == "sheet":
        return crop._replace(columns=room, rows=room)
    pixel = max(crop.width, crop.height) / room
    columns, rows = (max(ceil(side / pixel - 1e-6), SMALLEST_PICTURE) for side in (crop.width, crop.height))
    return Window(crop.left, crop.bottom, columns * pixel, rows * pixel, columns, rows)


def _save(cells: Iterable[Pixels], stem: Path, plan: Plan, settings: Settings, blank: tuple[float, ...]) -> list[str]:
    if settings.layout == "sequence":
        names = [f"{stem.name}_{number:04}.{settings.format}" for number in range(1, plan.frames + 1)]
        for name, cell in zip(names, cells, strict=True):
            images.save(cell, stem.with_name(name))
        return names
    sheet = np.full((plan.rows, plan.cell, plan.columns, plan.cell, 4), blank, "f")
    for number, cell in enumerate(cells):
        sheet[-1 - number // plan.columns, :, number % plan.columns] = cell
    path = stem.with_suffix(f".{settings.format}")
    images.save(sheet.reshape(plan.rows * plan.cell, -1, 4), path)
    return [path.name]


def _save_motion(fields: Pixels, stem: Path, plan: Plan, settings: Settings) -> dict[str, Any]:
    scale = round(float(np.abs(fields).max()) + 1e-4, 4)
    still = np.full((*fields.shape[1:3], 2), (0, 1), "f")
    cells = (np.dstack([field / (2 * scale) + 0.5, still]) for field in fields)
    return {
        "images": _save(cells, stem, plan, settings, blank=(0.5, 0.5, 0, 1)),
        "scale": scale,
        "decode": "(value * 2 - 1) * scale, in cells a frame",
        "red": "right",
        "green": "up",
        "color_space": "linear",
    }


def _description(plan: Plan, settings: Settings, cell: Window) -> dict[str, Any]:
    is_sheet = settings.layout == "sheet"
    return {
        "layout": settings.layout,
        "frames": plan.frames,
        "columns": plan.columns if is_sheet else 1,
        "rows": plan.rows if is_sheet else 1,
        "order": "row by row from the top left",
        "seconds": plan.seconds,
        "rate": plan.frames / plan.seconds,
        "loop": plan.loops,
        "cell": [cell.columns, cell.rows],
        "padding": settings.padding,
        "size": [cell.width, cell.height],
        "pivot": [-cell.left / cell.width, -cell.bottom / cell.height],
        "color_space": "sRGB" if settings.format == "png" else "linear",
        "alpha": settings.alpha,
    }


def _pictures_listed_in(main: Path) -> list[str]:
    """Those of earlier exports to this place."""
    with suppress(FireMaterialsError, KeyError, TypeError):
        described = documents.read(main)
        motion_sheets = described.get("motion_vectors", {"images": ()})["images"]
        return list(map(str, [*described["images"], *motion_sheets, *described.get("earlier_images", ())]))
    return []
