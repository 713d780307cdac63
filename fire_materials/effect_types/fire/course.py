"""What a fire's flames depend on beside its controls: its kind, its surroundings, and where its source has been."""

from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.maths import length, maximum, minimum, mix, normalize, vector
from ...graph.sources import frame
from ...graph.values import Float, Geometry, Matrix, Rotation, Scalar, Vector, native, section
from . import path, roots, sheets
from .character import Character
from .controls import FireControls

NUMBER = "fire_number"
"""Of the root that a sheet grows from."""
# The age of a sheet's last row in a smooth flame, and in a turbulent one, which is mostly burnt out by then.
_OLDEST = (1.05, 1.1)
# The share of its life in which gas loses half the speed that it inherited.
_DRAG = 0.3
SLOWEST = 0.05
RECENT_SPEED = "recent_speed"
"""The modifier's input for the speed that a tail goes by, while `speed` has keyframes. Otherwise 0."""
_Z = (0.0, 0.0, 1.0)


class Shape(NamedTuple):
    """What decides which nodes there are."""

    is_jet: bool = False
    is_toon: bool = False
    is_moving: bool = False
    is_blocked: bool = False
    source: str = ""


class Surroundings(NamedTuple):
    upright: Rotation
    to_world: Matrix
    up: Vector
    wind: Vector
    whereabouts: Vector
    """Fires elsewhere meet other eddies and gusts."""
    path: Geometry
    obstacles: Geometry
    frame_rate: Float


def to_world(upright: Rotation, height: Scalar) -> Matrix:
    turned = Matrix(native("FunctionNodeCombineTransform", {"Rotation": upright, "Scale": vector(*[height] * 3)}))
    return Matrix(native("FunctionNodeMatrixMultiply", {0: geo.own_object().output(Matrix, "Transform"), 1: turned}))


def frames_a_climb(c: FireControls, pace: Scalar, frame_rate: Float) -> Float:
    """How far back along the path a flame of age 1 was born. A frozen fire rides on its fuel."""
    recent = c.values[RECENT_SPEED]
    speed = mix(c.speed, recent, recent > 0)
    return frame_rate * c.trail_length * (speed > 0) / (maximum(speed, SLOWEST) * pace)


class History(NamedTuple):
    """Of the root, when a row was born. Velocities are for each climb."""

    birth: Vector
    """From the root to where it was."""
    lag: Vector
    """From the root to where the gas that it shed there has drifted since."""
    slip: Vector
    """How fast it was leaving that gas behind."""
    velocity: Vector
    """Of that gas, against the fire's object."""
    aim: Vector
    travelled: Float
    fed: Float


def age_of(along: Float, unrest: Float) -> Float:
    return along * geo.named_vector(roots.TONGUE).y * mix(*_OLDEST, unrest)


def history_of(points: Geometry, rows: Float, c: FireControls, size: Character, around: Surroundings) -> History:
    """The path is read once for each row, on points of their own."""
    with section("A point for each row"):
        now, from_world = path.present(around.path), geo.inverted(around.to_world)
        here = geo.transform_point(geo.position(), around.to_world)
        spine, row = geo.duplicate(path.fixed(points, here, around.path, now.last, now.tracks), rows)
        climb = frames_a_climb(c, size.pace, around.frame_rate)
        ago = age_of(row / (rows - 1), size.unrest) * climb
        then = path.moment(ago, *now[:4])
        place, velocity = path.passed(around.path, *then)
    with section("Read from each row"):
        at = geo.named_vector(sheets.GRID).y * (rows - 1) + (geo.named(NUMBER).output(Float) * rows + 0.5)
        birth = geo.sample_index(spine, geo.transform_direction(place - here, from_world), at)
        velocity = geo.sample_index(spine, geo.transform_direction(velocity, from_world) * climb, at)
        aim = geo.transform_direction(path.aimed(around.path, now, then, around.to_world), from_world)
        # The tail keeps to the path on every frame, but its pattern is held with the drawing.
        then = path.moment(ago, now.step - (frame() - 1) % c.hold_frames * path.STEPS, *now[1:4])
        gauges = geo.sample_index(spine, path.gauges(around.path, then), at)
    with section("The gas has drifted on with some of that speed"):
        age = age_of(geo.named_vector(sheets.GRID).y, size.unrest)
        kept = path.kept(age, _DRAG)
        inherited = kept * kept * c.inherit
        laid = minimum(c.trail_length * 4, climb > 0)
        travelled = gauges.x * (length(geo.transform_direction(_Z, from_world)) * laid)
        return History(
            birth, velocity * (kept * age * c.inherit) + birth, velocity * (1 - inherited),
            velocity * (inherited - now.rides), geo.sample_index(spine, normalize(aim), at), travelled,
            mix(gauges.y, c.amount, gauges.y < -0.5),
        )  # fmt: skip
