"""What keeping effects current costs, among 10,000 objects and 100 effects, and what a click costs among 200 fires."""

import statistics
import time

import bpy

import fire_materials as fm
from fire_materials.core import watcher
from fire_materials.scene.stage import Stage

from . import common
from .common import ms

_OBJECTS, _FIRES = 10_000, 200
_EFFECTS = {"fire": 20, "toon_fire": 30, "flame": 25, "overlay_fire": 12, "layered_planes": 8, "puddle": 2}
_EFFECTS |= {"toon_surface": 2, "screen_burn": 1}


def _full_scene():
    scene, mesh = common.fresh_scene(), bpy.data.meshes.new("Prop")
    stage = Stage(scene)
    for kind, count in _EFFECTS.items():
        for _ in range(count):
            on_crate = kind in ("overlay_fire", "puddle", "toon_surface")
            fm.add(kind, **{"target": stage.add_crate()} if on_crate else {})
    for number in range(_OBJECTS):
        scene.collection.objects.link(last := bpy.data.objects.new(f"Prop {number:05}", mesh))
    return scene, last


def _in_the_watcher(edit, runs: int) -> tuple[float, float, float]:
    """Medians: Blender's own time for the edit, the handlers', and the timer's once editing pauses."""
    lists = bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post
    marks, found = [], []

    def mark(*_):
        marks.append(time.perf_counter())

    for handlers in lists:
        handlers.insert(0, mark)
        handlers.append(mark)
    for number in range(runs + 1):
        marks.clear()
        start = time.perf_counter()
        edit(number)
        bpy.context.view_layer.update()
        whole, handled = time.perf_counter() - start, sum(marks[1::2]) - sum(marks[::2])
        watcher._watch.last_edit -= watcher.PAUSE
        start = time.perf_counter()
        watcher.tick()
        found.append((whole - handled, handled, time.perf_counter() - start))
    for handlers in lists:
        handlers[:] = [handler for handler in handlers if handler is not mark]
    return tuple(map(statistics.median, zip(*found[1:], strict=True)))


def edits():
    scene, prop = _full_scene()
    flame = next(effect for effect in fm.effects() if effect.type == "flame")
    cases = {
        "moving another object": (lambda n: setattr(prop, "location", (n, 0, 0)), 41),
        "selecting it": (lambda n: prop.select_set(n % 2 == 0), 41),
        "a frame change": (lambda n: scene.frame_set(n + 2), 11),
        "a flame's slider": (lambda n: flame.update(amount=n / 50), 11),
        "adding an object": (lambda n: scene.collection.objects.link(bpy.data.objects.new("New", None)), 3),
    }
    for label, case in cases.items():
        own, handlers, timer = (f"{seconds * 1000:.2f} ms" for seconds in _in_the_watcher(*case))
        yield label, f"Blender {own}, handlers {handlers}, after the pause {timer}"
    yield "before a render or a save", ms(min(common.timed(watcher.catch_up) for _ in range(3)))


def clicks():
    fm.register()
    try:
        for kind in ("toon_fire", "fire"):
            common.fresh_scene()
            by_api = common.timed(lambda: [fm.add(kind) for _ in range(_FIRES)])  # noqa: B023
            common.fresh_scene()
            each = [common.timed(lambda: bpy.ops.fire_materials.add(effect_type=kind)) for _ in range(_FIRES)]  # noqa: B023
            yield f"{_FIRES} of {kind}", f"API {ms(by_api)}, operator {ms(sum(each))}, the last click {ms(each[-1])}"
    finally:
        fm.unregister()


CASES = (edits, clicks)
