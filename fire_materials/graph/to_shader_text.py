"""The back end that writes a graph as a shader's text. Each group becomes a function, in the words of a dialect."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from .dialects import Dialect, identifier, number
from .external_inputs import name_of
from .groups import Graph, Port, linked
from .values import Bool, Int, Node, Value, Vector

_LONGEST_TERM = 48
_SUM, _PRODUCT, _ATOM = range(3)


class Term(NamedTuple):
    text: str
    is_vector: bool = False
    binding: int = _ATOM

    def at(self, binding: int) -> str:
        """Its text beside an operator that binds so tightly."""
        return self.text if self.binding >= binding else f"({self.text})"


class _Spelling:
    """Builds terms in one dialect."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def type(self, is_vector: bool) -> str:
        return self.dialect.types[3 if is_vector else 1]

    def call(self, operation: str, *terms: Term, is_vector: bool = False) -> Term:
        forms = self.dialect.functions
        form = forms.get(f"{operation}_vector" if is_vector else operation) or forms[operation]
        return Term(form.format(*(term.text for term in terms)), is_vector)

    def vector(self, *parts: Term) -> Term:
        return _applied(self.type(True), list(parts), True)

    def widened(self, term: Term, to_vector: bool) -> Term:
        return self.call("widen", term, is_vector=True) if to_vector and not term.is_vector else term

    def constant(self, value: Any) -> Term:
        if isinstance(value, tuple):
            return self.vector(*(Term(number(part)) for part in (*value, 0)[:3]))
        return Term(number(value), binding=_SUM if value < 0 else _ATOM)

    def math(self, function: str, terms: list[Term], is_vector: bool) -> Term:
        wide = [self.widened(term, is_vector) for term in terms]
        a, b = wide[0], wide[-1]
        match function:
            case "add" | "subtract":
                return Term(f"{a.text} {'+' if function == 'add' else '-'} {b.at(_PRODUCT)}", is_vector, _SUM)
            case "multiply":
                product = f"{terms[0].at(_PRODUCT)} * {terms[1].at(_ATOM)}"
                return self.widened(Term(product, terms[0].is_vector or terms[1].is_vector, _PRODUCT), is_vector)
            case "multiply_add":
                return self.math("add", [self.math("multiply", terms[:2], is_vector), b], is_vector)
            case "greater_than" | "less_than":
                return self.call("to_number", Term(f"{a.text} {'>' if function == 'greater_than' else '<'} {b.text}"))
            case "snap":
                steps = self.call("floor", self.math("divide", terms, is_vector), is_vector=is_vector)
                return self.math("multiply", [steps, terms[1]], is_vector)
        return self.call(function, *wide, is_vector=is_vector and function not in ("dot_product", "length"))


def _width(port: Port) -> int:
    return dict(port.settings).get("dimensions", 3) if issubclass(port.kind, Vector) else 1


class _Function(NamedTuple):
    name: str
    ports: list[Port]
    outside: dict[str, bool]
    """What it takes from Blender's own nodes, and whether each is a vector."""


