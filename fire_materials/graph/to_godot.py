"""The back end that writes graphs in Godot's shading language. Each group becomes a function."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from . import godot_library as library
from .groups import Graph, Port, linked
from .outside import name_of
from .values import Bool, Color, Int, Node, Value, Vector

_LONGEST_TERM = 48
_SUM, _PRODUCT, _ATOM = range(3)
_CALLS = {"minimum": "min", "maximum": "max", "absolute": "abs", "floor": "floor", "fraction": "fract", "sine": "sin"}
_CALLS |= {"dot_product": "dot", "length": "length", "cross_product": "cross", "normalize": "safe_normalize"}
_CALLS |= {"sqrt": "safe_sqrt", "power": "safe_pow", "floored_modulo": "safe_mod"}


class Term(NamedTuple):
    text: str
    is_vector: bool = False
    binding: int = _ATOM

    @property
    def type(self) -> str:
        return "vec3" if self.is_vector else "float"

    def at(self, binding: int) -> str:
        """Its text beside an operator that binds so tightly."""
        return self.text if self.binding >= binding else f"({self.text})"

    def widened(self, to_vector: bool) -> "Term":
        return Term(f"vec3({self.text})", True) if to_vector and not self.is_vector else self


def number(value: float) -> str:
    digits, e, exponent = f"{value:.8g}".partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}{e}{exponent}"


def identifier(label: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", label.lower()))


def _constant(value: Any) -> Term:
    if isinstance(value, tuple):
        return Term(f"vec3({', '.join(map(number, (*value, 0)[:3]))})", True)
    return Term(number(value), binding=_SUM if value < 0 else _ATOM)


def _width(port: Port) -> int:
    return dict(port.settings).get("dimensions", 3) if issubclass(port.kind, Vector) else 1


class _Function(NamedTuple):
    name: str
    ports: list[Port]
    outside: dict[str, bool]
    """What it takes from Blender's own nodes, and whether each is a vector."""


class ShaderWriter:
    """Gathers the uniforms, textures and functions of one shader. `controls` may become uniforms."""

    def __init__(self, controls: Mapping[str, Port], values: Mapping[str, Any]) -> None:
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

    def source(self, header: str, stages: str) -> str:
        """The whole shader. `stages` are its last functions, which hold the statements."""
        functions = [*self._readers.values(), *self._definitions, stages.strip()]
        helpers = library.needed_by("\n".join(functions))
        return "\n\n".join(filter(None, [header.strip(), self._declarations(), *helpers, *functions])) + "\n"

    def literals(self) -> dict[str, Any]:
        """The uniforms' values, each of its uniform's type."""
        ports = (port for name, port in self.controls.items() if name in self.uniforms)
        return {port.name: _typed(port, self.values[port.name]) for port in ports}

    def _declarations(self) -> str:
        panels: dict[str, list[str]] = {"": []}
        for name, value in self.literals().items():
            port = self.controls[name]
            panels.setdefault(port.panel, []).append(_declaration(port, value))
        groups = ([f"group_uniforms {identifier(panel)};"] * bool(panel) + lines for panel, lines in panels.items())
        return "\n\n".join("\n".join(lines) for lines in groups if lines) + "\ngroup_uniforms;" * (len(panels) > 1)

    def uniform(self, name: str) -> Term:
        self.uniforms.add(name)
        port = self.controls[name]
        if port.kind in (Int, Bool):
            return Term(f"float({name})")
        return Term(f"vec3({name}, 0.0)" if _width(port) == 2 else name, _width(port) > 1)

    def reader(self, node: Node) -> str:
        """The function that reads a node's image or ramp."""
        source = node.settings["control" if node.op == "ramp" else "image"]
        name = identifier(source if node.op == "ramp" else source[0])
        self.textures[f"{name}_texture"] = source
        settings = {key: value for key, value in node.settings.items() if key not in ("image", "control")}
        self._readers[name] = library.ramp_reader(name) if node.op == "ramp" else library.reader(name, **settings)
        return f"read_{name}"

    def function(self, graph: Graph) -> _Function:
        if repr(graph) not in self._functions:
            ports = _used_ports(graph)
            block = _Block(self, graph, None, count(1))
            name, taken = identifier(graph.name), {function.name for function in self._functions.values()}
            name = next(n for n in (name, *(f"{name}_{i}" for i in range(2, len(taken) + 3))) if n not in taken)
            given = {port.name: _width(port) > 1 for port in ports} | block.outside
            parameters = [f"{Term('', is_vector).type} p_{key}" for key, is_vector in given.items()]
            results = {k: term.widened(isinstance(graph.outputs[k], Vector)) for k, term in block.outputs.items()}
            kind, ending = "void", [f"\tr_{identifier(label)} = {term.text};" for label, term in results.items()]
            if len(results) == 1:
                [result] = results.values()
                kind, ending = result.type, [f"\treturn {result.text};"]
            else:
                parameters += [f"out {term.type} r_{identifier(label)}" for label, term in results.items()]
            comment = [f"// {line}" for line in graph.description.splitlines()[:1]]
            opening = f"{kind} {name}({', '.join(parameters)}) {{"
            self._definitions.append("\n".join([*comment, opening, *block.lines, *ending, "}"]))
            self._functions[repr(graph)] = _Function(name, ports, block.outside)
        return self._functions[repr(graph)]


def _typed(port: Port, value: Any) -> Any:
    if _width(port) > 1:
        return tuple(map(float, value[: _width(port)]))
    return bool(value) if port.kind is Bool else int(value) if port.kind is Int else float(value)


