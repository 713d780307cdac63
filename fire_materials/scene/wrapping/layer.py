"""One layer: a node group that holds the controls, and the materials that it wraps."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import bpy
from bpy.types import Material, NodeTree, Object

from ... import compat
from ...errors import FireMaterialsError
from ...graph.groups import Graph, label_of
from ...graph.to_nodes import TreeWriter, declare_interface
from .. import linking, looking, notes, parts
from ..transaction import assign, on_failure, on_success
from . import copies, outputs, stack, taps
from .channels import CHANNELS
from .holders import modifier_inputs, slots_by_material, slots_of
from .kinds import LayerKind
from .marks import Feeds, LayerGroup, StandIn

_SHADER = "ShaderNodeTree"


class NoSurfaceError(FireMaterialsError):
    """None of the targets has anything that a layer could lie on."""


def can_wrap(item: Object) -> bool:
    """Whether it has a surface, and one that is not the workings of another effect."""
    has_surface = item.type in ("MESH", "CURVE", "SURFACE", "FONT", "META")
    return has_surface and (not parts.Part(item.data).part or bool(modifier_inputs(item)))


def layers_on(item: Object, kind: LayerKind) -> list["Layer"]:
    """The layers of one kind that an object shows."""
    trees = (stack.layers_of(slot.material).get(kind.name) for slot in slots_of(item))
    return [Layer(tree) for tree in dict.fromkeys(trees) if tree is not None]


def layer_groups(kind: LayerKind | None = None) -> list[NodeTree]:
    """The node groups of the file's layers that are in use: all, or those of one kind."""
    found = ((tree, LayerGroup(tree).kind) for tree in bpy.data.node_groups if tree.users)
    return [tree for tree, name in found if name is not None and (kind is None or name == kind.name)]


def broken_materials() -> list[Material]:
    return [material for material in bpy.data.materials if linking.is_own(material) and stack.is_broken(material)]


def mend() -> None:
    """Frees the materials of layers whose node group the user has deleted."""
    broken = broken_materials()
    for material in broken:
        stack.restack(material, stack.layers_of(material))
    if broken:
        copies.settle()


@looking.once
def _materials_by_layer() -> dict[NodeTree, list[Material]]:
    found = defaultdict(list)
    for material in bpy.data.materials:
        for tree in stack.layers_of(material).values():
            found[tree].append(material)
    return found


@looking.once
def _objects_with_slots() -> list[tuple[Object, list[Material | None]]]:
    return [(item, [slot.material for slot in slots]) for item in bpy.data.objects if (slots := slots_of(item))]


@looking.once
def _objects_showing(tree: NodeTree) -> list[Object]:
    materials = set(_materials_by_layer().get(tree, ()))
    return [item for item, shown in _objects_with_slots() if not materials.isdisjoint(shown)]


