"""Makes a failed call change nothing.

A step that can be undone is done at once, and records how with `on_failure`. One that cannot, such as a deletion,
waits for `on_success`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import bpy
from bpy.types import ID

from . import linking, notes

Step = Callable[[], object]
D = TypeVar("D", bound=ID)


@dataclass
class _Journal:
    undoing: list[Step] = field(default_factory=list)
    waiting: dict[Step, notes.Listeners] = field(default_factory=dict)

    def wait(self, step: Step, listeners: notes.Listeners) -> None:
        self.waiting.pop(step, None)
        self.waiting[step] = listeners


_open: list[_Journal] = []


@contextmanager
def atomic() -> Iterator[None]:
    """If the block raises, everything it recorded is undone, latest first. Blocks nest."""
    journal = _Journal()
    _open.append(journal)
    try:
        yield
    except BaseException as error:
        _undo(journal, error)
        raise
    else:
        if len(_open) == 1:
            _finish(journal)
        else:
            _open[-2].undoing += journal.undoing
            for step, listeners in journal.waiting.items():
                _open[-2].wait(step, listeners)
    finally:
        _open.pop()


def _undo(journal: _Journal, error: BaseException) -> None:
    # What the undoing itself records is dropped.
    _open[-1] = _Journal()
    for undo in reversed(journal.undoing):
        try:
            undo()
        except Exception as second:
            error.add_note(f"One step could not be undone: {second!r}")


def _finish(journal: _Journal) -> None:
    """A waiting step may add others."""
    while journal.waiting:
        step = next(iter(journal.waiting))
        with notes.told_to(journal.waiting.pop(step)):
            step()


class _Finished(Exception):
    pass


@contextmanager
def scratch() -> Iterator[None]:
    """A transaction that is always undone, for data that lasts only for a block."""
    with suppress(_Finished), atomic():
        yield
        raise _Finished


def is_open() -> bool:
    return bool(_open)


def on_failure(undo: Step) -> None:
    if _open:
        _open[-1].undoing.append(undo)


def on_success(step: Step) -> None:
    """Runs once the outermost transaction has succeeded, or now if there is none. Given again, it runs once, later."""
    if _open:
        _open[-1].wait(step, notes.listeners())
    else:
        step()


def created(data: D) -> D:
    """Records a new data-block, and returns it."""
    on_failure(lambda: bpy.data.batch_remove([data]))
    return data


def copied(data: D) -> D:
    """A new copy of a data-block."""
    return created(cast(D, data.copy()))


def assign(owner: Any, name: str, value: Any) -> None:
    """Sets a property and records its old value."""
    if (data := getattr(owner, "id_data", None)) and not data.is_editable:
        raise linking.refusal(data)
    before = getattr(owner, name)
    # A vector or a matrix would go on showing the property.
    before = before.copy() if getattr(before, "owner", None) is not None else before
    setattr(owner, name, value)
    on_failure(lambda: setattr(owner, name, before))


def python_value(stored: Any) -> Any:
    """A custom property's value, with tables and arrays copied out of Blender."""
    return (
        stored.to_dict() if hasattr(stored, "to_dict") else stored.to_list() if hasattr(stored, "to_list") else stored
    )


def assign_custom(data: Any, key: str, value: Any) -> None:
    """Sets a custom property, or deletes it for None, and records its old value."""

    def put(value: Any) -> None:
        if value is None:
            data.pop(key, None)
        else:
            data[key] = value

    before = python_value(data.get(key))
    put(value)
    on_failure(lambda: put(before))


def link(collection: bpy.types.Collection, item: bpy.types.Object) -> None:
    collection.objects.link(item)
    on_failure(lambda: collection.objects.unlink(item))


def unlink(collection: bpy.types.Collection, item: bpy.types.Object) -> None:
    collection.objects.unlink(item)
    on_failure(lambda: collection.objects.link(item))
