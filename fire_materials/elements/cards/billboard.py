"""Spreads a card's mesh and turns it to the camera, as the material's displacement.

EEVEE does that for every view and instance, and needs only the first plane. Cycles does it once for each mesh, so a
mirror or another instance may see the first plane edge-on. The other two planes then fade in.
"""

from typing import Any, NamedTuple

from bpy.types import Material

from ... import compat
from ...graph import shading
from ...graph.external_inputs import graph_of
from ...graph.groups import group
from ...graph.maths import cross, dot, length, maximum, minimum, mix_vector, normalize, remap, smoothstep, vector
from ...graph.values import Float, Scalar, Shader, Triple, Vector, native, section
from ...scene import parts
from ...scene.stamps import Stamp
from ...scene.transaction import assign, on_failure
from . import card

_ROLE = "billboard"
_UP = (0.0, 0.0, 1.0)
# In flame widths. It is beyond the usual clipping distance.
_NEAREST = 0.2
_FADE = 0.15
# EEVEE would otherwise skip a flame whose core is out of view.
_REACH = 1e4


def _from_camera(value: Triple, kind: str = "VECTOR") -> Vector:
    """Into the object's space, where all of this is worked out, so that it follows any scale."""
    settings = {"vector_type": kind, "convert_from": "CAMERA", "convert_to": "OBJECT"}
    return Vector(native("ShaderNodeVectorTransform", {0: value}, **settings))


class Axes(NamedTuple):
    right: Vector
    front: Vector
    normal: Vector
    up: Vector
    """As long as the card, which shortens toward the flame's width from above."""


@group("Fire Card Axes")
def _axes(toward: Vector, camera_right: Vector, axis: Vector, width: Float, height: Float) -> Axes:
    """The card holds the flame's axis. It lies back only for a steep view, since a floor then mirrors it badly."""
    right = normalize(normalize(camera_right) * 0.001 + cross(axis, toward))
    front, rise = cross(right, axis), dot(toward, axis)
    level = dot(toward, front)
    normal = normalize(axis * (rise * smoothstep(0.8, 1.0, abs(rise))) + front * level)
    long = length(vector(height * level, width * rise)) / dot(normal, toward)
    return Axes(right, front, normal, cross(normal, right) * minimum(long, maximum(width, height) * 1.15))


@group("Fire Card Nearness")
def _pushed(away: Vector, toward: Vector, axis: Vector, width: Float, height: Float) -> Float:
    """How far the card must retreat to stay in front of a camera that is inside the flame."""
    is_inside = (length(cross(away, axis)) < width * 0.5) * (abs(dot(away, axis)) < height * 0.5)
    return maximum(width * _NEAREST - dot(away, toward), 0.0) * is_inside


class Viewer(NamedTuple):
    """The camera, in the object's space."""

    back: Vector
    right: Vector
    place: Vector


class Planes(NamedTuple):
    """Where a point of the card goes on each plane, from the foot."""

    first: Vector
    second: Vector
    third: Vector
    foot: Vector


def planes(
    point: Vector, side: Vector, axis: Vector, height: Float, blown: Vector, lift: Scalar, facing: Float, viewer: Viewer
) -> Planes:
    """`side` is as long as the card is wide. `blown` and `lift` are in its heights."""
    with section("The viewer's plane. Wind leans the flame within it"):
        width, toward = length(side), normalize(mix_vector(cross(side, axis), viewer.back, facing))
        right, front, normal, up = _axes(toward, viewer.right, axis, width, height)
        across, along = point.x * width, point.y - 0.5
        middle = axis * (maximum(dot(up, axis), height) * 0.5)
        lean, foot = blown * (point.y * point.y * height), (blown * lift + axis) * (height * lift)
        pushed = _pushed(viewer.place - (foot + middle), toward, axis, width, height) * facing
        back = dot(lean, normal) / dot(toward, normal) + pushed
        first = right * across + (up * along + middle) + (lean - toward * back)
    with section("The planes for the side and the top"):
        second = front * (across + dot(lean, front)) + axis * (point.y * height)
        return Planes(first, second, right * across + (middle - normal * (along * width)), foot)


class Spread(NamedTuple):
    cycles: Shader
    in_cycles: Vector
    in_eevee: Vector


def _view_changes() -> Float:
    """All but nothing. With persistent data, Cycles displaces again only when a number in these nodes changes."""
    names = ("frame_current_final", "camera.location", "camera.rotation_euler")
    first, second, third = (shading.attribute(name, "VIEW_LAYER").output(Float, "Fac") for name in names)
    return (first + second + third) * 1e-20


@group("Fire Billboard")
def spread(shader: Shader) -> Spread:
    """Turns the flame to the camera."""
    with section("From the mesh"):
        names = (card.POINT, card.WIND, card.STANCE, card.SIDE, card.RISE, card.REST)
        point, wind, stance, side, rise, rest = map(shading.vector_attribute, names)
        axis, plane = normalize(mix_vector(rise, shading.to_object_space(_UP), stance.x)), stance.z
        blown = wind * (1.0, 1.0, 0.0)
        blown = normalize(shading.to_object_space(blown)) * length(blown)
        height, back, right = length(rise), _from_camera((0.0, 0.0, -1.0)), _from_camera((1.0, 0.0, 0.0))
        viewer = Viewer(back, right, _from_camera((0.0, 0.0, 0.0), "POINT"))
    first, second, third, foot = planes(point, side, axis, height, blown, wind.z, stance.y, viewer)
    with section("For each engine"):
        in_cycles = mix_vector(mix_vector(first, second, plane), third, plane - 1) + _view_changes()
        squareness = abs(dot(shading.surface("True Normal"), shading.surface("Incoming")))
        faded = shading.mix_shader(shading.transparent(), shader, remap(squareness - point.z, -1.0, _FADE - 1))
        moves = [
            shading.to_world_space(place + (foot - rest), "VECTOR") for place in (in_cycles, first * (plane < 0.5))
        ]
    return Spread(faded, *moves)


def node_of(material: Material) -> Any:
    return next((node for node in compat.nodes_of(material.node_tree) if Stamp(node).role == _ROLE), None)


def dress(material: Material, builder: parts.Builder | None = None) -> Material:
    """Puts the billboard in front of an unlit material's outputs."""
    parts.spare_exporters(material)
    tree: Any = material.node_tree
    cycles, eevee = map(tree.get_output_node, compat.ENGINE_TARGETS)
    node = tree.nodes.new("ShaderNodeGroup")
    sources = [link.from_socket for link in cycles.inputs["Surface"].links] if cycles else []

    def undo() -> None:
        tree.nodes.remove(node)
        for source in sources:
            tree.links.new(source, cycles.inputs["Surface"])

    on_failure(undo)
    node.node_tree = (builder or parts.Builder()).group(
        graph_of(spread(shading.transparent()).cycles), "ShaderNodeTree"
    )
    Stamp(node).role, node.select = _ROLE, False
    if eevee:
        tree.links.new(node.outputs[2], eevee.inputs["Displacement"])
    for source in sources:
        node.location = cycles.location.x - 10, cycles.location.y + 180
        tree.links.new(source, node.inputs[0])
        tree.links.new(node.outputs[0], cycles.inputs["Surface"])
        tree.links.new(node.outputs[1], cycles.inputs["Displacement"])
    settings = {"displacement_method": "DISPLACEMENT", "max_vertex_displacement": _REACH, "use_backface_culling": False}
    for name, value in settings.items():
        assign(material, name, value)
    return material
