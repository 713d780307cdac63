"""Numbered pictures, named by a pattern such as shot_####.png."""

import re
from pathlib import Path
from typing import NamedTuple

from ..errors import FireMaterialsError


class Pattern(NamedTuple):
    path: Path
    head: str
    digits: int
    tail: str

    @classmethod
    def of(cls, path: Path) -> "Pattern | None":
        """Only the last run of # in the file's name stands for a number."""
        found = re.fullmatch(r"(.*?)(#+)([^#]*)", path.name)
        return cls(path, found[1], len(found[2]), found[3]) if found else None

    def frame(self, number: int) -> Path:
        return self.path.with_name(f"{self.head}{number:0{self.digits}}{self.tail}")

    def on_disk(self) -> range:
        """The numbers of the frames that exist. There must be no gap."""
        shape = re.compile(f"{re.escape(self.head)}([0-9]{{1,6}}){re.escape(self.tail)}")
        try:
            matches = [shape.fullmatch(path.name) for path in self.path.parent.iterdir()]
        except OSError:
            matches = []
        numbers = {int(found[1]) for found in matches if found and self.frame(int(found[1])).name == found[0]}
        if not numbers:
            raise FireMaterialsError(f"There are no frames named like {self.path}.")
        whole = range(min(numbers), max(numbers) + 1)
        for number in whole:
            if number not in numbers:
                raise FireMaterialsError(f"The frame {self.frame(number)} is missing.")
        return whole
