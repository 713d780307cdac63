"""What every effect is: a handle on plain Blender data. It keeps no state of its own."""

import builtins
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import bpy

from ..errors import FireMaterialsError, slug
from ..scene import linking, parts, settings, stamps, units, wrapping
from ..scene.slots import Slot, change
from ..scene.transaction import atomic
from . import registry
from .controls import Control, Controls, Picture, Scope
from .placement import OBJECT_ARGUMENTS, Placement
from .presets import Shelf

if TYPE_CHECKING:
    from ..scene.stage import Stage

LAST_FRAME = 1_048_574
"""Blender's limit, in both directions."""


class Action(NamedTuple):
    """A button of an effect's own. `method` names a method that takes nothing."""

    method: str
    label: str
    tooltip: str
    section: str = ""
    icon: str = "NONE"


class AddButton(NamedTuple):
    """An empty label or tooltip stands for the effect's own."""

    label: str = ""
    tooltip: str = ""
    on_selection: bool = False
    """The selected objects are the target. Otherwise it goes to the 3D cursor."""
    arguments: Mapping[str, Any] = {}


class Effect(ABC):
    """One effect in a file. `carrier` is the data-block that holds its stamp."""

    type: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    controls: ClassVar[builtins.type[Controls]]
    default_preset: ClassVar[str]
    arguments: ClassVar[tuple[str, ...]] = OBJECT_ARGUMENTS
    """The placement arguments of `add` that it takes."""
    settings_used: ClassVar[tuple[settings.Setting, ...]] = ()
    """These go back to the user's values when the scene's last effect that lists them is removed."""
    actions: ClassVar[tuple[Action, ...]] = ()
    buttons: ClassVar[tuple[AddButton, ...]] = (AddButton(),)
    """The ways to add it from the interface. The first is the main one."""
    order: ClassVar[int] = 0
    """Its place in menus."""

    def __init__(self, carrier: Any) -> None:
        self.carrier = carrier
        self.notes: list[str] = []
        """What the last call changed outside the effect, such as a scene setting."""

    # What each effect type provides.

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        """Sets the preview stage for `render`, and fills in any `arguments` that `add` needs there."""
        stage.add_floor()

    @classmethod
    @abstractmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        """Builds it inside a transaction, from a value for every control."""

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> Any:
        raise FireMaterialsError(f"{cls.type} has no bare material. Use add.")

    @classmethod
    def next_seed(cls) -> int:
        """The seed of a new effect that is given none."""
        return 0

    @classmethod  # noqa: B027
    def sweep_scenes(cls) -> None:
        """Takes out of scenes what effects of this type left there, also those that went with their objects."""

    @classmethod
    def on_object(cls, candidate: Any) -> Iterable[Self]:
        """Those to show when this object is active."""
        return [cls(candidate)] if stamps.field(candidate, "type") == cls.type else []

    @classmethod
    def on_scene(cls, scene: Any) -> Iterable[Self]:
        """Those that belong to the scene itself and to no object."""
        return ()

    @abstractmethod
    def slot(self, control: Control[Any]) -> Slot | None:
        """Where a live control is held; None if the user has deleted that place."""

    @abstractmethod
    def option(self, control: Control[Any]) -> Any:
        """The value of an option."""

    @abstractmethod
    def restructure(self, options: dict[str, Any]) -> None:
        """Changes options inside a transaction. Images are already loaded."""

    @abstractmethod
    def dismantle(self) -> None:
        """Takes it out and restores what it changed. Unused parts are swept afterwards."""

    def shows(self, control: Control[Any]) -> bool:
        """False while a control has nothing to act on, which hides it in the panel."""
        return True

    def offers(self, action: Action) -> bool:
        """False while an action makes no sense, which hides its button."""
        return True

    def follow_lights(self) -> list[str]:
        """Catches up after a fire's light came or went. Returns what to tell the user."""
        return []

    def status(self) -> list[str]:
        """Short facts for the panel."""
        return []

    def sharers(self) -> int:
        """How many other effects change with this one."""
        return 0

    def needs_own_copy(self) -> bool:
        """Whether `make_unique` has anything to do."""
        return self.sharers() > 0

    def make_unique(self) -> None:  # noqa: B027
        """Gives a duplicate a look of its own."""

    # What users call.

    @property
    def name(self) -> str:
        return self._alive().name

    @property
    def object(self) -> Any:
        """The Blender object that carries it, or None."""
        return self.carrier if isinstance(self._alive(), bpy.types.Object) else None

    @property
    def scene(self) -> Any:
        """The current scene, unless only another one shows it."""
        current: Any = bpy.context.scene
        others = [scene for scene in bpy.data.scenes if scene != current]
        showing = (scene for scene in (current, *others) if self._is_in(scene))
        return next(showing, current) if others else current

    def _is_in(self, scene: Any) -> bool:
        if isinstance(self._alive(), bpy.types.Object):
            return self.carrier.name in scene.objects
        return self in in_scene(scene)

    @property
    def preset(self) -> str:
        """The preset it was last given."""
        return stamps.field(self._alive(), "preset", "")

    def __getitem__(self, name: str) -> Any:
        self._alive()
        control = self.controls.named(name)
        return self.option(control) if control.is_option else self._required_slot(control).read()

    def __setitem__(self, name: str, value: Any) -> None:
        self.update(**{str(name): value})

    def values(self) -> dict[str, Any]:
        """Every control that it holds."""
        self._alive()
        return {name: self[name] for name, c in self.controls.declared.items() if c.is_option or self.slot(c)}

    def update(self, /, **values: Any) -> None:
        """Sets several controls, all or none."""
        with self.editing(values_only=True):
            self._apply(self.controls.parse(values), required=True)

    def keyframe(self, name: str, frame: float | None = None, value: Any = None) -> None:
        """Keys a control, at the current frame unless one is given. A `value` is set first."""
        self._editable(values_only=True)
        control = self.controls.keyable(name)
        if frame is None:
            frame = self.scene.frame_current
        if not isinstance(frame, int | float) or not abs(frame) <= LAST_FRAME:
            raise FireMaterialsError(f"frame must be a number within Blender's range, not {frame!r}.")
        if value is not None:
            self[name] = value
        self._required_slot(control).keyframe(frame)

    def apply_preset(self, name: str) -> None:
        """Takes a preset's look. Controls of the shot, such as amount and seed, stay."""
        with self.editing():
            look = {n: v for n, v in self.controls.defaults().items() if self.controls.declared[n].scope is Scope.LOOK}
            self._apply(look | self.shelf().load(name).values)
        self.remember_preset(name)

    def copy_from(self, source: "Effect") -> None:
        """Takes all of another effect's settings but its seed and timing."""
        if source.type != self.type:
            raise FireMaterialsError(f"Cannot copy the settings of {source.type} to {self.type}.")
        with self.editing():
            self._apply(source._transferable(units.metre()))
        self.remember_preset(source.preset)

    def save_preset(self, name: str, *, overwrite: bool = False) -> str:
        """Saves its settings as one of the user's presets, and returns the stored name."""
        table = {}
        for key, value in self._transferable(1.0).items():
            control = self.controls.declared[key]
            if value is not None and (control.scope is Scope.LOOK or value != control.default):
                value = control.parse(_image_path(value) if isinstance(control, Picture) else value)
                table[key] = value.as_posix() if isinstance(value, Path) else value
        stored = self.shelf().save(name, table, overwrite=overwrite)
        if linking.is_own(self.carrier):
            self.remember_preset(stored)
        return stored

    def remove(self) -> None:
        animating = {action.session_uid for action in bpy.data.actions if action.users}
        with self.editing():
            self.dismantle()
        self._tidy()
        if idle := [action for action in bpy.data.actions if not action.users and action.session_uid in animating]:
            bpy.data.batch_remove(idle)

    def _tidy(self) -> None:
        """Deletes unused parts, and gives back the settings that no effect in a scene needs any more."""
        self.notes += wrapping.mend()
        parts.sweep()
        for kind in registry.types().values():
            kind.sweep_scenes()
        for scene in bpy.data.scenes:
            for setting in self.settings_used:
                if settings.is_raised(scene, setting) and not any(
                    setting in other.settings_used for other in in_scene(scene)
                ):
                    settings.restore(scene, setting)

    @classmethod
    def shelf(cls) -> Shelf:
        return Shelf(cls.type, cls.controls)

    def remember_preset(self, name: str) -> None:
        self.carrier[stamps.KEY]["preset"] = slug(name)

    def __eq__(self, other: builtins.object) -> bool:
        return isinstance(other, Effect) and (self.type, self.carrier) == (other.type, other.carrier)

    def __hash__(self) -> int:
        return hash((self.type, self.carrier))

    def __repr__(self) -> str:
        try:
            return f"<{self.type} {self.name!r}>"
        except FireMaterialsError:
            return f"<{self.type}, removed>"

    def _transferable(self, metre: float) -> dict[str, Any]:
        """For a place with so many units in a metre."""
        values = {n: v for n, v in self.values().items() if self.controls.declared[n].scope is not Scope.OWN}
        return self.controls.scaled(values, metre / units.metre(self.scene))

    @contextmanager
    def editing(self, *, values_only: bool = False) -> Iterator[None]:
        """Refuses an effect that cannot be changed. In the block, its own scene is the current one."""
        self._editable(values_only=values_only)
        scene = self.scene
        if scene == bpy.context.scene:
            yield
        else:
            with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
                yield

    def _apply(self, values: dict[str, Any], *, required: bool = False) -> None:
        self.notes = []
        declared = self.controls.declared
        with atomic():
            values = load_images(self.controls, values)
            options = {n: v for n, v in values.items() if declared[n].is_option and v != self.option(declared[n])}
            if options:
                self._editable()
                self.restructure(options)
            self.write(values, required=required)
        if options:
            parts.sweep()

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        """Writes the live controls among values that are already checked."""
        for name, value in values.items():
            control = self.controls.declared[name]
            if not control.is_option and (slot := self._required_slot(control) if required else self.slot(control)):
                change(slot, value)

    def _required_slot(self, control: Control[Any]) -> Slot:
        slot = self.slot(control)
        if slot is None:
            raise FireMaterialsError(f"{self.name!r} has no node or modifier that holds {control.name}.")
        return slot

    def _alive(self) -> Any:
        try:
            if stamps.field(self.carrier, "format") is not None:
                return self.carrier
        except ReferenceError:
            pass
        raise FireMaterialsError("This effect was removed, undone or closed. Find effects with effects().")

    def _editable(self, *, values_only: bool = False) -> None:
        """An override may keep new values, which each slot checks, but never new structure."""
        stamps.check_format(stamps.field(self._alive(), "format"), repr(self.name))
        if not (values_only and self.carrier.is_editable):
            linking.require_own(self.carrier)


