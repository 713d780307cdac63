"""What a call changed outside its effect, told to whoever is listening."""

from collections.abc import Iterator
from contextlib import contextmanager

Listeners = tuple[list[str], ...]
_listeners: Listeners = ()


def tell(*texts: str) -> None:
    for heard in _listeners:
        heard.extend(text for text in texts if text not in heard)


def listeners() -> Listeners:
    return _listeners


@contextmanager
def told_to(chosen: Listeners) -> Iterator[None]:
    global _listeners
    before, _listeners = _listeners, chosen
    try:
        yield
    finally:
        _listeners = before


@contextmanager
def collected() -> Iterator[list[str]]:
    """Yields the list that gathers the block's notes. Outer blocks hear them too."""
    heard: list[str] = []
    with told_to((*_listeners, heard)):
        yield heard
