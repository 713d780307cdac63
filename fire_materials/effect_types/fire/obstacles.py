"""A fire's obstacles. A hidden object joins them in the world, so that Blender does that only when they change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Collection, Object

from ...core import targets
from ...core.abilities import Reach
from ...core.derived import Derived
from ...core.names import look_up
from ...elements import following, holders
from ...elements.modifiers import EffectModifier
from ...errors import FireMaterialsError
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.values import Geometry, Scalar
from ...graph.values import Object as ObjectValue
from ...scene import stamps

if TYPE_CHECKING:
    from .effect import Fire

INPUT = "obstacle_holder"
_GIVEN = stamps.beside("obstacles", "On the hidden object that joins a fire's obstacles: those, as they were given")


@group("Fire Obstacle")
def _surface(obstacle: ObjectValue, in_viewport: Scalar, in_render: Scalar) -> Geometry:
    shown = geo.realize(geo.object_info(obstacle, relative=True).output(Geometry, "Geometry"))
    return geo.only_if(following.counts(in_viewport, in_render), geo.component(shown, "Mesh"))


def _holder(fire: "Fire") -> Object | None:
    return EffectModifier(fire.carrier).get(INPUT)


def given(fire: "Fire") -> tuple[Any, ...]:
    """Without those that the user has deleted, which only we keep alive."""
    holder = _holder(fire)
    stored: Any = holder.get(_GIVEN, {}) if holder else {}
    found = (stored[key] for key in sorted(stored.keys(), key=int))
    return tuple(filter(_is_in_use, found))


def _is_in_use(item: Any) -> bool:
    return bool(item and (item.users_collection if isinstance(item, Object) else item.users > 1))


def _members(fire: "Fire", listed: Sequence[Any]) -> list[Object]:
    """A collection may well hold the fire itself, what it burns and what carries it. Those do not count."""
    filled = [item for item in listed if isinstance(item, Object) or item.all_objects]
    own = {*following.of(fire.carrier), *(item for item in _ancestors(fire.carrier) if item not in listed)}
    found = targets.resolve(filled, Reach.PARTS) if filled else ()
    return [item for item in found if _is_solid(item) and item not in own]


def _ancestors(item: Object) -> list[Object]:
    return [item.parent, *_ancestors(item.parent)] if item.parent else []


def _is_solid(item: Object) -> bool:
    is_fire = EffectModifier(item).slot("light_object") is not None or holders.Holder(item).is_holder
    return (item.type in targets.WITH_GEOMETRY or item.instance_collection is not None) and not is_fire


def choose(fire: "Fire", wanted: Sequence[Any]) -> None:
    kinds = {Object: bpy.data.objects, Collection: bpy.data.collections}
    listed = list(dict.fromkeys(look_up(item, "obstacle", kinds) for item in wanted))
    for item in listed:
        if isinstance(item, Object) and item not in given(fire) and not _members(fire, [item]):
            raise FireMaterialsError(f"{item.name!r} is no obstacle: it has no surface, or is a fire or its fuel.")
    _join(fire, listed)


def _join(fire: "Fire", listed: Sequence[Any]) -> None:
    holder = holders.with_mesh(f"{fire.name} Obstacles") if listed else None
    if holder:
        holder[_GIVEN] = {str(number): item for number, item in enumerate(listed)}
        following.attach(holder, _members(fire, listed), _surface)
    fire.hold(INPUT, holder)


def _is_stale(fire: "Fire") -> bool:
    if (holder := _holder(fire)) is None:
        return False
    listed = given(fire)
    return len(listed) != len(holder.get(_GIVEN, ())) or {*following.of(holder)} != {*_members(fire, listed)}


MEMBERS = Derived("obstacles", lambda _: (), lambda fire: _join(fire, given(fire)), is_stale=_is_stale, is_slow=True)
