"""Lets a block that changes nothing search the file once, however often it asks the same question."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

R = TypeVar("R")
Answers = dict[Hashable, Any]

_open: list[Answers] = []


@contextmanager
def only(answers: Answers | None = None) -> Iterator[None]:
    """`answers` are those of earlier blocks, if nothing has been added, deleted or relinked since."""
    _open.append(answers if answers is not None else _open[-1] if _open else {})
    try:
        yield
    finally:
        _open.pop()


def once(question: Callable[..., R]) -> Callable[..., R]:
    """For one about which data there is, and what uses it. Outside such a block it is asked each time."""

    @wraps(question)
    def ask(*arguments: Hashable) -> R:
        answers, key = _open[-1] if _open else {}, (question, arguments)
        if key not in answers:
            answers[key] = question(*arguments)
        return answers[key]

    return ask
