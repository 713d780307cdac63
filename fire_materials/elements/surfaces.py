"""An effect that is one layer over the user's materials. Its carrier is the layer's node group."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import bpy
from bpy.types import Material, Object

from ..core import edits, targets
from ..core.abilities import Reach, Whereabouts
from ..core.contract import EffectType
from ..core.controls import Control, Picture, Ramp
from ..core.derived import Derived
from ..core.effect import Action, Effect, editing
from ..core.placement import Placement
from ..errors import FireMaterialsError
from ..graph.groups import Graph
from ..scene import current
from ..scene.slots import RampSlot, Slot, socket_slot
from ..scene.stamps import Carrier, Field, Record
from ..scene.wrapping import Layer, LayerKind, layers_on
from ..scene.wrapping.copies import plain_surface

S = TypeVar("S", bound="SurfaceType", covariant=True)


class SurfaceOptions(Record):
    """The layer that carries a puddle effect or a toon surface."""

    options = Field[dict[str, Any]]({}, "Its options. An image is held as itself, and a folder as its path")


class SurfaceEffect(Effect[S]):
    @property
    def objects(self) -> list[Object]:
        """Every object that shows it."""
        return self.built.objects

    @editing
    def include(self, target: Any) -> None:
        """Extends it to more objects."""
        self.built.attach(targets.resolve(target, self.built.reach))

    @editing
    def exclude(self, target: Any) -> None:
        """Takes it off some of its objects."""
        edits.release(type(self.built))
        self.built.detach(set(targets.resolve(target, self.built.reach)))

    @Action("Add to Selected", "Give the selected objects this same effect", "Objects", "ADD")
    def include_selected(self) -> None:
        self.include(current.selected())

    @Action("Take off Selected", "Take it off the selected objects only", "Objects", "REMOVE")
    def exclude_selected(self) -> None:
        self.exclude(current.selected())

    @editing
    def refresh(self) -> None:
        """Catches up at once with rewired or replaced materials, and with edited objects."""
        self.built.layer.refresh()
        self.built.attach_again()


def _read_rewired(effect: "SurfaceType") -> None:
    effect.layer.read_rewired()
    effect.refit()


WIRING = Derived(
    "wiring", lambda effect: effect.layer.materials(), _read_rewired,
    is_stale=lambda effect: bool(effect.layer.rewired()), is_slow=True,
)  # fmt: skip
OBJECTS = Derived(
    "objects", lambda effect: effect.watched(), lambda effect: effect.attach_again(),
    state=lambda effect: effect.state(), is_slow=True, is_made_on_adding=True,
)  # fmt: skip


class SurfaceType(EffectType):
    """A subclass declares its `layer_kind` and records its graph. `scene.wrapping` says what that takes and returns."""

    layer_kind: ClassVar[LayerKind]
    handle = SurfaceEffect
    arguments: ClassVar[tuple[str, ...]] = ("target", "name")
    reach = Reach.PARTS
    derived: ClassVar[tuple[Derived, ...]] = (WIRING, OBJECTS)

    @classmethod
    @abstractmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
        """The layer's graph. Its inputs and outputs are the same for all options."""

    @classmethod
    def material_settings(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {}

    @classmethod
    def images(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """What the graph reads as a `UserImage`, by name."""
        return {name: options[name] for name, c in cls.controls.declared.items() if isinstance(c, Picture)}

    def blank_material(self) -> Material:
        """For a slot that has none."""
        return plain_surface()

    def fit(self) -> None:
        """Runs after its options or its objects change, to bring in line whatever lies outside the layer."""

    def watched(self) -> list[Any]:
        """The data-blocks that `state` reads, if an edit of them can change it."""
        return []

    def state(self) -> object:
        """All that `fit` goes by."""
        return sorted(map(self.layer.bare_slots, self.objects))

    def take_off_everything(self) -> None:
        self.layer.remove()

    def leave_scene(self, objects: set[Object]) -> None:
        """Takes it off its objects in one scene, while it lives on in another."""
        self.detach(objects)

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        if not placement.target:
            raise FireMaterialsError(f"{cls.type} needs a target: an object, a collection or a list of objects.")
        effect = cls.unattached(values, placement.name or cls.label)
        effect.attach(placement.target)
        return effect

    @classmethod
    def unattached(cls, values: dict[str, Any], name: str) -> Self:
        effect = cls(Layer.create(cls.layer_kind, name, *cls._structure(values)).tree)
        Carrier(effect.carrier).type = cls.type
        effect._store_options(values)
        effect.write(values)
        return effect

    def attach(self, objects: Iterable[Object]) -> None:
        self.layer.wrap(objects, self.blank_material)
        self.refit()

    def attach_again(self) -> None:
        self.attach([item for item in self.objects if item.is_editable])

    def refit(self) -> None:
        self.fit()
        OBJECTS.record(self)

    def abandon(self) -> None:
        """A material that the user keeps for later keeps its layer too."""
        is_kept = any(material.use_fake_user or material.asset_data for material in self.layer.materials())
        if not (is_kept or any(item.users for item in self.objects)):
            self.take_off_everything()

    def detach(self, objects: set[Object]) -> None:
        if objects.issuperset(self.objects):
            self.take_off_everything()
        else:
            self.layer.unwrap(objects)
            self.refit()

    def dismantle(self) -> None:
        """A full copy of a scene shares its materials, and so this effect. The other scene keeps it."""
        own, objects = current.scene(), set(self.objects)
        here = objects.intersection(own.objects)
        if any(not (objects - here).isdisjoint(scene.objects) for scene in bpy.data.scenes if scene != own):
            self.leave_scene(here)
        else:
            self.take_off_everything()

    @classmethod
    def on_object(cls, candidate: Object) -> Iterable[Self]:
        return [cls(layer.tree) for layer in layers_on(candidate, cls.layer_kind)]

    @property
    def layer(self) -> Layer:
        return Layer(self.carrier)

    @property
    def objects(self) -> list[Object]:
        return self.layer.objects()

    @property
    def object(self) -> Object | None:
        return next(iter(self.objects), None)

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self.objects)

    def slot(self, control: Control[Any]) -> Slot | None:
        holder = self.layer.controls_node
        if isinstance(control, Ramp):
            node = holder and holder.node_tree.nodes.get(control.name)
            return RampSlot(node) if node else None
        return socket_slot(holder, control.label)

    def option(self, control: Control[Any]) -> Any:
        stored = SurfaceOptions(self.carrier).options.get(control.name)
        return control.default if stored is None else control.restored(stored)

    def restructure(self, options: dict[str, Any]) -> None:
        self.set_options(options)
        self.refit()

    def set_options(self, options: Mapping[str, Any]) -> None:
        values = self.values() | dict(options)
        self.layer.rebuild(*self._structure(values))
        self._store_options(values)
        self.write({name: values[name] for name, c in self.controls.declared.items() if isinstance(c, Ramp)})

    @classmethod
    def _structure(cls, values: Mapping[str, Any]) -> tuple[Graph, dict[str, Any], dict[str, Any]]:
        return cls.graph(values), cls.images(values), cls.material_settings(values)

    def _store_options(self, values: Mapping[str, Any]) -> None:
        options = {name: values[name] for name, control in self.controls.declared.items() if control.is_option}
        stored = {name: str(value) if isinstance(value, Path) else value for name, value in options.items()}
        SurfaceOptions(self.carrier).options = {name: value for name, value in stored.items() if value is not None}
