"""A sprite sheet beside rendering its frames. Times are CPU time, summed over threads."""

import json
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

import fire_materials as fm
from fire_materials import export
from fire_materials.export import images
from fire_materials.export.flipbooks.plan import Instant
from fire_materials.export.flipbooks.rendered import RenderedFlame
from fire_materials.export.flipbooks.window import Window
from fire_materials.export.scratch import scratch

from .common import fresh_scene

# Every frame costs Cycles the same, so it renders one in sixteen and the time is scaled up.
_RENDERED = range(0, 64, 16)


def _cpu(action):
    start = time.process_time()
    result = action()
    return time.process_time() - start, result


def _sheet(kind):
    fresh_scene()
    fire = fm.add(kind, light=False)
    with tempfile.TemporaryDirectory() as folder:
        seconds, exported = _cpu(lambda: export.flipbook(fire, folder))
        sheet = json.loads(exported.main.read_text())
        stored = images.pixels_of(bpy.data.images.load(str(Path(folder, sheet["images"][0]))))
    fire["loop_seconds"] = sheet["seconds"]
    (width, height), (across, up) = sheet["size"], sheet["pivot"]
    window = Window(-across * width, -up * height, width, height, 256, 256)
    instants = [Instant(1 + cell / sheet["rate"] * 24, 1) for cell in _RENDERED]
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


CASES = (toon_fire, flame)
