"""Where water stands. Ground runs from 0 at its lowest to 1 at its highest, and the level is a height in that."""

from math import pi
from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import dot, length, maximum, minimum, mix, mix_vector, remap, saturate, sin, vector
from ...graph.sources import UserImage, sample
from ...graph.values import Float, Scalar, Vector, native, section
from ...scene import stamps
from .controls import PuddleControls
from .images import NOISE

FLOOR_PROPERTY = stamps.beside("floor", "On ground that is mostly one flat floor: that plane, in object space")
REST_POSITION, REST_NORMAL = "puddle_rest_position", "puddle_rest_normal"
"""Attributes of a subdivided mesh, from before it is displaced."""
CANVAS_NODE = "canvas"
BASINS = UserImage("basins")

_FIRST_PATTERN = (0.8247, 0.7229, 0.0)
"""Puts a pool beside the origin at seed 0."""

# Further than this from a floor, in metres, a surface is another storey and not a stone or a groove.
_STOREY = (0.3, 0.45)
# The cosine of the steepest side of a groove or a stone that water covers.
_STEEPEST_DETAIL = 0.3


@group("Puddle Turn")
def turned(place: Vector, angle: Scalar) -> Vector:
    """X and Y in axes that are turned about Z."""
    waves = sin(vector(angle, angle + pi / 2))
    return vector(dot(place, vector(waves.y, waves.x)), dot(place, vector(-waves.x, waves.y)))


@group("Puddle Noise")
def _noise(place: Vector, size: Float, stretch: Float, direction: Float, start: Vector) -> Float:
    """Ground from three reads at unrelated scales. It is laid out in the world, so it runs on across objects."""
    uv = turned(place, direction) * (vector(0.17, 0.17 / stretch) / size) + (start + _FIRST_PATTERN)
    broad, shapes = sample(NOISE, uv * 0.371).alpha, sample(NOISE, uv).alpha
    shore = sample(NOISE, place * (0.83 / size)).alpha
    return shore * 0.028 + (shapes * 0.19 + (broad * 0.1 + 0.5))


class Stance(NamedTuple):
    above: Float
    """Height above the floor's plane."""
    steep: Float
    """From 0 where water can stand to 1 where it cannot."""
    exposed: Float
    """From 1 where rain falls on it to 0 on walls and undersides."""
    lifted: Float
    """How far displacement has moved this point."""


@group("Puddle Stance")
def _stance(steepest: Float, *, displaced: bool, in_basin: bool, metre: float) -> Stance:
    """How the mesh lies here, before any displacement."""
    local, lifted = shading.coordinates("Object"), shading.surface("Position").z
    if displaced:
        local = shading.vector_attribute(REST_POSITION)
        lifted -= shading.to_world_space(local, "POINT").z
        normal = shading.to_world_space(shading.vector_attribute(REST_NORMAL), "NORMAL")
        # From below, both shading normals point down.
        up = abs(normal.z) * (shading.surface("True Normal").z > 0)
    else:
        # Either may tilt on level ground: one with the material's bump, the other on a coarse mesh.
        up = maximum(shading.surface("Normal").z, shading.surface("True Normal").z)
    plane = shading.attribute(FLOOR_PROPERTY, "OBJECT")
    above = dot(local, Vector(plane, "Vector")) - Float(plane, "Alpha")
    distance = abs(above)
    nearby = remap(distance, _STOREY[0] * metre, _STOREY[1] * metre, 1.0, 0.0)
    limit = mix(sin(steepest + pi / 2), _STEEPEST_DETAIL, 1.0 if in_basin else (distance > 1e-4 * metre) * nearby)
    return Stance(above * nearby, remap(up, limit, limit * 0.2 + 0.8, 1.0, 0.0), saturate(up * 2.5 - 0.25), lifted)


class Water(NamedTuple):
    depth: Float
    """Negative on land."""
    lift: Float
    """How far displacement moves the surface up."""
    exposed: Float


def _own_image(c: PuddleControls, image: UserImage, place: Vector) -> Float:
    uv = place / c.size
    if c.mapping == "uv":
        unwrapped = shading.coordinates("UV")
        uv = mix_vector(uv, unwrapped, length(unwrapped) > 0)
    return sample(image, uv).color.x


def _ground(c: PuddleControls, place: Vector, height: Float, occlusion: Float, start: Vector) -> Float:
    own = _own_image(c, c.mud_image, place) if c.mud_image else None
    if c.mud_map == "height":
        return height if own is None else own
    bumps = (height - 0.5) * c.height_blend
    if c.mud_map == "occlusion":
        return (occlusion if own is None else own) ** c.occlusion_contrast + bumps
    if c.mud_map == "image" and own is not None:
        return 1 - own + bumps
    if c.mud_map == "painted":
        return bumps + 1
    return _noise(place, c.size, c.stretch, c.direction, start) + bumps


def water_depth(
    c: PuddleControls, height: Float, occlusion: Float, start: Vector, softness: Float, metre: float
) -> Water:
    """`softness` is the depth over which the waterline fades in, and `metre` the scene's units in one."""
    displaced = bool(c.displace)
    with section("Mud map"):
        stance = _stance(c.steepest, displaced=displaced, in_basin=c.mud_map == "hollows", metre=metre)
        canvas = Vector(native("ShaderNodeTexCoord", name=CANVAS_NODE), "Object")
        if c.mud_map == "hollows":
            basin = sample(BASINS, canvas, tile=False, interpolation="Closest").color
            rise = canvas.z - basin.x - stance.lifted if displaced else canvas.z - basin.x
            # Stopping short of the brim keeps the flat ground round a full basin dry.
            ground, span = mix(2.0, maximum(rise, 0.0) * 1.2 / basin.y, basin.y > 0), basin.y / 1.2
        else:
            ground, span = saturate(_ground(c, shading.surface("Position"), height, occlusion, start)), c.relief
            # Room for the waterline, so that a level of 1 covers even the highest ground.
            ground = minimum(ground, 0.98 - softness)
        if c.painting:
            # A cubic read is smooth in close-ups, and has no mipmaps to tear along the edges of faces.
            stroke = sample(c.painting, canvas, tile=False, interpolation="Cubic")
            ground = maximum(ground + (0.5 - stroke.color.x) * stroke.alpha * 2, 0.0)
    with section("Depth"):
        depth = c.water_level - ground
        if c.mud_map != "hollows":
            # Grooves lie lower than the lowest ground, yet have to be dry at a level of 0.
            depth -= stance.above / c.relief * maximum(stance.above > 0, saturate(c.water_level * 6))
        depth = mix(depth, -1.0, stance.steep)
        lift = maximum(depth, 0.0) if c.mud_map == "hollows" else maximum(depth, 0.0) + (ground - 0.5)
        return Water(depth, lift * span, stance.exposed)
