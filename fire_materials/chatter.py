"""Keeps Blender's own messages out of the command line's output."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path

VERBOSE = "FIRE_MATERIALS_VERBOSE"
"""Set in the environment, it lets Blender's own messages through."""


@contextmanager
def quiet() -> Iterator[None]:
    """Hides what Blender's C code prints. Python's standard error still shows."""
    with ExitStack() as stack:
        if not os.environ.get(VERBOSE):
            stack.enter_context(_silenced(1))
            errors = stack.enter_context(_silenced(2))
            if sys.stderr and sys.stderr is sys.__stderr__:
                stream = os.fdopen(errors, "w", 1, errors="backslashreplace", closefd=False)
                stack.enter_context(redirect_stderr(stack.enter_context(stream)))
        yield


@contextmanager
def _silenced(descriptor: int) -> Iterator[int]:
    """Yields a descriptor that still leads where that one did."""
    sys.stdout.flush()
    saved = os.dup(descriptor)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)
        yield saved
    finally:
        sys.stdout.flush()
        os.dup2(saved, descriptor)
        os.close(saved)


def load_bpy() -> None:
    """As a module it prints while it loads, if OCIO is set. That would spoil JSON on standard output."""
    if "bpy" not in sys.modules and sys.stdout:
        with _silenced(1):
            import bpy  # noqa: F401
