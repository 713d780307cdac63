"""Node groups, images and other data that effects are made of: made on demand, swept when unused."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import bpy

from .. import compat
from ..errors import FireMaterialsError
from ..graph.groups import Graph
from ..graph.sources import Texture, UserImage
from ..graph.to_nodes import REVISION, TreeWriter, declare_interface
from ..textures import Pixels
from . import stamps
from .transaction import created, when_settled

# Users come before what they use, so that one pass frees most of a chain.
_COLLECTIONS = ("objects", "lights", "meshes", "materials", "node_groups", "images")

RETIRED = "retired"
"""The key of a part that new effects must not use."""


def part(data: Any, **fields: Any) -> Any:
    """Marks new data as existing only to serve effects, which lets `sweep` take it."""
    stamps.stamp(created(data), part=True, **fields)
    return data


def shared(collection: Any, name: str, key: str, make: Callable[[str], Any]) -> Any:
    """The file's one local part with this key. `make(name)` returns it, already marked with `part`."""

    def matches(data: Any) -> bool:
        return stamps.field(data, "key") == key and data.library is None and not _lost_a_group(data)

    found = collection.get(name)
    if not matches(found):
        found = next(filter(matches, collection), None)
    if found is None:
        found = make(name)
        found[stamps.KEY]["key"] = key
    return found


def _lost_a_group(data: Any) -> bool:
    """`retire_if_damaged` sees only what node groups use, not what a material does."""
    nodes = data.node_tree.nodes if data.id_type == "MATERIAL" else ()
    return any(node.type == "GROUP" and node.node_tree is None for node in nodes)


def _key_list(used: Iterable[Any]) -> str:
    return "\n".join({stamps.field(data, "key", "") for data in used})


def _is_checked(tree: Any) -> bool:
    return stamps.field(tree, "uses") is not None and tree.library is None


def retire_if_damaged() -> None:
    """Stops new effects from using the shared groups once the user has rewired or deleted any of them.

    Effects that have those groups keep them, edits and all.
    """
    marks = [(tree, tree[stamps.KEY]) for tree in bpy.data.node_groups if _is_checked(tree)]
    present = {"", *(mark.get("key") for _, mark in marks), *(stamps.field(image, "key") for image in bpy.data.images)}
    if any(
        len(tree.links) != mark["links"] or not present.issuperset(mark["uses"].split("\n")) for tree, mark in marks
    ):
        for data in (*bpy.data.node_groups, *bpy.data.materials):
            if stamps.field(data, "key") and data.library is None:
                data[stamps.KEY]["key"] = RETIRED
                data[stamps.KEY].pop("uses", None)


def sweep() -> None:
    """Deletes the parts that nothing uses, once no undoing can need them."""
    when_settled(_delete_unused)


def _delete_unused() -> None:
    while unused := [
        data
        for name in _COLLECTIONS
        for data in getattr(bpy.data, name)
        if not data.users and stamps.field(data, "part") and data.library is None
    ]:
        bpy.data.batch_remove(unused)


def new_image(name: str, pixels: Pixels) -> Any:
    """A packed float image of data, not colour."""
    image: Any = part(bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True, float_buffer=True))
    image.colorspace_settings.name = "Non-Color"
    image.alpha_mode = "CHANNEL_PACKED"
    image.pixels.foreach_set(pixels.astype("float32").ravel())
    image.pack()
    return image


def load_image(path: Path, *, is_data: bool) -> Any:
    """A packed copy of an image file, loaded once while the file stays the same."""

    def load(_: str) -> Any:
        try:
            image = part(bpy.data.images.load(str(path)))
        except RuntimeError as error:
            raise FireMaterialsError(f"Cannot read the image {path}.") from error
        if is_data:
            image.colorspace_settings.is_data = True
        if image.source != "FILE" or not image.size[0]:
            raise FireMaterialsError(f"{path} is not a still image that Blender can read.")
        image.pack()
        return image

    return shared(bpy.data.images, path.name, f"{path} {path.stat().st_mtime_ns} {is_data}", load)


def key_of(graph: Graph, tree_type: str) -> str:
    return f"{tree_type} {graph!r} {REVISION}"


class Builder:
    """Turns graphs into node trees. `images` holds the user's images by control name."""

    def __init__(self, images: Mapping[str, Any] | None = None) -> None:
        self.images = images or {}

    def group(self, graph: Graph, tree_type: str) -> Any:
        if not graph.is_shareable:
            return self._new_group(graph, tree_type)

        def make(_: str) -> Any:
            tree = self._new_group(graph, tree_type)
            used = (getattr(node, "node_tree", None) or getattr(node, "image", None) for node in tree.nodes)
            tree[stamps.KEY].update({"links": len(tree.links), "uses": _key_list(filter(None, used))})
            return tree

        return shared(bpy.data.node_groups, graph.name, key_of(graph, tree_type), make)

    def _new_group(self, graph: Graph, tree_type: Any) -> Any:
        tree = part(bpy.data.node_groups.new(graph.name, tree_type))
        tree.description = graph.description.partition("\n")[0]
        declare_interface(tree, graph)
        TreeWriter(tree, graph, self).write()
        return tree

    def image(self, image: Texture | UserImage) -> Any:
        if isinstance(image, UserImage):
            return self.images[image.control]
        return shared(bpy.data.images, image.name, image.name, lambda name: new_image(name, image.generate()))

    def material(self, graph: Graph, name: str) -> Any:
        """A new material. The graph's outputs are named after the Material Output's sockets."""
        material = part(bpy.data.materials.new(name))
        tree = compat.enable_nodes(material)
        tree.nodes.clear()
        TreeWriter(tree, graph, self).write("ShaderNodeOutputMaterial")
        return material


def shared_material(graph: Graph, *, blended: bool = False) -> Any:
    """The file's one material for a graph that takes all it needs from attributes."""

    def make(name: str) -> Any:
        material = unlit(Builder().material(graph, name))
        material.surface_render_method = "BLENDED" if blended else "DITHERED"
        return material

    return shared(bpy.data.materials, graph.name, repr(graph), make)


def unlit(material: Any, *, two_sided: bool = False) -> Any:
    """Sampling many see-through emitters as lights doubles Cycles' time, for no better picture."""
    material.use_backface_culling = not two_sided
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"
    return material


def user_image(tree: Any, control: str) -> Any:
    """The image that a generated tree reads for a control, or None where it uses the built-in one."""
    private = (n.node_tree for n in tree.nodes if n.type == "GROUP" and not stamps.field(n.node_tree, "key"))
    nested = (user_image(inner, control) for inner in private if inner is not None)
    return getattr(tree.nodes.get(control), "image", None) or next(filter(None, nested), None)


def delete_object(carrier: Any) -> None:
    """Deletes an effect's object. The user's children of it stay where they are."""
    for child in carrier.children:
        placed = child.matrix_world.copy()
        child.parent = None
        child.matrix_world = placed
    bpy.data.objects.remove(carrier)


def carrier_mesh() -> Any:
    """Empty, with one material slot, for an object whose modifier makes the geometry."""

    def make(name: str) -> Any:
        mesh = part(bpy.data.meshes.new(name))
        mesh.materials.append(None)
        return mesh

    return shared(bpy.data.meshes, "Fire", "carrier", make)
