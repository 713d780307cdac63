"""Brings other objects' geometry into an effect's object, live and without touching them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..errors import FireMaterialsError, unknown
from ..graph import geometry as geo
from ..graph.groups import Graph, group
from ..graph.maths import mix, mix_vector, vector
from ..graph.values import Float, Geometry, Object, Scalar, String, Vector, native
from ..scene import parts, stamps
from ..scene.drivers import Source, drive

MOST_TARGETS = 2000
WITH_GEOMETRY = ("MESH", "CURVE", "FONT", "SURFACE", "META", "CURVES")
# Adding a node costs more the more a tree has, so long lists are split.
_BATCH = 40


Reader = Callable[[Any, Scalar, Scalar], Geometry]
"""A group that takes an object, and whether it counts in the viewport and in renders."""


def attach(carrier: Any, objects: Sequence[Any], read: Reader, *, while_visible: bool = False) -> None:
    """Gives the carrier a modifier that joins what `read` makes of each object."""
    if len(objects) > MOST_TARGETS:
        raise FireMaterialsError(f"One effect takes at most {MOST_TARGETS:,} objects, not {len(objects):,}.")
    tree = parts.Builder().group(_joined(objects, read), "GeometryNodeTree")
    tree[stamps.KEY]["role"] = "targets"
    carrier.modifiers.new("Fire Targets", "NODES").node_group = tree
    for node in readers(carrier):
        target = node.inputs[0].default_value
        for socket, path in zip(node.inputs[1:], ("hide_viewport", "hide_render"), strict=True):
            # Our node keeps a deleted object alive, as its last user.
            sources = {"users": Source(target, "original.users"), "hidden": Source(target, path)}
            drive(socket, "default_value", "users > 1" + " and not hidden" * while_visible, sources)


def _joined(objects: Sequence[Any], read: Reader) -> Graph:
    def body(_: object) -> dict[str, Geometry]:
        if len(objects) <= _BATCH:
            return {"Geometry": geo.join(*(read(item, 1.0, 1.0) for item in objects))}
        batches = (objects[start : start + _BATCH] for start in range(0, len(objects), _BATCH))
        return {"Geometry": geo.join(*(_joined(batch, read)()["Geometry"] for batch in batches))}

    return Graph("Fire Targets", "The objects that this effect follows", (), body)


def modifier(carrier: Any, role: str) -> Any:
    """The modifier whose node group has this role in its stamp, or None."""
    for found in carrier.modifiers:
        if found.type == "NODES" and stamps.field(found.node_group, "role") == role:
            return found
    return None


def readers(carrier: Any) -> Iterator[Any]:
    """The nodes that each hold one target, in their first socket."""
    holder = modifier(carrier, "targets")
    trees = [holder.node_group] if holder else []
    for tree in trees:
        for node in tree.nodes:
            if node.type == "GROUP" and node.node_tree:
                if node.inputs:
                    yield node
                else:
                    trees.append(node.node_tree)


def of(carrier: Any) -> list[Any]:
    return list(filter(None, (node.inputs[0].default_value for node in readers(carrier))))


def check_vertex_group(objects: Sequence[Any], name: str) -> None:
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
    return mix(in_render, in_viewport, Float(native("GeometryNodeIsViewport")))


def weight(vertex_group: String) -> Float:
    """1 everywhere while no group is named."""
    is_named = geo.text_length(vertex_group) > 0
    return geo.named(vertex_group).output(Float) * is_named + (1 - is_named)
