"""Recorded functions, each of which becomes one named node group."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar
from zlib import crc32

from .sources import UserImage
from .values import Float, Node, Scalar, Triple, Value, Vector, section

P = ParamSpec("P")
R = TypeVar("R")

_KINDS: dict[Any, type[Value]] = {Scalar: Float, Triple: Vector}


class Port(NamedTuple):
    """An input of a graph. `settings` are properties of Blender's interface socket."""

    name: str
    label: str
    kind: type[Value]
    panel: str = ""
    settings: tuple[tuple[str, Any], ...] = ()


class Graph:
    """`body` receives a value for each port, by name, and returns the outputs by label."""

    def __init__(
        self, name: str, description: str, ports: Iterable[Port], body: Callable[[dict[str, Any]], Mapping[str, Value]]
    ) -> None:
        self.name = name
        self.description = description
        self.ports = tuple(ports)
        with section(""):
            inputs = {port.name: port.kind(Node("input", {}, name=port.name)) for port in self.ports}
            self.outputs = dict(body(inputs))

    def __call__(self, **inputs: Any) -> dict[str, Any]:
        """Records a use of this graph. Inputs left out stay free for the user to set."""
        labels = {port.name: port.label for port in self.ports}
        node = Node("call", {labels[name]: value for name, value in inputs.items()}, graph=self)
        return {label: type(value)(node, label) for label, value in self.outputs.items()}

    def __repr__(self) -> str:
        return f"{self.name} {self.fingerprint}"

    @cached_property
    def nodes(self) -> list[Node]:
        """The operations that reach an output, in the order they were recorded."""
        found: set[Node] = set()
        pending = [value.node for value in self.outputs.values()]
        while pending:
            if (node := pending.pop()) not in found:
                found.add(node)
                pending += [value.node for value in linked(node)]
        return sorted(found, key=lambda node: node.serial)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the maths, so a new release never reuses or rewrites an older file's groups."""
        numbers = {node: number for number, node in enumerate(self.nodes)}

        def spell(value: Any) -> Any:
            if isinstance(value, list):
                return [spell(item) for item in value]
            return (numbers[value.node], value.key) if isinstance(value, Value) else value

        steps = [(n.op, n.settings, [(k, spell(v)) for k, v in n.inputs.items()]) for n in self.nodes]
        outputs = {label: spell(value) for label, value in self.outputs.items()}
        text = repr((self.ports, steps, outputs)).replace(__package__ or "", "")
        return f"{crc32(text.encode()):08x}"

    @cached_property
    def texture_reads(self) -> int:
        return sum(n.settings["graph"].texture_reads if n.op == "call" else n.op == "sample" for n in self.nodes)

    @cached_property
    def is_shareable(self) -> bool:
        """False when it holds something that belongs to one effect: a ramp, or the user's image or object."""
        return not any(
            node.op == "ramp"
            or any(hasattr(value, "session_uid") for value in node.inputs.values())
            or isinstance(node.settings.get("image"), UserImage)
            or (node.op == "call" and not node.settings["graph"].is_shareable)
            for node in self.nodes
        )


def linked(node: Node) -> Iterator[Value]:
    """The inputs of a node that are values. A list feeds a socket that takes several links."""
    for item in node.inputs.values():
        yield from (value for value in (item if isinstance(item, list) else [item]) if isinstance(value, Value))


def label_of(name: str) -> str:
    return name.replace("_", " ").title().replace("Uv", "UV").replace("Eevee", "EEVEE")


def group(name: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function of typed values a node group.

    It returns one value or a NamedTuple of them. Keyword-only parameters are fixed while recording,
    so each combination of them is a group of its own.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @cache
        def record(**fixed: Any) -> tuple[Graph, Any]:
            ports = [
                Port(parameter.name, label_of(parameter.name), _KINDS.get(parameter.annotation, parameter.annotation))
                for parameter in inspect.signature(function).parameters.values()
                if parameter.kind is not parameter.KEYWORD_ONLY
            ]
            result_type = function.__annotations__["return"]

            def body(inputs: dict[str, Any]) -> dict[str, Value]:
                result: Any = function(**inputs, **fixed)  # type: ignore[call-arg]
                if isinstance(result, Value):
                    return {"Result": result_type(result.node, result.key)}
                kinds = result_type.__annotations__
                return {label_of(k): kinds[k](v.node, v.key) for k, v in result._asdict().items()}

            return Graph(name, inspect.getdoc(function) or "", ports, body), result_type

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            signature = inspect.signature(function)
            inputs = signature.bind(*args, **kwargs).arguments
            fixed = {
                key: inputs.pop(key)
                for key, parameter in signature.parameters.items()
                if parameter.kind is parameter.KEYWORD_ONLY and key in inputs
            }
            graph, result_type = record(**fixed)
            outputs = list(graph(**inputs).values())
            return outputs[0] if issubclass(result_type, Value) else result_type(*outputs)

        return call

    return decorate
