"""What an effect type provides. Users never see it: they hold an `Effect`, which calls it inside an edit."""

import builtins
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import bpy
from bpy.types import Material, Object, Scene

from ..errors import FireMaterialsError
from ..scene import current
from ..scene.settings import Setting
from ..scene.slots import Slot, change
from ..scene.stamps import Carrier
from .abilities import AddButton, AssetForm, Footing, Reach, Whereabouts
from .checks import Check
from .controls import Control, Controls
from .derived import Derived, Owner, SceneNeed
from .placement import OBJECT_ARGUMENTS, Placement
from .presets import PresetStore

if TYPE_CHECKING:
    from ..scene.stage import Stage
    from .effect import Effect
    from .portable import Portable


class Declarations:
    """What the panel, the API, recipes, the library and the exporters know about a type. The first five are needed."""

    type: ClassVar[str]
    """The name of its folder."""
    label: ClassVar[str]
    description: ClassVar[str]
    controls: ClassVar[builtins.type[Controls]]
    default_preset: ClassVar[str]

    purpose: ClassVar[str] = "Other"
    """What a user would want to make with it. The browser groups presets by this, unless they name their own."""
    style: ClassVar[str] = ""
    """One word that tells its presets from other types' in the same group."""
    order: ClassVar[int] = 0
    """Its place in menus."""
    handle: ClassVar["builtins.type[Effect[Any]] | None"] = None
    """A subclass of `Effect`, if users get more to call."""
    arguments: ClassVar[tuple[str, ...]] = OBJECT_ARGUMENTS
    """The placement arguments of `add` that it takes."""
    reach: ClassVar[Reach] = Reach.GIVEN
    buttons: ClassVar[tuple[AddButton, ...]] = (AddButton(),)
    """The first is the main one."""
    settings_used: ClassVar[tuple[Setting, ...]] = ()
    """These go back to the user's values when the scene's last effect that lists them is removed."""
    checks: ClassVar[tuple[Check, ...]] = ()
    """What Scene Check also looks for while the file has such an effect."""
    asset: ClassVar[AssetForm] = AssetForm()
    export_form: ClassVar["builtins.type[Portable] | None"] = None
    """What `portable` returns. Each export target lists the forms that it can write."""
    material_controls: ClassVar[Collection[str]] = ()
    """The controls of its bare material, if it has one."""
    follows_other_effects: ClassVar[bool] = False
    """It reads the scene's other effects when it is added, so a written recipe lists it last."""
    derived: ClassVar[tuple[Derived, ...]] = ()
    """What the watcher keeps current."""

    @classmethod
    def presets(cls) -> PresetStore:
        return PresetStore(cls.type, cls.controls)

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        """Sets the preview stage, and fills in any `arguments` that `add` needs there."""
        stage.add_floor()

    @classmethod
    def suited(cls, values: Mapping[str, Any], target: Sequence[Object]) -> dict[str, Any]:
        """Those of a preset's values that have to differ on this target."""
        return {}

    @classmethod
    def stand_in_values(cls, values: Mapping[str, Any], *, had_target: bool) -> dict[str, Any] | None:
        """Away from the user's scene: the controls to set for a crate as the target, or None for no crate."""
        return None


