"""Brings the file's effects up to date, gives them what they need of their scenes, and clears deleted ones away.

`watcher` decides when.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Scene

from ..errors import FireMaterialsError
from ..scene import animation, current, errands, linking, looking, migrations, settings, stamps, undo_guard, wrapping
from ..scene.stamps import Carrier, Stamp
from ..scene.transaction import on_success
from . import derived, edits, finding, pictures, registry
from .contract import EffectType
from .derived import Derived, Owner, SceneNeed

MOST_ROUNDS = 3
"""One update may call for another, as an outline does on what a fire is rooted on."""


class Task(NamedTuple):
    """One piece of derived data of one effect."""

    owner: Owner
    item: Derived
    scene: Scene


class _Known(NamedTuple):
    kind: type[EffectType]
    actions: list[int]


_known: dict[int, _Known] = {}
"""The effects that were in a scene when last seen, by their carrier's `session_uid`."""
_failures: dict[tuple[int, str], tuple[str, str]] = {}
"""By carrier and name: the state that an update failed on, and the message."""


def expect(effect: EffectType) -> None:
    """Should it vanish, the user has deleted it."""
    actions = [action.session_uid for action in animation.actions(effect.carrier)]
    _known[effect.carrier.session_uid] = _Known(type(effect), actions)


def expect_no_more(effect: EffectType) -> None:
    on_success(partial(_known.pop, effect.carrier.session_uid, None))


def failures(effect: EffectType) -> list[str]:
    return [message for (carrier, _), (_, message) in _failures.items() if carrier == effect.carrier.session_uid]


def meet_file() -> list[Task]:
    """Takes note of a file that has just been opened, and changes nothing in it."""
    _known.clear()
    _failures.clear()
    with looking.only():
        shown = _shown(current.scene())
        for effect in shown:
            expect(effect)
        tasks = _tasks(shown)
        for owner, scene in {task.owner: task.scene for task in tasks}.items():
            with current.as_scene(scene):
                _guarded(owner.carrier, "meeting", partial(derived.meet, owner))
    return tasks


def survey(first: Scene) -> list[Task]:
    """Clears up after deleted effects, meets the needs of the others, and lists their derived data."""
    if linking.is_own(first):
        _guarded(first, "adopting", partial(_meet, pictures.main_type().dropped(), first))
    with looking.only():
        shown = _shown(first)
    present = {effect.carrier.session_uid for effect in shown}
    if gone := {number: _known.pop(number) for number in _known.keys() - present}:
        _guarded(first, "clearing", partial(_change, first, partial(_clear_away, gone)))
    if shown and wrapping.broken_materials():
        _guarded(first, "mending", partial(_change, first, wrapping.mend))
    needs: dict[tuple[SceneNeed, Scene], None] = {}
    for effect, scenes in shown.items():
        expect(effect)
        for need in _guarded(effect.carrier, "needs", effect.scene_needs) or ():
            needs |= {(need, scene): None for scene in scenes if linking.is_own(scene)}
    for need, scene in needs:
        _guarded(scene, repr(need), partial(_meet, need, scene))
    return _tasks(shown)


def behind(tasks: Iterable[Task]) -> list[Task]:
    with looking.only():
        return [task for task in tasks if _attempt(task, _is_behind)]


def renew(tasks: Iterable[Task]) -> list[Task]:
    """Returns those that wait for an errand."""
    waiting = []
    for task in tasks:
        try:
            _attempt(task, _renew)
        except errands.Pending:
            waiting.append(task)
    return waiting


def everything(first: Scene) -> None:
    """`first` is the scene that counts, for an effect that several share."""
    for _ in range(MOST_ROUNDS):
        if not (late := behind(survey(first))):
            break
        renew(late)