class Layer:
    """A handle on `tree`, which is a part: it is swept once no material uses it."""

    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree

    @classmethod
    def create(
        cls,
        kind: LayerKind,
        name: str,
        graph: Graph,
        images: Mapping[str, Any] | None = None,
        material_settings: Mapping[str, Any] | None = None,
    ) -> "Layer":
        """`material_settings` hold while it wraps a material.

        The graph's "Displacement" is used only if they name a `displacement_method`.
        """
        channels = [port for port in graph.ports if port.name in CHANNELS]
        holder = Graph(name, graph.description, channels, lambda inputs: graph(**inputs))
        tree = parts.new_tree(name, _SHADER)
        LayerGroup(tree).update(kind=kind.name, material=dict(material_settings or {}))
        declare_interface(tree, holder)
        TreeWriter(tree, holder, parts.Builder(images)).write()
        return cls(tree)

    @property
    def kind(self) -> str:
        return str(LayerGroup(self.tree).kind)

    @property
    def controls_node(self) -> Any:
        """The node whose sockets are the controls, or None if the user has deleted it."""
        groups = (node for node in compat.nodes_of(self.tree) if node.type == "GROUP")
        return next((node for node in groups if parts.Part(node.node_tree).part), None)

    def materials(self) -> list[Material]:
        return list(_materials_by_layer().get(self.tree, ()))

    def objects(self) -> list[Object]:
        return list(_objects_showing(self.tree))

    def wrap(self, objects: Iterable[Object], blank: Callable[[], Any] = copies.plain_surface) -> None:
        """Wraps all the objects' materials.

        `blank` makes the material for empty slots, as a part. A material keeps a layer of this kind that it has.
        """
        targets = _editable(objects)
        skipped: list[Any] = []
        unfit: list[str] = []

        def is_free(material: Material) -> bool:
            if (present := stack.layers_of(material).get(self.kind)) not in (None, self.tree):
                skipped.append(present)
            elif present is None and (reason := outputs.obstacle(material)):
                unfit.append(f"The material {material.name!r} {reason}.")
                return False
            return present is None

        for material in copies.own_materials(targets, is_free, self.kind.title(), blank):
            stack.restack(material, stack.layers_of(material) | {self.kind: self.tree})
        if skipped and not self.materials():
            raise FireMaterialsError(f"The target already has {skipped[0].name!r}. Change or remove that.")
        if not self.materials():
            raise NoSurfaceError(next(iter(unfit), "The target has no faces."))
        notes.tell(*(f"{text} It is left as it is." for text in unfit))
        on_success(lambda: copies.drop_idle_swaps(targets))
        if skipped:
            notes.tell(f"Materials that already have {skipped[0].name!r} keep it.")

    def unwrap(self, objects: Iterable[Object]) -> None:
        """Takes it off some objects only."""
        targets, mine = _editable(objects), set(self.materials())
        self.uncover(targets, keep_edited=True)
        for material in copies.own_materials(targets, mine.__contains__, "Copy"):
            self._take_out(material)
        on_success(copies.settle)

    def remove(self) -> None:
        """Takes it out of every material, and restores the slots."""
        self.uncover(self.objects(), keep_edited=True)
        for material in self.materials():
            self._take_out(material)
        on_success(copies.settle)

    def rebuild(
        self, graph: Graph, images: Mapping[str, Any] | None = None, material_settings: Mapping[str, Any] | None = None
    ) -> None:
        """Swaps in a graph with the same inputs and outputs. The controls keep their values and keyframes."""
        if self.controls_node is None:
            raise FireMaterialsError(f"The node group {self.tree.name!r} no longer holds its controls.")
        assign(self.controls_node, "node_tree", parts.Builder(images).group(graph, _SHADER))
        if LayerGroup(self.tree).material != (material_settings or {}):
            # Recorded first, this runs last: once the old settings are back in the stamp.
            on_failure(self.refresh)
            LayerGroup(self.tree).material = dict(material_settings or {})
            self.refresh()

    def cover(self, make: Callable[[], Any]) -> None:
        """Shows a new part from `make` in place of each material, for as long as this layer stays."""
        for material, slots in slots_by_material(self.objects()).items():
            layers = stack.layers_of(material)
            # Without its own material a stack would have no holes.
            is_stack = bool(modifier_inputs(slots[0].id_data))
            if not is_stack and layers.get(self.kind) == self.tree and StandIn(material).covers is None:
                cover = copies.stand_in(make(), material, slots)
                StandIn(cover).covers = self.kind
                stack.restack(cover, layers)

    def uncover(self, objects: Iterable[Object], *, keep_edited: bool = False) -> None:
        for cover, slots in slots_by_material(objects).items():
            original, layers = StandIn(cover).original, stack.layers_of(cover)
            is_ours = StandIn(cover).covers == self.kind and layers.get(self.kind) == self.tree
            if is_ours and original and not (keep_edited and copies.is_edited(cover, original)):
                stack.restack(original, layers)
                copies.withdraw(cover, slots)

    def alone_on_copy_of(self, material: Material) -> Material:
        """A new part, which has this layer and no other."""
        copy = parts.copy_as_part(material)
        copy.name, copy.use_fake_user = f"{material.name} {self.kind.title()}", False
        stack.restack(copy, {self.kind: self.tree})
        return copy

    def given(self, material: Material, channel: str) -> Any:
        """What the material's own nodes give this layer: a constant, or None if it varies."""
        node = next(node for node in stack.layer_nodes(material) if node.node_tree == self.tree)
        socket, links = node.inputs.get(label_of(channel)), Feeds(node.id_data).links
        if socket is None:
            return CHANNELS[channel].default
        while socket in links and LayerGroup(getattr(links[socket].from_node, "node_tree", None)).kind:
            socket = links[socket].from_node.inputs[socket.name]
        return None if socket in links else taps.constant(socket)

    def reads(self, channel: str) -> bool:
        """Whether any material that shows gives it a map for this channel."""
        shown = slots_by_material(self.objects())
        nodes = (node for material in shown for node in stack.layer_nodes(material) if node.node_tree == self.tree)
        return any(node.inputs[label_of(channel)].is_linked for node in nodes)

    def rewired(self) -> list[Material]:
        """The materials whose nodes the user has changed since they were read."""
        return [material for material in self.materials() if linking.is_own(material) and stack.is_stale(material)]

    def read_rewired(self) -> None:
        for material in self.rewired():
            stack.restack(material, stack.layers_of(material))

    def bare_slots(self, item: Object) -> int:
        """How many of an object's slots lack it."""
        return sum(self.tree not in stack.layers_of(slot.material).values() for slot in slots_of(item))

    def refresh(self) -> None:
        """Reads the materials' inputs again."""
        for material in self.materials():
            stack.restack(material, stack.layers_of(material))

    def _take_out(self, material: Material) -> None:
        stack.restack(material, {kind: tree for kind, tree in stack.layers_of(material).items() if tree != self.tree})


def _editable(objects: Iterable[Object]) -> list[Object]:
    given = list(objects)
    targets = list(filter(can_wrap, given))
    instances = [
        f"{item.name!r} is an instance, and has no materials of its own. Choose its collection "
        f"{item.instance_collection.name!r} for all its instances, or use Make Instances Real first."
        for item in given
        if item.instance_type == "COLLECTION" and item.instance_collection
    ]
    if not targets:
        raise NoSurfaceError(next(iter(instances), "The target has no surface. Choose a mesh, a curve or text."))
    notes.tell(*instances[:1])
    for item in targets:
        if not item.is_editable:
            raise FireMaterialsError(f"{item.name!r} is linked from another file. Make it local, or override it.")
    return targets
