"""Turns one entry of a recipe into many: every combination of its lists, with seeded draws from its ranges."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from random import Random
from typing import Any, NamedTuple

from .. import documents
from ..errors import FireMaterialsError, brief, unknown

KEYS = ("vary", "variations", "variation_seed")

Parser = Callable[[str, Any], Any]
"""Checks a value of the named key, and returns it as it is stored."""


class _Range(NamedTuple):
    low: Any
    high: Any

    def at(self, share: float) -> Any:
        if isinstance(self.low, tuple):
            return tuple(_Range(*ends).at(share) for ends in zip(self.low, self.high, strict=True))
        value = min(max(self.low + (self.high - self.low) * share, min(self)), max(self))
        return round(value) if isinstance(self.low, int) else value

    def draw(self, random: Random, *, together: bool) -> Any:
        if isinstance(self.low, tuple) and not together:
            return tuple(_Range(*ends).draw(random, together=True) for ends in zip(self.low, self.high, strict=True))
        if isinstance(self.low, int):
            return min(self) + int(random.random() * (abs(self.high - self.low) + 1))
        return self.at(random.random())


class Variations:
    """`on_a_line` says of a key whether its parts are drawn as one, as those of a colour are."""

    def __init__(self, table: Mapping[str, Any], parse: Parser, on_a_line: Callable[[str], bool], most: int) -> None:
        self.most, self.on_a_line = most, on_a_line
        self.repeats = _whole(table.get("variations", 1), "variations", 1, most)
        self.seed = _whole(table.get("variation_seed", 0), "variation_seed", 0, 2**32)
        self.lists: dict[str, list[Any]] = {}
        self.ranges: dict[str, _Range] = {}
        with documents.located("vary"):
            varied = documents.tidy_keys(table.get("vary", {}))
            # A fixed order, since programs that write JSON and TOML feel free to reorder keys.
            for key in sorted(varied, key=lambda key: (key != "preset", key)):
                if key in table:
                    raise FireMaterialsError(f"{key} is both set and varied. Keep one.")
                self._read(key, varied[key], parse)

    def _read(self, key: str, given: Any, parse: Parser) -> None:
        if isinstance(given, list) and 1 <= len(given) <= self.most:
            for value in given:
                parse(key, value)
            self.lists[key] = given
            return
        if not isinstance(given, Mapping):
            raise FireMaterialsError(
                f"{key} needs a list of 1 to {self.most:,} values or a range such as {{ from = 1, to = 2 }},"
                f" not {brief(given)}."
            )
        table = documents.tidy_keys(given)
        for name in sorted(table.keys() - {"from", "to", "steps"}):
            raise unknown(f"key of the range of {key}", name, ("from", "to", "steps"))
        if table.get("from") is None or table.get("to") is None:
            raise FireMaterialsError(f"The range of {key} needs both from and to.")
        span = _Range(parse(key, table["from"]), parse(key, table["to"]))
        if any(type(end) not in (int, float, tuple) for end in span):
            raise FireMaterialsError(f"{key} has no values in between, so it takes a list and no range.")
        if "steps" in table:
            steps = _whole(table["steps"], f"steps of {key}", 2, self.most)
            self.lists[key] = [span.at(step / (steps - 1)) for step in range(steps)]
        else:
            self.ranges[key] = span

    @property
    def count(self) -> int:
        return math.prod(map(len, self.lists.values())) * self.repeats

    def __iter__(self) -> Iterator[dict[str, Any]]:
        # A stream for each key, so that varying one more leaves the others' draws as they were.
        streams = {key: Random(f"{self.seed} {key}") for key in self.ranges}
        for *chosen, _ in product(*self.lists.values(), range(self.repeats)):
            drawn = {key: span.draw(streams[key], together=self.on_a_line(key)) for key, span in self.ranges.items()}
            yield dict(zip(self.lists, chosen, strict=True)) | drawn


def _whole(value: Any, key: str, low: int, high: int) -> int:
    if type(value) not in (int, float) or not low <= value <= high or value % 1:
        raise FireMaterialsError(f"{key} must be a whole number from {low} to {high:,}, not {brief(value)}.")
    return int(value)
