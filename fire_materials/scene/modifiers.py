"""Geometry nodes modifiers on any object: found by role, and added, changed and removed inside a transaction."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bpy.types import ID, NodesModifier, NodeTree, Object

from .slots import InputSlot, change
from .stamps import Field, Record, Stamp
from .transaction import assign, on_failure, on_success


class ModifierGroup(Record):
    """The node group of one of our modifiers."""

    layers = Field(0, "The see-through surfaces that it adds along one ray")


def with_role(item: Object, role: str) -> list[NodesModifier]:
    """Those whose node group has this role in its stamp."""
    return [m for m in item.modifiers if isinstance(m, NodesModifier) and Stamp(m.node_group).role == role]


def find(item: Object, role: str) -> NodesModifier | None:
    return next(iter(with_role(item, role)), None)


def add(item: Object, name: str, tree: NodeTree) -> NodesModifier | None:
    """None on a kind of object that takes no such modifier."""
    modifier: Any = item.modifiers.new(name, "NODES")
    if modifier is not None:
        modifier.node_group = tree
        on_failure(lambda: delete(modifier))
        if modifier.name != name:
            # One that is being removed may still have the name.
            on_success(lambda: _rename(modifier, name))
    return modifier


def set_group(modifier: NodesModifier, tree: NodeTree | None) -> None:
    """Inputs that both groups have keep their values."""
    if modifier.node_group != tree:
        values = [(slot, slot.read()) for slot in inputs(modifier)]
        on_failure(partial(_write_back, values))
        assign(modifier, "node_group", tree)


def _write_back(values: list[tuple[InputSlot, Any]]) -> None:
    for slot, value in values:
        change(slot, value)


def remove(modifier: NodesModifier) -> None:
    """It stops working at once, and goes when the transaction succeeds."""
    for slot in inputs(modifier):
        if isinstance(slot.read(), ID):
            change(slot, None)
    set_group(modifier, None)
    on_success(lambda: delete(modifier))


def _rename(modifier: NodesModifier, name: str) -> None:
    if name not in modifier.id_data.modifiers:
        modifier.name = name


def delete(modifier: Any) -> None:
    """It cannot be undone."""
    # Blender 5.2 goes on counting a removed modifier as a user of its inputs.
    for slot in inputs(modifier):
        if isinstance(slot.read(), ID):
            slot.write(None)
    modifier.id_data.modifiers.remove(modifier)


def inputs(modifier: NodesModifier) -> Iterator[InputSlot]:
    items: Any = modifier.node_group.interface.items_tree if getattr(modifier, "node_group", None) else ()
    for item in items:
        if item.item_type == "SOCKET" and item.in_out == "INPUT" and hasattr(item, "default_value"):
            yield InputSlot(modifier, item.identifier)