class EffectType(Declarations, ABC):
    """A subclass is a type, and an instance is one effect of it: a view of Blender data, with no state of its own.

    `carrier` is the data-block that holds its stamp. Five methods are needed. Those that change anything run inside
    a transaction, with the effect's scene current.
    """

    def __init__(self, carrier: Any) -> None:
        self.carrier = carrier

    @classmethod
    @abstractmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        """Builds one, from a value for every control."""

    @abstractmethod
    def slot(self, control: Control[Any]) -> Slot | None:
        """Where a live control is held; None if the user has deleted that place."""

    @abstractmethod
    def option(self, control: Control[Any]) -> Any:
        """The value of an option."""

    @abstractmethod
    def restructure(self, options: dict[str, Any]) -> None:
        """Changes options. Images are already loaded."""

    @abstractmethod
    def dismantle(self) -> None:
        """Takes it out and restores what it changed. Unused parts are swept afterwards."""

    # Finding effects. The defaults suit one whose carrier is an object.

    @classmethod
    def on_object(cls, candidate: Object) -> Iterable[Self]:
        """Those to show when this object is active."""
        return [cls(candidate)] if Carrier(candidate).type == cls.type else []

    @classmethod
    def on_scene(cls, scene: Scene) -> Iterable[Self]:
        """Those that belong to the scene itself and to no object."""
        return ()

    @classmethod
    def is_in_file(cls) -> bool:
        """Asked on each redraw, so it visits no objects."""
        return any(tree.users and Carrier(tree).type == cls.type for tree in bpy.data.node_groups)

    @property
    def object(self) -> Object | None:
        return self.carrier if isinstance(self.carrier, Object) else None

    # What a type may add.

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> tuple[Material, Callable[[str], Slot | None]]:
        """A bare material, and a function that finds the slot of each of its controls."""
        raise NotImplementedError

    @classmethod
    def bare(cls, material: Material) -> Owner:
        """A bare material, as the watcher sees it."""
        raise NotImplementedError

    @classmethod
    def next_seed(cls) -> int:
        """The seed of a new effect that is given none."""
        return 0

    @classmethod
    def tidy_scenes(cls) -> None:
        """After an edit, takes out what effects of this type left behind, also those that were deleted with X."""

    def scene_needs(self) -> Iterable[SceneNeed]:
        """What adding it does to the scene, for one that was appended, linked or dropped."""
        return ()

    def abandon(self) -> None:
        """The user has deleted all that showed it, but its carrier is left."""

    def portable(self) -> "Portable":
        """The effect as it stands, in its `export_form`."""
        raise NotImplementedError

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(placed=self.object)

    def followed(self) -> Sequence[Object]:
        """The target that `suited` goes by."""
        return ()

    def footing(self) -> Footing | None:
        """Where its viewport handles stand."""
        return Footing(self.object.matrix_world.copy()) if self.object else None

    def shows(self, control: Control[Any]) -> bool:
        """False while a control has nothing to act on, which hides it in the panel."""
        return not control.needs or bool(self[control.needs])

    def status(self) -> list[str]:
        """Short facts for the panel."""
        return []

    def sharers(self) -> int:
        """How many other effects change with this one."""
        return 0

    def needs_own_copy(self) -> bool:
        """Whether `make_unique` has anything to do."""
        return self.sharers() > 0

    def make_unique(self) -> None:
        """Gives a duplicate a look of its own."""

    def before_keying(self, name: str, values: Sequence[Any]) -> None:
        """Runs before a call gives a control keyframes. `values` are those that it is about to pass through."""

    def follow_lights(self) -> None:
        """Catches up after a fire's light came or went."""

    def remember_preset(self, name: str) -> None:
        Carrier(self.carrier).preset = name

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        """Writes the live controls among values that are already checked."""
        for name, value in values.items():
            control = self.controls.declared[name]
            if not control.is_option and (slot := self.required_slot(control) if required else self.slot(control)):
                change(slot, value)

    # What every type gets.

    @property
    def name(self) -> str:
        return self.carrier.name

    @property
    def scene(self) -> Scene:
        """The current scene, unless only another one shows it."""
        others = [scene for scene in bpy.data.scenes if scene != current.scene()]
        return next(filter(self.is_in, (current.scene(), *others)), current.scene()) if others else current.scene()

    def is_in(self, scene: Scene) -> bool:
        if isinstance(self.carrier, Object):
            return self.carrier.name in scene.objects
        return self in self.on_scene(scene) or any(self in self.on_object(item) for item in scene.objects)

    def required_slot(self, control: Control[Any]) -> Slot:
        slot = self.slot(control)
        if slot is None:
            raise FireMaterialsError(f"{self.name!r} has no node or modifier that holds {control.name}.")
        return slot

    def __getitem__(self, name: str) -> Any:
        control = self.controls.named(name)
        return self.option(control) if control.is_option else self.required_slot(control).read()

    def values(self) -> dict[str, Any]:
        """Every control that it holds."""
        return {name: self[name] for name, c in self.controls.declared.items() if c.is_option or self.slot(c)}

    def __eq__(self, other: builtins.object) -> bool:
        return isinstance(other, EffectType) and (self.type, self.carrier) == (other.type, other.carrier)

    def __hash__(self) -> int:
        return hash((self.type, self.carrier))
