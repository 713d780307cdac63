"""Decides when effects catch up: soon after an edit, and at once before a render, a save or an export.

No look depends on it. Blender's reports of edits only mark work, and a timer does it.
"""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ..scene import current, errands, looking, paintings, stamps, transaction, undo_guard
from . import catching_up
from .catching_up import Task

_TICK = 0.1
PAUSE = 0.5
"""Seconds without an edit, after which slow work starts."""
# Some add-ons keep a modal operator running for good. One that records no undo step is ignored after this long.
_LONGEST_QUIET_TOOL = 5.0
_LONGEST_HAND_OVER = 2.0
_MOST_LISTED = 2_500
"""With more objects, asking Blender which data-blocks an edit changed would slow every edit."""


@dataclass
class _Watch:
    readers: dict[Any, set[Task]] = field(default_factory=dict)
    """The tasks that depend on a data-block, by its `session_uid` or, in a large file, by its type."""
    indexed: set[Task] = field(default_factory=set)
    answers: looking.Answers = field(default_factory=dict)
    is_large: bool = False
    suspects: set[Task] = field(default_factory=set)
    waiting: set[Task] = field(default_factory=set)
    """Those whose errands are under way."""
    needs_survey: bool = False
    timing: object = None
    last_edit: float = 0.0
    is_working: bool = False
    render: "_WaitingRender | None" = None


@dataclass
class _WaitingRender:
    scene: Scene
    taken: threading.Lock = field(default_factory=threading.Lock)
    done: threading.Event = field(default_factory=threading.Event)


_watch = _Watch()


def install() -> None:
    """Quick if it is installed already."""
    if _before_render in bpy.app.handlers.render_init:
        return
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick, persistent=True)
    # While Blender enables an add-on, it lets nobody read the file.
    if hasattr(bpy.data, "objects"):
        _after_load()
    else:
        bpy.app.timers.register(_after_load)


def uninstall() -> None:
    for event, handler in _HANDLERS:
        with suppress(ValueError):
            getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    errands.drop_all()
    _forget()


def catch_up(scene: Scene | None = None) -> None:
    """All the work, now. Not every edit is reported, so everything is checked."""
    if not (_watch.is_working or transaction.is_open()):
        with _working(), errands.allowed(False):
            catching_up.everything(scene or current.scene())


def tick() -> float:
    """Does the work that is due. Returns the seconds until it should be called again."""
    if _watch.waiting:
        redraw_sidebars()
        if not errands.running():
            _watch.suspects, _watch.waiting = _watch.suspects | _watch.waiting, set()
    render = _watch.render
    if render and render.taken.acquire(blocking=False):
        try:
            catch_up(render.scene)
        finally:
            render.done.set()
    elif (_watch.needs_survey or _watch.suspects) and not is_user_busy():
        with _working():
            _do_what_is_due()
    return _TICK


def _do_what_is_due() -> None:
    has_paused = monotonic() - _watch.last_edit >= PAUSE
    if _watch.needs_survey:
        if not has_paused:
            return
        _watch.needs_survey, _watch.readers, _watch.indexed, _watch.answers = False, {}, set(), {}
        _watch.suspects = set(catching_up.survey(current.scene()))
    is_playing = any(window.screen.is_animation_playing for window in _windows())
    may_be_slow = has_paused and bpy.context.mode in ("OBJECT", "POSE") and not is_playing
    due = {task for task in _watch.suspects if may_be_slow or not task.item.is_slow}
    _watch.suspects -= due
    for _ in range(catching_up.MOST_ROUNDS):
        with looking.only(_watch.answers):
            late = catching_up.behind(due)
            _index(due - _watch.indexed)
        with errands.allowed(not bpy.app.background):
            waiting = catching_up.renew(late)
        _watch.waiting.update(waiting)
        if late:
            _watch.answers.clear()
        if len(waiting) == len(late):
            break
        _index(late)
        # Evaluated now, our own changes are not reported as edits, so nothing can loop.
        current.view_layer().update()
        redraw_sidebars()
        due = set(catching_up.survey(current.scene())) if may_be_slow else set()


def redraw_sidebars() -> None:
    for region in (region for window in _windows() for area in window.screen.areas for region in area.regions):
        if region.type == "UI":
            region.tag_redraw()


