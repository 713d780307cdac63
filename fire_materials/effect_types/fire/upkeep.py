"""What the watcher keeps current of a fire."""

from typing import TYPE_CHECKING

from bpy.types import Object

from ...core.derived import UNKNOWN, Derived
from ...elements import following
from ...scene import animation, states
from . import motion, obstacles, roots

if TYPE_CHECKING:
    from .effect import Fire


def _fuel(fire: "Fire") -> list[Object]:
    """What it is rooted on."""
    return following.of(fire.carrier) if fire.stored.source == roots.ON_TARGET else []


def _fuel_state(fire: "Fire") -> object:
    fuel = _fuel(fire)
    return (states.of_shapes(fuel), list(map(states.of_scale, (*fuel, fire.carrier)))) if fuel else UNKNOWN


ROOTS = Derived(
    "roots", lambda fire: states.shaped_by([*_fuel(fire), fire.carrier]) if _fuel(fire) else (),
    lambda fire: fire.fit_roots(fire.stored.source), state=_fuel_state, is_slow=True, is_made_on_adding=True,
)  # fmt: skip
_PACE = Derived(
    "pace", lambda fire: animation.actions(getattr(fire.material, "node_tree", None)),
    lambda fire: fire.keep_pace(), state=lambda fire: fire.animated_sizes() or None,
)  # fmt: skip
ALL = (ROOTS, _PACE, obstacles.MEMBERS, motion.PATH)
