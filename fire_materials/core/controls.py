"""A control is declared once, here. Sockets, panel rows, validation and the reference all follow."""

from collections.abc import Callable, Mapping
from copy import copy
from enum import Enum
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, overload

import bpy

from ..errors import FireMaterialsError, brief, slug, unknown
from ..graph import values as graph
from ..graph.groups import Port, label_of
from ..graph.sources import UserImage
from ..scene import colors, parts, units
from ..scene.slots import plain
from .names import is_one_line

T = TypeVar("T")

MAIN = ""
"""The section of the few controls that matter first."""

_SUBTYPES = {"m": "DISTANCE", "s": "TIME_ABSOLUTE", "rad": "ANGLE"}
# Light falls off with the square of a distance in Blender units, so watts have to grow as an area does.
_DIMENSIONS = {"m": 1, "W": 2}
_WIDEST_SCALE = 1000
"""Sockets are shared by all scenes, so their limits leave room for millimetres and kilometres."""


class Scope(Enum):
    LOOK = "a preset sets it, or resets it to its default"
    SHOT = "a preset changes it only by naming it"
    OWN = "never saved in a preset or copied to another effect"


class Handle(Enum):
    """How a control is dragged in the viewport, from the origin of its effect's object."""

    UP = "a length straight up"
    ACROSS = "a length along X, with the origin in its middle"
    LEAN = "how far the top leans along the world's X and Y, in heights"


class Control(Generic[T]):
    """`owner` names the tree that holds it, where an effect has several. `needs` names an option without which it has
    nothing to act on. `is_of_scene` says that its value means something only in the user's own scene.
    """

    kind: ClassVar[str]
    socket: ClassVar[type[graph.Value] | None] = None
    is_option: ClassVar[bool] = False
    """An option changes which nodes exist."""
    dimension = 0
    """The power of the scene's unit scale that its value follows: 1 for a length."""

    def __init__(
        self, default: Any, tooltip: str, section: str = MAIN, *, scope: Scope = Scope.LOOK, owner: str = "",
        needs: str = "", is_of_scene: bool = False, handle: Handle | None = None,
    ) -> None:  # fmt: skip
        self.default = default
        self.tooltip = tooltip
        self.section = section
        self.scope = scope
        self.owner = owner
        self.needs = needs
        self.is_of_scene = is_of_scene
        self.handle = handle

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name
        self.label = label_of(name)
        self.default = self.parse(self.default)

    @overload
    def __get__(self, instance: None, _: type) -> "Control[T]": ...
    @overload
    def __get__(self, instance: "Controls", _: type) -> T: ...
    def __get__(self, instance: "Controls | None", _: type) -> Any:
        return self if instance is None else instance.values[self.name]

    def parse(self, value: Any, folder: Path | None = None) -> Any:
        """The value as it is stored. Paths are relative to `folder`."""
        raise NotImplementedError

    def recorded(self, value: Any) -> Any:
        """What graph code sees of an option's value."""
        return value

    def restored(self, stored: Any) -> Any:
        """An option's value, from the custom property that holds it."""
        return self.parse(stored)

    @property
    def takes_keyframes(self) -> bool:
        return not self.is_option

    def refuse(self, value: Any, wanted: str) -> FireMaterialsError:
        return FireMaterialsError(f"{self.name} must be {wanted}, not {brief(value)}.")

    def port(self) -> Port:
        assert self.socket is not None
        settings = self._socket_settings() | {"default_value": self.default, "description": self.tooltip}
        return Port(self.name, self.label, self.socket, self.section, tuple(settings.items()))

    def _socket_settings(self) -> dict[str, Any]:
        return {}

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            "default": self.default,
            "section": self.section or "Main",
            "keyframes": self.takes_keyframes,
            "description": self.tooltip,
        }


class _Ranged(Control[T]):
    def __init__(
        self, default: Any, low: float, high: float, tooltip: str, section: str = MAIN, *, unit: str = "", **more: Any
    ) -> None:
        self.low, self.high, self.unit = low, high, unit
        self.dimension = _DIMENSIONS.get(unit, 0)
        super().__init__(default, tooltip, section, **more)

    def _number(self, value: Any) -> float:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        # The scene is asked last: defaults are checked on import, when there may be none.
        if not (is_number and self.low <= value <= self.high):
            low, high = self._limits(units.metre())
            if not (is_number and low <= value <= high):
                raise self.refuse(value, f"a number from {low:g} to {high:g}")
        return plain(float(value))

    def clamped(self, value: float) -> float:
        low, high = self._limits(units.metre())
        return min(max(value, low), high)

    def _limits(self, *metres: float) -> tuple[float, float]:
        """Its range, widened to hold in metres and in scenes with each of these numbers of units in a metre."""
        factors = [metre**self.dimension for metre in (1, *metres)] if self.dimension else [1]
        return self.low * min(factors), self.high * max(factors)

    def _socket_settings(self) -> dict[str, Any]:
        low, high = self._limits(_WIDEST_SCALE, 1 / _WIDEST_SCALE)
        return {"min_value": low, "max_value": high}

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"min": self.low, "max": self.high, "unit": self.unit}


