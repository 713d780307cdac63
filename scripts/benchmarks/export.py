"""A sprite sheet beside rendering its frames. Times are CPU time, summed over threads."""

import json
import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

import fire_materials as fm
from fire_materials import export
from fire_materials.export import images
from fire_materials.export.flipbooks.computed import ComputedFlame
from fire_materials.export.flipbooks.plan import Instant
from fire_materials.export.flipbooks.rendered import RenderedFlame
from fire_materials.export.flipbooks.window import Window
from fire_materials.scene.transaction import scratch

from .common import ROOT, fresh_scene

sys.path.append(str(ROOT / "tests" / "helpers"))

# Every frame costs Cycles the same, so it renders one in sixteen and the time is scaled up.
_RENDERED = range(0, 64, 16)


def _cpu(action):
    start = time.process_time()
    result = action()
    return time.process_time() - start, result


def _window(sheet):
    (width, height), (across, up) = sheet["size"], sheet["pivot"]
    return Window(-across * width, -up * height, width, height, *sheet["cell"])


def _instant(sheet, cell):
    return Instant(1 + cell / sheet["rate"] * 24, 1)


def _sheet(kind):
    fresh_scene()
    fire = fm.add(kind, light=False)
    with tempfile.TemporaryDirectory() as folder:
        seconds, exported = _cpu(lambda: export.flipbook(fire, folder))
        sheet = json.loads(exported.main.read_text())
        stored = images.pixels_of(bpy.data.images.load(str(Path(folder, sheet["images"][0]))))
    fire["loop_seconds"] = sheet["seconds"]
    window, instants = _window(sheet), [_instant(sheet, cell) for cell in _RENDERED]
    with scratch():
        # The bare flame, as tightly cropped as the sheet, with no denoising and with persistent data.
        cycles = RenderedFlame(fire, fire.values())
        cycles.scene.render.use_persistent_data = True
        cycles.paint(window._replace(columns=8, rows=8), instants[0])
        baseline, frames = _cpu(lambda: [cycles.paint(window, instant) for instant in instants])
        baseline *= _RENDERED.step
        cycles.scene.cycles.samples, cycles.scene.cycles.seed = 128, 1
        truth = cycles.paint(window, instants[0])[..., :3].clip(0, 1)
    yield "sheet of 8 by 8 at 2048, written as PNG", f"{seconds:.1f} s"
    yield "its 64 frames in Cycles at 16 samples", f"{baseline:.1f} s, {baseline / seconds:.1f}x"
    for label, picture in (("sheet", stored[-256:, :256]), ("Cycles at 16 samples", frames[0])):
        yield f"error on edges against 128 samples, {label}", f"{_edge_error(picture, truth) * 255:.2f}/255"


def _edge_error(picture, truth):
    on_edge = np.hypot(*np.gradient(truth, axis=(0, 1))).max(axis=-1) > 0.05
    return np.abs(picture[..., :3].clip(0, 1) - truth)[on_edge].mean()


def toon_fire():
    yield from _sheet("toon_fire")


def flame():
    yield from _sheet("flame")


def motion():
    """The error of 16 frames with vectors, as a share of a cross-fade's, against the frames that 64 would add."""
    import flipbook_player

    for kind in ("toon_fire", "flame"):
        for preset in fm.presets(kind):
            fresh_scene()
            fire = fm.add(kind, preset, hold_frames=1)
            with tempfile.TemporaryDirectory() as folder:
                exported = export.flipbook(
                    fire, folder, frames=16, size=512, motion_vectors=True, alpha="premultiplied"
                )
                sheet = flipbook_player.describe(exported)
                true = ComputedFlame(fire, fire.values() | {"loop_seconds": sheet["seconds"]}, 24)
                moments = [(cell, part) for cell in range(0, 16, 3) for part in (0.25, 0.5, 0.75)]
                truth = {moment: true.paint(_window(sheet), _instant(sheet, sum(moment))) for moment in moments}
                with_vectors, cross_fade = flipbook_player.playback_errors(exported, truth)
            yield f"{kind}/{preset}, {sheet['seconds']} s", f"{with_vectors / cross_fade:.2f}"


CASES = (toon_fire, flame, motion)
