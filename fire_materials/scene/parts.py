"""Node groups, images and other data that effects are made of: made on demand, swept when unused."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import Image, Material, Mesh, NodeTree, Object

from .. import compat, working_space
from ..errors import FireMaterialsError
from ..graph.groups import Graph
from ..graph.sources import Texture, UserImage
from ..graph.to_nodes import REVISION, TreeWriter, declare_interface
from ..textures import Pixels
from . import drivers, fingerprints, stamps
from .stamps import Field, Record
from .transaction import D, created, on_failure, on_success

# Users come before what they use, so that one pass frees most of a chain.
_COLLECTIONS = ("objects", "lights", "lightprobes", "meshes", "materials", "node_groups", "images")
_OUTPUT_LABELS = compat.ENGINE_TARGETS | {"ALL": "For Exporters"}


class Part(Record):
    """Data that exists only to serve effects, and is deleted when nothing uses it."""

    part = Field(False, "True")
    key = Field[str | None](None, "What it holds, if all effects share it: a hash of its graph, or its file")
    retired = Field(False, "New effects must not use it, since the user has rewired a shared group")
    links = Field[int | None](None, "A shared group's number of links when it was made")
    last_link = Field[str | None](None, "Its last link then")
    uses = Field[str | None](None, "The keys of the groups and images that it uses, one on each line")


def part(data: D) -> D:
    """Marks new data as existing only to serve effects, which lets `sweep` take it."""
    Part(created(data)).start(part=True)
    return data


def copy_as_part(data: D) -> D:
    return part(cast(D, data.copy()))


def new_tree(name: str, tree_type: Any) -> NodeTree:
    """An empty node group, as a part."""
    return part(cast(NodeTree, bpy.data.node_groups.new(name, tree_type)))


def shared(collection: Any, name: str, key: str, make: Callable[[str], D]) -> D:
    """The file's one local part with this key. `make(name)` returns it, already marked with `part`."""

    def matches(data: Any) -> bool:
        return Part(data).key == key and not Part(data).retired and data.library is None and not _lost_a_group(data)

    found = collection.get(name)
    if not matches(found):
        found = next(filter(matches, collection), None)
    if found is None:
        found = make(name)
        Part(found).key = key
    return found


def _lost_a_group(data: Any) -> bool:
    """`retire_if_rewired` sees only what node groups use, not what a material does."""
    nodes = data.node_tree.nodes if data.id_type == "MATERIAL" else ()
    return any(node.type == "GROUP" and node.node_tree is None for node in nodes)


def is_rewired(tree: NodeTree, made: Part) -> bool:
    """Whether a shared group's links differ from those that it was made with, as far as its stamp can tell."""
    count, last = fingerprints.of_links(tree)
    return made.links not in (None, count) or made.last_link not in (None, last)


def retire_if_rewired() -> None:
    """Stops new effects from using the shared groups once the user has rewired or deleted any of them.

    Effects that have those groups keep them, edits and all.
    """
    stamped = ((tree, Part(tree).as_now()) for tree in bpy.data.node_groups if tree.library is None)
    in_use = [(tree, made) for tree, made in stamped if made.uses is not None and not made.retired]
    present = {"", *(made.key for _, made in in_use), *(Part(image).key for image in bpy.data.images)}
    if any(
        made.last_link is None or is_rewired(tree, made) or not present.issuperset(str(made.uses).split("\n"))
        for tree, made in in_use
    ):
        for data in (*bpy.data.node_groups, *bpy.data.materials):
            if Part(data).key and data.library is None:
                Part(data).retired = True


def sweep() -> None:
    """Deletes the parts that nothing uses, once no undoing can need them."""
    on_success(delete_unused)


def delete_unused() -> None:
    while unused := [
        data
        for name in _COLLECTIONS
        for data in getattr(bpy.data, name)
        if not data.users and Part(data).part and data.library is None
    ]:
        bpy.data.batch_remove(unused)


def new_image(name: str, pixels: Pixels) -> Image:
    """A packed float image of data, not colour."""
    image: Any = part(bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True, float_buffer=True))
    image.colorspace_settings.is_data = True
    image.alpha_mode = "CHANNEL_PACKED"
    image.pixels.foreach_set(pixels.astype("float32").ravel())
    image.pack()
    return image


def load_image(path: Path, *, is_data: bool) -> Image:
    """A packed copy of an image file, loaded once while the file stays the same."""

    def load(_: str) -> Image:
        try:
            image = part(bpy.data.images.load(str(path)))
        except RuntimeError as error:
            raise FireMaterialsError(f"Cannot read the image {path}.") from error
        if is_data:
            image.colorspace_settings.is_data = True
        if image.source != "FILE" or not compat.size_of(image)[0]:
            raise FireMaterialsError(f"{path} is not a still image that Blender can read.")
        image.pack()
        return image

    return shared(bpy.data.images, path.name, f"{path} {path.stat().st_mtime_ns} {is_data}", load)


def key_of(graph: Graph, tree_type: str) -> str:
    """The colours in a group are those of one working space."""
    space = "" if working_space.is_rec709() else f" {working_space.to_scene((1, 0, 0))[0]:.3f}"
    return f"{tree_type} {graph!r} {REVISION}{space}"