class Number(_Ranged[graph.Float]):
    kind, socket = "number", graph.Float

    def parse(self, value: Any, folder: Path | None = None) -> float:
        return self._number(value)

    def _socket_settings(self) -> dict[str, Any]:
        subtype = _SUBTYPES.get(self.unit, "FACTOR" if (self.low, self.high) == (0, 1) else "")
        return ({"subtype": subtype} if subtype else {}) | super()._socket_settings()


class Integer(_Ranged[graph.Float]):
    kind, socket = "integer", graph.Int

    def parse(self, value: Any, folder: Path | None = None) -> int:
        if not self._number(value).is_integer():
            raise self.refuse(value, "a whole number")
        return int(value)


class Numbers(_Ranged[graph.Vector]):
    """Two or three numbers, as many as its default has."""

    kind, socket = "vector", graph.Vector

    def parse(self, value: Any, folder: Path | None = None) -> tuple[float, ...]:
        if isinstance(value, str | Mapping) or not hasattr(value, "__len__") or len(value) != len(self.default):
            raise self.refuse(value, f"{len(self.default)} numbers")
        return tuple(self._number(part) for part in value)

    def _socket_settings(self) -> dict[str, Any]:
        return {"dimensions": len(self.default)} | super()._socket_settings()


class _Boolean(Control[T]):
    kind = "switch"

    def parse(self, value: Any, folder: Path | None = None) -> bool:
        if isinstance(value, str):
            value = {"on": True, "true": True, "off": False, "false": False}.get(slug(value), value)
        if not isinstance(value, int) or value not in (0, 1):
            raise self.refuse(value, "true or false")
        return bool(value)


class Switch(_Boolean[graph.Float]):
    socket = graph.Bool


class Option(_Boolean[bool]):
    is_option = True


class Choice(Control[str]):
    kind, is_option = "choice", True

    def __init__(self, choices: tuple[str, ...], tooltip: str, section: str = MAIN, **more: Any) -> None:
        """The first choice is the default."""
        self.choices = choices
        super().__init__(choices[0], tooltip, section, **more)

    def parse(self, value: Any, folder: Path | None = None) -> str:
        if slug(value) not in self.choices:
            raise unknown(self.name, value, self.choices)
        return slug(value)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"choices": self.choices}


class Color(Control[graph.Color]):
    kind, socket = "color", graph.Color

    def parse(self, value: Any, folder: Path | None = None) -> colors.RGBA:
        return colors.parse_color(value, self.name)


class Ramp(Control[None]):
    """Graph code reads it with `sources.ramp`, outside any shared group."""

    kind = "ramp"

    def __init__(
        self, default: Any, tooltip: str, section: str = MAIN, *, interpolation: str, by_heat: bool = False, **more: Any
    ) -> None:
        """One that is `by_heat` runs from cool to hot, so the panel offers to fill it from a temperature."""
        self.interpolation, self.by_heat = interpolation, by_heat
        super().__init__(default, tooltip, section, **more)

    def parse(self, value: Any, folder: Path | None = None) -> dict[str, Any]:
        return colors.parse_ramp(value, self.name, self.interpolation)


class Picture(Control[UserImage | None]):
    """The user's own image: an Image, a path, or None for the built-in one."""

    kind, is_option = "image", True

    def __init__(
        self, tooltip: str, section: str = "Images", *, is_data: bool = True, unset: str = "Built-in", **more: Any
    ) -> None:
        """`unset` is what the panel shows for None."""
        self.is_data, self.unset = is_data, unset
        super().__init__(None, tooltip, section, **more)

    def parse(self, value: Any, folder: Path | None = None) -> Any:
        if value is None or isinstance(value, bpy.types.Image):
            return value
        if not isinstance(value, str | Path):
            raise self.refuse(value, "an image or the path of one")
        return existing_file(value, folder, self.name) if value != "" else None

    def recorded(self, value: Any) -> UserImage | None:
        return None if value is None else UserImage(self.name)


class Folder(Control[None]):
    """The path of a folder, or None. The path of a file stands for the folder that it is in."""

    kind, is_option = "folder", True

    def __init__(self, tooltip: str, section: str = MAIN, **more: Any) -> None:
        super().__init__(None, tooltip, section, **more)

    def parse(self, value: Any, folder: Path | None = None) -> Path | None:
        if value is None or value == "":
            return None
        if not isinstance(value, str | Path):
            raise self.refuse(value, "the path of a folder")
        path = _existing(value, folder, f"{self.name}: there is no folder", Path.exists)
        return path if path.is_dir() else path.parent

    def restored(self, stored: Any) -> Path:
        """What was read from it is packed, so it need not exist any more."""
        return Path(stored)