def _index(tasks: Collection[Task]) -> None:
    _watch.is_large = len(bpy.data.objects) > _MOST_LISTED if not _watch.indexed else _watch.is_large
    _watch.indexed.update(tasks)
    with looking.only():
        for data, task in catching_up.inputs_of(tasks):
            _watch.readers.setdefault(data.id_type if _watch.is_large else data.session_uid, set()).add(task)


@contextmanager
def _working() -> Iterator[None]:
    _watch.is_working = True
    try:
        yield
    finally:
        _watch.is_working = False


def _windows() -> Any:
    return bpy.context.window_manager.windows


def is_user_busy() -> bool:
    """Whether a render or a tool is at work, so that the file must be left alone."""
    if bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("OBJECT_BAKE") or transaction.is_open():
        return True
    is_quiet = monotonic() - _watch.last_edit > _LONGEST_QUIET_TOOL
    tools = (tool for window in _windows() for tool in window.modal_operators if not hasattr(tool, "errand"))
    return any(not is_quiet or type(tool) is bpy.types.Operator or "UNDO" in tool.bl_options for tool in tools)


def _timing(scene: Scene) -> object:
    """What matters of a scene's own settings. Blender reports the scene with every change of selection."""
    return scene.session_uid, scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base


def _after_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    if _watch.is_working:
        return
    _watch.last_edit = monotonic()
    if _watch.needs_survey:
        return
    # Blender says so whenever anything is added, deleted or relinked, and then lists every object as updated.
    if depsgraph.id_type_updated("COLLECTION") or _timing(scene) != _watch.timing:
        _watch.needs_survey, _watch.timing = True, _timing(scene)
    elif _watch.is_large:
        _watch.suspects.update(*(tasks for kind, tasks in _watch.readers.items() if depsgraph.id_type_updated(kind)))
    elif _watch.readers:
        for update in depsgraph.updates:
            _watch.suspects.update(_watch.readers.get(update.id.original.session_uid, ()))


def _after_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    """An edit that a change of frame follows at once is evaluated with that, and not reported."""
    if depsgraph.id_type_updated("COLLECTION"):
        _after_edit(scene, depsgraph)


def _before_render(scene: Scene, *_: object) -> None:
    """A window renders in another thread, which must not touch the file. It waits while the timer does the work."""
    if threading.current_thread() is threading.main_thread():
        catch_up(scene)
    elif _watch.indexed or _watch.needs_survey:
        render = _watch.render = _WaitingRender(scene)
        if not render.done.wait(_LONGEST_HAND_OVER) and not render.taken.acquire(blocking=False):
            render.done.wait()
        _watch.render = None


def _before_save(*_: object) -> None:
    if not bpy.app.is_job_running("RENDER"):
        catch_up()
    paintings.pack_all()


def _after_import(imported: Any, *_: object) -> None:
    """At once, so that the changes belong to the same undo step."""
    if any(item.id and stamps.is_stamped(item.id) for item in imported.import_items) and not transaction.is_open():
        with _working():
            catching_up.survey(current.scene())
        # A dropped node group gets its node afterwards.
        _watch.needs_survey = True


def _forget(*_: object) -> None:
    """Undo and loading free the data that tasks hold."""
    _watch.readers, _watch.answers, _watch.needs_survey = {}, {}, False
    _watch.indexed, _watch.suspects, _watch.waiting = set(), set(), set()


def _before_undo(*_: object) -> None:
    _forget()
    undo_guard.before_undo()


def _after_undo(*_: object) -> None:
    undo_guard.after_undo()
    _watch.needs_survey, _watch.last_edit = True, monotonic()


def _before_load(*_: object) -> None:
    _forget()
    errands.drop_all()


def _after_load(*_: object) -> None:
    undo_guard.disarm()
    with _working():
        _index(catching_up.meet_file())
    _watch.timing = _timing(current.scene())


_HANDLERS: tuple[tuple[str, Callable[..., None]], ...] = (
    ("depsgraph_update_post", _after_edit),
    ("frame_change_post", _after_frame),
    ("render_init", _before_render),
    ("save_pre", _before_save),
    ("blend_import_post", _after_import),
    ("undo_pre", _before_undo),
    ("redo_pre", _before_undo),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_pre", _before_load),
    ("load_post", _after_load),
)
