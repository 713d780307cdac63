"""What a graph takes from Blender's own nodes, under the names by which other back ends are given it."""

from collections.abc import Iterator
from typing import Any

from ..errors import slug
from .groups import Graph
from .values import Value

_NAMES = {"GeometryNodeInputPosition": "position", "GeometryNodeInputNormal": "normal"}
_SET_BY = {"GeometryNodeSetPosition": "Position", "GeometryNodeTransform": "Scale"}


def name_of(value: Value) -> str | None:
    """None for a node that may hand on its input: directions come in the object's space, and fields by point."""
    node = value.node
    match node.settings["idname"]:
        case "ShaderNodeAttribute":
            return node.settings["attribute_name"]
        case "GeometryNodeInputNamedAttribute":
            return node.inputs["Name"]
        case "ShaderNodeVectorTransform":
            return "camera_right" if node.settings["convert_from"] == "CAMERA" else None
        case "GeometryNodeAttributeStatistic":
            return "foot" if value.key == "Min" else "centre"
        case "GeometryNodeFieldOnDomain":
            return None
        case idname:
            return _NAMES.get(idname) or slug(value.key)


def graph_of(result: Value) -> Graph:
    """The graph of the group that gave this value."""
    return result.node.settings["graph"]


def fields(graph: Graph, name: str, *wanted: str) -> Graph:
    """A geometry graph cut down to some of what it sets: attributes by name, "Position" or "Scale"."""
    found = dict(_fields(graph))
    return Graph(name, graph.description, graph.ports, lambda _: {label: found[label] for label in wanted})


def _fields(graph: Graph) -> Iterator[tuple[str, Any]]:
    for node in graph.nodes:
        idname = node.settings.get("idname")
        if idname == "GeometryNodeStoreNamedAttribute":
            yield node.inputs["Name"], node.inputs["Value"]
        elif idname in _SET_BY:
            yield _SET_BY[idname], node.inputs.get(_SET_BY[idname])
