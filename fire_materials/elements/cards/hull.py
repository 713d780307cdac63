"""A flame's envelope, revolved, for the overlay fire's licks and for fires saved before 0.3.0.

The shader draws the flame on this hull as if on a card that faces each ray. The hull is an instance, so the shader's
object space is flame space.
"""

from typing import NamedTuple

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import length, maximum, minimum, mix, mix_vector, normalize, saturate, vector
from ...graph.values import Geometry, Rotation, Scalar, Vector, native, section
from .envelope import half_width

SHAPE_ATTRIBUTE = "fire_shape"
LEAN_ATTRIBUTE = "fire_lean"
PHASE_ATTRIBUTE = "fire_phase"
FAR_ATTRIBUTE = "fire_far"
SKIN_ATTRIBUTE = "fire_level"
PLACE_ATTRIBUTE = "fire_place"

_SIDES, _RINGS = 12, 8
# Flat faces cut inside the round envelope by this much.
_CLEARANCE = 1.05
# Squashed this thin, every ray crosses it head-on in flame space, which makes it a fixed card.
_FLAT_DEPTH = 0.002


def on_hull(point: Vector, belly: Scalar, taper: Scalar, slack: Scalar, lean: Vector) -> Vector:
    """Moves a point of a unit sphere to the hull. At a slack of 1 that is a cylinder round the whole card."""
    with section("Height of each ring"):
        level = minimum(maximum(point.z * (slack * 0.09 + 1), -1.0), 1.0)
        rise = saturate(level)
        height = rise * (1 - belly) + (minimum(level, 0.0) * belly + belly)
    with section("Its width"):
        ring = point * (1.0, 1.0, 0.0)
        outward = normalize(ring) * (length(ring) > 0.01)
        ring = mix_vector(ring * half_width(rise, taper), outward * 0.5, slack) * _CLEARANCE
    return lean * (height * height) + (ring + vector(z=height))


@group("Fire Hull")
def _revolved(belly: Scalar, taper: Scalar, slack: Scalar, lean: Vector) -> Geometry:
    """The envelope as a closed mesh."""
    place = on_hull(geo.position(), belly, taper, slack, lean)
    return geo.set_position(Geometry(native("GeometryNodeMeshUVSphere", {"Segments": _SIDES, "Rings": _RINGS})), place)


class Stance(NamedTuple):
    rotation: Rotation
    wind: Vector


@group("Fire Stance")
def stance(upright: Scalar, wind: Vector) -> Stance:
    """The rotation that stands the flame up, and the world's wind as the standing flame feels it."""
    to_object = geo.world_to_object()
    rotation = geo.point_z_at(geo.transform_direction((0.0, 0.0, 1.0), to_object), upright)
    local_wind = normalize(geo.transform_direction(wind, to_object)) * length(wind)
    return Stance(rotation, geo.rotate(local_wind, geo.inverse(rotation)))


class Proportions(NamedTuple):
    shape: Vector
    """Belly, taper, and height over width."""
    lean: Vector
    scale: Vector


def proportions(size: Vector, belly: Scalar, taper: Scalar, facing: Scalar, wind: Vector) -> Proportions:
    """Of a hull of this width (X) and height (Z)."""
    slenderness = size.z / size.x
    scale = vector(size.x, size.x * mix(_FLAT_DEPTH, 1.0, facing), size.z)
    return Proportions(vector(belly, taper, slenderness), wind * vector(slenderness, slenderness * facing), scale)


@group("Fire Card")
def card(size: Vector, belly: Scalar, taper: Scalar, slack: Scalar, facing: Scalar, wind: Vector) -> Geometry:
    """A hull of this width (X) and height (Z), with what the shader needs to know."""
    shape, lean, scale = proportions(size, belly, taper, facing, wind)
    hull = geo.as_instance(_revolved(belly, taper, slack, lean))
    hull = geo.store(hull, SHAPE_ATTRIBUTE, shape, "INSTANCE")
    return geo.transform(geo.store(hull, LEAN_ATTRIBUTE, lean, "INSTANCE"), scale=scale)
