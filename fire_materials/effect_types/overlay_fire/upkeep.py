"""What the watcher keeps current of an overlay fire."""

from typing import TYPE_CHECKING, Any

from ...core import catching_up, edits
from ...core.derived import UNKNOWN, Derived
from ...elements.modifiers import EffectModifier
from ...scene import parts, states
from ...scene.transaction import assign
from . import char

if TYPE_CHECKING:
    from .effect import OverlayFire


def _sources_state(fire: "OverlayFire") -> object:
    """Only what shows can be measured."""
    shown = [item for item in fire.sources if not item.hide_viewport]
    return states.of_shapes(shown) if shown and fire.carrier.visible_get() else UNKNOWN


def _fit_shell(fire: "OverlayFire") -> None:
    from . import fitting

    # Into a copy, which a failure can drop.
    assign(fire.carrier, "data", parts.copy_as_part(fire.carrier.data))
    fitting.fit(fire.carrier)


def _char_materials(fire: "OverlayFire") -> list[Any]:
    layer = char.find(fire.material)
    return [fire.carrier, *layer.materials()] if layer else []


def _is_char_stale(fire: "OverlayFire") -> bool:
    layer, named = char.find(fire.material), EffectModifier(fire.carrier).get("vertex_group")
    return layer is not None and (named not in (None, char.vertex_group_of(layer)) or bool(layer.rewired()))


def _update_char(fire: "OverlayFire") -> None:
    if layer := char.find(fire.material):
        layer.read_rewired()
        char.confine(layer, EffectModifier(fire.carrier).get("vertex_group") or "")


def _uncharred_slots(fire: "OverlayFire") -> object:
    layer = char.find(fire.material)
    return (layer and [count for count in map(layer.bare_slots, fire.sources) if count]) or None


def _spread_char(fire: "OverlayFire") -> None:
    if layer := char.find(fire.material):
        layer.wrap(item for item in fire.sources if item.is_editable)


def _were_sources_deleted(fire: "OverlayFire") -> bool:
    """The fire takes no clicks, so this is how X deletes it. Its node is then their last user."""
    return bool(fire.sources) and all(item.users == 1 and not item.users_collection for item in fire.sources)


def _go_with_the_sources(fire: "OverlayFire") -> None:
    edits.release(type(fire))
    catching_up.expect_no_more(fire)
    fire.dismantle()


SHELL = Derived(
    "shell", lambda fire: states.shaped_by(fire.sources), _fit_shell,
    state=_sources_state, is_slow=True, is_made_on_adding=True,
)  # fmt: skip
ALL = (
    Derived("sources", lambda _: (), _go_with_the_sources, is_stale=_were_sources_deleted, is_slow=True),
    SHELL,
    Derived("slots", lambda _: (), _spread_char, state=_uncharred_slots, is_slow=True, is_made_on_adding=True),
    Derived("char", _char_materials, _update_char, is_stale=_is_char_stale, is_slow=True),
)
