"""Materials that an object gets from its geometry nodes. No slot decides those, so a modifier of ours swaps them."""

from array import array
from collections.abc import Iterator
from functools import cache
from typing import Any

import bpy
from bpy.types import Material, NodeTree, Object

from ... import compat
from ...graph import values
from ...graph.groups import Graph, Port
from .. import modifiers, parts, stamps
from ..slots import PropertySlot, change, modifier_slot

_ROLE = "swaps"


@cache
def _graph(count: int) -> Graph:
    def body(given: dict[str, Any]) -> dict[str, values.Geometry]:
        geometry = given["geometry"]
        for number in range(1, count + 1):
            inputs = {0: geometry, "Old": given[f"old_{number}"], "New": given[f"new_{number}"]}
            geometry = values.Geometry(values.native("GeometryNodeReplaceMaterial", inputs))
        return {"Geometry": geometry}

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


def prepare(item: Object) -> None:
    """Where geometry nodes bear on its materials, gives each material a swap that changes nothing yet."""
    generators = [m for m in item.modifiers if m.type == "NODES" and m.node_group and not _is_ours(m)]  # type: ignore[attr-defined]
    if not generators:
        return
    in_slots: list[Any] = list(item.data.materials)
    named = [material for modifier in generators for material in _named_by(modifier)]
    geometry = _geometry_of(item)
    present = pairs(item)
    if not present and not named and (geometry is None or _follows_slots(geometry, in_slots)):
        return
    shown = [*in_slots, *named] if geometry is None else list(_shown_in(geometry))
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
    has_instances = any(True for part in geometry.instance_references() for _ in _shown_in(part))
    return not has_instances and theirs == (in_slots or [None])[: len(theirs)]


def _shown_in(part: Any) -> Iterator[Material | None]:
    """The materials of the faces of some geometry, or of an object or collection that it instances."""
    if isinstance(part, bpy.types.Collection):
        for item in part.all_objects:
            yield from _shown_in(item)
    elif isinstance(part, Object):
        yield from _shown_in(part.instance_collection) if part.instance_collection else ()
        yield from _shown_in(_geometry_of(part.original)) if hasattr(part.data, "materials") else ()
    elif part is not None:
        if part.mesh and len(part.mesh.polygons):
            numbers, listed = array("i", bytes(4 * len(part.mesh.polygons))), _originals(part.mesh)
            part.mesh.polygons.foreach_get("material_index", numbers)
            yield from (listed[min(number, len(listed) - 1)] for number in sorted(set(numbers)))
        for inner in part.instance_references():
            yield from _shown_in(inner)
