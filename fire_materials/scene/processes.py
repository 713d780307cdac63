"""How to start another Blender like this one."""

import sys
from collections.abc import Sequence

import bpy

_PACKAGE = __name__.removesuffix(".scene.processes")
# Unlike --command, this does not need the add-on to be enabled in the saved preferences.
_CALL_MAIN = (
    "import importlib, sys; module, *arguments = sys.argv[sys.argv.index('--') + 1:]; "
    "sys.exit(importlib.import_module(module).main(arguments))"
)


def command(module: str, arguments: Sequence[str]) -> list[str]:
    """Calls `main(arguments)` in one of our modules, with no window."""
    start = [sys.executable, "-c"]
    if bpy.app.binary_path:
        start = [bpy.app.binary_path, "--background", "--python-exit-code", "1", "--python-expr"]
    return [*start, _CALL_MAIN, "--", f"{_PACKAGE}.{module}", *arguments]
