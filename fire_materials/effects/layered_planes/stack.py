"""The Blender data of one stack: a modifier, its material, and a record on the object."""

from typing import Any

from ...errors import FireMaterialsError
from ...graph.groups import label_of
from ...scene import parts, stamps
from ...scene.slots import PropertySlot, change, modifier_slot
from ...scene.transaction import created, on_failure
from . import geometry, material
from .controls import MOST_LAYERS
from .geometry import Base
from .material import Images

_RECORD = "layered_planes"


def modifier_of(carrier: Any) -> Any:
    modifiers = (modifier for modifier in carrier.modifiers if modifier.type == "NODES")
    return next((modifier for modifier in modifiers if stamps.field(modifier.node_group, "base")), None)


def is_stack(candidate: Any) -> bool:
    return stamps.field(candidate, _RECORD) is not None


class Stack:
    """The record is one field of the object's stamp, which it may share with other effects."""

    def __init__(self, carrier: Any) -> None:
        self.carrier = carrier

    @classmethod
    def attach(cls, carrier: Any, base: Base) -> "Stack":
        tree = parts.Builder().group(geometry.graph(base), "GeometryNodeTree")
        # The count is live, so Cycles is made ready for the most there can be, on both sides of a tube.
        tree[stamps.KEY].update({"base": base.value, "layers": 2 * MOST_LAYERS})
        stack = cls(carrier)
        if stamps.KEY not in carrier:
            stamps.stamp(carrier)
        carrier[stamps.KEY][_RECORD] = {"base": base.value}
        on_failure(stack.detach)
        carrier.modifiers.new("Layered Planes", "NODES").node_group = tree
        return stack

    def detach(self) -> None:
        if modifier := modifier_of(self.carrier):
            self._forget_animation(modifier.path_from_id())
            # Blender 5.2 goes on counting a removed modifier as a user of its inputs.
            self.input("material").write(None)
            self.carrier.modifiers.remove(modifier)
        stamp = self.carrier[stamps.KEY]
        del stamp[_RECORD]
        if list(stamp) == ["format"]:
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

    @property
    def base(self) -> Base:
        return Base(self.get("base"))

    def get(self, name: str, default: Any = None) -> Any:
        return stamps.field(self.carrier, _RECORD).get(name, default)

    def record(self, **fields: Any) -> None:
        """A field of None is dropped."""
        stamp = self.carrier[stamps.KEY]
        before = stamp[_RECORD].to_dict()
        on_failure(lambda: stamp.update({_RECORD: before}))
        stamp[_RECORD] = {name: value for name, value in (before | fields).items() if value is not None}

    def input(self, name: str) -> PropertySlot:
        slot = modifier_slot(modifier_of(self.carrier), label_of(name))
        if slot is None:
            raise FireMaterialsError(f"{self.carrier.name!r} no longer has its Layered Planes modifier.")
        return slot

    def set_inputs(self, **values: Any) -> None:
        for name, value in values.items():
            change(self.input(name), value)

    @property
    def material(self) -> Any:
        return self.input("material").read()

    @property
    def images(self) -> Images | None:
        return self.material and material.images_of(self.material)

    def show(self, images: Images) -> None:
        """Keeps the user's edits to the material, and leaves duplicates as they were."""
        if self.images is None:
            self.set_inputs(material=material.create(images, self.carrier.name))
            return
        if self.material.users > 1:
            self.set_inputs(material=created(self.material.copy()))
        material.set_images(self.material, images)
