"""An effect's geometry nodes modifier: its group, its hidden inputs and their drivers."""

from collections.abc import Mapping
from typing import Any

from bpy.types import NodeTree, Object

from ..errors import FireMaterialsError
from ..graph.groups import Graph, Port, label_of
from ..graph.values import Float, Value
from ..scene import current, drivers, modifiers, parts
from ..scene.slots import PropertySlot, change, modifier_slot
from ..scene.stamps import Stamp

ROLE = "body"


def hidden(name: str, kind: type[Value] = Float) -> Port:
    """An input that the add-on sets or drives."""
    return Port(name, label_of(name), kind, settings=(("hide_in_modifier", True),))


class EffectModifier:
    """The modifier that makes an effect's geometry. The user may have deleted it."""

    def __init__(self, carrier: Object) -> None:
        self.carrier = carrier
        self.modifier = modifiers.find(carrier, ROLE)

    @property
    def group(self) -> NodeTree | None:
        return self.modifier.node_group if self.modifier else None

    def use(self, graph: Graph, *, layers: int, name: str = "Fire") -> bool:
        """Gives it this group, making the modifier if need be. Returns whether the group is new to the file."""
        tree = parts.Builder().group(graph, "GeometryNodeTree")
        is_new = Stamp(tree).role is None
        if is_new:
            Stamp(tree).role = ROLE
            modifiers.ModifierGroup(tree).layers = layers
        if self.modifier is None:
            self.modifier = modifiers.add(self.carrier, name, tree)
        else:
            modifiers.set_group(self.modifier, tree)
        if rate := self.slot("frame_rate"):
            change(rate, current.frame_rate())
        return is_new

    def slot(self, name: str) -> PropertySlot | None:
        return modifier_slot(self.modifier, label_of(name))

    def get(self, name: str) -> Any:
        slot = self.slot(name)
        return slot.read() if slot else None

    def set(self, name: str, value: Any) -> None:
        change(self._required(name), value)

    def follow(self, sources: Mapping[str, drivers.Source]) -> None:
        """Drives inputs from other properties."""
        paths = {name: self._required(name).source().path for name in sources}
        drivers.clear(self.carrier, paths.values())
        for name, source in sources.items():
            drivers.drive(self.carrier, paths[name], "value", {"value": source})

    def unfollow(self, *names: str) -> None:
        """Before 0.3.0 the frame rate had a driver too."""
        drivers.clear(
            self.carrier, [slot.source().path for name in (*names, "frame_rate") if (slot := self.slot(name))]
        )

    def _required(self, name: str) -> PropertySlot:
        slot = self.slot(name)
        if slot is None:
            raise FireMaterialsError(f"{self.carrier.name!r} no longer has its Fire modifier.")
        return slot
