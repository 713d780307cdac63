"""What the watcher keeps current of a stack: its bake, or the maps of its image and the size of its UVs."""

from typing import TYPE_CHECKING, Any

from ...core.derived import UNKNOWN, Derived
from ...scene import animation, states
from . import filling, sources
from .geometry import Base

if TYPE_CHECKING:
    from .effect import LayeredPlanes


def _inputs(effect: "LayeredPlanes") -> list[Any]:
    carrier = None if effect.stack.base is Base.PLANE else effect.carrier
    return [carrier, effect.stack.record.image, *states.shaped_by(sources.recall(effect.carrier))]


def _state(effect: "LayeredPlanes") -> object:
    stack, carrier = effect.stack, effect.carrier
    models = list(sources.recall(carrier))
    if stack.modifier is None or any(item.mode == "EDIT" for item in (carrier, *models)):
        return UNKNOWN
    if stack.base is Base.MODEL:
        # A heavy model is often deleted once it is baked, a part at a time.
        if not sources.are_whole(carrier):
            return UNKNOWN
        layers: Any = stack.slot("layers")
        is_sliced = stack.record.bake == "slices" and not animation.is_animated(carrier, layers.paths()[0])
        return sources.state(models), is_sliced and layers.read()
    image = stack.record.image and states.of_image(stack.record.image)
    if stack.base is Base.PLANE:
        return image
    return image, states.of_mesh(carrier.data), states.of_uvs(carrier.data), states.of_scale(carrier)


def _update(effect: "LayeredPlanes") -> None:
    stack = effect.stack
    if stack.base is Base.MODEL:
        filling.bake_again(stack, effect.values())
    else:
        filling.read_cut_out(stack)
        filling.read_uvs(stack)


FILLING = Derived("filling", _inputs, _update, state=_state, is_slow=True, is_made_on_adding=True)
