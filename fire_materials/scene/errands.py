"""Long work that another Blender does, so that the window stays usable and the work can be cancelled.

Code asks for an `outcome`. Where waiting is `allowed` and there is none yet, `Pending` undoes the call. Its caller
makes the same call again when the errand has ended.
"""

import json
import os
import pickle
import subprocess
import sys
import threading
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import bpy
from bpy.types import ID

from ..errors import FireMaterialsError
from . import current, processes

T = TypeVar("T")

_PROGRESS = "fire-materials progress: "
_SECONDS_TO_STOP = 3
_DATA, _CALL, _ANSWER = "data.blend", "call", "answer"


class _Call(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    scene: str
    frame: int
    strokes: dict[str, "array[float]"]
    """The pixels of images with unsaved painting, which no .blend file holds."""


class Errand:
    def __init__(self, label: str, call: _Call, data: Collection[ID], version: object) -> None:
        self.label, self.version, self.progress, self.is_cancelled = label, version, 0.0, False
        self._folder, self._last_words = TemporaryDirectory(), ""
        if data:
            for layer in current.scene().view_layers:
                layer.update()
            bpy.data.libraries.write(str(Path(self._folder.name, _DATA)), set(data), path_remap="ABSOLUTE")
        Path(self._folder.name, _CALL).write_bytes(pickle.dumps(call))
        self._process = subprocess.Popen(
            processes.command("scene.errands", [self._folder.name]),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
        )  # fmt: skip
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def cancel(self) -> None:
        """Closing its input asks it to stop, which lets it clear its drafts away."""
        self.is_cancelled = True
        self._close_input()
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._folder.cleanup()

    def finish(self) -> Any:
        """Waits for it."""
        if self.is_cancelled:
            raise FireMaterialsError(f"{self.label} was cancelled.")
        code = self._process.wait()
        self._listener.join()
        self._close_input()
        with self._folder:
            answer = Path(self._folder.name, _ANSWER)
            if not answer.exists():
                raise FireMaterialsError(f"{self.label} failed. Blender stopped with code {code}. {self._last_words}")
            value = pickle.loads(answer.read_bytes())
        if isinstance(value, FireMaterialsError):
            raise value
        return value

    def _close_input(self) -> None:
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in filter(None, map(str.strip, lines)):
                if line.startswith(_PROGRESS):
                    self.progress = json.loads(line.removeprefix(_PROGRESS))
                elif not line.startswith("Blender quit"):
                    self._last_words = line


class Pending(Exception):
    def __init__(self, errand: Errand) -> None:
        self.errand = errand


_errands: dict[str, Errand] = {}
_may_wait = False
_told_to_stop: threading.Event | None = None
"""Only the process that does an errand has one."""


@contextmanager
def allowed(may_wait: bool = True) -> Iterator[None]:
    global _may_wait
    before, _may_wait = _may_wait, may_wait
    try:
        yield
    finally:
        _may_wait = before


def outcome(
    label: str, function: Callable[..., T], *arguments: Any, data: Collection[ID] = (),
    version: Callable[[], object] = str, is_never_here: bool = False,
) -> T:  # fmt: skip
    """What `function(*arguments)` returns, in a file that has at least `data`. Both must be plain Python data.

    An errand starts again if its `version` has changed.
    """
    key = repr((function.__module__, function.__name__, arguments))
    # The work may render, and a window's own render is about to.
    if not (_may_wait or is_never_here or key in _errands or bpy.app.is_job_running("RENDER")):
        return function(*arguments)
    wanted = version()
    if key in _errands and _errands[key].version != wanted:
        _errands.pop(key).cancel()
        return outcome(label, function, *arguments, data=data, version=version, is_never_here=is_never_here)
    if key not in _errands:
        call = _Call(
            function, arguments, current.scene().name, current.scene().frame_current, _strokes() if data else {}
        )
        _errands[key] = Errand(label, call, data, wanted)
    if _may_wait and _errands[key].is_running:
        raise Pending(_errands[key])
    return _errands.pop(key).finish()


def running() -> list[Errand]:
    return [errand for errand in _errands.values() if errand.is_running]


def drop(*errands: Errand) -> None:
    """Cancels them, and forgets that they were asked for."""
    for key in [key for key, errand in _errands.items() if errand in errands]:
        _errands.pop(key).cancel()


def drop_all() -> None:
    drop(*_errands.values())


def report(progress: float) -> None:
    """Long work calls this as it goes from 0 to 1. A cancelled errand ends here."""
    if _told_to_stop is not None:
        if _told_to_stop.is_set():
            raise KeyboardInterrupt
        print(f"\n{_PROGRESS}{progress:.3f}", flush=True)


def reporting(items: Sequence[T], start: float, end: float) -> Iterator[T]:
    """The items of a step that takes the work from `start` to `end`."""
    for number, item in enumerate(items):
        report(start + (end - start) * number / len(items))
        yield item


def _strokes() -> dict[str, "array[float]"]:
    found = {}
    for image in bpy.data.images:
        if image.is_dirty and image.users:
            found[image.name] = array("f", [0]) * len(image.pixels)  # type: ignore[arg-type]
            image.pixels.foreach_get(found[image.name])
    return found


def main(arguments: list[str]) -> int:
    """Does one errand."""
    global _told_to_stop
    folder, stop = Path(arguments[0]), threading.Event()
    _told_to_stop = stop

    def wait_for_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    call: _Call = pickle.loads((folder / _CALL).read_bytes())
    threading.Thread(target=wait_for_end_of_input, daemon=True).start()
    try:
        report(0)
        answer = _in_its_file(call, folder / _DATA) if (folder / _DATA).exists() else call.function(*call.arguments)
    except FireMaterialsError as error:
        answer = error
    except KeyboardInterrupt:
        return 130
    (folder / _ANSWER).write_bytes(pickle.dumps(answer))
    return 0


def _in_its_file(call: _Call, path: Path) -> Any:
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)
    for name, pixels in call.strokes.items():
        if (image := bpy.data.images.get(name)) and len(image.pixels) == len(pixels):
            image.pixels.foreach_set(pixels)
    with current.as_scene(bpy.data.scenes.get(call.scene) or current.scene()):
        current.scene().frame_set(call.frame)
        return call.function(*call.arguments)
