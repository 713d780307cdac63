"""Steps through the animation, and notes where a fire's source is at each frame."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...elements import following
from ...scene import aside, current, errands
from ...scene.transaction import created, scratch
from . import anchors

_MOST_BODIES = 64
_MOST_POINTS, _FEWEST_TRACKS, _MOST_TRACKS = 100_000, 8, 100


class Tracks(NamedTuple):
    """Arrays by frame and track, in the world."""

    places: Any
    turns: Any
    """Quaternions, or None for points on a surface."""
    steps: Any
    """How far each has moved since the frame before, by turning too."""


def follow(name: str, frames: range, on_surface: bool, is_simulated: bool) -> Tracks:
    """The targets of the fire with this name or, if it has none, its own object."""
    carrier = bpy.data.objects[name, None]  # type: ignore[index]
    with scratch():
        bodies = following.of(carrier)[:_MOST_BODIES] or [_rider(carrier)]
        watched = [anchors.probe(carrier)] if on_surface else bodies
        with aside.stepping(watched, is_simulated=is_simulated) as at:
            if not is_simulated:
                # Geometry nodes see remapped time, so it is recorded unmapped.
                render = at(frames[0]).scene.render
                render.frame_map_old = render.frame_map_new
            return _on_surface(watched[0], at, frames) if on_surface else _of_bodies(watched, at, frames)


def simulate(name: str, frames: range, on_surface: bool, is_simulated: bool) -> Tracks:
    """The same for rigid bodies with no baked cache, which must be played from their start."""
    scene = current.scene()
    for frame in range(scene.rigidbody_world.point_cache.frame_start, frames.start):
        scene.frame_set(frame)
    return follow(name, frames, on_surface, is_simulated)


def _rider(carrier: Object) -> Object:
    """An empty that rides on it, so that none of its flames is built."""
    empty = created(bpy.data.objects.new("Fire Path", None))
    empty.parent = carrier
    return empty


def _shown(objects: list[Object], at: Callable[[int], Depsgraph], frames: range) -> Any:
    for frame in errands.reporting(frames, 0, 1):
        depsgraph = at(frame)
        yield [item.evaluated_get(depsgraph) for item in objects]


def _of_bodies(bodies: list[Object], at: Callable[[int], Depsgraph], frames: range) -> Tracks:
    """Each track is on top of its object, where a crowd's fire stands."""
    matrices, boxes = [], None
    for shown in _shown(bodies, at, frames):
        matrices.append([item.matrix_world.copy() for item in shown])
        boxes = boxes if boxes is not None else np.array([item.bound_box for item in shown])
    assert boxes is not None
    world = np.array(matrices)
    corners = np.einsum("ftij,tcj->ftci", world[..., :3, :3], boxes) + world[:, :, None, :3, 3]
    tops = corners[:, :, [1, 2, 5, 6]].mean(axis=2)
    turns = np.array([[matrix.to_quaternion()[:] for matrix in row] for row in matrices])
    return Tracks(tops, turns, _steps(corners).mean(axis=2))


def _on_surface(joined: Object, at: Callable[[int], Depsgraph], frames: range) -> Tracks:
    """While the targets have other vertices than at first, the tracks stand still."""
    wanted = min(max(_MOST_POINTS // len(frames), _FEWEST_TRACKS), _MOST_TRACKS)
    places: list[Any] = []
    chosen, count = None, 0
    for [shown] in _shown([joined], at, frames):
        vertices = anchors.triples(shown.data.vertices, "co")
        if chosen is None:
            found = anchors.held_by(joined.data, len(vertices))
            found = found or (anchors.choose(*anchors.surface_of(shown.data)) or [None])[0]
            chosen, count = found and anchors.Anchors(found.corners[:wanted], found.blend[:wanted]), len(vertices)
        if chosen and len(vertices) == count:
            world = np.array(shown.matrix_world)
            places.append(chosen.places(vertices) @ world[:3, :3].T + world[:3, 3])
        elif chosen:
            places.append(places[-1])
    first = places[0] if places else np.zeros((1, 3))
    tracks = np.array([first] * (len(frames) - len(places)) + places)
    return Tracks(tracks, None, _steps(tracks))


def _steps(places: Any) -> Any:
    return np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=-1)
