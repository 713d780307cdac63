"""Names for what a graph takes from Blender's own nodes. Other back ends know those nodes by these names alone."""

from .groups import Graph
from .values import Node, V, Value

UNCHANGED = "unchanged"
"""The operation of a node that only changes space or domain, which other back ends have no need of."""


def named(name: str, value: V) -> V:
    """Marks a value as an input that an exporter supplies under this name."""
    value.node.names = {**value.node.names, value.key: name}
    return value


def doing(operation: str, node: Node) -> Node:
    """Marks a node as an operation that an exporter supplies under this name."""
    node.operation = operation
    return node


def name_of(value: Value) -> str | None:
    """The name of an input, or None for the result of an operation."""
    node = value.node
    if value.key not in node.names and not node.operation:
        raise NotImplementedError(f"Only Blender can work out {node.settings['idname']}. Give its output a name.")
    return node.names.get(value.key)


def graph_of(result: Value) -> Graph:
    """The graph of the group that gave this value."""
    return result.node.settings["graph"]
