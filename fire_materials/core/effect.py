"""What users hold and call: a handle on one effect."""

import builtins
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar

import bpy
from bpy.types import Image, Object, Scene

from ..errors import FireMaterialsError, slug
from ..scene import linking, migrations, units
from ..scene.stamps import Carrier, Stamp
from . import catching_up, derived, edits, keyframes
from .contract import EffectType
from .controls import Picture, Scope, load_images

T = TypeVar("T", bound=EffectType, covariant=True)
E = TypeVar("E", bound="Effect[Any]")
P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Action:
    """A method of a handle that takes nothing, as a button in the panel."""

    label: str
    tooltip: str
    section: str = ""
    icon: str = "NONE"
    offered: Callable[[Any], bool] = lambda effect: True
    """Given the effect as its type knows it, False while the action makes no sense, which hides the button."""

    def __call__(self, method: Callable[Concatenate[E, P], R]) -> Callable[Concatenate[E, P], R]:
        """Decorates the method, and makes it an edit."""
        wrapped = editing(method)
        vars(wrapped)["action"] = self
        return wrapped


def editing(method: Callable[Concatenate[E, P], R]) -> Callable[Concatenate[E, P], R]:
    """Makes a method of a handle one edit."""

    @wraps(method)
    def edited(effect: E, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        with effect._edit():
            return method(effect, *arguments, **keywords)

    return edited


class Effect(Generic[T]):
    """One effect in a file. After an undo or opening a file, get it again from `effects()`."""

    actions: ClassVar[dict[str, Action]] = {}
    """By the name of the method."""

    def __init_subclass__(cls) -> None:
        members = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        cls.actions = {name: member.action for name, member in members if hasattr(member, "action")}

    def __init__(self, built: T) -> None:
        self._built = built
        self.type = built.type
        self.notes: list[str] = []
        """What the last call changed outside the effect, such as a scene setting."""

    @property
    def built(self) -> T:
        """The effect as its type knows it. This is for the add-on's own use."""
        try:
            if Stamp(self._built.carrier).format is not None:
                return self._built
        except ReferenceError:
            pass
        raise FireMaterialsError("This effect was removed, undone or closed. Find effects with effects().")

    @property
    def name(self) -> str:
        return self.built.name

    @property
    def object(self) -> Object | None:
        """The Blender object that carries or shows it, or None."""
        return self.built.object

    @property
    def scene(self) -> Scene:
        """The current scene, unless only another one shows it."""
        return self.built.scene

    @property
    def preset(self) -> str:
        """The preset it was last given."""
        return Carrier(self.built.carrier).preset or ""

    def __getitem__(self, name: str) -> Any:
        return self.built[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.update(**{str(name): value})

    def values(self) -> dict[str, Any]:
        """Every control that it holds."""
        return self.built.values()

    def update(self, /, **values: Any) -> None:
        """Sets several controls, all or none."""
        with self._edit(values_only=True):
            self._apply(self.built.controls.parse(values), required=True)

    def keyframe(self, name: str, frame: float | None = None, value: Any = None) -> None:
        """Keys a control, at the current frame unless one is given. A `value` is set first."""
        with self._edit(values_only=True):
            control = self.built.controls.keyable(name)
            frame = self.scene.frame_current if frame is None else frame
            if not isinstance(frame, int | float) or not abs(frame) <= keyframes.LAST_FRAME:
                raise FireMaterialsError(f"frame must be a number within Blender's range, not {frame!r}.")
            self.built.before_keying(control.name, [self[name], *([] if value is None else [control.parse(value)])])
            if value is not None:
                self[name] = value
            keyframes.insert(self.built.required_slot(control), frame)
            if linking.is_own(self.built.carrier):
                derived.after_keying(self.built)

    def apply_preset(self, name: str) -> None:
        """Takes a preset's look. Controls of the shot, such as amount and seed, stay."""
        controls = self.built.controls
        self._require_own()
        with self._edit(values_only=True):
            look = {n: v for n, v in controls.defaults().items() if controls.declared[n].scope is Scope.LOOK}
            look |= self.built.presets().load(name).values
            self._apply(look | self.built.suited(self.values() | look, self.built.followed()))
            self.built.remember_preset(slug(name))

    def copy_from(self, source: "Effect[Any]") -> None:
        """Takes all of another effect's settings but its seed and timing."""
        if source.type != self.type:
            raise FireMaterialsError(f"Cannot copy the settings of {source.type} to {self.type}.")
        self._require_own()
        with self._edit(values_only=True):
            self._apply(source._transferable(units.metre()))
            self.built.remember_preset(source.preset)

    def save_preset(self, name: str, *, overwrite: bool = False) -> str:
        """Saves its settings as one of the user's presets, and returns the stored name."""
        table = {}
        for key, value in self._transferable(1.0).items():
            control = self.built.controls.declared[key]
            if value is not None and (control.scope is Scope.LOOK or value != control.default):
                value = control.parse(_image_path(value) if isinstance(control, Picture) else value)
                table[key] = value.as_posix() if isinstance(value, Path) else value
        stored = self.built.presets().save(name, table, overwrite=overwrite)
        name_preset(self, stored)
        return stored

    @editing
    def make_unique(self) -> None:
        """Gives a duplicate a look of its own."""
        self.built.make_unique()

    @editing
    def remove(self) -> None:
        """Takes it out, and restores what it changed."""
        edits.release(type(self.built))
        catching_up.expect_no_more(self.built)
        self.built.dismantle()

    def __eq__(self, other: builtins.object) -> bool:
        return isinstance(other, Effect) and self._built == other._built

    def __hash__(self) -> int:
        return hash(self._built)

    def __repr__(self) -> str:
        try:
            return f"<{self.type} {self.name!r}>"
        except FireMaterialsError:
            return f"<{self.type}, removed>"

    @contextmanager
    def _edit(self, *, values_only: bool = False) -> Iterator[None]:
        """An override may keep new values, which each slot checks, but never new structure."""
        self.notes, carrier = [], self.built.carrier
        migrations.check_format(Stamp(carrier).format, repr(self.name))
        if not (values_only and carrier.is_editable):
            self._require_own()
        with edits.edit(self.scene, tidy=not values_only) as told:
            yield
        self.notes = told

    def _require_own(self) -> None:
        linking.require_own(self.built.carrier)

    def _apply(self, values: dict[str, Any], *, required: bool = False) -> None:
        built, declared = self.built, self.built.controls.declared
        values = load_images(built.controls, values)
        options = {n: v for n, v in values.items() if declared[n].is_option and v != built.option(declared[n])}
        with self._edit() if options else nullcontext():
            if options:
                built.restructure(options)
            built.write(values, required=required)

    def _transferable(self, metre: float) -> dict[str, Any]:
        """The controls that a preset or another effect may take, converted to a scene with `metre` units in a metre."""
        controls = self.built.controls
        values = {n: v for n, v in self.values().items() if controls.declared[n].scope is not Scope.OWN}
        return controls.scaled(values, metre / units.metre(self.scene))


def name_preset(effect: Effect[Any], name: str) -> None:
    """After its preset was saved, renamed or deleted. A linked effect goes on naming the old one."""
    if linking.is_own(effect.built.carrier):
        with effect._edit(values_only=True):
            effect.built.remember_preset(name)


def handle_on(built: EffectType) -> Effect[Any]:
    return (built.handle or Effect)(built)


def _image_path(image: Image) -> Path:
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    if not path.is_file():
        raise FireMaterialsError(f"The image {image.name!r} is not on disk. Save it, then save the preset.")
    return path
