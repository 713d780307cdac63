"""The kinds of layer. Each effect that wraps materials declares its own."""

from collections.abc import Callable
from dataclasses import dataclass

_declared: dict[str, "LayerKind"] = {}

declare_all: Callable[[], object] = lambda: None  # noqa: E731
"""Set by the registry, since a file may hold layers of effect types that are not imported yet."""


@dataclass(frozen=True)
class LayerKind:
    """A material has at most one layer of each kind."""

    name: str
    """As it is stored."""
    place: int
    """In the stack, from the user's shader outward."""
    replaces_shading: bool = False
    """Nothing shows of the shader below, so the layer has to follow all of that shader's inputs."""

    def __post_init__(self) -> None:
        _declared[self.name] = self


def named(name: str) -> LayerKind:
    """A kind that this release lacks stays, outermost."""
    if name not in _declared:
        declare_all()
    return _declared.get(name) or LayerKind(name, place=1000)
