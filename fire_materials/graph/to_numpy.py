"""The back end that works a graph out for many points at once.

A number is a float, or an array with one for each point. A vector is a tuple of three numbers, so whatever is the
same for every point, or along a row or a column, is worked out once.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..textures import Pixels
from .external_inputs import UNCHANGED, name_of
from .groups import Graph
from .sources import Texture, UserImage
from .values import Node, Value, Vector

Lanes = tuple[Any, ...]


class Surroundings(NamedTuple):
    given: Mapping[str, Any]
    """Values of Blender's own nodes by their names in `external_inputs`, and of "frame" and "frame_rate"."""
    images: Callable[[Texture | UserImage], Pixels] | None = None
    ramps: Mapping[str, Callable[[Any], Lanes]] = {}
    operations: Mapping[str, Callable[..., Any]] = {}
    """Stand-ins for Blender's nodes that take inputs, by the name of their operation."""
    watch: Callable[[Node, Any], None] = lambda node, uv: None
    """Told of each image that is read, and where."""


def evaluate(graph: Graph, inputs: Mapping[str, Any], around: Surroundings) -> dict[str, Any]:
    """The outputs by label. `inputs` go by name, and those that no output needs may be left out."""
    run = _Run(graph, inputs.__getitem__, around)
    return {label: run.value(value) for label, value in graph.outputs.items()}


def _is(number: Any, constant: float) -> bool:
    return isinstance(number, float) and number == constant


def _add(a: Any, b: Any) -> Any:
    return b if _is(a, 0) else a if _is(b, 0) else a + b


def _multiply(a: Any, b: Any) -> Any:
    if _is(a, 0) or _is(b, 0):
        return 0.0
    return b if _is(a, 1) else a if _is(b, 1) else a * b


def _divide(a: Any, b: Any) -> Any:
    if isinstance(b, float):
        return _multiply(a, 1 / b if b else 0.0)
    return a / np.where(b == 0, np.float32(np.inf), b)


def _power(a: Any, b: Any) -> Any:
    """As in Blender, a negative number has only whole powers. Its others are zero."""
    is_real = (a >= 0) | np.equal(b, np.floor(b))
    return np.power(a, b) if np.all(is_real) else np.power(np.where(is_real, a, np.float32(1)), b) * is_real


def _saturate(a: Any) -> Any:
    return min(max(a, 0.0), 1.0) if isinstance(a, float) else a.clip(0, 1)


def _mix(factor: Any, a: Any, b: Any) -> Any:
    return _add(a, _multiply(b - a, _saturate(factor)))


def _remap(value: Any, low: Any, high: Any, start: Any, end: Any, smooth: bool) -> Any:
    part = _saturate(_divide(_add(value, -low), high - low))
    return _add(start, _multiply(end - start, part * part * (3 - 2 * part) if smooth else part))


_MATH: dict[str, Callable[..., Any]] = {
    "add": _add,
    "subtract": lambda a, b: a if _is(b, 0) else a - b,
    "multiply": _multiply,
    "multiply_add": lambda a, b, c: _add(_multiply(a, b), c),
    "divide": _divide,
    "power": _power,
    "sqrt": lambda a: np.sqrt(np.maximum(a, 0)),
    "floored_modulo": lambda a, b: _multiply(a - np.floor(_divide(a, b)) * b, _tidy(np.not_equal(b, 0))),
    "greater_than": lambda a, b: np.greater(a, b).astype("f"),
    "less_than": lambda a, b: np.less(a, b).astype("f"),
    "minimum": np.minimum,
    "maximum": np.maximum,
    "absolute": abs,
    "floor": np.floor,
    "fraction": lambda a: a - np.floor(a),
    "snap": lambda a, step: np.floor(_divide(a, step)) * step,
    "sine": np.sin,
}


def _tidy(number: Any) -> Any:
    # One of numpy's own doubles would make every array that it meets a double too.
    return number if isinstance(number, np.ndarray) and number.ndim else float(number)


def _lanes(value: Any) -> Lanes:
    return value[:3] if isinstance(value, tuple) else (value,) * 3


def _each(function: Callable[..., Any], *operands: Any) -> Lanes:
    return tuple(_tidy(function(*lane)) for lane in zip(*map(_lanes, operands), strict=True))


def _dot(a: Any, b: Any) -> Any:
    x, y, z = _each(_multiply, a, b)
    return _add(_add(x, y), z)


