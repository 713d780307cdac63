"""Objects that serve one puddle effect: its probes, its canvas, and a ground that it made."""

from typing import Any

import bpy

from ...scene import linking, parts, stamps
from ...scene.transaction import created


def enlist(item: Any, carrier: Any, role: str, **fields: Any) -> Any:
    stamps.stamp(item, serves=carrier, role=role, **fields)
    return item


def new_object(name: str, data: Any, carrier: Any, role: str, **fields: Any) -> Any:
    """In no collection yet."""
    return enlist(created(bpy.data.objects.new(name, parts.part(data))), carrier, role, **fields)


def of(carrier: Any, role: str) -> list[Any]:
    return [o for o in bpy.data.objects if stamps.field(o, "serves") == carrier and stamps.field(o, "role") == role]


def place(item: Any, matrix: Any, ground: list[Any]) -> None:
    """A lone ground carries it along. Among several, none is its parent: that one might be moved alone."""
    item.parent = ground[0] if len(ground) == 1 else None
    if item.parent:
        item.matrix_parent_inverse = item.parent.matrix_world.inverted_safe()
    item.matrix_basis = matrix


def collection_beside(item: Any) -> Any:
    return next(filter(linking.is_own, item.users_collection), bpy.context.scene.collection)  # type: ignore[union-attr]


def delete(item: Any) -> None:
    data = item.data
    parts.delete_object(item)
    if not data.users:
        bpy.data.batch_remove([data])
