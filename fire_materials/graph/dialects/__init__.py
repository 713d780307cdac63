"""What differs between shading languages. `to_shader_text` walks the graph, and asks a dialect for each word."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from ..groups import Port


def number(value: float) -> str:
    digits, e, exponent = f"{value:.8g}".partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}{e}{exponent}"


def identifier(label: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", label.lower()))


class Dialect(ABC):
    """One language. All have C's operators and statements, and `out` parameters."""

    types: Mapping[int, str]
    """By their number of components, from 1 to 4."""
    functions: Mapping[str, str]
    """By operation, a form to fill with its operands. A key that ends in "_vector" is tried first for vectors."""

    @abstractmethod
    def uniforms(self, controls: Sequence[tuple[Port, Any]]) -> str:
        """Declares controls, each with its value."""

    @abstractmethod
    def image_reader(self, name: str, tile: bool, interpolation: str, extend: bool = False) -> str:
        """Declares `<name>_texture`, and the function `read_<name>` of a UV."""

    @abstractmethod
    def ramp_reader(self, name: str) -> str:
        """The same, of a position along a ramp."""

    @abstractmethod
    def helpers(self, code: str) -> list[str]:
        """Defines what this code calls that the language lacks."""