def _shown(first: Scene) -> dict[EffectType, list[Scene]]:
    """Each effect, with the scenes that show it."""
    shown: dict[EffectType, list[Scene]] = {}
    if not any(map(stamps.is_stamped, bpy.data.node_groups)):
        return shown
    layers = [effect for tree in wrapping.layer_groups() if (effect := _effect_of(tree))]
    objects = {effect: set(wrapping.Layer(effect.carrier).objects()) for effect in layers}
    for scene in dict.fromkeys((first, *bpy.data.scenes)):
        stamped = finding.stamped_objects(scene)
        here = {*scene.objects, *stamped} if layers else ()
        carriers = [*(effect.carrier for effect in finding.on_scene_itself(scene)), *stamped]
        in_materials = (effect for effect in layers if not objects[effect].isdisjoint(here))
        for effect in (*filter(None, map(_effect_of, carriers)), *in_materials):
            shown.setdefault(effect, []).append(scene)
    return shown


def _kind_of(data: Any) -> type[EffectType] | None:
    """None for what a later release made."""
    name = Carrier(data).type
    return registry.types().get(name) if name and Stamp(data).format == migrations.FORMAT else None


def _effect_of(carrier: Any) -> EffectType | None:
    kind = _kind_of(carrier)
    return kind(carrier) if kind else None


def _tasks(shown: dict[EffectType, list[Scene]]) -> list[Task]:
    owners: list[tuple[Owner, Scene]] = [(effect, scenes[0]) for effect, scenes in shown.items()]
    for material in bpy.data.materials:
        if (kind := _kind_of(material)) and kind.material_controls:
            owners.append((kind.bare(material), current.scene()))
    return [Task(o, item, scene) for o, scene in owners if linking.is_own(o.carrier) for item in o.derived]


def _clear_away(gone: dict[int, _Known]) -> None:
    left = {tree.session_uid: tree for tree in bpy.data.node_groups if linking.is_own(tree)}
    for number, known in gone.items():
        if number in left:
            known.kind(left[number]).abandon()
    for kind in {known.kind for known in gone.values()}:
        edits.release(kind, (action for known in gone.values() for action in known.actions))


def _meet(need: SceneNeed, scene: Scene) -> None:
    if need.is_unmet(scene):
        _change(scene, partial(need.meet, scene), tidy=False)


def _is_behind(task: Task) -> bool:
    with current.as_scene(task.scene):
        failed_on, _ = _failures.get((task.owner.carrier.session_uid, task.item.name), (None, None))
        return task.item.is_behind(task.owner) and not (failed_on and failed_on == task.item.checksum(task.owner))


def _renew(task: Task) -> None:
    key = task.owner.carrier.session_uid, task.item.name
    _change(task.scene, partial(task.item.renew, task.owner), tidy=task.item.is_slow)
    _failures.pop(key, None)


def _change(scene: Scene, step: Callable[[], object], *, tidy: bool = True) -> None:
    undo_guard.arm()
    with settings.deferring_to_the_user(), edits.edit(scene, tidy=tidy) as told:
        step()
    if told:
        print("Fire Materials:", *told)


def _attempt(task: Task, step: Callable[[Task], Any]) -> Any:
    """The effect may have been removed since the task was listed."""
    with suppress(ReferenceError):
        if stamps.is_stamped(task.owner.carrier):
            state = partial(task.item.checksum, task.owner)
            return _guarded(task.owner.carrier, task.item.name, partial(step, task), state)
    return None


def _guarded(data: Any, name: str, step: Callable[[], Any], state: Callable[[], str] = str) -> Any:
    """Nobody asked for this work, so a fault in it must stop neither their render nor the other effects."""
    key, title = (data.session_uid, name), data.name
    try:
        return step()
    except errands.Pending:
        raise
    except Exception as error:
        reason = str(error) if isinstance(error, FireMaterialsError) else repr(error)
        if _failures.get(key, ("", ""))[1] != reason:
            print(f"Fire Materials could not bring {title!r} up to date. {reason}")
        _failures[key] = "", reason
        with suppress(Exception):
            _failures[key] = state(), reason
        return None


def inputs_of(tasks: Iterable[Task]) -> Iterator[tuple[ID, Task]]:
    for task in tasks:
        listed = _attempt(task, lambda task: list(filter(None, task.item.inputs(task.owner)))) or []
        yield from ((data, task) for data in listed)
