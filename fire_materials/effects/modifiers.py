"""An effect's geometry nodes modifier: its group, its hidden inputs and their drivers."""

from collections.abc import Mapping
from typing import Any

from ..errors import FireMaterialsError
from ..graph.groups import Graph, Port, label_of
from ..graph.values import Float, Value
from ..scene import drivers, parts, stamps
from ..scene.slots import PropertySlot, change, modifier_slot
from ..scene.transaction import assign, on_failure
from . import targets


def hidden(name: str, kind: type[Value] = Float) -> Port:
    """An input that the add-on sets or drives."""
    return Port(name, label_of(name), kind, settings=(("hide_in_modifier", True),))


class Body:
    """The modifier of an object whose group has the role "body". It may have been deleted."""

    def __init__(self, carrier: Any) -> None:
        self.carrier = carrier
        self.modifier = targets.modifier(carrier, "body")

    def use(self, graph: Graph, **fields: Any) -> None:
        """Gives it this group, making the modifier if need be. `fields` go into the group's stamp."""
        tree = parts.Builder().group(graph, "GeometryNodeTree")
        if stamps.field(tree, "role") is None:
            tree[stamps.KEY].update({"role": "body", **fields})
        if self.modifier is None:
            self.modifier = self.carrier.modifiers.new("Fire", "NODES")
        assign(self.modifier, "node_group", tree)

    def field(self, name: str, default: Any = None) -> Any:
        return stamps.field(self.modifier and self.modifier.node_group, name, default)

    def slot(self, name: str) -> PropertySlot | None:
        return modifier_slot(self.modifier, label_of(name))

    def get(self, name: str) -> Any:
        slot = self.slot(name)
        return slot.read() if slot else None

    def set(self, name: str, value: Any) -> None:
        change(self._required(name), value)

    def follow(self, sources: Mapping[str, drivers.Source]) -> None:
        """Drives inputs from other properties, and the input `frame_rate` from the scene."""
        for name, source in sources.items():
            self._drive(name, "value", {"value": source})
        self._drive("frame_rate", "fps / fps_base", drivers.SCENE_RATE)

    def unfollow(self, *names: str) -> None:
        for name in (*names, "frame_rate"):
            if slot := self.slot(name):
                self.carrier.driver_remove(slot.source().path)

    def _drive(self, name: str, expression: str, sources: Mapping[str, drivers.Source]) -> None:
        path = self._required(name).source().path
        self.carrier.driver_remove(path)
        drivers.drive(self.carrier, path, expression, sources)
        on_failure(lambda: self.carrier.driver_remove(path))

    def _required(self, name: str) -> PropertySlot:
        slot = self.slot(name)
        if slot is None:
            raise FireMaterialsError(f"{self.carrier.name!r} no longer has its Fire modifier.")
        return slot
