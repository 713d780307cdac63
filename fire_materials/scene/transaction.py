"""Makes a failed call change nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

_journals: list[list[Callable[[], object]]] = []


@contextmanager
def atomic() -> Iterator[None]:
    """If the block raises, everything it recorded is undone, latest first. Blocks nest."""
    journal: list[Callable[[], object]] = []
    _journals.append(journal)
    try:
        yield
    except BaseException:
        _journals[-1] = []
        for undo in reversed(journal):
            undo()
        raise
    finally:
        _journals.pop()
    if _journals:
        _journals[-1] += journal


def on_failure(undo: Callable[[], object]) -> None:
    if _journals:
        _journals[-1].append(undo)


def created(data: Any) -> Any:
    """Records a new data-block, and returns it."""
    on_failure(lambda: bpy.data.batch_remove([data]))
    return data


def assign(owner: Any, name: str, value: Any) -> None:
    """Sets a property and records its old value."""
    before = getattr(owner, name)
    setattr(owner, name, value)
    on_failure(lambda: setattr(owner, name, before))
