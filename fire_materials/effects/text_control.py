"""A control that holds a name."""

from pathlib import Path
from typing import Any

from ..graph.values import String
from .controls import Control
from .placement import is_one_line


class Text(Control[String]):
    kind, socket = "text", String

    def __init__(self, tooltip: str, section: str, **more: Any) -> None:
        super().__init__("", tooltip, section, **more)

    def parse(self, value: Any, folder: Path | None = None) -> str:
        if not isinstance(value, str) or not is_one_line(value):
            raise self.refuse(value, "a name")
        return value

    @property
    def takes_keyframes(self) -> bool:
        return False
