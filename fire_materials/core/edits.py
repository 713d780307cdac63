"""The one way in for every change to an effect."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import bpy
from bpy.types import Scene

from ..scene import current, notes, parts, settings, wrapping
from ..scene.transaction import atomic, on_success
from . import finding, registry
from .contract import EffectType


@contextmanager
def edit(scene: Scene, *, tidy: bool = True) -> Iterator[list[str]]:
    """Makes `scene` the current one, opens a transaction, and yields the list that collects what to tell the user.

    Tidying visits the whole file, so an edit that only adds data or sets values goes without. Edits nest.
    """
    with current.as_scene(scene), notes.collected() as told, atomic():
        if tidy:
            parts.retire_if_rewired()
        yield told
        if tidy:
            on_success(_tidy_up)


def _tidy_up() -> None:
    wrapping.mend()
    parts.delete_unused()
    # Related types share the method.
    for tidy in {kind.tidy_scenes.__func__: kind.tidy_scenes for kind in registry.types().values()}.values():  # type: ignore[attr-defined]
        tidy()
    on_success(parts.delete_unused)


def release(kind: type[EffectType], its_actions: Iterable[int] = ()) -> None:
    """For an edit that takes an effect away. Afterwards, gives back the settings and actions that nothing needs."""
    animating = {*its_actions, *(action.session_uid for action in bpy.data.actions if action.users)}
    # Put off twice, so that it follows the tidying.
    on_success(lambda: on_success(partial(_give_back, kind, animating)))


def _give_back(kind: type[EffectType], animating: set[int]) -> None:
    parts.delete_unused()
    for scene in bpy.data.scenes:
        for setting in kind.settings_used:
            if settings.is_raised(scene, setting) and not any(
                setting in other.settings_used for other in finding.in_scene(scene)
            ):
                settings.restore(scene, setting)
    if idle := [action for action in bpy.data.actions if not action.users and action.session_uid in animating]:
        bpy.data.batch_remove(idle)


def lights_changed() -> None:
    """Call when a fire's light comes or goes. Effects that follow the lights catch up once the edit has succeeded."""
    on_success(_follow_lights)


def _follow_lights() -> None:
    for effect in finding.in_materials():
        effect.follow_lights()
