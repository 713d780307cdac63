"""Splits a compositor graph into passes that each work out one pixel from finished images.

A value that the graph blurs, measures or reads at another place is stored by a pass of its own, on a small
grid. Groups that do none of that stay whole, and become functions.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ...graph import compositing
from ...graph.dialects import identifier
from ...graph.external_inputs import graph_of
from ...graph.groups import Graph, Port
from ...graph.maths import sqrt, vector
from ...graph.sources import UserImage
from ...graph.values import Color, Float, Node, Value, section

ACROSS, UP = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)


class Stored(NamedTuple):
    """The image that a pass leaves."""

    name: str


class Pass(NamedTuple):
    name: str
    kernel: str
    """"store", "blur" or "summary"."""
    value: Graph
    axis: tuple[float, ...] = ACROSS
    radius: Graph | None = None
    is_fast: bool = False


@dataclass(eq=False)
class Layer:
    """A colour with its alpha. `image` is what it can be read from, and `size` is in pixels."""

    color: Any = (0.0, 0.0, 0.0)
    alpha: Any = 0.0
    image: Any = None
    size: Any = None


@cache
def _reads() -> dict[str, dict[str, Any]]:
    """The settings of a `sample` for each form of the compositor's read."""
    unlinked = Color(Node("input", {}))
    return {
        repr(graph_of(compositing.read(unlinked, unlinked, extension=extension, smooth=smooth).color)): {
            "tile": extension == "Repeat",
            "extend": extension == "Extend",
            "interpolation": "Linear" if smooth else "Closest",
        }
        for extension in ("Repeat", "Extend", "Clip")
        for smooth in (True, False)
    }


@cache
def _handles_images(graph: Graph) -> bool:
    return any(_handles_images(n.settings["graph"]) if n.op == "call" else n.op == "native" for n in graph.nodes)


def _color(item: Any) -> Any:
    return item.color if isinstance(item, Layer) else item


def _alpha(item: Any) -> Any:
    return item.alpha if isinstance(item, Layer) else 1.0


