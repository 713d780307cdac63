"""The back end that writes a graph as simple driver expressions, which run with scripts off."""

from collections import Counter
from typing import Any, NamedTuple

from .groups import Graph, linked
from .values import Node, Value

# Blender cuts an expression at 255 characters.
_LONGEST_EXPRESSION = 240
_LONGEST_REPEATED = 48
_FORMS = {
    "add": "({0}+{1})",
    "subtract": "({0}-{1})",
    "multiply": "{0}*{1}",
    "multiply_add": "({0}*{1}+{2})",
    "divide": "({0}/({1}) if {1} else 0)",
    "power": "(pow({0},{1}) if {0}>=0 or {1}==floor({1}) else 0)",
    "sqrt": "sqrt(max({0},0))",
    "floored_modulo": "({0}-floor({0}/({1}))*{1} if {1} else 0)",
    "greater_than": "({0}>{1})",
    "less_than": "({0}<{1})",
    "minimum": "min({0},{1})",
    "maximum": "max({0},{1})",
    "absolute": "abs({0})",
    "floor": "floor({0})",
    "fraction": "({0}-floor({0}))",
    "snap": "(floor({0}/({1}))*{1} if {1} else 0)",
    "sine": "sin({0})",
}

Terms = tuple[str, ...]


class Expressions(NamedTuple):
    """`steps` are named parts that other expressions read. A vector output has three terms."""

    steps: dict[str, str]
    outputs: dict[str, Terms]


def write_expressions(graph: Graph, inputs: dict[str, Terms]) -> Expressions:
    """The expressions also read `frame`, `fps` and `fps_base`.

    Blender sets each driver up again whenever an object is added, so steps are few. Short names make them fewer.
    """
    writer = _Writer()
    return Expressions(writer.steps, writer.run(graph, inputs))


class _Writer:
    def __init__(self) -> None:
        self.steps: dict[str, str] = {}

    def run(self, graph: Graph, inputs: dict[str, Terms]) -> dict[str, Terms]:
        results: dict[Node, dict[Any, Terms]] = {}
        uses = Counter(value.node for node in graph.nodes for value in linked(node))

        def terms(value: Any) -> Terms:
            if isinstance(value, Value):
                return results[value.node][value.key]
            return tuple(f"{part:.9g}" for part in (value if isinstance(value, tuple) else (value,)))

        for node in graph.nodes:
            operands = {key: terms(value) for key, value in node.inputs.items()}
            if node.op == "input":
                results[node] = {0: inputs[node.settings["name"]]}
            elif node.op == "call":
                called = node.settings["graph"]
                results[node] = self.run(called, {port.name: operands[port.label] for port in called.ports})
            else:
                limit = _LONGEST_REPEATED if uses[node] > 1 else _LONGEST_EXPRESSION
                made = self._spell(node, list(operands.values()))
                results[node] = {k: tuple(self._shorten(t, limit) for t in parts) for k, parts in made.items()}
        return {label: terms(value) for label, value in graph.outputs.items()}

    def _shorten(self, term: str, limit: int) -> str:
        if len(term) <= limit:
            return term
        name = next((name for name, known in self.steps.items() if known == term), f"s{len(self.steps)}")
        self.steps[name] = term
        return name

    def _filled(self, form: str, *operands: str) -> str:
        """The longest operands become steps, until it fits."""
        while len(form.format(*operands)) > _LONGEST_EXPRESSION:
            longest = max(operands, key=len)
            operands = tuple(self._shorten(term, 0) if term == longest else term for term in operands)
        return form.format(*operands)

    def _dot(self, a: Terms, b: Terms) -> str:
        return self._filled("({0}*{3}+{1}*{4}+{2}*{5})", *a, *b)

    def _spell(self, node: Node, operands: list[Terms]) -> dict[Any, Terms]:
        width = 3 if node.op == "vector_math" else max(map(len, operands), default=1)
        operands = [parts * (width // len(parts)) for parts in operands]
        lanes = list(zip(*operands, strict=True))
        match node.op, node.settings.get("function", ""):
            case "frame", _:
                return {0: ("frame",)}
            case "frame_rate", _:
                return {0: ("(fps/fps_base)",)}
            case "combine", _:
                return {0: lanes[0]}
            case "separate", _:
                return dict(enumerate(lanes))
            case "vector_math", "dot_product":
                return {1: (self._dot(*operands),)}
            case "vector_math", "length":
                return {1: (self._filled("sqrt({0})", self._dot(*operands * 2)),)}
            case "vector_math", "normalize":
                size = self._shorten(self._filled("sqrt({0})", self._dot(*operands * 2)), 0)
                form, lanes = _FORMS["divide"], [(part, size) for part in operands[0]]
            case "vector_math", "cross_product":
                form, lanes = "({0}*{3}-{2}*{1})", [lanes[i - 2] + lanes[i - 1] for i in range(3)]
            case "mix", _:
                form = "lerp({1},{2},clamp({0}))"
            case "remap", _:
                part = "clamp(({0}-{1})/({2}-{1}) if {2}-{1} else 0)"
                form = (
                    f"lerp({{3}},{{4}},smoothstep(0,1,{part}))"
                    if node.settings["smooth"]
                    else f"lerp({{3}},{{4}},{part})"
                )
            case "math" | "vector_math", function:
                form = f"clamp({_FORMS[function]})" if node.settings.get("clamp") else _FORMS[function]
            case _:
                raise NotImplementedError(f"A driver cannot express {node.op}.")
        return {0: tuple(self._filled(_plainest(form, lane), *lane) for lane in lanes)}


def _plainest(form: str, operands: Terms) -> str:
    """Without what a constant operand makes needless."""
    is_constant = operands[-1].lstrip("-").replace(".", "", 1).isdigit()
    if form == _FORMS["multiply"] and "1" in operands:
        return "{1}" if operands[0] == "1" else "{0}"
    return "({0}/{1})" if form == _FORMS["divide"] and is_constant and float(operands[1]) else form
