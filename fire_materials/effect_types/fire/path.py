"""Reads where a fire's source has been. `recording` writes it, as the vertices of a mesh.

The mesh has a vertex for each track at each step, step by step, and then one whose place is its layout: the first
frame, the number of tracks, and whether the fire's own object rides on them. Only differences between two steps are
used, so the flames stay on their fuel even when the recording is out of date.
"""

from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import floor, maximum, minimum, mix_vector, saturate
from ...graph.sources import frame
from ...graph.values import Float, Geometry, Matrix, Rotation, Scalar, Vector, native

STEPS = 3
"""To a frame. They are joined by straight lines, since a spline in nodes would double the time of a frame change."""
TURN = "fire_turn"
"""A rigid track's Euler angles."""
GAUGES = "fire_gauges"
"""The distance travelled so far; `amount`, or -1 where that has no keyframes; and the step of the last jump cut."""

_TRACK, _HOLD = "fire_track", "fire_hold"


class Present(NamedTuple):
    step: Float
    """It may lie beyond the recording."""
    first: Float
    last: Float
    """The steps between which it may be read: back to a cut, and no further than now."""
    tracks: Float
    rides: Float


@group("Fire Path Present")
def present(path: Geometry) -> Present:
    end = geo.count(path, "MESH") - 1
    layout = geo.sample_index(path, geo.position(), end)
    step = floor((frame() - layout.x) * STEPS + 0.01)
    last = minimum(maximum(step, 0.0), floor(end / layout.y + 0.5) - 1)
    return Present(step, geo.sample_index(path, geo.named_vector(GAUGES), last * layout.y).z, last, layout.y, layout.z)


def _turn(path: Geometry, vertex: Float) -> Rotation:
    angles = geo.sample_index(path, geo.named_vector(TURN), vertex)
    return Rotation(angles.node, angles.key)


def _track() -> Float:
    return geo.named(_TRACK).output(Float)


@group("Fire Path Fixing")
def fixed(
    points: Geometry, here: Vector, path: Geometry, last: Float, tracks: Float, *, domain: str = "POINT"
) -> Geometry:
    """Fixes each point, which is `here` in the world, to the nearest track. That lets `passed` be read on it."""
    row = last * tracks
    now = geo.points(tracks, geo.sample_index(path, geo.position(), row + geo.index()))
    nearest = Float(native("GeometryNodeSampleNearest", {"Geometry": now, "Sample Position": here}))
    points = geo.switch(tracks > 1, points, geo.store(points, _TRACK, nearest, domain))
    offset = here - geo.sample_index(path, geo.position(), row + _track())
    return geo.store(points, _HOLD, geo.rotate(offset, geo.inverse(_turn(path, row + _track()))), domain)


class Moment(NamedTuple):
    before: Float
    after: Float
    """Two vertices."""
    part: Float
    is_within: Float
    """0 before a cut and beyond the recording, where nothing moves."""


@group("Fire Path Moment")
def moment(ago: Float, step: Float, first: Float, last: Float, tracks: Float) -> Moment:
    """For `fixed` points, `ago` frames back."""
    wanted = ago * -STEPS + step
    within = minimum(maximum(wanted, first), last)
    whole = maximum(floor(within - 0.001), first)
    before, after = whole * tracks + _track(), minimum(whole + 1, last) * tracks + _track()
    return Moment(before, after, within - whole, saturate((wanted - first) * (0.5 / STEPS)) * (wanted < last + 0.5))


class Passing(NamedTuple):
    place: Vector
    velocity: Vector
    """For each frame."""


@group("Fire Path Passing")
def passed(path: Geometry, before: Float, after: Float, part: Float, is_within: Float) -> Passing:
    """In the world."""
    start, end = (
        geo.sample_index(path, geo.position(), vertex) + geo.rotate(geo.named_vector(_HOLD), _turn(path, vertex))
        for vertex in (before, after)
    )
    return Passing(mix_vector(start, end, part), (end - start) * (is_within * STEPS))


def gauges(path: Geometry, then: Moment) -> Vector:
    start, end = (geo.sample_index(path, geo.named_vector(GAUGES), vertex) for vertex in then[:2])
    return mix_vector(start, end, then.part)


def aimed(path: Geometry, now: Present, then: Moment, to_world: Matrix) -> Vector:
    """Where the Z axis pointed, in the world."""
    axis = geo.transform_direction((0.0, 0.0, 1.0), to_world)
    held = geo.rotate(axis, geo.inverse(_turn(path, now.last * now.tracks + _track())))
    return mix_vector(geo.rotate(held, _turn(path, then.before)), geo.rotate(held, _turn(path, then.after)), then.part)


def kept(ago: Float, drag: Scalar) -> Float:
    """The share of its inherited speed that gas has kept on average. It loses half in `drag` frames."""
    return 1 / (ago / drag + 1)