class Splitter:
    """`ports` are what every pass may read, "uv" among them. `sizes` has the user's images, by control."""

    def __init__(self, ports: Iterable[Port], sizes: Mapping[str, tuple[float, ...]]) -> None:
        self.ports, self.sizes = list(ports), sizes
        self.inputs: dict[str, Any] = {port.name: port.kind(Node("input", {}, name=port.name)) for port in self.ports}
        self.passes: list[Pass] = []
        self._stored: dict[object, Layer] = {}
        self._numbers: dict[object, Float] = {}
        self._summaries: dict[object, Layer] = {}
        self._group = ""

    def pixel_graph(self, item: Any) -> Graph:
        """A graph with the outputs "color" and "alpha"."""
        parts = {"color": _color(item), "alpha": _alpha(item)}
        return self._graph({k: v if isinstance(v, Value) else vector(v).x for k, v in parts.items()})

    def run(self, graph: Graph, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Inputs that are left out are controls."""
        results: dict[Node, Any] = {}

        def find(value: Any) -> Any:
            if not isinstance(value, Value):
                return value
            result = results[value.node]
            found = Value(result, value.key) if isinstance(result, Node) else result[value.key]
            return self._numbers.get(_key(found), found)

        for node in graph.nodes:
            self._group = graph.name
            with section(f"{graph.name}: {node.section}" if node.section else graph.name):
                if node.op == "input":
                    name = node.settings["name"]
                    results[node] = {0: inputs[name] if name in inputs else self.inputs[name]}
                else:
                    results[node] = self._rewrite(node, {key: find(value) for key, value in node.inputs.items()})
        return {label: find(value) for label, value in graph.outputs.items()}

    def _rewrite(self, node: Node, given: dict[Any, Any]) -> Any:
        if node.op == "native":
            return self._native(node, given)
        if node.op == "image":
            image = node.settings["image"]
            if isinstance(image, UserImage):
                size = self.sizes.get(image.control)
                return {0: Layer(image=image, size=size) if size else Layer()}
            return {0: Layer(image=image)}
        called = node.settings.get("graph")
        if repr(called) in _reads():
            found = self._read(given["Image"], given["UV"], **_reads()[repr(called)])
            return {"Color": found, "Alpha": found.alpha}
        if called and _handles_images(called):
            return self.run(called, {port.name: given[port.label] for port in called.ports if port.label in given})
        return Node(node.op, {key: _color(item) for key, item in given.items()}, **node.settings)

    def _native(self, node: Node, given: dict[Any, Any]) -> dict[Any, Any]:
        image = next(iter(given.values()))
        match node.operation:
            case "coordinates":
                return {"Normalized": self.inputs["uv"]}
            case "size":
                return {"Dimensions": image.size}
            case "alpha":
                return {"Alpha": _alpha(image)}
            case "with_alpha":
                return {0: Layer(_color(image), given[1])}
            case "blur" | "fast_blur":
                is_fast = node.operation == "fast_blur"
                blurred, radius = self._store(image), self._graph({"radius": given["Size"]})
                for axis in (ACROSS, UP):
                    blurred = self._add("blur", blurred, axis, radius, is_fast)
                return {0: blurred}
            case "levels":
                summary = self._summary(image)
                return {0: summary.color.x, 1: sqrt(summary.color.y)}
            case "normalize":
                number = self._stored_number(image)
                summary = self._summary(number)
                return {0: (number - summary.color.z) / (summary.alpha - summary.color.z)}
        raise NotImplementedError(f"A Godot shader cannot express {node.settings['idname']}.")

    def _read(self, item: Any, uv: Any, **settings: Any) -> Layer:
        if not isinstance(_color(item), Value) and item.image is None:
            return item
        if isinstance(item, Layer) and item.image is None and item.size is not None:
            # The screen, which no pass can see. Only its alpha is asked for, and a game's picture is opaque.
            return Layer(alpha=1.0)
        source = item.image if isinstance(item, Layer) and item.image else self._store(item).image
        node = Node("sample", {0: _color(uv)}, image=source, **settings)
        return Layer(Color(node, 0), Float(node, 1))

    def _store(self, item: Any) -> Layer:
        if _key(item) not in self._stored:
            layer = self._stored[_key(item)] = self._add("store", item)
            if isinstance(item, Value) and _is_number(item):
                # From here on it is read back, not worked out again.
                number = self._numbers[_key(item)] = layer.color.x
                self._stored[_key(number)] = layer
        return self._stored[_key(item)]

    def _stored_number(self, item: Any) -> Float:
        return self._store(item).color.x

    def _summary(self, item: Value) -> Layer:
        """Mean, variance, least and greatest."""
        if _key(item) not in self._summaries:
            number = Float(item.node, item.key)
            columns = self._add("summary", Layer(vector(number, 0.0, number), number), UP)
            self._summaries[_key(item)] = self._add("summary", columns, ACROSS)
        return self._summaries[_key(item)]

    def _add(self, kernel: str, item: Any, *details: Any) -> Layer:
        name = f"pass_{len(self.passes) + 1:02}_{identifier(self._group).removeprefix('burn_')}"
        self.passes.append(Pass(name, kernel, self.pixel_graph(item), *details))
        stored = Layer(image=Stored(name))
        here = self._read(stored, self.inputs["uv"], tile=False, extend=True, interpolation="Linear")
        return Layer(here.color, here.alpha, stored.image)

    def _graph(self, outputs: dict[str, Value]) -> Graph:
        return Graph("Pass", "", self.ports, lambda _: outputs)


def _key(item: Any) -> object:
    return (item.node, item.key) if isinstance(item, Value) else item


def _is_number(value: Value) -> bool:
    return value.node.op in ("math", "remap", "separate") or value.node.settings.get("kind") is Float
