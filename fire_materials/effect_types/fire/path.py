"""Reads where a fire's source has been. `recording` writes it, as the vertices of a mesh.

The mesh has a vertex for each track at each frame, frame by frame, and then one whose place is its layout: the first
frame, the number of tracks, and whether the fire's own object rides on them. Only differences between two frames are
used, so the flames stay on their fuel even when the recording is out of date.
"""

from typing import Any, NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import floor, maximum, minimum, mix_vector, normalize, saturate
from ...graph.sources import frame
from ...graph.values import Float, Geometry, Matrix, Rotation, Scalar, Vector, native, section

TURN = "fire_turn"
"""A rigid track's Euler angles."""
GAUGES = "fire_gauges"
"""The distance travelled so far, and `amount`, or -1 where that has no keyframes."""
SHOT = "fire_shot"
"""The first and the last step between two jump cuts."""

_TRACK, _HOLD, _NOW, _AIM, _SPEED = "fire_track", "fire_hold", "fire_now", "fire_aim", "fire_speed"
_Z = (0.0, 0.0, 1.0)


class Layout(NamedTuple):
    step: Float
    """Frames since the recording began."""
    tracks: Float
    rides: Float
    shot: Vector
    row: Float
    """The first vertex of the nearest frame."""


@group("Fire Path Layout")
def _layout(path: Geometry) -> Layout:
    last = geo.count(path, "MESH") - 1
    layout = geo.sample_index(path, geo.position(), last)
    step = frame() - layout.x
    row = minimum(maximum(floor(step + 0.5), 0.0) * layout.y, last - layout.y)
    return Layout(step, layout.y, layout.z, geo.sample_index(path, geo.named_vector(SHOT), row), row)


def _turn(path: Geometry, vertex: Float) -> Rotation:
    angles = geo.sample_index(path, geo.named_vector(TURN), vertex)
    return Rotation(angles.node, angles.key)


class Between(NamedTuple):
    whole: Float
    part: Float


def _between(step: Float, shot: Vector) -> Between:
    within = minimum(maximum(step, shot.x), shot.y)
    return Between(floor(within), within - floor(within))


def _vertex(step: Float, shot: Vector, tracks: Float, track: Scalar) -> Float:
    return minimum(maximum(step, shot.x), shot.y) * tracks + track


class Passing(NamedTuple):
    place: Vector
    velocity: Vector
    """For each frame."""
    aim: Vector


@group("Fire Path Arc")
def _arc(path: Geometry, step: Float, shot: Vector, tracks: Float, track: Float, hold: Vector, aim: Vector) -> Passing:
    """A point and a direction that are fixed to a track, in the world. A Catmull-Rom spline joins the frames."""
    whole, part = _between(step, shot)
    vertices = [_vertex(whole + offset, shot, tracks, track) for offset in (-1.0, 0.0, 1.0, 2.0)]
    turns = [_turn(path, vertex) for vertex in vertices]
    a, b, c, d = (
        geo.sample_index(path, geo.position(), vertex) + geo.rotate(hold, turn)
        for vertex, turn in zip(vertices, turns, strict=True)
    )
    with section("The spline"):
        before, across, after = b - a, c - b, d - c
        slope, twist = (before + across) * 0.5, (before + after) * 0.5 - across
        bend = across - slope - twist
        place = ((twist * part + bend) * part + slope) * part + b
        # Before a cut it was not there, so nothing comes flying in.
        velocity = ((twist * (part * 3) + bend * 2.0) * part + slope) * saturate((step - shot.x) * 0.5)
    return Passing(place, velocity, mix_vector(geo.rotate(aim, turns[1]), geo.rotate(aim, turns[2]), part))


@group("Fire Path Fixing")
def fixed(points: Geometry, place: Vector, path: Geometry, to_world: Matrix, *, domain: str = "POINT") -> Geometry:
    """Fixes a `place` of each point to the nearest track, which lets `past` be read on it."""
    step, tracks, _, shot, row = _layout(path)
    here = geo.transform_point(place, to_world)
    now = geo.points(tracks, geo.sample_index(path, geo.position(), row + geo.index()))
    nearest = Float(native("GeometryNodeSampleNearest", {"Geometry": now, "Sample Position": here}))
    points, track = geo.store(points, _TRACK, nearest, domain), geo.named(_TRACK).output(Float)
    back, nothing = geo.inverse(_turn(path, row + track)), here * 0.0
    origin = _arc(path, step, shot, tracks, track, nothing, nothing).place
    points = geo.store(points, _HOLD, geo.rotate(here - origin, back), domain)
    points = geo.store(points, _AIM, geo.rotate(geo.transform_direction(_Z, to_world), back), domain)
    passing = _arc(path, step, shot, tracks, track, geo.named_vector(_HOLD), nothing)
    return geo.store(geo.store(points, _NOW, passing.place, domain), _SPEED, passing.velocity, domain)


class Past(NamedTuple):
    """In the space of the points. Velocities are for each frame."""

    birth: Vector
    """From the point to where it was."""
    lag: Vector
    """From the point to where the gas that it shed there has drifted since."""
    slip: Vector
    """How fast it was leaving that gas behind."""
    velocity: Vector
    """Of that gas, against the fire's object."""
    aim: Vector
    """What is now its Z axis."""


@group("Fire Path Past")
def past(path: Geometry, from_world: Matrix, ago: Float, inherit: Float, drag: Float) -> Past:
    """For `fixed` points, `ago` frames back. Gas inherits a share of their speed, and loses it in `drag` frames."""
    step, tracks, rides, shot, _ = _layout(path)
    track, hold, aim = geo.named(_TRACK).output(Float), geo.named_vector(_HOLD), geo.named_vector(_AIM)
    place, velocity, aim = _arc(path, step - ago, shot, tracks, track, hold, aim)
    left = 1 / (ago / drag + 1)
    birth, kept = place - geo.named_vector(_NOW), velocity * (inherit * left)
    own = geo.named_vector(_SPEED) * rides
    found: list[Any] = [birth, kept * ago + birth, velocity - kept * left, kept * left - own, aim]
    *found, aim = (geo.transform_direction(value, from_world) for value in found)
    return Past(*found, normalize(aim))  # type: ignore[call-arg]


@group("Fire Path Gauges")
def gauges(path: Geometry, ago: Float) -> Vector:
    """For `fixed` points: `GAUGES`, `ago` frames back."""
    step, tracks, _, shot, _ = _layout(path)
    whole, part = _between(step - ago, shot)
    vertices = (_vertex(at, shot, tracks, geo.named(_TRACK).output(Float)) for at in (whole, whole + 1))
    first, second = (geo.sample_index(path, geo.named_vector(GAUGES), vertex) for vertex in vertices)
    return mix_vector(first, second, part)
