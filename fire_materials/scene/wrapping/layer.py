"""One layer: a node group that holds the controls, and the materials that it wraps."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import bpy

from ...errors import FireMaterialsError
from ...graph.groups import Graph, label_of
from ...graph.to_nodes import TreeWriter, declare_interface
from .. import linking, parts, stamps
from ..transaction import assign, on_failure
from . import copies, stack
from .channels import CHANNELS
from .holders import ModifierInput, modifier_inputs, slots_by_material, slots_of

_SHADER = "ShaderNodeTree"


def can_wrap(item: Any) -> bool:
    """Whether it has a surface, and one that is not the workings of another effect."""
    has_surface = item.type in ("MESH", "CURVE", "SURFACE", "FONT", "META")
    return has_surface and (not stamps.field(item.data, "part") or bool(modifier_inputs(item)))


def layers_on(item: Any, kind: str) -> list["Layer"]:
    """The layers of one kind that an object shows."""
    trees = (stack.layers_of(slot.material).get(kind) for slot in slots_of(item))
    return [Layer(tree) for tree in dict.fromkeys(trees) if tree is not None]


def mend() -> list[str]:
    """Frees the materials of layers whose node group the user has deleted. Returns what to tell the user."""
    broken = [material for material in bpy.data.materials if linking.is_own(material) and stack.is_broken(material)]
    for material in broken:
        stack.restack(material, stack.layers_of(material))
    return copies.settle() if broken else []


class Layer:
    """A handle on `tree`, which is a part: it is swept once no material uses it."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    @classmethod
    def create(
        cls,
        kind: str,
        name: str,
        graph: Graph,
        images: Mapping[str, Any] | None = None,
        material_settings: Mapping[str, Any] | None = None,
    ) -> "Layer":
        """`kind` is one of `STACK`. `material_settings` hold while it wraps a material.

        The graph's "Displacement" is used only if they name a `displacement_method`.
        """
        channels = [port for port in graph.ports if port.name in CHANNELS]
        holder = Graph(name, graph.description, channels, lambda inputs: graph(**inputs))
        tree = bpy.data.node_groups.new(name, _SHADER)  # type: ignore[arg-type]
        parts.part(tree, layer=kind, material=dict(material_settings or {}))
        declare_interface(tree, holder)
        TreeWriter(tree, holder, parts.Builder(images)).write()
        return cls(tree)

    @property
    def kind(self) -> str:
        return stamps.field(self.tree, "layer")

    @property
    def front(self) -> Any:
        """The node whose sockets are the controls, or None if the user has deleted it."""
        groups = (node for node in self.tree.nodes if node.type == "GROUP")
        return next((node for node in groups if stamps.field(node.node_tree, "part")), None)

    def materials(self) -> list[Any]:
        return [m for m in bpy.data.materials if stack.layers_of(m).get(self.kind) == self.tree]

    def objects(self) -> list[Any]:
        materials = set(self.materials())
        return [o for o in bpy.data.objects if any(slot.material in materials for slot in slots_of(o))]

    def wrap(self, objects: Iterable[Any], blank: Callable[[], Any] = copies.plain_surface) -> list[str]:
        """Wraps all the objects' materials, and returns what to tell the user.

        `blank` makes the material for empty slots, as a part. A material keeps a layer of this kind that it has.
        """
        targets = _editable(objects)
        skipped: list[Any] = []

        def is_free(material: Any) -> bool:
            if (present := stack.layers_of(material).get(self.kind)) not in (None, self.tree):
                skipped.append(present)
            return present is None

        for material in copies.own_materials(targets, is_free, self.kind.title(), blank):
            stack.restack(material, stack.layers_of(material) | {self.kind: self.tree})
        if skipped and not self.materials():
            raise FireMaterialsError(f"The target already has {skipped[0].name!r}. Change or remove that.")
        return [f"Materials that already have {skipped[0].name!r} keep it."] if skipped else []

    def unwrap(self, objects: Iterable[Any]) -> list[str]:
        """Takes it off some objects only."""
        targets, mine = _editable(objects), set(self.materials())
        self.uncover(targets, keep_edited=True)
        for material in copies.own_materials(targets, mine.__contains__, "Copy"):
            self._take_out(material)
        return copies.settle()

    def remove(self) -> list[str]:
        """Takes it out of every material, and restores the slots. Returns what to tell the user."""
        self.uncover(self.objects(), keep_edited=True)
        for material in self.materials():
            self._take_out(material)
        return copies.settle()

    def rebuild(
        self, graph: Graph, images: Mapping[str, Any] | None = None, material_settings: Mapping[str, Any] | None = None
    ) -> None:
        """Swaps in a graph with the same inputs and outputs. The controls keep their values and keyframes."""
        if self.front is None:
            raise FireMaterialsError(f"The node group {self.tree.name!r} no longer holds its controls.")
        assign(self.front, "node_tree", parts.Builder(images).group(graph, _SHADER))
        before = stamps.field(self.tree, "material").to_dict()
        if before != (material_settings or {}):
            self._ask(material_settings or {})
            on_failure(lambda: self._ask(before))

    def cover(self, make: Callable[[], Any]) -> None:
        """Shows a new part from `make` in place of each material, for as long as this layer stays."""
        for material, slots in slots_by_material(self.objects()).items():
            layers = stack.layers_of(material)
            # Without its own material a stack would have no holes.
            is_stack = isinstance(slots[0], ModifierInput)
            if not is_stack and layers.get(self.kind) == self.tree and stamps.field(material, "covers") is None:
                cover = copies.stand_in(make(), material, slots)
                cover[stamps.KEY]["covers"] = self.kind
                stack.restack(cover, layers)

    def uncover(self, objects: Iterable[Any], *, keep_edited: bool = False) -> None:
        for cover, slots in slots_by_material(objects).items():
            original, layers = stamps.field(cover, "original"), stack.layers_of(cover)
            is_ours = stamps.field(cover, "covers") == self.kind and layers.get(self.kind) == self.tree
            if is_ours and not (keep_edited and copies.is_edited(cover, original)):
                stack.restack(original, layers)
                copies.withdraw(cover, slots)

    def reads(self, channel: str) -> bool:
        """Whether any material that shows gives it a map for this channel."""
        shown = slots_by_material(self.objects())
        nodes = (node for material in shown for node in stack.layer_nodes(material) if node.node_tree == self.tree)
        return any(node.inputs[label_of(channel)].is_linked for node in nodes)

    def is_stale_on(self, item: Any) -> bool:
        """Whether the user has rewired one of the object's materials, so that `refresh` has work to do."""
        materials = (slot.material for slot in slots_of(item))
        return any(stack.is_stale(m) for m in materials if self.tree in stack.layers_of(m).values())

    def refresh(self) -> None:
        """Reads the materials' inputs again."""
        for material in self.materials():
            stack.restack(material, stack.layers_of(material))

    def _ask(self, material_settings: Mapping[str, Any]) -> None:
        self.tree[stamps.KEY]["material"] = dict(material_settings)
        self.refresh()

    def _take_out(self, material: Any) -> None:
        stack.restack(material, {kind: tree for kind, tree in stack.layers_of(material).items() if tree != self.tree})


def _editable(objects: Iterable[Any]) -> list[Any]:
    targets = list(filter(can_wrap, objects))
    if not targets:
        raise FireMaterialsError("The target has no surface. Choose a mesh, a curve or text.")
    for item in targets:
        if not item.is_editable:
            raise FireMaterialsError(f"{item.name!r} is linked from another file. Make it local, or override it.")
    return targets
