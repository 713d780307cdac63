"""Keyframes as plain data: the `keyframes` argument of `add`, and of a recipe's entries."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bpy.types import FCurve

from .. import documents
from ..errors import FireMaterialsError, brief, slug, unknown
from ..scene import animation, drivers
from ..scene.slots import PropertySlot, RampSlot, Slot, change, plain, shown, stored
from . import placement
from .contract import EffectType

TRANSFORMS = {"location": "location", "rotation": "rotation_euler", "scale": "scale"}
INTERPOLATIONS = ("bezier", "linear", "constant")
MOST_KEYS = 10_000
LAST_FRAME = 1_048_574
"""Blender's limit, in both directions."""


class Key(NamedTuple):
    frame: float
    value: Any
    interpolation: str = INTERPOLATIONS[0]


def keyable(kind: type[EffectType]) -> list[str]:
    controls = (name for name, control in kind.controls.declared.items() if control.takes_keyframes)
    return [*controls, *(name for name in TRANSFORMS if name in kind.arguments)]


def parse(kind: type[EffectType], given: object) -> dict[str, list[Key]]:
    tracks = {}
    with documents.located("keyframes"):
        for name, keys in documents.tidy_keys(given).items():
            if name in kind.controls.declared:
                kind.controls.keyable(name)
            elif name not in keyable(kind):
                raise unknown(f"{kind.type} control", name, keyable(kind))
            tracks[name] = _track(kind, name, keys)
    return tracks


def _track(kind: type[EffectType], name: str, given: Any) -> list[Key]:
    listed = list(given.items()) if isinstance(given, Mapping) else given
    if not isinstance(listed, list | tuple) or not 1 <= len(listed) <= MOST_KEYS:
        raise FireMaterialsError(f"{name} needs 1 to {MOST_KEYS:,} keys, such as [[1, 0], [24, 1]].")
    keys = []
    for item in listed:
        if not isinstance(item, list | tuple) or len(item) not in (2, 3):
            raise FireMaterialsError(f"A key of {name} must be [frame, value], not {brief(item)}.")
        frame, value, interpolation = Key(*item)
        if slug(interpolation) not in INTERPOLATIONS:
            raise unknown(f"interpolation of {name}", interpolation, INTERPOLATIONS)
        value = placement.parse_triple(value, name) if name in TRANSFORMS else kind.controls.named(name).parse(value)
        keys.append(Key(_frame(frame, name), value, slug(interpolation)))
    if len({key.frame for key in keys}) < len(keys):
        raise FireMaterialsError(f"{name} has two keys on one frame.")
    if len({len(key.value["stops"]) for key in keys if isinstance(key.value, dict)}) > 1:
        raise FireMaterialsError(f"Every key of {name} needs the same number of stops.")
    return sorted(keys, key=lambda key: key.frame)


def _frame(given: Any, name: str) -> float:
    """The keys of a TOML or JSON table are text."""
    try:
        if not isinstance(given, bool) and abs(frame := float(given)) <= LAST_FRAME:
            return frame
    except (TypeError, ValueError, OverflowError):
        pass
    raise FireMaterialsError(f"A frame of {name} must be a number within Blender's range, not {brief(given)}.")


def slot_of(effect: EffectType, name: str) -> Slot | None:
    if name in TRANSFORMS:
        return PropertySlot(effect.object, TRANSFORMS[name]) if effect.object else None
    return effect.slot(effect.controls.declared[name])


def is_worked_out(effect: EffectType, name: str) -> bool:
    """Whether the add-on animates a control, from other data."""
    slot = None if effect.controls.declared[name].is_option else slot_of(effect, name)
    return slot is not None and drivers.is_played(slot.data, slot.paths()[0])


def insert(slot: Slot, frame: float) -> None:
    """Keys its present value."""
    animation.protect(slot.data, slot.paths())
    slot.keyframe(frame)


def write(tracks: Mapping[str, list[Key]], find_slot: Callable[[str], Slot | None], frame: float) -> None:
    """Leaves each control at its value for `frame`."""
    for name, keys in tracks.items():
        slot = find_slot(name)
        if slot is None:
            raise FireMaterialsError(f"keyframes: nothing here holds {name}, so it cannot be keyed.")
        # Set first, since a ramp's paths follow its number of stops.
        change(slot, keys[0].value)
        animation.protect(slot.data, slot.paths())
        for key in keys:
            change(slot, key.value)
            slot.keyframe(key.frame)
        interpolations = {round(key.frame, 2): key.interpolation.upper() for key in keys}
        curves = _curves(slot)
        for point in (point for curve in curves for point in curve.keyframe_points):
            point.interpolation = interpolations.get(round(point.co.x, 2), point.interpolation)  # type: ignore[assignment]
        if not isinstance(slot, RampSlot):
            change(slot, _value_at(slot, curves, frame))


def read(slot: Slot) -> list[Key]:
    """Handles are not kept, and an easing reads as bezier."""
    curves = _curves(slot)
    points = {point.co.x: point.interpolation.lower() for curve in curves for point in curve.keyframe_points}
    return [
        Key(plain(frame), _value_at(slot, curves, frame), how if how in INTERPOLATIONS else INTERPOLATIONS[0])
        for frame, how in sorted(points.items())
    ]


def _curves(slot: Slot) -> list[FCurve]:
    return [curve for curve in animation.curves(slot.data, slot.paths()) if not curve.mute]


def _value_at(slot: Slot, curves: list[Any], frame: float) -> Any:
    def evaluated(value: Any, path: str | None = None) -> Any:
        keyed = {c.array_index: plain(c.evaluate(frame)) for c in curves if path in (None, c.data_path)}
        if isinstance(value, tuple):
            return shown(tuple(keyed.get(index, part) for index, part in enumerate(value)))
        return type(value)(keyed.get(0, value))

    if not isinstance(slot, RampSlot):
        return evaluated(stored(slot.read()))
    stops = tuple(
        tuple(evaluated(plain(getattr(stop, part)), stop.path_from_id(part)) for part in ("position", "color"))
        for stop in slot.node.color_ramp.elements
    )
    return slot.read() | {"stops": stops}
