"""The portable functions: every back end can express these."""

from typing import Any, TypeVar

from .values import Color, Float, Node, Scalar, Triple, Vector, apply

T = TypeVar("T", bound=Float | Vector)


def floor(value: T) -> T:
    return apply("floor", value)


def fract(value: T) -> T:
    return apply("fraction", value)


def snap(value: T, step: float) -> T:
    """Rounds down to a multiple of `step`."""
    return apply("snap", value, step)


def sin(value: T) -> T:
    return apply("sine", value)


def minimum(a: T, b: Any) -> T:
    return apply("minimum", a, b)


def maximum(a: T, b: Any) -> T:
    return apply("maximum", a, b)


def sqrt(value: Float) -> Float:
    """Zero for a negative value."""
    return apply("sqrt", value)


def saturate(value: Float) -> Float:
    node = value.node
    if node.op == "math":
        return Float(Node("math", node.inputs, **node.settings | {"clamp": True}))
    return saturate(apply("add", value, 0.0))


def remap(value: Scalar, low: Scalar, high: Scalar, start: Scalar = 0.0, end: Scalar = 1.0) -> Float:
    """`start` at `low`, `end` at `high`, and constant beyond them. Those two must differ."""
    return Float(Node("remap", dict(enumerate((value, low, high, start, end))), smooth=False))


def smoothstep(low: Scalar, high: Scalar, value: Scalar, start: Scalar = 0.0, end: Scalar = 1.0) -> Float:
    return Float(Node("remap", dict(enumerate((value, low, high, start, end))), smooth=True))


def mix(a: Scalar, b: Scalar, factor: Scalar) -> Float:
    """The factor is clamped to 0..1 in all three mixes."""
    return Float(Node("mix", {0: factor, 1: a, 2: b}, kind=Float))


def select(a: T, b: Any, choose_b: Float) -> T:
    """Exactly `a` or `b`, by a 0 or 1. EEVEE recompiles when a mix's constant factor reaches 0 or 1, but not this."""
    return apply("multiply_add", b, choose_b, a * (1 - choose_b))


def mix_vector(a: Triple, b: Triple, factor: Scalar) -> Vector:
    return Vector(Node("mix", {0: factor, 1: a, 2: b}, kind=Vector))


def mix_color(a: Triple, b: Triple, factor: Scalar) -> Color:
    return Color(Node("mix", {0: factor, 1: a, 2: b}, kind=Color))


def paint(red: float, green: float, blue: float) -> Color:
    """A constant colour for arithmetic. A bare tuple there is a vector, and would not follow the working space."""
    return mix_color((red, green, blue), (red, green, blue), 0.0)


def vector(x: Scalar = 0.0, y: Scalar = 0.0, z: Scalar = 0.0) -> Vector:
    return Vector(Node("combine", {0: x, 1: y, 2: z}))


def dot(a: Triple, b: Triple) -> Float:
    return Float(apply("dot_product", a, b).node, 1)


def length(a: Vector) -> Float:
    return Float(apply("length", a).node, 1)


def cross(a: Triple, b: Triple) -> Vector:
    return apply("cross_product", a, b)


def normalize(a: Vector) -> Vector:
    return apply("normalize", a)
