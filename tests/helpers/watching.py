"""Without a window Blender runs no timers, so tests call the watcher's own."""

from contextlib import contextmanager

import bpy

from fire_materials.core import watcher


def tick():
    """The moment after an edit."""
    bpy.context.view_layer.update()
    watcher.tick()


def pause():
    """The user stops editing for a while."""
    bpy.context.view_layer.update()
    watcher._watch.last_edit -= watcher.PAUSE
    watcher.tick()


@contextmanager
def off():
    """So that a render shows what the timer alone has done."""
    watcher._watch.is_working = True
    try:
        yield
    finally:
        watcher._watch.is_working = False
