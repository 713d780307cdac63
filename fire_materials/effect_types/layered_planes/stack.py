"""The Blender data of one stack: a modifier, its material, and the stamp on the object."""

from typing import Any

from bpy.types import Image, Object

from ...elements.modifiers import EffectModifier
from ...scene import animation, modifiers, stamps
from ...scene.stamps import Field, Record
from ...scene.transaction import created, on_success
from . import geometry, material
from .controls import MOST_LAYERS
from .geometry import Base
from .material import ColorMap, Images


class StackRecord(Record):
    """An object that carries layered planes."""

    base = Field("", "What the layers are made on: a new plane, the object's own surface, or a baked model")
    pattern = Field("", "The option `pattern`")
    image = Field[Image | None](None, "The option `image`")
    resolution = Field[str | None](None, "The option `resolution`")
    bake = Field[str | None](None, "The option `bake`")
    hidden = Field(0, "How it was hidden for its plain copy: 1 in renders, plus 2 in the viewport")
    triangles = Field[int | None](None, "The baked model's triangles")
    typical_gap = Field(1.0, "The usual gap between its slices, as a multiple of an even one")
    thickness = Field(1.0, "The baked model's thickness")


class Stack(EffectModifier):
    @classmethod
    def attach(cls, carrier: Object, base: Base, **options: Any) -> None:
        stack = cls(carrier)
        stack.record.update(base=base.value, **options)
        # The count is live, so Cycles is made ready for the most there can be, on both sides of a tube.
        stack.use(geometry.graph(base), layers=2 * MOST_LAYERS, name="Layered Planes")

    def detach(self) -> None:
        if self.modifier is not None:
            path = self.modifier.path_from_id()
            on_success(lambda: animation.delete_curves(self.carrier, path))
            modifiers.remove(self.modifier)
        stamps.erase(self.carrier)

    @property
    def record(self) -> StackRecord:
        return StackRecord(self.carrier)

    @property
    def base(self) -> Base:
        return Base(self.record.base)

    def set_inputs(self, **values: Any) -> None:
        for name, value in values.items():
            self.set(name, value)

    @property
    def images(self) -> Images | None:
        return self.get("material") and material.images_of(self.get("material"))

    def show(self, images: Images) -> None:
        """Keeps the user's edits to the material, and leaves duplicates as they were."""
        self.set("image_size", (*ColorMap(images.color).size, 1))
        if self.images is None:
            self.set("material", material.create(images, self.carrier.name))
            return
        if self.get("material").users > 1:
            self.set("material", created(self.get("material").copy()))
        material.set_images(self.get("material"), images)
