"""Evaluates a few objects in a scene of their own. The user's frame, caches and unkeyed poses stay as they are."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

import bpy
from bpy.types import ID, Depsgraph, Object

from . import animation, current
from .transaction import assign, created, link, scratch

_EVENTS = ("frame_change", "depsgraph_update")
_POSABLE = ("objects", "shape_keys", "cameras", "lights", "materials", "worlds", "node_groups", "scenes")


@contextmanager
def _unheard() -> Iterator[None]:
    """The user's handlers expect their own scene, at a frame that they have chosen."""
    lists = [getattr(bpy.app.handlers, f"{event}_{when}") for event in _EVENTS for when in ("pre", "post")]
    before = [list(handlers) for handlers in lists]
    for handlers in lists:
        handlers.clear()
    try:
        yield
    finally:
        for handlers, own in zip(lists, before, strict=True):
            handlers[:0] = own


@contextmanager
def evaluated(objects: Iterable[Object]) -> Iterator[Depsgraph]:
    """At the current frame. They need not be in any scene, or in a collection that shows."""
    with _unheard(), scratch():
        scene, users = created(bpy.data.scenes.new("Fire Aside")), current.scene()
        for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(scene.render, name, getattr(users.render, name))
        scene.camera = users.camera
        for item in objects:
            scene.collection.objects.link(item)
            if item.hide_viewport and item.is_editable:
                assign(item, "hide_viewport", False)
        # Any other way to get a dependency graph makes it write its results back to the objects.
        scene.frame_set(users.frame_current)
        yield cast(Depsgraph, scene.view_layers[0].depsgraph)


def _go_to(depsgraph: Any, frame: int) -> Depsgraph:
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

    frame, subframe, keyed = scene.frame_current, scene.frame_subframe, _keyed_values()
    try:
        with scratch():
            for item in set(objects).difference(scene.objects):
                link(scene.collection, item)
            yield go_to
    finally:
        scene.frame_set(frame, subframe=subframe)
        for (data, path), value in _keyed_values().items():
            if value != keyed[data, path]:
                _write(data, path, keyed[data, path])


def _keyed_values() -> dict[tuple[ID, str], Any]:
    """A change of frame would undo the edits that the user has made to these and not keyed yet."""
    blocks = [data for name in _POSABLE for data in getattr(bpy.data, name)]
    found = {}
    for data in (*blocks, *filter(None, (getattr(data, "node_tree", None) for data in blocks))):
        for path in {curve.data_path for curve in animation.curves(data)}:
            with suppress(ValueError):
                value = data.path_resolve(path)
                found[data, path] = value[:] if hasattr(value, "__len__") else value
    return found


def _write(data: ID, path: str, value: Any) -> None:
    held: Any = data.path_resolve(path, False)
    if path.endswith('"]'):
        held.data[path.rpartition('["')[2][:-2]] = value
    else:
        setattr(held.data, path.rpartition(".")[2], value)
