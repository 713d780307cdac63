"""The places where controls live in a file. The API and the panel both go through these."""

from typing import Any, Protocol

from bpy.types import ID, NodesModifier

from .. import compat, working_space
from . import linking
from .drivers import Source
from .transaction import on_failure


class Slot(Protocol):
    @property
    def data(self) -> ID:
        """The data-block that holds its keyframes."""

    def paths(self) -> list[str]:
        """From that data-block to the properties that take keyframes."""

    def read(self) -> Any: ...

    def write(self, value: Any) -> None: ...

    def keyframe(self, frame: float) -> None: ...

    def draw(self, layout: Any, label: str) -> None: ...


def plain(value: Any) -> Any:
    """A Blender value as Python data, without the noise of single precision."""
    if isinstance(value, float):
        return float(f"{value:.7g}")
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return value
    return tuple(plain(item) for item in value)


def shown(value: Any) -> Any:
    """A value in the file as controls give it. Four numbers are a colour."""
    return working_space.from_scene(value) if isinstance(value, tuple) and len(value) == 4 else value


def stored(value: Any) -> Any:
    """The reverse of `shown`."""
    return working_space.to_scene(value) if isinstance(value, tuple) and len(value) == 4 else value


def change(slot: Slot, value: Any) -> None:
    """Writes a value if it differs: each write makes Blender look over every node tree in the file."""
    before = slot.read()
    if before != value:
        slot.write(value)
        on_failure(lambda: slot.write(before))


def _require_saved(owner: Any, path: str) -> None:
    if owner.is_property_readonly(path):
        raise linking.refusal(owner.id_data)


class PropertySlot:
    """A property of a struct: `default_value`, or a custom one such as `["amount"]`."""

    def __init__(self, owner: Any, path: str = "default_value") -> None:
        self._owner = owner
        self.path = path
        self.custom_name = path[2:-2] if path.startswith("[") else None

    @property
    def owner(self) -> Any:
        return self._owner

    @property
    def data(self) -> ID:
        return self.owner.id_data

    def paths(self) -> list[str]:
        return [self.owner.path_from_id() + self.path if self.custom_name else self.owner.path_from_id(self.path)]

    def read(self) -> Any:
        return shown(plain(self.owner.get(self.custom_name) if self.custom_name else getattr(self.owner, self.path)))

    def write(self, value: Any) -> None:
        _require_saved(self.owner, self.path)
        value = stored(value)
        if not self.custom_name:
            setattr(self.owner, self.path, value)
        elif isinstance(value, tuple):
            self.owner[self.custom_name][:] = value
        else:
            self.owner[self.custom_name] = value
        if self.owner.id_data.id_type != "NODETREE":
            self.owner.id_data.update_tag()

    def keyframe(self, frame: float) -> None:
        _require_saved(self.owner, self.path)
        self.owner.keyframe_insert(self.path, frame=frame)

    def draw(self, layout: Any, label: str) -> None:
        layout.prop(self.owner, self.path, text=label)

    def source(self, index: int | None = None) -> Source:
        """For a driver that reads it, or one part of it."""
        [path] = self.paths()
        return Source(self.owner.id_data, path if index is None else f"{path}[{index}]")


class InputSlot(PropertySlot):
    """An input of a geometry nodes modifier. Blender makes its struct anew when the modifier's group changes."""

    def __init__(self, modifier: NodesModifier, identifier: str) -> None:
        self._input = modifier, identifier
        super().__init__(*compat.modifier_input(modifier, identifier))

    @property
    def owner(self) -> Any:
        return compat.modifier_input(*self._input)[0]


def socket_slot(node: Any, label: str) -> PropertySlot | None:
    socket = None if node is None else node.inputs.get(label)
    return None if socket is None else PropertySlot(socket)


def modifier_slot(modifier: Any, label: str) -> PropertySlot | None:
    """An input of a geometry nodes modifier, by its label."""
    if modifier is None or modifier.node_group is None:
        return None
    items = modifier.node_group.interface.items_tree
    item = items.get(label)
    if item is not None and item.item_type == "PANEL":
        item = next((other for other in items if other.name == label and other.item_type == "SOCKET"), None)
    return None if item is None else InputSlot(modifier, item.identifier)


class RampSlot:
    """A Color Ramp node. Its value is `{"interpolation": name, "stops": ((position, rgba), ...)}`."""

    def __init__(self, node: Any) -> None:
        self.node = node

    @property
    def data(self) -> ID:
        return self.node.id_data

    def paths(self) -> list[str]:
        return [stop.path_from_id(part) for stop in self.node.color_ramp.elements for part in ("position", "color")]

    def read(self) -> dict[str, Any]:
        ramp = self.node.color_ramp
        stops = tuple((plain(stop.position), shown(plain(stop.color))) for stop in ramp.elements)
        return {"interpolation": ramp.interpolation.lower(), "stops": stops}

    def write(self, value: dict[str, Any]) -> None:
        ramp = self.node.color_ramp
        _require_saved(ramp, "interpolation")
        ramp.interpolation = value["interpolation"].upper()
        while len(ramp.elements) > 1:
            ramp.elements.remove(ramp.elements[-1])
        for index, (position, color) in enumerate(value["stops"]):
            stop = ramp.elements.new(position) if index else ramp.elements[0]
            stop.color = stored(color)
            stop.position = position

    def keyframe(self, frame: float) -> None:
        _require_saved(self.node.color_ramp, "interpolation")
        for stop in self.node.color_ramp.elements:
            stop.keyframe_insert("position", frame=frame)
            stop.keyframe_insert("color", frame=frame)

    def draw(self, layout: Any, label: str) -> None:
        layout = layout.column()
        layout.use_property_split = False
        layout.label(text=label)
        layout.template_color_ramp(self.node, "color_ramp", expand=True)