def _vector_math(function: str, operands: Sequence[Any]) -> Any:
    a, b = _lanes(operands[0]), _lanes(operands[-1])
    match function:
        case "dot_product":
            return _dot(a, b)
        case "length":
            return _dot(a, a) ** 0.5
        case "normalize":
            return _each(_divide, a, _dot(a, a) ** 0.5)
        case "cross_product":
            return tuple(_multiply(a[i - 2], b[i - 1]) - _multiply(a[i - 1], b[i - 2]) for i in range(3))
    return _each(_MATH[function], *operands)


def _taps(place: Any, interpolation: str) -> list[tuple[Any, Any]]:
    """Texels along one axis, and their weights."""
    if interpolation == "Closest":
        return [(np.floor(place).astype(np.intp), 1.0)]
    whole = np.floor(place - 0.5)
    first, part = whole.astype(np.intp), place - 0.5 - whole
    if interpolation == "Linear":
        return [(first, 1 - part), (first + 1, part)]
    inner = [(first + step, t * t * (t / 2 - 1) + 2 / 3) for step, t in ((0, part), (1, 1 - part))]
    return [(first - 1, (1 - part) ** 3 / 6), *inner, (first + 2, part**3 / 6)]


def read(pixels: Pixels, u: Any, v: Any, *, tile: bool, interpolation: str = "Linear") -> Pixels:
    """An image at these coordinates, with the channels last. Unless it tiles, it is zero outside 0..1."""
    height, width = pixels.shape[:2]
    texels, total = pixels.reshape(height * width, -1), 0.0
    axes = []
    for place, size in ((u, width), (v, height)):
        taps = _taps(np.asarray(place * size, "f"), interpolation)
        axes.append([(at % size, w) if tile else (at, w * ((at >= 0) & (at < size))) for at, w in taps])
    for row, row_weight in axes[1]:
        for column, column_weight in axes[0]:
            found, weight = texels.take(row * width + column, axis=0, mode="clip"), row_weight * column_weight
            total = _add(total, found if _is(weight, 1) else found * np.asarray(weight, "f")[..., None])
    return np.asarray(total)


def _colour_and_alpha(channels: Lanes) -> dict[Any, Any]:
    return {0: tuple(map(_tidy, channels[:3])), 1: _tidy(channels[3])}


class _Run:
    """One use of a graph. It works out only what is asked for."""

    def __init__(self, graph: Graph, argument: Callable[[str], Any], around: Surroundings) -> None:
        self.graph, self.argument, self.around = graph, argument, around
        self.results: dict[Node, Any] = {}

    def value(self, value: Any) -> Any:
        if not isinstance(value, Value):
            return tuple(map(_tidy, value)) if isinstance(value, tuple) else _tidy(value)
        node = value.node
        if node.op == "native" and node.operation in ("", UNCHANGED):
            name = name_of(value)
            return self.value(node.inputs[0] if name is None else self.around.given[name])
        if node not in self.results:
            self.results[node] = self._work_out(node)
        result = self.results[node]
        if isinstance(result, _Run):
            return result.value(result.graph.outputs[str(value.key)])
        return result[value.key] if isinstance(result, dict) else result

    def _work_out(self, node: Node) -> Any:
        settings = node.settings
        if node.op == "call":
            labels = {port.name: port.label for port in settings["graph"].ports}
            return _Run(settings["graph"], lambda name: self.value(node.inputs[labels[name]]), self.around)
        operands = [self.value(value) for value in node.inputs.values() if not isinstance(value, str)]
        match node.op:
            case "input":
                given = self.value(self.argument(settings["name"]))
                return (*given, 0.0) if isinstance(given, tuple) and len(given) == 2 else given
            case "math":
                result = _tidy(_MATH[settings["function"]](*operands))
                return _saturate(result) if settings.get("clamp") else result
            case "vector_math":
                return _vector_math(settings["function"], operands)
            case "separate":
                return dict(enumerate(_lanes(operands[0])))
            case "setting":
                return 0.0
            case "combine":
                return tuple(operands)
            case "remap":
                return _remap(*operands, smooth=settings["smooth"])  # type: ignore[misc]
            case "mix":
                return _each(_mix, *operands) if issubclass(settings["kind"], Vector) else _mix(*operands)
            case "sample":
                assert self.around.images is not None
                self.around.watch(node, operands[0])
                pixels, (u, v, _) = self.around.images(settings["image"]), operands[0]
                found = read(pixels, u, v, tile=settings["tile"], interpolation=settings["interpolation"])
                return _colour_and_alpha(tuple(found[..., channel] for channel in range(4)))
            case "ramp":
                return _colour_and_alpha(self.around.ramps[settings["control"]](operands[0]))
            case "native":
                return self.around.operations[node.operation](*operands)
        return float(self.around.given[node.op])
