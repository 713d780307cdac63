"""Makes a failed call change nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from . import linking

_journals: list[list[Callable[[], object]]] = []
_afterwards: set[Callable[[], object]] = set()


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
        while _afterwards and not _journals:
            _afterwards.pop()()
    if _journals:
        _journals[-1] += journal


def when_settled(action: Callable[[], object]) -> None:
    """Runs now or, inside a transaction, once the outermost has ended either way."""
    if _journals:
        _afterwards.add(action)
    else:
        action()


def on_failure(undo: Callable[[], object]) -> None:
    if _journals:
        _journals[-1].append(undo)


def created(data: Any) -> Any:
    """Records a new data-block, and returns it."""
    on_failure(lambda: bpy.data.batch_remove([data]))
    return data


def assign(owner: Any, name: str, value: Any) -> None:
    """Sets a property and records its old value."""
    if (data := getattr(owner, "id_data", None)) and not data.is_editable:
        raise linking.refusal(data)
    before = getattr(owner, name)
    setattr(owner, name, value)
    on_failure(lambda: setattr(owner, name, before))
