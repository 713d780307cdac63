"""A fire's embers, which stay where they were shed and end at obstacles."""

from typing import Any

from ...elements import embers
from ...elements.cards.hull import PHASE_ATTRIBUTE
from ...elements.clock import Clock
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import length, minimum, vector
from ...graph.values import Float, Geometry, Matrix, Rotation, Vector, native
from . import character, course, deflection, path
from .controls import AFTERGLOW, FireControls

_DRAG_SECONDS = 0.15
# Of its source's step in a frame, how much an ember's streak shows.
_SMEAR = 0.3


@group("Fire Smeared Embers")
def _smeared(sparks: Geometry, place: Vector, smear: Vector) -> Geometry:
    size, turn = Vector(native("GeometryNodeInputInstanceScale")), Rotation(native("GeometryNodeInputInstanceRotation"))
    streak = geo.rotate(vector(z=size.z), turn) + smear * (size.z > 0)
    placing = {0: place, 1: geo.point_z_at(streak), 2: vector(size.x, size.x, length(streak))}
    placed = Matrix(native("FunctionNodeCombineTransform", placing))
    return Geometry(native("GeometryNodeSetInstanceTransform", {0: sparks, "Transform": placed}))


def embers_of(
    inputs: dict[str, Any], shape: course.Shape, emitters: Geometry, each: Float, wind: Vector, up: Vector
) -> Geometry:
    c = FireControls(inputs | {"ember_count": each})
    clock, pace = Clock.of(c, inputs["frame_rate"]), character.of(c, inputs["metre"], is_jet=shape.is_jet).pace * 0.45
    emitters = geo.store(emitters, PHASE_ATTRIBUTE, geo.index() * 0.137)
    across = c.flare * c.height * 1.5 if shape.is_jet else minimum(c.width, c.height) * 0.6
    reach = vector(across, z=c.height * (0.7 if shape.is_jet else 1.0))
    amount = c.amount + inputs[AFTERGLOW.name]
    sparks = embers.embers(emitters, c, clock, inputs["ember_material"], reach, wind, up, amount, pace)
    to_world, start = geo.own_object().output(Matrix, "Transform"), geo.position() - geo.named_vector(embers.HEAD)
    if shape.is_moving:
        route, second = geo.geometry_of(inputs["path"]), course.frames_a_climb(c, 1.0, inputs["frame_rate"])
        # A jet's embers keep the aim that they left with, and a flame's just rise.
        now, here = path.present(route), geo.transform_point(geo.position() if shape.is_jet else start, to_world)
        sparks = path.fixed(sparks, here, route, now.last, now.tracks, domain="INSTANCE")
        ago = geo.named(embers.LIVED).output(Float) * second
        place, velocity = path.passed(route, *path.moment(ago, *now[:4]))
        kept = path.kept(ago, second * _DRAG_SECONDS)
        lag = velocity * (kept * ago * c.inherit) + (place - here)
        lag, smear = (geo.transform_direction(way, geo.inverted(to_world)) for way in (lag, velocity * (kept * _SMEAR)))
        sparks = _smeared(sparks, lag + geo.position(), smear)
    if shape.is_blocked:
        start = up * (c.height * deflection.CLEARANCE) + start
        hit = deflection.flight(geo.geometry_of(inputs["obstacle_holder"]), to_world, start, geo.position(), 0.0)
        sparks = geo.delete(sparks, length(hit.normal) > 0.5, "INSTANCE")
    return sparks
