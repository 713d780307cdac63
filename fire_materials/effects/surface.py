"""An effect that is one layer over the user's materials. Its carrier is the layer's node group."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import bpy

from ..errors import FireMaterialsError
from ..graph.groups import Graph
from ..scene import parts, stamps
from ..scene.slots import RampSlot, Slot, socket_slot
from ..scene.transaction import atomic, on_failure
from ..scene.wrapping import Layer, layers_on
from ..scene.wrapping.copies import plain_surface
from . import placement
from .base import Action, Effect
from .controls import Control, Picture, Ramp


class SurfaceEffect(Effect):
    """A subclass names its `layer_kind` and records its graph. `scene.wrapping` says what that takes and returns."""

    layer_kind: ClassVar[str]
    arguments: ClassVar[tuple[str, ...]] = ("target", "name")
    actions: ClassVar[tuple[Action, ...]] = (
        Action("include_selected", "Add to Selected", "Give the selected objects this same effect", "Objects", "ADD"),
        Action("exclude_selected", "Take off Selected", "Take it off the selected objects only", "Objects", "REMOVE"),
        Action("refresh", "Refresh", "Catch up with rewired materials and moved objects", "Objects", "FILE_REFRESH"),
    )

    @classmethod
    @abstractmethod
    def record(cls, options: Mapping[str, Any]) -> Graph:
        """The layer's graph. Its inputs and outputs are the same for all options."""

    @classmethod
    def material_settings(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {}

    @classmethod
    def images(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """What the graph reads as a `UserImage`, by name."""
        return {name: options[name] for name, c in cls.controls.declared.items() if isinstance(c, Picture)}

    def blank_material(self) -> Any:
        """For a slot that has none."""
        return plain_surface()

    def fit(self) -> None:
        """Runs after its options or its objects change, to bring in line whatever lies outside the layer."""

    @classmethod
    def create(cls, values: dict[str, Any], placement: placement.Placement) -> Self:
        if not placement.target:
            raise FireMaterialsError(f"{cls.type} needs a target: an object, a collection or a list of objects.")
        effect = cls.unattached(values, placement.name or cls.label)
        effect.attach(placement.target)
        return effect

    @classmethod
    def unattached(cls, values: dict[str, Any], name: str) -> Self:
        layer = Layer.create(cls.layer_kind, name, *cls._structure(values))
        effect = cls(layer.tree)
        layer.tree[stamps.KEY]["type"] = cls.type
        effect._store_options(values)
        effect.write(values)
        return effect

    def attach(self, objects: Iterable[Any]) -> None:
        self.notes = self.layer.wrap(objects, self.blank_material)
        self.fit()

    @classmethod
    def on_object(cls, candidate: Any) -> Iterable[Self]:
        return [cls(layer.tree) for layer in layers_on(candidate, cls.layer_kind)]

    @property
    def layer(self) -> Layer:
        return Layer(self._alive())

    @property
    def objects(self) -> list[Any]:
        """Every object that shows it."""
        return self.layer.objects()

    @property
    def object(self) -> Any:
        """The first of its objects."""
        return next(iter(self.objects), None)

    def include(self, target: Any) -> None:
        """Extends it to more objects."""
        with self.editing(), atomic():
            self.attach(placement.resolve({"target": target}).target)

    def exclude(self, target: Any) -> None:
        """Takes it off some of its objects."""
        self._editable()
        leaving = placement.resolve({"target": target}).target
        if set(self.objects) <= set(leaving):
            super().remove()
            return
        self.notes = []
        with self.editing(), atomic():
            notes = self.layer.unwrap(leaving)
            self.fit()
        self.notes = notes + self.notes
        self._tidy()

    def remove(self) -> None:
        """A full copy of a scene shares its materials, and so this effect. The other scene keeps it."""
        own, objects = self.scene, set(self.objects)
        here = objects.intersection(own.objects)
        if any(not (objects - here).isdisjoint(scene.objects) for scene in bpy.data.scenes if scene != own):
            self.leave_scene(here)
        else:
            super().remove()

    def leave_scene(self, objects: set[Any]) -> None:
        """Takes it off its objects in one scene, while it lives on in another."""
        self.exclude(list(objects))

    def include_selected(self) -> None:
        self.include(placement.selected())

    def exclude_selected(self) -> None:
        self.exclude(placement.selected())

    def refresh(self) -> None:
        """Reads the materials again, after their nodes were rewired."""
        with self.editing(), atomic():
            self.layer.refresh()
            self.fit()
        parts.sweep()

    def status(self) -> list[str]:
        active = bpy.context.view_layer.objects.active  # type: ignore[union-attr]
        return ["Material changed: use Objects > Refresh"] if active and self.layer.is_stale_on(active) else []

    def slot(self, control: Control[Any]) -> Slot | None:
        front = self.layer.front
        if isinstance(control, Ramp):
            node = front and front.node_tree.nodes.get(control.name)
            return RampSlot(node) if node else None
        return socket_slot(front, control.label)

    def option(self, control: Control[Any]) -> Any:
        stored = stamps.field(self.carrier, "options").get(control.name)
        return control.default if stored is None else control.restored(stored)

    def restructure(self, options: dict[str, Any]) -> None:
        self.set_options(options)
        self.fit()

    def set_options(self, options: Mapping[str, Any]) -> None:
        values = self.values() | dict(options)
        self.layer.rebuild(*self._structure(values))
        self._store_options(values)
        self.write({name: values[name] for name, c in self.controls.declared.items() if isinstance(c, Ramp)})

    def dismantle(self) -> None:
        self.notes = self.layer.remove()

    @classmethod
    def _structure(cls, values: Mapping[str, Any]) -> tuple[Graph, dict[str, Any], dict[str, Any]]:
        return cls.record(values), cls.images(values), cls.material_settings(values)

    def _store_options(self, values: Mapping[str, Any]) -> None:
        before = dict(stamps.field(self.carrier, "options", {}))
        on_failure(lambda: self.carrier[stamps.KEY].update({"options": before}))
        options = (name for name, control in self.controls.declared.items() if control.is_option)
        stored = {name: values[name] for name in options if values[name] is not None}
        self.carrier[stamps.KEY]["options"] = {n: str(v) if isinstance(v, Path) else v for n, v in stored.items()}