class ShaderWriter:
    """Gathers the uniforms, textures and functions of one shader. `controls` may become uniforms."""

    def __init__(self, dialect: Dialect, controls: Mapping[str, Port], values: Mapping[str, Any]) -> None:
        self.dialect, self.spelling = dialect, _Spelling(dialect)
        self.controls, self.values = controls, values
        self.uniforms: set[str] = set()
        self.textures: dict[str, Any] = {}
        """By uniform: an image, or the name of a ramp's control."""
        self._readers: dict[str, str] = {}
        self._functions: dict[str, _Function] = {}
        self._definitions: list[str] = []
        self._numbers = count(1)

    def statements(self, graph: Graph, given: Mapping[str, str]) -> tuple[str, dict[str, str]]:
        """Lines that work a graph out, and an expression for each output. `given` has the other inputs, by name."""
        block = _Block(self, graph, given, self._numbers)
        return "\n".join(block.lines).strip(), {label: term.text for label, term in block.outputs.items()}

    def source(self, header: str, entry_points: str) -> str:
        """The whole shader. `entry_points` are its last functions, which hold the statements."""
        functions = [*self._readers.values(), *self._definitions, entry_points.strip()]
        helpers = self.dialect.helpers("\n".join(functions))
        uniforms = self.dialect.uniforms([(self.controls[name], value) for name, value in self.literals().items()])
        return "\n\n".join(filter(None, [header.strip(), uniforms, *helpers, *functions])) + "\n"

    def literals(self) -> dict[str, Any]:
        """The uniforms' values, each of its uniform's type."""
        ports = (port for name, port in self.controls.items() if name in self.uniforms)
        return {port.name: _typed(port, self.values[port.name]) for port in ports}

    def uniform(self, name: str) -> Term:
        self.uniforms.add(name)
        port = self.controls[name]
        if port.kind in (Int, Bool):
            return self.spelling.call("to_number", Term(name))
        return self.spelling.vector(Term(name), Term("0.0")) if _width(port) == 2 else Term(name, _width(port) > 1)

    def reader(self, node: Node) -> str:
        """The function that reads a node's image or ramp."""
        source = node.settings["control" if node.op == "ramp" else "image"]
        name = identifier(source if node.op == "ramp" else source[0])
        self.textures[f"{name}_texture"] = source
        settings = {key: value for key, value in node.settings.items() if key not in ("image", "control")}
        dialect = self.dialect
        self._readers[name] = dialect.ramp_reader(name) if node.op == "ramp" else dialect.image_reader(name, **settings)
        return f"read_{name}"

    def function(self, graph: Graph) -> _Function:
        if repr(graph) not in self._functions:
            ports, spelling = _used_ports(graph), self.spelling
            block = _Block(self, graph, None, count(1))
            name, taken = identifier(graph.name), {function.name for function in self._functions.values()}
            name = next(n for n in (name, *(f"{name}_{i}" for i in range(2, len(taken) + 3))) if n not in taken)
            given = {port.name: _width(port) > 1 for port in ports} | block.outside
            parameters = [f"{spelling.type(is_vector)} p_{key}" for key, is_vector in given.items()]
            results = {k: spelling.widened(t, isinstance(graph.outputs[k], Vector)) for k, t in block.outputs.items()}
            kind, ending = "void", [f"\tr_{identifier(label)} = {term.text};" for label, term in results.items()]
            if len(results) == 1:
                [result] = results.values()
                kind, ending = spelling.type(result.is_vector), [f"\treturn {result.text};"]
            else:
                parameters += [f"out {spelling.type(t.is_vector)} r_{identifier(k)}" for k, t in results.items()]
            comment = [f"// {line}" for line in graph.description.splitlines()[:1]]
            opening = f"{kind} {name}({', '.join(parameters)}) {{"
            self._definitions.append("\n".join([*comment, opening, *block.lines, *ending, "}"]))
            self._functions[repr(graph)] = _Function(name, ports, block.outside)
        return self._functions[repr(graph)]


def _typed(port: Port, value: Any) -> Any:
    if _width(port) > 1:
        return tuple(map(float, value[: _width(port)]))
    return bool(value) if port.kind is Bool else int(value) if port.kind is Int else float(value)


def _operands(node: Node) -> list[Value]:
    """Those that the node's results depend on."""
    if node.op == "call":
        values = (node.inputs[port.label] for port in _used_ports(node.settings["graph"]))
        return [value for value in values if isinstance(value, Value)]
    return [] if node.names else list(linked(node))


def _uses(graph: Graph) -> Counter[Node]:
    """How often each operation that matters is used."""
    uses = Counter(value.node for value in graph.outputs.values())
    for node in reversed(graph.nodes):
        if node in uses:
            uses.update(value.node for value in _operands(node))
    return uses


@cache
def _used_ports(graph: Graph) -> list[Port]:
    names = {node.settings["name"] for node in _uses(graph) if node.op == "input"}
    return [port for port in graph.ports if port.name in names]


