"""Objects that serve one puddle effect: its probes, its canvas, and a ground that it made."""

import bpy
from bpy.types import ID, Collection, NodeTree, Object
from mathutils import Matrix

from ...scene import current, linking, parts
from ...scene.stamps import Field, Record, Stamp
from ...scene.transaction import assign, created
from ...scene.wrapping import LayerKind

WATER = LayerKind("water", place=30)


class Helper(Record):
    """An object that a puddle effect made."""

    serves = Field[NodeTree | None](None, "That effect's layer")
    extent = Field("", "On a probe: the place and size that it was given")


class PuddleLayer(Record):
    """The layer that carries a puddle effect."""

    coordinates = Field[NodeTree | None](None, "The node group that lays out the ground materials that it made")


def enlist(item: Object, carrier: NodeTree, role: str) -> Object:
    Stamp(item).role = role
    Helper(item).serves = carrier
    return item


def new_object(name: str, data: ID, carrier: NodeTree, role: str) -> Object:
    """In no collection yet."""
    return enlist(created(bpy.data.objects.new(name, parts.part(data))), carrier, role)


def of(carrier: NodeTree | None, role: str) -> list[Object]:
    return [item for item in bpy.data.objects if Stamp(item).role == role and Helper(item).serves == carrier]


def place(item: Object, matrix: Matrix, ground: list[Object]) -> None:
    """A lone ground carries it along. Among several, none is its parent: that one might be moved alone."""
    # Setting a parent resets this, so it has to be put back last.
    assign(item, "matrix_parent_inverse", Matrix())
    assign(item, "parent", ground[0] if len(ground) == 1 else None)
    if item.parent:
        item.matrix_parent_inverse = item.parent.matrix_world.inverted_safe()
    assign(item, "matrix_basis", matrix)


def collection_beside(item: Object) -> Collection:
    return next(filter(linking.is_own, item.users_collection), current.scene().collection)
