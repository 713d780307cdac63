"""Materials that an object gets from its geometry nodes. No slot decides those, so a modifier of ours swaps them."""

from array import array
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import bpy
from bpy.types import Material, NodeTree, Object

from ... import compat
from ...graph import values
from ...graph.geometry import join
from ...graph.groups import Graph, Port
from .. import modifiers, notes, parts, stamps
from ..slots import PropertySlot, change, modifier_slot

_ROLE = "swaps"
_COMPONENTS = ("Mesh", "Curve", "Grease Pencil", "Point Cloud", "Volume", "Instances")


@cache
def _graph(count: int) -> Graph:
    def body(given: dict[str, Any]) -> dict[str, values.Geometry]:
        # Instances are left out: Replace Material would turn objects into bare meshes, without their own settings.
        split = values.native("GeometryNodeSeparateComponents", {0: given["geometry"]})
        geometry, *others = (values.Geometry(split, name) for name in _COMPONENTS)
        for number in range(1, count + 1):
            inputs = {0: geometry, "Old": given[f"old_{number}"], "New": given[f"new_{number}"]}
            geometry = values.Geometry(values.native("GeometryNodeReplaceMaterial", inputs))
        return {"Geometry": join(geometry, *others)}

    ports = [Port("geometry", "Geometry", values.Geometry)]
    ports += [
        Port(f"{end.lower()}_{n}", f"{end} {n}", values.Material) for n in range(1, count + 1) for end in ("Old", "New")
    ]
    return Graph(
        "Layered Materials", "Shows copies with layers in place of the materials that came before", ports, body
    )


def pairs(item: Object) -> list[tuple[PropertySlot, PropertySlot]]:
    """For each swap, the inputs that hold the old and the new material."""
    modifier = modifiers.find(item, _ROLE)
    found: list[Any] = []
    while old := modifier_slot(modifier, f"Old {len(found) + 1}"):
        found.append((old, modifier_slot(modifier, f"New {len(found) + 1}")))
    return found


def prepare(item: Object, is_private: Callable[[Material], bool]) -> None:
    """Where geometry nodes bear on its materials, gives each material a swap that changes nothing yet.

    What it instances cannot be swapped. It takes a layer only where that can go into a material that `is_private`.
    """
    generators: list[Any] = [m for m in item.modifiers if getattr(m, "node_group", None) and not _is_ours(m)]
    if not generators:
        return
    in_slots: list[Any] = list(item.data.materials)
    named = [material for modifier in generators for material in _named_by(modifier)]
    geometry, present = _geometry_of(item), pairs(item)
    parts_of_it = geometry.instance_references() if geometry else ()
    instanced = [
        m for m in dict.fromkeys(m for part in parts_of_it for m in _shown_in(part)) if m and not _is_workings(m)
    ]
    private = list(filter(is_private, instanced))
    if left := [repr(material.name) for material in instanced if material not in private]:
        notes.tell(f"{item.name!r} instances materials that other objects hold. Choose those too: {', '.join(left)}.")
    if not (present or named or private) and (geometry is None or _follows_slots(geometry, in_slots)):
        return
    shown = [*(_on_faces(geometry.mesh) if geometry else ()), *private]
    if geometry is None or any(modifier.show_render != modifier.show_viewport for modifier in generators):
        shown += [*in_slots, *named]
    known = {slot.read() for pair in present for slot in pair}
    if new := [material for material in dict.fromkeys(shown) if material not in known and not _is_workings(material)]:
        _extend(item, len(present), new)


def drop(item: Object) -> None:
    if modifier := modifiers.find(item, _ROLE):
        modifiers.remove(modifier)


def _is_ours(modifier: Any) -> bool:
    return modifier.type == "NODES" and modifier.node_group is not None and stamps.is_stamped(modifier.node_group)


def _is_workings(material: Material | None) -> bool:
    """Of another effect, such as an outline's ink."""
    return parts.Part(material).part


def _extend(item: Object, count: int, materials: list[Any]) -> None:
    tree = parts.Builder().group(_graph(count + len(materials)), "GeometryNodeTree")
    stamps.Stamp(tree).role = _ROLE
    if modifier := modifiers.find(item, _ROLE):
        modifiers.set_group(modifier, tree)
    elif modifier := modifiers.add(item, "Layered Materials", tree):
        place = item.modifiers.find(modifier.name)
        # An outline of ours goes by the swapped materials.
        while place and _is_ours(item.modifiers[place - 1]):
            item.modifiers.move(place, place - 1)
            place -= 1
    for material, pair in zip(materials, pairs(item)[count:], strict=False):
        for slot in pair:
            change(slot, material)


def _named_by(modifier: Any) -> Iterator[Material]:
    held = [slot.read() for slot in modifiers.inputs(modifier)]
    return (value for value in (*held, *_values_in(modifier.node_group, set())) if isinstance(value, Material))


def _values_in(tree: NodeTree, seen: set[NodeTree]) -> Iterator[Any]:
    seen.add(tree)
    for node in compat.nodes_of(tree):
        yield getattr(node, "material", None)
        yield from (socket.default_value for socket in node.inputs if socket.type == "MATERIAL")
        if node.type == "GROUP" and node.node_tree and node.node_tree not in seen:
            yield from _values_in(node.node_tree, seen)


def _geometry_of(item: Any) -> Any:
    """None for an object that is not evaluated."""
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return shown.evaluated_geometry() if shown.is_evaluated and not item.hide_viewport else None


def _originals(mesh: Any) -> list[Material | None]:
    return [material and material.original for material in mesh.materials] or [None]


def _follows_slots(geometry: Any, in_slots: list[Any]) -> bool:
    """Whether each face shows what the slot of its number holds."""
    listed = _originals(geometry.mesh) if geometry.mesh else []
    theirs = [material for material in listed if not _is_workings(material)]
    return theirs == (in_slots or [None])[: len(theirs)]


def _on_faces(mesh: Any) -> list[Material | None]:
    if not mesh:
        return []
    numbers, listed = array("i", bytes(4 * len(mesh.polygons))), _originals(mesh)
    mesh.polygons.foreach_get("material_index", numbers)
    return [listed[min(number, len(listed) - 1)] for number in sorted(set(numbers))]


def _shown_in(part: Any) -> Iterator[Material | None]:
    """The materials of the faces of some geometry, or of an object or collection that it instances."""
    if isinstance(part, bpy.types.Collection):
        for item in part.all_objects:
            yield from _shown_in(item)
    elif isinstance(part, Object):
        yield from _shown_in(part.instance_collection) if part.instance_collection else ()
        yield from _shown_in(_geometry_of(part.original)) if hasattr(part.data, "materials") else ()
    elif part is not None:
        yield from _on_faces(part.mesh)
        for inner in part.instance_references():
            yield from _shown_in(inner)
