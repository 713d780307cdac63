"""The ink line: a modifier that adds a swollen copy of the mesh, of which only the far side is drawn.

Being a modifier, it follows the object's animation, visibility, duplicates and instances.
"""

from collections.abc import Collection, Mapping
from typing import Any

import bpy
from bpy.types import Material, NodeTree, Object

from ...graph import geometry as geo
from ...graph import shading
from ...graph.groups import Graph, Port
from ...graph.maths import maximum, normalize
from ...graph.values import Float, Geometry, Vector, native, section
from ...scene import drivers, modifiers, parts
from ...scene.stamps import Stamp
from ...scene.wrapping.marks import LayerGroup, is_ours

_ROLE = "outline"
_WELD_DISTANCE = 1e-5


def _ink(_: object) -> dict[str, Any]:
    is_seen = maximum(shading.light_path("Is Camera Ray"), shading.light_path("Is Singular Ray"))
    is_drawn = is_seen * (1 - shading.surface("Backfacing"))
    return {"Surface": shading.mix_shader(shading.transparent(), shading.emission((0.0, 0.0, 0.0), 1.0), is_drawn)}


def _hull(ink: Material, bare: Collection[Material]) -> Graph:
    def body(inputs: dict[str, Any]) -> dict[str, Geometry]:
        with section("Solid faces"):
            mesh = geo.component(geo.realize(inputs["geometry"]), "Mesh")
            for material in bare:
                mesh = geo.delete(mesh, Float(native("GeometryNodeMaterialSelection", {0: material})), "FACE")
            # Imported meshes are split along their seams, where the copy would crack.
            mesh = Geometry(native("GeometryNodeMergeByDistance", {0: mesh, "Distance": _WELD_DISTANCE}))
        with section("Swell"):
            outward = Vector(native("GeometryNodeInputNormal"), "True Normal")
            scale = geo.own_object().output(Vector, "Scale")
            width = Float(native("ShaderNodeValue", name="Width"))
            mesh = geo.set_position(mesh, geo.position() + normalize(outward / scale) / scale * width)
            mesh = geo.set_material(Geometry(native("GeometryNodeFlipFaces", {0: mesh})), ink)  # type: ignore[arg-type]
        return {"Geometry": geo.join(inputs["geometry"], geo.only_if(width > 0, mesh))}

    return Graph(
        "Toon Outline", "Adds the hull that draws the ink line", [Port("geometry", "Geometry", Geometry)], body
    )


def _is_see_through(material: Material, layer: NodeTree) -> bool:
    """The hull would show through such a surface as solid ink."""
    node = next(node for node in material.node_tree.nodes if is_ours(node) and getattr(node, "node_tree", 0) == layer)
    alpha, plain, metallic = (node.inputs[name] for name in ("Alpha", "Plain", "Metallic"))
    # Char passes an alpha on, and must not cost a solid object its line.
    while alpha.is_linked and LayerGroup(getattr(alpha.links[0].from_node, "node_tree", None)).kind:  # type: ignore[index]
        alpha = alpha.links[0].from_node.inputs["Alpha"]  # type: ignore[index]
    is_lit = any(socket.is_linked or socket.default_value for socket in (plain, metallic))
    return alpha.is_linked or alpha.default_value < 1 or not is_lit


def build(layer: NodeTree, materials: Collection[Material], slots: Mapping[str, Any]) -> NodeTree:
    """The modifier's node group. `slots` hold the controls that it follows."""
    ink = parts.unlit(parts.Builder().material(Graph("Toon Ink", "", (), _ink), "Toon Ink"))
    ink.diffuse_color = (0, 0, 0, 0)  # type: ignore[assignment]
    color = next(node for node in ink.node_tree.nodes if node.type == "EMISSION").inputs[0]
    for index in range(3):
        drivers.drive(color, "default_value", "value", {"value": slots["outline_color"].source(index)}, index)
    bare = [material for material in materials if _is_see_through(material, layer)]
    tree = parts.Builder().group(_hull(ink, bare), "GeometryNodeTree")
    Stamp(tree).role = _ROLE
    width = tree.nodes["Width"].outputs[0]
    drivers.drive(width, "default_value", "value", {"value": slots["outline_width"].source()})
    return tree


def _following(layer: NodeTree) -> list[Any]:
    """The modifiers that follow a layer's controls, on any object."""
    trees = [tree for tree in bpy.data.node_groups if Stamp(tree).role == _ROLE]
    mine = {tree for tree in trees if any(target.id == layer for target in drivers.targets(tree))}
    objects = [item for item in bpy.data.objects if item.is_editable] if mine else []
    return [
        modifier for item in objects for modifier in modifiers.with_role(item, _ROLE) if modifier.node_group in mine
    ]


def show(layer: NodeTree, tree: NodeTree | None, objects: Collection[Object]) -> None:
    """Leaves the outline on these objects only."""
    present = {modifier.id_data: modifier for modifier in _following(layer)}
    for item in objects:
        assert tree is not None
        if modifier := present.pop(item, None):
            modifiers.set_group(modifier, tree)
        elif modifier := modifiers.add(item, "Toon Outline", tree):
            modifier.show_in_editmode = False
    for modifier in present.values():
        modifiers.remove(modifier)
