"""The Blender data of one stack: a modifier, its material, and the stamp on the object."""

from typing import Any

from ...scene import stamps
from ...scene.transaction import created, on_failure
from ..modifiers import Body
from . import geometry, material
from .controls import MOST_LAYERS
from .geometry import Base
from .material import Images


class Stack(Body):
    @classmethod
    def attach(cls, carrier: Any, base: Base, **fields: Any) -> None:
        """`fields` go into the object's stamp."""
        stamps.stamp(carrier, base=base.value)
        on_failure(lambda: carrier.pop(stamps.KEY))
        stack = cls(carrier)
        stack.record(**fields)
        stack.modifier = carrier.modifiers.new("Layered Planes", "NODES")
        on_failure(lambda: carrier.modifiers.remove(stack.modifier))
        # The count is live, so Cycles is made ready for the most there can be, on both sides of a tube.
        stack.use(geometry.graph(base), layers=2 * MOST_LAYERS)

    def detach(self) -> None:
        if self.modifier is not None:
            self._forget_animation(self.modifier.path_from_id())
            # Blender 5.2 goes on counting a removed modifier as a user of its inputs.
            for name in ("material", "slice_spacing"):
                self._required(name).write(None)
            self.carrier.modifiers.remove(self.modifier)
        del self.carrier[stamps.KEY]

    def _forget_animation(self, path: str) -> None:
        animation = self.carrier.animation_data
        if animation is None:
            return
        owners = [animation.drivers]
        if animation.action and animation.action.users == 1:
            strips = (strip for layer in animation.action.layers for strip in layer.strips)
            owners += [bag.fcurves for strip in strips if (bag := strip.channelbag(animation.action_slot))]
        for curves in owners:
            for curve in [curve for curve in curves if curve.data_path.startswith(path)]:
                curves.remove(curve)
        if len(owners) > 1 and not any(map(len, owners[1:])) and len(animation.action.slots) == 1:
            animation.action = None

    @property
    def base(self) -> Base:
        return Base(self.recorded("base"))

    def recorded(self, name: str, default: Any = None) -> Any:
        return stamps.field(self.carrier, name, default)

    def record(self, **fields: Any) -> None:
        """A field of None is dropped."""
        before = self.carrier[stamps.KEY].to_dict()
        on_failure(lambda: self.carrier.__setitem__(stamps.KEY, before))
        self.carrier[stamps.KEY] = {name: value for name, value in (before | fields).items() if value is not None}

    def set_inputs(self, **values: Any) -> None:
        for name, value in values.items():
            self.set(name, value)

    @property
    def images(self) -> Images | None:
        return self.get("material") and material.images_of(self.get("material"))

    def show(self, images: Images) -> None:
        """Keeps the user's edits to the material, and leaves duplicates as they were."""
        self.set("image_size", (*stamps.field(images.color, "size"), 1))
        if self.images is None:
            self.set("material", material.create(images, self.carrier.name))
            return
        if self.get("material").users > 1:
            self.set("material", created(self.get("material").copy()))
        material.set_images(self.get("material"), images)
