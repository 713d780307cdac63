"""The lean that motion gives a flame, recorded whenever the motion changes."""

import math
from typing import Any

import bpy
from mathutils import Vector

from ...core import keyframes
from ...core.derived import Derived
from ...scene import animation, aside, current, drivers, states, units
from ...scene.slots import change
from ...scene.stamps import Field, Record
from ...scene.transaction import created, scratch

_LAG_SECONDS = 0.12
_STRONGEST_LEAN = 1.3
_FAINTEST_LEAN = 1e-4

Lean = tuple[float, float]


class Trailing(Record):
    """A fire that leans away from its motion."""

    is_by_hand = Field(False, "The option `auto_trail` is off")
    baked = Field[str | None](None, "A checksum of the keyframes that `bake_trail` made")


def bake(fire: Any) -> None:
    """As keyframes, which follow the motion too until the user edits them."""
    slot, control = fire.required_slot(fire.controls.trail), fire.controls.trail
    stop(fire)
    keys = [keyframes.Key(frame, control.parse(lean)) for frame, lean in _leans(fire)]
    keyframes.write({"trail": keys}, lambda _: slot, current.scene().frame_current)
    Trailing(fire.carrier).baked = _keys(slot)


def stop(fire: Any) -> None:
    """Hands the control back to the user."""
    slot = fire.slot(fire.controls.trail)
    if slot and drivers.is_played(slot.data, slot.paths()[0]):
        drivers.clear(slot.data, slot.paths())
        change(slot, (0.0, 0.0))
        animation.drop_if_empty(slot.data)


def is_playing(fire: Any) -> bool:
    slot = fire.slot(fire.controls.trail)
    return bool(slot) and drivers.is_played(slot.data, slot.paths()[0])


def _keys(slot: Any) -> str:
    return states.checksum(
        [[key.co[:] for key in c.keyframe_points] for c in animation.curves(slot.data, slot.paths())]
    )


def _is_baked(fire: Any, slot: Any) -> bool:
    return Trailing(fire.carrier).baked == _keys(slot)


def _state(fire: Any) -> object:
    motion = None if Trailing(fire.carrier).is_by_hand else states.of_motion(fire.tracked)
    if motion is None or (slot := fire.slot(fire.controls.trail)) is None:
        return None
    is_the_users = any(slot.read()) or animation.is_animated(slot.data, slot.paths()[0])
    if is_the_users and not (is_playing(fire) or _is_baked(fire, slot)):
        return None
    scene = current.scene()
    timing = scene.frame_start, scene.frame_end, current.frame_rate(), states.is_simulation_baked(current.scene())
    return motion, timing, fire.steady_height(), is_playing(fire)


def _update(fire: Any) -> None:
    if (slot := fire.slot(fire.controls.trail)) is None:
        return
    if _is_baked(fire, slot):
        if not Trailing(fire.carrier).is_by_hand:
            bake(fire)
        return
    stop(fire)
    is_known = states.is_simulation_baked(current.scene()) or not states.is_simulated(fire.tracked)
    leans = _leans(fire) if _state(fire) and is_known else []
    if any(abs(part) > _FAINTEST_LEAN for _, lean in leans for part in lean):
        drivers.clear(slot.data, slot.paths())
        for axis in range(2):
            recording = drivers.Recording([(frame, lean[axis]) for frame, lean in leans])
            drivers.play(slot.data, slot.paths()[0], recording, axis)


def _inputs(fire: Any) -> list[Any]:
    movers = states.moved_by(fire.tracked)
    read = [*movers, *states.driven_by(movers)]
    return [fire.carrier, *read, *animation.actions(*read)] if states.of_motion(fire.tracked) else []


TRAIL = Derived("trail", _inputs, _update, state=_state, is_slow=True)


def _places(fire: Any, frames: range) -> list[complex]:
    """On the ground. Of a body that burns, the middle of its bounds."""
    with scratch():
        objects = fire.tracked
        if objects == [fire.carrier]:
            # An empty that rides on it, so that none of its flames is built.
            objects = [created(bpy.data.objects.new("Fire Trail", None))]
            objects[0].parent = fire.carrier
        places = []
        with aside.stepping(objects, is_simulated=states.is_simulated(fire.tracked)) as at:
            for depsgraph in map(at, frames):
                shown = [item.evaluated_get(depsgraph) for item in objects]
                corners = [item.matrix_world @ Vector(item.bound_box[corner]) for item in shown for corner in (0, 6)]
                places.append(sum(complex(corner.x, corner.y) for corner in corners) / max(len(corners), 1))
        return places


def _leans(fire: Any) -> list[tuple[int, Lean]]:
    """At each frame of the scene's range."""
    scene, rate = current.scene(), current.frame_rate()
    frames = range(scene.frame_start, scene.frame_end + 1)
    places = _places(fire, range(frames.start - 1, frames.stop))
    # Hot gas rises at about the square root of gravity times the flame's height.
    rise = math.sqrt(9.81 * units.metre() * max(fire.steady_height(), 1e-6))
    follow, lean, found = 1 - math.exp(-1 / (rate * _LAG_SECONDS)), 0j, []
    for frame, before, now in zip(frames, places, places[1:], strict=False):
        draught = (before - now) * rate / rise
        wanted = draught and draught / abs(draught) * _STRONGEST_LEAN * math.tanh(abs(draught))
        lean += (wanted - lean) * follow
        found.append((frame, (lean.real, lean.imag)))
    return found
