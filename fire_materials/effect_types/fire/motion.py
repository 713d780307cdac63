"""Keeps the record of a fire's motion current."""

from functools import partial
from math import ceil, floor
from statistics import fmean
from typing import TYPE_CHECKING, Any

from bpy.types import FCurve, Object

from ...core.derived import Derived
from ...elements import following
from ...scene import animation, current, drivers, errands, states, units
from ...scene.slots import change, socket_slot
from . import character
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


def _frames() -> range:
    """As the animation counts them, where time is remapped."""
    scene = current.scene()
    factor = scene.render.frame_map_old / scene.render.frame_map_new
    first, last = floor(scene.frame_start * factor - current.frame_rate() * _LEAD_SECONDS), scene.frame_end * factor
    return range(first, ceil(last) + 2)


def _state(fire: "Fire") -> object:
    fuel, bursts = following.of(fire.carrier), _bursts(fire)
    motion, deformation = states.of_motion(_movers(fire)), states.of_deformation(fuel)
    if not (motion or deformation or bursts) or fire.slot(FireControls.trail_length) is None:
        return None
    simulation = states.is_simulated(_movers(fire)) and states.of_simulation(current.scene())
    burst = bursts and (states.of_curve(bursts), _life(fire))
    return motion, deformation, simulation, burst, _frames(), states.of_shapes(fuel), fire.stored.crowd


def _inputs(fire: "Fire") -> list[Any]:
    """A first keyframe makes an action, after which everything is checked."""
    tree = getattr(fire.material, "node_tree", None)
    found = [fire.material, tree, *animation.actions(tree)] if fire.stored.jet else []
    if _state(fire) is not None:
        bodies = states.in_simulation(current.scene()) if states.is_simulated(_movers(fire)) else []
        movers = states.moved_by([*_movers(fire), *bodies])
        keys = [getattr(item.data, "shape_keys", None) for item in movers]
        found += [fire.carrier, *movers, *keys, *animation.actions(*movers, *keys)]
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

    holder, frames, bursts = None, _frames(), _bursts(fire)
    amounts = [bursts.evaluate(frame) if bursts else -1.0 for frame in frames]
    if _state(fire) is not None:
        size = fire.steady("height") * states.steady_scale(fire.carrier)
        rides = not following.of(fire.carrier) or states.of_motion([fire.carrier]) is not None
        holder = recording.holder(f"{fire.name} Path", _track(fire, frames), frames.start, amounts, size, rides=rides)
    fire.hold("path", holder)
    _play_afterglow(fire, frames, amounts if bursts else [])


def _life(fire: "Fire") -> int:
    """About how many frames a jet's gas burns for."""
    pace = character.pace_of(fire.steady("height") / units.metre()) * max(fire.steady("speed"), 0.05)
    return max(1, round(current.frame_rate() * fire.steady("trail_length") * 0.8 / pace))


def _play_afterglow(fire: "Fire", frames: range, amounts: list[float]) -> None:
    """The light and the embers follow the gas in the air, and not the trigger."""
    slot = socket_slot(fire.clock_node, AFTERGLOW.label)
    if slot is None or not (amounts or drivers.is_played(slot.data, slot.paths()[0])):
        return
    drivers.clear(slot.data, slot.paths())
    change(slot, 0.0)
    if amounts:
        life = _life(fire)
        lately = [amounts[0]] * (life - 1) + amounts
        points = [(frame, fmean(lately[n : n + life]) - amounts[n]) for n, frame in enumerate(frames)]
        drivers.play(slot.data, slot.paths()[0], drivers.Recording(points))
    animation.drop_if_empty(slot.data)


PATH = Derived("path", _inputs, _update, state=_state, is_slow=True)