class Builder:
    """Turns graphs into node trees. `images` holds the user's images by control name."""

    def __init__(self, images: Mapping[str, Any] | None = None) -> None:
        self.images = images or {}

    def group(self, graph: Graph, tree_type: str) -> NodeTree:
        if not graph.is_shareable:
            return self._new_group(graph, tree_type)

        def make(_: str) -> Any:
            tree = self._new_group(graph, tree_type)
            used = (getattr(node, "node_tree", None) or getattr(node, "image", None) for node in tree.nodes)
            count, last = fingerprints.of_links(tree)
            uses = "\n".join(sorted({Part(data).key or "" for data in used if data}))
            Part(tree).update(links=count, last_link=last, uses=uses)
            return tree

        return shared(bpy.data.node_groups, graph.name, key_of(graph, tree_type), make)

    def _new_group(self, graph: Graph, tree_type: Any) -> NodeTree:
        tree = new_tree(graph.name, tree_type)
        tree.description = graph.description.partition("\n")[0]
        declare_interface(tree, graph)
        TreeWriter(tree, graph, self).write()
        return tree

    def image(self, image: Texture | UserImage) -> Image:
        if isinstance(image, UserImage):
            return self.images[image.control]
        return shared(bpy.data.images, image.name, image.name, lambda name: new_image(name, image.generate()))

    def follow_scene(self, socket: Any, path: str) -> None:
        drivers.drive(socket, "default_value", "value", {"value": drivers.Source(None, path)})

    def material(self, graph: Graph, name: str) -> Material:
        """A new material. The graph's outputs are named after the Material Output's sockets."""
        material = part(bpy.data.materials.new(name))
        tree = compat.enable_nodes(material)
        tree.nodes.clear()
        TreeWriter(tree, graph, self).write("ShaderNodeOutputMaterial")
        return material


def shared_material(
    graph: Graph, *, blended: bool = False, finish: Callable[[Material], object] | None = None
) -> Material:
    """The file's one material for a graph that takes all it needs from attributes."""

    def make(name: str) -> Any:
        material = unlit(Builder().material(graph, name))
        material.surface_render_method = "BLENDED" if blended else "DITHERED"
        if finish:
            finish(material)
        return material

    return shared(bpy.data.materials, graph.name, f"{graph!r}{' finished' * bool(finish)}", make)


def unlit(material: Material, *, two_sided: bool = False) -> Material:
    """Sampling many see-through emitters as lights doubles Cycles' time, for no better picture."""
    material.use_backface_culling = not two_sided
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"
    return material


def spare_exporters(material: Material) -> None:
    """Gives each engine an output of its own, and leaves a plain glow on the active one.

    The glTF exporter follows every path back from an emission, which in a fire's nodes takes hours.
    """
    tree: Any = material.node_tree
    outputs = [node for node in tree.nodes if node.type == "OUTPUT_MATERIAL"]
    if len(outputs) != 1 or [socket.name for socket in outputs[0].inputs if socket.is_linked] != ["Surface"]:
        return
    shader, (left, top) = outputs[0].inputs[0].links[0].from_socket, outputs[0].location
    outputs += [tree.nodes.new("ShaderNodeOutputMaterial") for _ in range(2)]
    glow = tree.nodes.new("ShaderNodeEmission")

    def undo() -> None:
        for node in (glow, *outputs[1:]):
            tree.nodes.remove(node)
        outputs[0].target, outputs[0].label = before

    before = outputs[0].target, outputs[0].label
    on_failure(undo)
    glow.inputs[0].default_value, glow.location, glow.select = (
        (*cast(Any, material.diffuse_color)[:3], 1),
        (left, top - 340),
        False,
    )
    places = ((left, top), (left, top - 170), (left + 180, top - 340))
    for node, (target, label), place in zip(outputs, _OUTPUT_LABELS.items(), places, strict=True):
        node.target, node.label, node.location, node.select = target, label, place, False
        tree.links.new(glow.outputs[0] if target == "ALL" else shader, node.inputs[0])
    outputs[-1].is_active_output = True


def user_image(tree: NodeTree | None, control: str) -> Image | None:
    """The image that a generated tree reads for a control, or None where it uses the built-in one."""
    private = (n.node_tree for n in compat.nodes_of(tree) if n.type == "GROUP" and not Part(n.node_tree).key)
    nested = (user_image(inner, control) for inner in private if inner is not None)
    return getattr(tree.nodes.get(control), "image", None) or next(filter(None, nested), None)


def delete_object(item: Object) -> None:
    """Deletes one of our objects when the transaction succeeds. The user's children of it stay where they are."""

    def delete() -> None:
        for child in item.children:
            placed = child.matrix_world.copy()
            child.parent = None
            child.matrix_world = placed
        data = item.data
        bpy.data.objects.remove(item)
        if data is not None and not data.users and stamps.is_stamped(data):
            bpy.data.batch_remove([data])

    # With no stamp, nothing finds it again in the meantime.
    if stamps.is_stamped(item):
        stamps.erase(item)
    on_success(delete)


def carrier_mesh(name: str = "Fire") -> Mesh:
    """Empty, with one material slot, for an object whose modifier makes the geometry.

    Were it shared, each new user would make Blender run every other's modifier again.
    """
    mesh = part(bpy.data.meshes.new(name))
    mesh.materials.append(None)
    return mesh
