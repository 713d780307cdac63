"""Evaluates a few objects in a scene of their own. The user's frame, caches and unkeyed poses stay as they are."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import bpy
from bpy.types import Depsgraph, Object

from . import current
from .transaction import created, scratch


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


def go_to(depsgraph: Any, frame: int) -> Depsgraph:
    """Without running the user's handlers for a change of frame."""
    depsgraph.scene.frame_current = frame
    depsgraph.update()
    return depsgraph
