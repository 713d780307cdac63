"""Typed values whose arithmetic records a graph instead of computing. Nothing here imports bpy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, overload

Key: TypeAlias = int | str
V = TypeVar("V", bound="Value")

_serials = count()
_sections = [""]


@contextmanager
def section(label: str) -> Iterator[None]:
    """Operations recorded inside end up in one labelled frame."""
    _sections.append(label)
    try:
        yield
    finally:
        _sections.pop()


class Node:
    """One recorded operation. An input is a `Value` or a constant."""

    names: Mapping[Key, str] = {}
    """For one of Blender's own nodes: its outputs that other back ends are given from outside, and their names."""
    operation = ""
    """For one of Blender's own nodes: what other back ends do in its place."""

    def __init__(self, op: str, inputs: Mapping[Any, Any], /, **settings: Any) -> None:
        self.op = op
        self.inputs = dict(inputs)
        self.settings = settings
        self.section = _sections[-1]
        self.serial = next(_serials)

    def output(self, kind: type[V], key: Key = 0) -> V:
        return kind(self, key)


class Value:
    def __init__(self, node: Node, key: Key = 0) -> None:
        self.node = node
        self.key = key

    def __bool__(self) -> bool:
        raise TypeError("A graph value has no truth while it is recorded; use mix or switch.")


class _Arithmetic(Value):
    def _apply(self, function: str, *operands: Any) -> Self:
        return apply(function, *operands)

    def _is_product(self, value: Any) -> bool:
        return type(value) is type(self) and value.node.settings == {"function": "multiply"}

    def __add__(self, other: Any) -> Self:
        # A fused multiply-add is one node instead of two, and Cycles pays by the node.
        for product, addend in ((self, other), (other, self)):
            if self._is_product(product):
                return self._apply("multiply_add", *product.node.inputs.values(), addend)
        return self._apply("add", self, other)

    def __sub__(self, other: Any) -> Self:
        if isinstance(other, int | float) and self._is_product(self):
            return self + -other
        return self._apply("subtract", self, other)

    def __rsub__(self, other: Any) -> Self:
        return self._apply("subtract", other, self)

    def __mul__(self, other: Any) -> Self:
        return self._apply("multiply", self, other)

    def __truediv__(self, other: Any) -> Self:
        """Division by zero gives zero, as in Blender's nodes."""
        return self._apply("divide", self, other)

    def __rtruediv__(self, other: Any) -> Self:
        return self._apply("divide", other, self)

    def __neg__(self) -> Self:
        return self * -1.0

    def __abs__(self) -> Self:
        return self._apply("absolute", self)

    __radd__ = __add__
    __rmul__ = __mul__


class Float(_Arithmetic):
    if TYPE_CHECKING:

        @overload
        def __mul__(self, other: Triple) -> Vector: ...
        @overload
        def __mul__(self, other: Scalar) -> Float: ...
        def __mul__(self, other: Any) -> Any: ...

    def __pow__(self, other: Scalar) -> Float:
        return self._apply("power", self, other)

    def __mod__(self, other: Scalar) -> Float:
        return self._apply("floored_modulo", self, other)

    def __gt__(self, other: Scalar) -> Float:
        return self._apply("greater_than", self, other)

    def __lt__(self, other: Scalar) -> Float:
        return self._apply("less_than", self, other)


class Vector(_Arithmetic):
    @cached_property
    def _parts(self) -> Node:
        return Node("separate", {0: self})

    @property
    def x(self) -> Float:
        return Float(self._parts, 0)

    @property
    def y(self) -> Float:
        return Float(self._parts, 1)

    @property
    def z(self) -> Float:
        return Float(self._parts, 2)


class Color(Vector):
    """Linear RGB. It takes a vector's arithmetic."""


class Int(Float):
    pass


class Bool(Float):
    pass


class Shader(Value):
    pass


class Geometry(Value):
    pass


class Rotation(Value):
    pass


class Matrix(Value):
    pass


class Material(Value):
    pass


class String(Value):
    pass


class Object(Value):
    pass


def apply(function: str, *operands: Any) -> Any:
    """Records one of Blender's Math functions; by component if an operand is a vector."""
    inputs = dict(enumerate(operands))
    if any(isinstance(operand, Vector | tuple) for operand in operands):
        return Vector(Node("vector_math", inputs, function=function))
    return Float(Node("math", inputs, function=function))


Scalar: TypeAlias = Float | float
Triple: TypeAlias = Vector | tuple[float, float, float]


def native(idname: str, inputs: Mapping[Any, Any] | None = None, **properties: Any) -> Node:
    """Any Blender node, by type. Sockets go by name or index. Only the node back end takes these."""
    return Node("native", inputs or {}, idname=idname, **properties)
