"""Keeps the record of a fire's motion current."""

from functools import partial
from math import ceil, floor
from statistics import fmean
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import FCurve, Object

from ...core.derived import Derived
from ...elements import following
from ...elements.modifiers import EffectModifier
from ...scene import animation, current, drivers, errands, states, units
from ...scene.slots import change, socket_slot
from . import character, course
from .controls import AFTERGLOW, FireControls

if TYPE_CHECKING:
    from .effect import Fire

# Recorded before the first frame, so that a tail is there from the start.
_LEAD_SECONDS = 1.5
_DEFORMERS = ("ARMATURE", "HOOK", "LATTICE", "CURVE", "MESH_DEFORM", "SURFACE_DEFORM", "SHRINKWRAP", "WARP")


def _movers(fire: "Fire") -> list[Object]:
    fuel = following.of(fire.carrier)
    return states.shaped_by(fuel) if fuel else [fire.carrier]


def _curve(fire: "Fire", name: str) -> FCurve | None:
    slot = fire.slot(FireControls.declared[name])
    curves = animation.curves(slot.data, slot.paths()) if slot and animation.data_of(slot.data) else ()
    return next((curve for curve in curves if not curve.mute), None)


def _bursts(fire: "Fire") -> FCurve | None:
    """A jet's keyframed amount, which travels with the gas."""
    return _curve(fire, "amount") if fire.stored.jet else None


def _frames(fire: "Fire") -> range:
    """Of every scene that shows it, as the animation counts them where time is remapped."""
    scenes = [current.scene(), *(fire.carrier.users_scene if len(bpy.data.scenes) > 1 else ())]
    ends = [
        frame * scene.render.frame_map_old / scene.render.frame_map_new
        for scene in scenes
        for frame in (scene.frame_start, scene.frame_end)
    ]
    return range(floor(min(ends) - current.frame_rate() * _LEAD_SECONDS), ceil(max(ends)) + 2)


def _state(fire: "Fire") -> object:
    fuel, bursts = following.of(fire.carrier), _bursts(fire)
    motion, deformation = states.of_motion(_movers(fire)), states.of_deformation(fuel)
    if not (motion or deformation or bursts) or fire.slot(FireControls.trail_length) is None:
        return None
    simulation = states.is_simulated(_movers(fire)) and states.of_simulation(current.scene())
    timing = [(states.of_curve(curve), _life(fire)) for curve in (bursts, _curve(fire, "speed")) if curve]
    return motion, deformation, simulation, timing, _frames(fire), states.of_shapes(fuel), fire.stored.crowd


def _inputs(fire: "Fire") -> list[Any]:
    """A first keyframe makes an action, after which everything is checked."""
    tree = getattr(fire.material, "node_tree", None)
    is_recorded = _state(fire) is not None
    found = [fire.material, tree, *animation.actions(tree)] if fire.stored.jet or is_recorded else []
    if is_recorded:
        bodies = states.in_simulation(current.scene()) if states.is_simulated(_movers(fire)) else []
        movers = states.moved_by([*_movers(fire), *bodies])
        keys = [getattr(item.data, "shape_keys", None) for item in movers]
        found += [fire.carrier, *movers, *keys, *states.driven_by(movers), *animation.actions(*movers, *keys)]
    return found


def _is_on_surface(fire: "Fire") -> bool:
    """Otherwise each object is one rigid track."""
    fuel = following.of(fire.carrier)
    if fire.stored.crowd in ("tops", "curve") or all(item.type in ("CURVE", "CURVES") for item in fuel):
        return False
    is_bent = any(modifier.type in _DEFORMERS for item in fuel for modifier in item.modifiers)
    return len(fuel) > 1 or is_bent or states.of_deformation(fuel) is not None


def _track(fire: "Fire", frames: range) -> Any:
    from . import tracking

    scene, is_simulated = current.scene(), states.is_simulated(_movers(fire))
    arguments = fire.name, frames, _is_on_surface(fire), is_simulated
    if not is_simulated or states.is_simulation_baked(scene):
        return tracking.follow(*arguments)
    # Another Blender runs the simulation, so that the user's cache stays as it is.
    return errands.outcome(
        "Recording", tracking.simulate, *arguments,
        data=[scene], version=partial(PATH.checksum, fire), is_never_here=True,
    )  # fmt: skip


def _update(fire: "Fire") -> None:
    from . import recording

    holder, frames, bursts = None, _frames(fire), _bursts(fire)
    amounts = [bursts.evaluate(frame) if bursts else -1.0 for frame in frames]
    if _state(fire) is not None:
        size = fire.steady("height") * states.steady_scale(fire.carrier)
        rides = not following.of(fire.carrier) or states.of_motion([fire.carrier]) is not None
        holder = recording.holder(f"{fire.name} Path", _track(fire, frames), frames.start, amounts, size, rides=rides)
    fire.hold("path", holder)
    _play(socket_slot(fire.clock_node, AFTERGLOW.label), frames, _afterglow(fire, amounts) if bursts else [])
    ramp = holder and _curve(fire, "speed")
    speeds = _recent_speeds(fire, [ramp.evaluate(frame) for frame in frames]) if ramp else []
    _play(EffectModifier(fire.carrier).slot(course.RECENT_SPEED), frames, speeds)


def _life(fire: "Fire") -> float:
    """About how many frames gas burns for, at a speed of 1."""
    return current.frame_rate() * fire.steady("trail_length") / character.pace_of(fire.steady("height") / units.metre())


def _afterglow(fire: "Fire", amounts: list[float]) -> list[float]:
    """The light and the embers follow the gas in the air, and not the trigger."""
    life = max(1, round(_life(fire) * 0.8 / max(fire.steady("speed"), course.SLOWEST)))
    lately = [amounts[0]] * (life - 1) + amounts
    return [fmean(lately[number : number + life]) - amount for number, amount in enumerate(amounts)]


def _recent_speeds(fire: "Fire", speeds: list[float]) -> list[float]:
    """The mean speed over the life of the oldest gas. By the present speed, slowing down would relight the old path."""
    import numpy as np

    steady, life = np.maximum(speeds, course.SLOWEST), max(_life(fire), 1e-3)
    played, numbers = np.cumsum(steady), np.arange(len(steady))
    born = np.interp(played - life, played, numbers) + np.minimum(played - life - played[0], 0) / steady[0]
    return list(life / (numbers - born))


def _play(slot: Any, frames: range, values: list[float]) -> None:
    """With no values, it stops playing."""
    if slot is not None and (values or drivers.is_played(slot.data, slot.paths()[0])):
        drivers.clear(slot.data, slot.paths())
        change(slot, 0.0)
        if values:
            drivers.play(slot.data, slot.paths()[0], drivers.Recording(list(zip(frames, values, strict=True))))
        animation.drop_if_empty(slot.data)


PATH = Derived("path", _inputs, _update, state=_state, is_slow=True, follows_adding=True)
