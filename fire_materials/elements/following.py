"""Brings other objects' geometry into an effect's object, live and without touching them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import bpy
from bpy.types import NodeTree

from .. import compat
from ..errors import FireMaterialsError, unknown
from ..graph import geometry as geo
from ..graph.groups import Graph, Port, group
from ..graph.maths import mix, mix_vector, vector
from ..graph.values import Float, Geometry, Matrix, Object, Scalar, String, Triple, Vector
from ..scene import modifiers, parts
from ..scene.drivers import Source, drive
from ..scene.stamps import Field, Record, Stamp

BONE_ATTRIBUTE = "fire_bone"
MOST_TARGETS = 2000
# Adding a node costs more the more a tree has, so long lists are split.
_BATCH = 40
_ROLE = "targets"


Reader = Callable[[Any, Scalar, Scalar], Geometry]
"""A group that takes an object, and whether it counts in the viewport and in renders."""


class TargetsGroup(Record):
    """The node group that brings an effect's targets into its object."""

    carrier = Field("", "That object's name when it was made, as a hint for finding it")
    scatters = Field(False, "The effect only stands on the targets, and is not shown with them in the panel")


def attach(
    carrier: bpy.types.Object,
    objects: Sequence[bpy.types.Object],
    read: Reader,
    *,
    while_visible: bool = False,
    bones: Sequence[Any] = (),
) -> None:
    """Makes the carrier's first modifier join what `read` makes of each object.

    Each pose bone adds a point with the attribute `BONE_ATTRIBUTE`. The carrier's own mesh comes along too.
    """
    if len(objects) > MOST_TARGETS:
        raise FireMaterialsError(f"One effect takes at most {MOST_TARGETS:,} objects, not {len(objects):,}.")
    steps = [partial(read, item, 1.0, 1.0) for item in objects]
    steps += [partial(_bone, bone.id_data, (float(number), 0.0, 0.0)) for number, bone in enumerate(bones)]
    tree = parts.Builder().group(_joined(steps, with_own=True), "GeometryNodeTree")
    Stamp(tree).role = _ROLE
    TargetsGroup(tree).update(carrier=carrier.name, scatters=not while_visible)
    if holder := modifiers.find(carrier, _ROLE):
        modifiers.set_group(holder, tree)
    else:
        modifiers.add(carrier, "Fire Targets", tree)
        carrier.modifiers.move(len(carrier.modifiers) - 1, 0)
    for node in _nodes(tree):
        target = node.inputs[0].default_value
        if _holds_bone(node):
            _follow_bone(node.inputs[1], bones[round(node.inputs[1].default_value[0])])
            continue
        for socket, path in zip(node.inputs[1:], ("hide_viewport", "hide_render"), strict=True):
            # Our node keeps a deleted object alive, as its last user.
            sources = {"users": Source(target, "original.users"), "hidden": Source(target, path)}
            drive(socket, "default_value", "users > 1" + " and not hidden" * while_visible, sources)


def detach(carrier: bpy.types.Object) -> None:
    if holder := modifiers.find(carrier, _ROLE):
        modifiers.remove(holder)


def _joined(steps: Sequence[Callable[[], Geometry]], *, with_own: bool = False) -> Graph:
    def body(inputs: dict[str, Any]) -> dict[str, Geometry]:
        if len(steps) <= _BATCH:
            joined = [step() for step in steps]
        else:
            joined = [_joined(steps[start : start + _BATCH])()["Geometry"] for start in range(0, len(steps), _BATCH)]
        return {"Geometry": geo.join(*joined, *inputs.values())}

    ports = [Port("own", "Own Mesh", Geometry)] if with_own else []
    return Graph("Fire Targets", "The objects that this effect follows", ports, body)


@group("Fire Bone")
def _bone(armature: Object, middle: Triple) -> Geometry:
    """A point on a bone. Drivers give its middle, in the armature's space."""
    placement = geo.object_info(armature, relative=True).output(Matrix, "Transform")
    point = geo.point(geo.transform_point(middle, placement))
    return geo.store(point, BONE_ATTRIBUTE, geo.index() + 1)


def _holds_bone(node: Any) -> bool:
    return len(node.inputs) == 2


def _follow_bone(socket: Any, bone: Any) -> None:
    for axis in range(3):
        ends = {end: Source(bone.id_data, f"{bone.path_from_id(end)}[{axis}]") for end in ("head", "tail")}
        drive(socket, "default_value", "(head + tail) / 2", ends, axis)


def _nodes(tree: NodeTree) -> Iterator[Any]:
    """The nodes that each hold one object, in their first socket."""
    for node in compat.nodes_of(tree):
        if node.type == "GROUP" and node.node_tree:
            yield from [node] if node.inputs else _nodes(node.node_tree)


def _objects(tree: NodeTree) -> list[bpy.types.Object]:
    return list(filter(None, (node.inputs[0].default_value for node in _nodes(tree) if not _holds_bone(node))))


def is_attached(carrier: bpy.types.Object) -> bool:
    return modifiers.find(carrier, _ROLE) is not None


def of(carrier: bpy.types.Object) -> list[bpy.types.Object]:
    holder = modifiers.find(carrier, _ROLE)
    return _objects(holder.node_group) if holder and holder.node_group else []


def carriers_following(matches: Callable[[Any], bool]) -> Iterator[bpy.types.Object]:
    """Those that wrap a matching target. It runs on each redraw, so it visits all objects only after a rename."""
    for tree in bpy.data.node_groups:
        wraps = Stamp(tree).role == _ROLE and not TargetsGroup(tree).scatters
        if wraps and tree.users and any(map(matches, _objects(tree))):
            named = bpy.data.objects.get(TargetsGroup(tree).carrier)
            for item in chain([named] if named else [], bpy.data.objects):
                if (holder := modifiers.find(item, _ROLE)) and holder.node_group == tree:
                    yield item
                    break


def check_vertex_group(objects: Sequence[bpy.types.Object], name: str) -> None:
    known = {vertex_group.name for item in objects for vertex_group in item.vertex_groups}
    if name and name not in known:
        raise unknown("vertex group", name, known)


@group("Fire Target")
def with_top(target: Object, in_viewport: Scalar, in_render: Scalar) -> Geometry:
    """An object's geometry, and a point on top of it."""
    info = geo.object_info(target, relative=True)
    geometry = geo.realize(info.output(Geometry, "Geometry"))
    low, high = geo.bounds(geometry)
    middle = (low + high) * 0.5
    has_size = (high - low).x + (high - low).y + (high - low).z > 0
    top = mix_vector(info.output(Vector, "Location"), vector(middle.x, middle.y, high.z), has_size)
    whole = geo.join(geo.component(geometry, "Mesh"), geo.component(geometry, "Curve"), geo.point(top))
    return geo.only_if(counts(in_viewport, in_render), whole)


def counts(in_viewport: Scalar, in_render: Scalar) -> Float:
    return mix(in_render, in_viewport, geo.is_viewport())


def weight(vertex_group: String) -> Float:
    """1 everywhere while no group is named."""
    is_named = geo.text_length(vertex_group) > 0
    return geo.named(vertex_group).output(Float) * is_named + (1 - is_named)
