"""Adds up a keyframed speed into the seconds that have played, so that the pattern never jumps."""

from itertools import accumulate, pairwise
from math import ceil, floor
from typing import Any

from bpy.types import FCurve

from ..core.derived import Derived
from ..scene import animation, current, drivers, linking, states
from ..scene.slots import change, socket_slot
from .clock import ELAPSED, NUDGE

_MOST_POINTS = 20_000


def _speed_curve(owner: Any) -> FCurve | None:
    """None unless the speed changes. `owner.clock_node` holds the controls of time."""
    slot = socket_slot(owner.clock_node, "Speed")
    if slot is None or animation.data_of(slot.data) is None or not linking.is_own(slot.data):
        return None
    curves = (curve for curve in animation.curves(slot.data, slot.paths()) if not curve.mute)
    return next((c for c in curves if c.modifiers or len({key.co.y for key in c.keyframe_points}) > 1), None)


def _hold(owner: Any) -> int:
    """A hold that is itself animated is not followed."""
    slot: Any = socket_slot(owner.clock_node, "Hold Frames")
    return 1 if animation.is_animated(slot.data, slot.paths()[0]) else slot.read()


def _frames(curve: FCurve) -> range:
    """From before the first key to after the last, and frame 1. A modifier may vary it throughout the scene."""
    scene = current.scene()
    ends = [1, *curve.range()[:], *((scene.frame_start, scene.frame_end) if curve.modifiers else ())]
    step = ceil((max(ends) - min(ends) + 1) / _MOST_POINTS)
    return range(1 + (floor((min(ends) - 1) / step) - 1) * step, ceil(max(ends)) + 2 * step, step)


def _area(curve: FCurve, start: int, end: int) -> float:
    """Two readings inside the step are exact for a cubic, and do not straddle a sudden change on a whole frame."""
    return sum(curve.evaluate(start + (end - start) * part) for part in (0.2113249, 0.7886751)) * (end - start) / 2


def _state(owner: Any) -> object:
    curve = _speed_curve(owner)
    if curve is None:
        return None
    render = current.scene().render
    return states.of_curve(curve), _frames(curve), _hold(owner), render.fps, render.fps_base


def _update(owner: Any) -> None:
    if ELAPSED.label not in owner.clock_node.inputs:
        owner.renew_nodes()
    slot: Any = socket_slot(owner.clock_node, ELAPSED.label)
    drivers.clear(slot.data, slot.paths())
    if (curve := _speed_curve(owner)) is None:
        change(slot, 0.0)
        animation.drop_if_empty(slot.data)
        return
    frames, rate = _frames(curve), current.frame_rate()
    seconds = list(accumulate((_area(curve, a, b) / rate for a, b in pairwise(frames)), initial=0.0))
    start = seconds[frames.index(1)] - curve.evaluate(1) * NUDGE / rate
    points = [(frame, played - start) for frame, played in zip(frames, seconds, strict=True)]
    drivers.play(slot.data, slot.paths()[0], drivers.Recording(points, goes_on=True, hold=_hold(owner)))


def _inputs(owner: Any) -> list[Any]:
    """A first keyframe makes an action, after which everything is checked."""
    tree = owner.clock_node and owner.clock_node.id_data
    return [tree, *actions] if (actions := animation.actions(tree)) else []


SPEED = Derived("speed", _inputs, _update, state=_state)
