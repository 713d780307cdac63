"""Evaluates a few objects in a scene of their own. The user's frame, caches and unkeyed poses stay as they are."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import bpy
from bpy.types import Depsgraph, Object

from . import current
from .transaction import created, link, scratch


@contextmanager
def evaluated(objects: Iterable[Object]) -> Iterator[Depsgraph]:
    """At the current frame. They need not be in any scene, or in a collection that shows."""
    with scratch():
        scene, users = created(bpy.data.scenes.new("Fire Aside")), current.scene()
        for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(scene.render, name, getattr(users.render, name))
        scene.camera = users.camera
        for item in objects:
            scene.collection.objects.link(item)
        # Any other way to get a dependency graph makes it write its results back to the objects.
        scene.frame_set(users.frame_current)
        yield cast(Depsgraph, scene.view_layers[0].depsgraph)


def _go_to(depsgraph: Any, frame: int) -> Depsgraph:
    """Without running the user's handlers for a change of frame."""
    depsgraph.scene.frame_current = frame
    depsgraph.update()
    return depsgraph


@contextmanager
def stepping(objects: Collection[Object], *, is_simulated: bool) -> Iterator[Callable[[int], Depsgraph]]:
    """Yields a function from a frame to its dependency graph. Rigid bodies move only in the user's own scene."""
    scene = current.scene()
    if not is_simulated:
        with evaluated(objects) as depsgraph:
            yield partial(_go_to, depsgraph)
        return

    def go_to(frame: int) -> Depsgraph:
        scene.frame_set(frame)
        return bpy.context.evaluated_depsgraph_get()

    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        with scratch():
            for item in set(objects).difference(scene.objects):
                link(scene.collection, item)
            yield go_to
    finally:
        scene.frame_set(frame, subframe=subframe)