def _declaration(port: Port, value: Any) -> str:
    settings, hint = dict(port.settings), ""
    about = settings["description"] + ". Linear RGB" * (port.kind is Color)
    low, high = settings.get("min_value"), settings.get("max_value")
    if isinstance(value, tuple):
        kind = f"vec{len(value)}"
        default = f"{kind}({', '.join(map(number, value))})"
        about += "" if low is None else f". From {low:g} to {high:g}"
    else:
        kind, default = type(value).__name__, number(value) if isinstance(value, float) else str(value).lower()
        if low is not None and high is not None:
            hint = f" : hint_range({low}, {high})" if kind == "int" else f" : hint_range({number(low)}, {number(high)})"
    return f"/** {about}. */\nuniform {kind} {port.name}{hint} = {default};"


def _operands(node: Node) -> list[Value]:
    """Those that the node's results depend on."""
    if node.op == "call":
        values = (node.inputs[port.label] for port in _used_ports(node.settings["graph"]))
        return [value for value in values if isinstance(value, Value)]
    return [] if node.op == "native" and name_of(Value(node)) is not None else list(linked(node))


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
        self.shader, self.given, self.numbers = shader, given, numbers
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
        self._line(f"{term.type} {name} = {term.text};")
        return Term(name, term.is_vector)

    def _from_outside(self, name: str, is_vector: bool) -> Term:
        self.outside[name] = is_vector
        return Term(f"p_{name}" if self.given is None else self.given[name], is_vector)

    def _term(self, value: Any) -> Term:
        if not isinstance(value, Value):
            return _constant(value)
        if value.node.op == "native":
            name = name_of(value)
            return self._from_outside(name, isinstance(value, Vector)) if name else self._term(value.node.inputs[0])
        result = self.results[value.node]
        return result if isinstance(result, Term) else result[value.key]

    def _write(self, node: Node, is_shared: bool) -> Term | dict[Any, Term]:
        settings = node.settings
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
                term = _math(settings["function"], terms, node.op == "vector_math")
                return Term(f"clamp({term.text}, 0.0, 1.0)") if settings.get("clamp") else term
            case "separate":
                whole = self._named(terms[0]) if is_shared else terms[0]
                return {i: Term(f"{whole.at(_ATOM)}.{a}") if whole.is_vector else whole for i, a in enumerate("xyz")}
            case "combine":
                return _applied("vec3", terms, True)
            case "remap":
                return _applied("smooth_remap" if settings["smooth"] else "linear_remap", terms, False)
            case "mix":
                is_vector = issubclass(settings["kind"], Vector)
                factor = Term(f"clamp({terms[0].text}, 0.0, 1.0)")
                return _applied("mix", [*(term.widened(is_vector) for term in terms[1:]), factor], is_vector)
            case "sample" | "ramp":
                texel = f"texel{next(self.numbers)}"
                self._line(f"vec4 {texel} = {self.shader.reader(node)}({terms[0].text});")
                return {0: Term(f"{texel}.rgb", True), 1: Term(f"{texel}.a")}
            case "frame":
                return Term(f"scene_frame({self.shader.uniform('seconds').text}, {self._rate().text})")
            case "frame_rate":
                return self._rate()
        raise NotImplementedError(f"A Godot shader cannot express {node.op}.")

    def _rate(self) -> Term:
        return self.shader.uniform("frame_rate")

    def _call(self, node: Node, graph: Graph) -> dict[Any, Term]:
        function = self.shader.function(graph)
        arguments = [self._term(node.inputs[port.label]).widened(_width(port) > 1) for port in function.ports]
        arguments += [self._from_outside(name, is_vector) for name, is_vector in function.outside.items()]
        if len(graph.outputs) == 1:
            [(label, value)] = graph.outputs.items()
            result = _applied(function.name, arguments, isinstance(value, Vector))
            return {label: self._named(result, f"{function.name.removeprefix('fire_')}_")}
        serial = next(self.numbers)
        results = {k: Term(f"{identifier(k)}_{serial}", isinstance(v, Vector)) for k, v in graph.outputs.items()}
        self._line(" ".join(f"{term.type} {term.text};" for term in results.values()))
        self._line(f"{_applied(function.name, [*arguments, *results.values()], False).text};")
        return results


def _applied(function: str, terms: list[Term], is_vector: bool) -> Term:
    return Term(f"{function}({', '.join(term.text for term in terms)})", is_vector)


def _math(function: str, terms: list[Term], is_vector: bool) -> Term:
    a, b = terms[0].widened(is_vector), terms[-1].widened(is_vector)
    match function:
        case "add":
            return Term(f"{a.text} + {b.at(_PRODUCT)}", is_vector, _SUM)
        case "subtract":
            return Term(f"{a.text} - {b.at(_PRODUCT)}", is_vector, _SUM)
        case "multiply":
            product = f"{terms[0].at(_PRODUCT)} * {terms[1].at(_ATOM)}"
            return Term(product, terms[0].is_vector or terms[1].is_vector, _PRODUCT).widened(is_vector)
        case "multiply_add":
            return _math("add", [_math("multiply", terms[:2], is_vector), b], is_vector)
        case "divide":
            return _applied("safe_divide3" if is_vector else "safe_divide", [a, b], is_vector)
        case "greater_than" | "less_than":
            return Term(f"float({a.text} {'>' if function == 'greater_than' else '<'} {b.text})")
        case "snap":
            return Term(f"floor({a.at(_PRODUCT)} / {terms[1].at(_ATOM)}) * {terms[1].at(_ATOM)}", is_vector, _PRODUCT)
    widened = [term.widened(is_vector) for term in terms]
    return _applied(_CALLS[function], widened, is_vector and function not in ("dot_product", "length"))