class Objects(Control[None]):
    """Objects and collections, or their names. Those are looked up when the effect is built or changed."""

    kind, is_option = "objects", True

    def __init__(self, tooltip: str, section: str, **more: Any) -> None:
        super().__init__((), tooltip, section, scope=Scope.OWN, is_of_scene=True, **more)

    def parse(self, value: Any, folder: Path | None = None) -> tuple[Any, ...]:
        given = value if isinstance(value, list | tuple) else () if value is None or value == "" else [value]
        if not all(issubclass(type(item), str | bpy.types.Object | bpy.types.Collection) for item in given):
            raise self.refuse(value, "objects or collections, or their names")
        return tuple(given)


class Text(Control[graph.String]):
    """The name of something in the scene."""

    kind, socket = "text", graph.String

    def __init__(self, tooltip: str, section: str, **more: Any) -> None:
        super().__init__("", tooltip, section, is_of_scene=True, **more)

    def parse(self, value: Any, folder: Path | None = None) -> str:
        if not isinstance(value, str) or not is_one_line(value):
            raise self.refuse(value, "a name")
        return value

    @property
    def takes_keyframes(self) -> bool:
        return False


def starting_at(control: Control[T], default: Any) -> Control[T]:
    """The same control with another default, for a type that inherits it."""
    changed = copy(control)
    changed.default = default
    return changed


def existing_file(name: str | Path, folder: Path | None, what: str) -> Path:
    return _existing(name, folder, f"{what}: there is no file", Path.is_file)


def _existing(name: str | Path, folder: Path | None, complaint: str, is_there: Callable[[Path], bool]) -> Path:
    text = bpy.path.abspath(name) if isinstance(name, str) and name.startswith("//") else str(name)
    path = (folder or Path()) / text.replace("\\", "/")
    try:
        if is_there(path):
            return path.resolve()
    except (OSError, ValueError):
        pass
    raise FireMaterialsError(f"{complaint} {brief(str(path))}.")


class Controls:
    """Subclasses declare controls as attributes. In an instance, each reads as its graph value."""

    declared: ClassVar[dict[str, Control[Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls.declared = {
            name: control
            for base in reversed(cls.__mro__)
            for name, control in vars(base).items()
            if isinstance(control, Control)
        }

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    @classmethod
    def named(cls, name: object) -> Control[Any]:
        control = cls.declared.get(slug(name))
        if control is None:
            raise unknown("control", name, cls.declared)
        return control

    @classmethod
    def parse(cls, values: Mapping[str, Any], folder: Path | None = None) -> dict[str, Any]:
        pairs = ((cls.named(name), value) for name, value in values.items())
        return {control.name: control.parse(value, folder) for control, value in pairs}

    @classmethod
    def keyable(cls, name: object) -> Control[Any]:
        control = cls.named(name)
        if not control.takes_keyframes:
            raise FireMaterialsError(f"{control.name} takes no keyframes.")
        return control

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """In the current scene's units."""
        return dict(cls._defaults(units.metre()))

    @classmethod
    @cache
    def _defaults(cls, metre: float) -> dict[str, Any]:
        return cls.scaled({name: control.default for name, control in cls.declared.items()}, metre)

    @classmethod
    def scaled(cls, values: Mapping[str, Any], factor: float) -> dict[str, Any]:
        """The values that give the same picture where every length is `factor` times the number."""
        sized = cls.sized() & values.keys() if factor != 1 else ()
        return {**values, **{name: plain(values[name] * factor ** cls.declared[name].dimension) for name in sized}}

    @classmethod
    @cache
    def sized(cls) -> set[str]:
        """The controls that follow the unit scale."""
        return {name for name, control in cls.declared.items() if control.dimension}

    @classmethod
    def ports(cls, *owners: str) -> list[Port]:
        return [c.port() for c in cls.declared.values() if c.socket and c.owner in owners]

    @classmethod
    def recorded_options(cls, values: Mapping[str, Any], *owners: str) -> tuple[tuple[str, Any], ...]:
        """The options as graph code sees them, in a form that can key a cache."""
        options = (c for c in cls.declared.values() if c.is_option and c.owner in owners)
        return tuple((c.name, c.recorded(values[c.name])) for c in options)


def load_images(controls: type[Controls], values: dict[str, Any]) -> dict[str, Any]:
    """The same values, with an Image in place of each image path."""
    return values | {
        name: parts.load_image(value, is_data=control.is_data)
        for name, value in values.items()
        if isinstance(value, Path) and isinstance(control := controls.declared[name], Picture)
    }