def in_scene(scene: Any) -> Iterator[Effect]:
    """Each effect once, however many objects it touches."""
    types = registry.types().values()
    seen: set[Effect] = set()
    for kind in types:
        yield from kind.on_scene(scene)
    has_layers = any(stamps.field(tree, "layer") for tree in bpy.data.node_groups)
    looks: set[tuple[Any, ...]] = set()
    for candidate in scene.objects:
        # An effect in materials leaves no stamp on the objects, and is the same wherever they are.
        look = tuple(slot.material for slot in candidate.material_slots) if has_layers else ()
        if stamps.KEY in candidate or (look and look not in looks):
            looks.add(look)
            for effect in on_object(candidate):
                if effect not in seen:
                    seen.add(effect)
                    yield effect


def on_object(candidate: Any) -> list[Effect]:
    return [effect for kind in registry.types().values() for effect in kind.on_object(candidate)]


def load_images(controls: type[Controls], values: dict[str, Any]) -> dict[str, Any]:
    """The same values, with an Image in place of each image path."""
    return values | {
        name: parts.load_image(value, is_data=control.is_data)
        for name, value in values.items()
        if isinstance(value, Path) and isinstance(control := controls.declared[name], Picture)
    }


def _image_path(image: Any) -> Path:
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    if not path.is_file():
        raise FireMaterialsError(f"The image {image.name!r} is not on disk. Save it, then save the preset.")
    return path


def lights_changed() -> list[str]:
    """Tells the effects that live in node groups, which are those that wrap materials."""
    layers = [
        tree for tree in bpy.data.node_groups if stamps.field(tree, "layer") and tree.users and linking.is_own(tree)
    ]
    effects = [registry.named(kind)(tree) for tree in layers if (kind := stamps.field(tree, "type"))]
    return [note for effect in effects for note in effect.follow_lights()]
