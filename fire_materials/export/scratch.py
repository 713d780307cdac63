"""Blender data that lasts only for a block."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..scene.transaction import atomic


class _Finished(Exception):
    pass


@contextmanager
def scratch() -> Iterator[None]:
    """A transaction that is always undone."""
    with suppress(_Finished), atomic():
        yield
        raise _Finished
