"""Finds a data-block's keyframe curves, and lets a transaction put them back."""

from collections.abc import Collection, Iterator
from typing import Any

import bpy
from bpy.types import ID, FCurve

from .transaction import assign, copied, on_failure

_KEY_PARTS = (
    "co", "interpolation", "easing", "type", "back", "amplitude", "period",
    "handle_left_type", "handle_right_type", "handle_left", "handle_right",
)  # fmt: skip


def data_of(data: ID) -> Any:
    """Its animation data, or None."""
    return getattr(data, "animation_data", None)


def _channels(user: Any) -> Any:
    """The collection of curves that animation data or an NLA strip plays, or None."""
    from bpy_extras.anim_utils import action_get_channelbag_for_slot

    bag = user and action_get_channelbag_for_slot(user.action, user.action_slot)
    return bag.fcurves if bag else None


def curves(data: ID, paths: Collection[str] | None = None) -> list[FCurve]:
    """Those in its action, for these properties or for all."""
    return [curve for curve in _channels(data_of(data)) or () if paths is None or curve.data_path in paths]


def is_animated(data: ID, path: str) -> bool:
    """Whether a property has keys, in the action or in an NLA strip, or a driver."""
    return any(curve.data_path == path for curve in all_curves(data))


def all_curves(data: ID) -> Iterator[FCurve]:
    """Without those of muted tracks, where an importer may have stashed a hundred actions."""
    yield from getattr(data_of(data), "drivers", ())
    for player in players(data, even_muted=False):
        yield from _channels(player) or ()


def players(data: ID, *, even_muted: bool = True) -> list[Any]:
    """Its animation data and its NLA strips, each of which may play an action."""
    found = data_of(data)
    tracks = (track for track in getattr(found, "nla_tracks", ()) if even_muted or not track.mute or track.is_solo)
    return [] if found is None else [found, *(strip for track in tracks for strip in track.strips)]


def actions(*data: Any) -> list[ID]:
    return [player.action for item in data for player in players(item) if player.action]


def delete_curves(data: ID, prefix: str) -> None:
    """Deletes the keys and drivers of each property whose path begins so. A shared action is left alone."""
    animation = data_of(data)
    if animation is None:
        return
    keyed = _channels(animation) if animation.action and animation.action.users == 1 else None
    for owner in (animation.drivers, keyed or ()):
        for curve in [curve for curve in owner if curve.data_path.startswith(prefix)]:
            owner.remove(curve)
    if keyed is not None and not len(keyed) and len(animation.action.slots) == 1:
        animation.action = None


def own_action(data: ID) -> None:
    """Gives a copy of a data-block keyframes of its own."""
    action = getattr(data_of(data), "action", None)
    if action and action.users > 1:
        assign(data_of(data), "action", copied(action))


def drop_if_empty(data: ID) -> None:
    animation = data_of(data)
    if animation and not (animation.action or animation.drivers or animation.nla_tracks):
        data.animation_data_clear()


def protect(data: ID, paths: Collection[str]) -> None:
    """Call before keying these properties. If the transaction fails, their keys become what they are now."""
    had_action = getattr(data_of(data), "action", None) is not None
    before = {(c.data_path, c.array_index): [_parts(key) for key in c.keyframe_points] for c in curves(data, paths)}

    def put_back() -> None:
        for curve in curves(data, paths):
            keys = before.get((curve.data_path, curve.array_index))
            if keys is None:
                _channels(data_of(data)).remove(curve)
            else:
                _set_keys(curve, keys)
        if not had_action:
            _drop_action(data)

    on_failure(put_back)


def _parts(key: Any) -> list[Any]:
    return [value.copy() if hasattr(value, "copy") else value for value in (getattr(key, name) for name in _KEY_PARTS)]


def _set_keys(curve: FCurve, keys: list[list[Any]]) -> None:
    curve.keyframe_points.clear()
    curve.keyframe_points.add(len(keys))
    for key, parts in zip(curve.keyframe_points, keys, strict=True):
        for name, value in zip(_KEY_PARTS, parts, strict=True):
            setattr(key, name, value)


def _drop_action(data: ID) -> None:
    """Blender may have given it a slot in the action of related data, and not an action of its own."""
    animation = data_of(data)
    if action := getattr(animation, "action", None):
        slot, animation.action = animation.action_slot, None
        if not action.users:
            bpy.data.actions.remove(action)
        elif slot:
            action.slots.remove(slot)
    drop_if_empty(data)