class _Block:
    """A graph as statements. With nothing `given` it is a function's body, and reads parameters."""

    def __init__(self, shader: ShaderWriter, graph: Graph, given: Mapping[str, str] | None, numbers: Any) -> None:
        self.shader, self.spelling, self.given, self.numbers = shader, shader.spelling, given, numbers
        self.ports = {port.name: port for port in graph.ports}
        self.lines: list[str] = []
        self.outside: dict[str, bool] = {}
        self.results: dict[Node, Term | dict[Any, Term]] = {}
        self.section = self.announced = ""
        uses = _uses(graph)
        for node in graph.nodes:
            if node in uses and node.op != "native":
                self.section = node.section
                result = self._write(node, uses[node] > 1)
                if isinstance(result, Term) and (uses[node] > 1 or len(result.text) > _LONGEST_TERM):
                    result = self._named(result)
                self.results[node] = result
        self.outputs = {label: self._term(value) for label, value in graph.outputs.items()}

    def _line(self, text: str) -> None:
        if self.section and self.section != self.announced:
            self.lines.append(f"\t// {self.section}")
            self.announced = self.section
        self.lines.append(f"\t{text}")

    def _named(self, term: Term, name: str = "t") -> Term:
        if re.fullmatch(r"[\w.]+", term.text):
            return term
        name = f"{name}{next(self.numbers)}"
        self._line(f"{self.spelling.type(term.is_vector)} {name} = {term.text};")
        return Term(name, term.is_vector)

    def _from_outside(self, name: str, is_vector: bool) -> Term:
        self.outside[name] = is_vector
        return Term(f"p_{name}" if self.given is None else self.given[name], is_vector)

    def _term(self, value: Any) -> Term:
        if not isinstance(value, Value):
            return self.spelling.constant(value)
        if value.node.op == "native":
            name = name_of(value)
            return self._from_outside(name, isinstance(value, Vector)) if name else self._term(value.node.inputs[0])
        result = self.results[value.node]
        return result if isinstance(result, Term) else result[value.key]

    def _write(self, node: Node, is_shared: bool) -> Term | dict[Any, Term]:
        settings, spelling = node.settings, self.spelling
        if node.op == "call":
            return self._call(node, settings["graph"])
        terms = [self._term(value) for value in node.inputs.values()]
        match node.op:
            case "input":
                name = settings["name"]
                if self.given is not None and name not in self.given:
                    return self.shader.uniform(name)
                return Term(f"p_{name}" if self.given is None else self.given[name], _width(self.ports[name]) > 1)
            case "math" | "vector_math":
                term = spelling.math(settings["function"], terms, node.op == "vector_math")
                return spelling.call("saturate", term) if settings.get("clamp") else term
            case "separate":
                whole = self._named(terms[0]) if is_shared else terms[0]
                return {i: Term(f"{whole.at(_ATOM)}.{a}") if whole.is_vector else whole for i, a in enumerate("xyz")}
            case "combine":
                return spelling.vector(*terms)
            case "remap":
                return spelling.call("smooth_remap" if settings["smooth"] else "remap", *terms)
            case "mix":
                is_vector = issubclass(settings["kind"], Vector)
                a, b = (spelling.widened(term, is_vector) for term in terms[1:])
                return spelling.call("mix", a, b, spelling.call("saturate", terms[0]), is_vector=is_vector)
            case "sample" | "ramp":
                texel = f"texel{next(self.numbers)}"
                self._line(f"{self.shader.dialect.types[4]} {texel} = {self.shader.reader(node)}({terms[0].text});")
                return {0: Term(f"{texel}.rgb", True), 1: Term(f"{texel}.a")}
            case "frame":
                return spelling.call("frame", self.shader.uniform("seconds"), self._rate())
            case "frame_rate":
                return self._rate()
        raise NotImplementedError(f"A shader's text cannot express {node.op}.")

    def _rate(self) -> Term:
        return self.shader.uniform("frame_rate")

    def _call(self, node: Node, graph: Graph) -> dict[Any, Term]:
        function = self.shader.function(graph)
        arguments = [self.spelling.widened(self._term(node.inputs[p.label]), _width(p) > 1) for p in function.ports]
        arguments += [self._from_outside(name, is_vector) for name, is_vector in function.outside.items()]
        if len(graph.outputs) == 1:
            [(label, value)] = graph.outputs.items()
            result = _applied(function.name, arguments, isinstance(value, Vector))
            return {label: self._named(result, f"{function.name.removeprefix('fire_')}_")}
        serial = next(self.numbers)
        results = {k: Term(f"{identifier(k)}_{serial}", isinstance(v, Vector)) for k, v in graph.outputs.items()}
        self._line(" ".join(f"{self.spelling.type(term.is_vector)} {term.text};" for term in results.values()))
        self._line(f"{_applied(function.name, [*arguments, *results.values()], False).text};")
        return results


def _applied(function: str, terms: list[Term], is_vector: bool) -> Term:
    return Term(f"{function}({', '.join(term.text for term in terms)})", is_vector)
