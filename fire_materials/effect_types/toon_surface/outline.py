"""The ink line: a modifier that adds a swollen copy of the mesh, of which only the far side is drawn.

Being a modifier, it follows the object's animation, visibility, duplicates and instances.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any

import bpy
from bpy.types import Material, NodeTree, Object

from ...graph import geometry as geo
from ...graph import shading
from ...graph.groups import Graph, Port
from ...graph.maths import maximum, normalize
from ...graph.values import Color, Float, Geometry, Scalar, Shader, Triple, Vector, native, section
from ...scene import drivers, modifiers, parts
from ...scene.stamps import Stamp
from ...scene.wrapping import Layer, LayerKind, ports
from ...scene.wrapping.copies import lineage

_ROLE = "outline"
_WELD_DISTANCE = 1e-5
_SOLID = 0.9
_INK = LayerKind("ink", place=90)


def _drawn(color: Triple, where: Scalar) -> Shader:
    is_seen = maximum(shading.light_path("Is Camera Ray"), shading.light_path("Is Singular Ray"))
    is_drawn = is_seen * (1 - shading.surface("Backfacing")) * where
    return shading.mix_shader(shading.transparent(), shading.emission(color, 1.0), is_drawn)


@cache
def _cut_out_ink() -> Graph:
    """The hull would show through a hole as solid ink, so it has the same holes."""
    inputs = [*ports("shader", "alpha"), Port("ink", "Ink", Color)]
    return Graph(
        "Toon Cut-out Ink", "", inputs, lambda given: {"Shader": _drawn(given["ink"], given["alpha"] > _SOLID)}
    )


def _faces_of(materials: Iterable[Any]) -> Scalar:
    return sum((Float(native("GeometryNodeMaterialSelection", {0: material})) for material in materials), 0.0)


def _hull(ink: Material, bare: Collection[Material], own_inks: Mapping[Material, Material]) -> Graph:
    def body(inputs: dict[str, Any]) -> dict[str, Geometry]:
        with section("Solid faces"):
            mesh = geo.component(geo.realize(inputs["geometry"]), "Mesh")
            if bare:
                mesh = geo.delete(mesh, _faces_of(bare), "FACE")  # type: ignore[arg-type]
            # Imported meshes are split along their seams, where the copy would crack.
            mesh = Geometry(native("GeometryNodeMergeByDistance", {0: mesh, "Distance": _WELD_DISTANCE}))
        with section("Swell"):
            outward = Vector(native("GeometryNodeInputNormal"), "True Normal")
            scale = geo.own_object().output(Vector, "Scale")
            width = Float(native("ShaderNodeValue", name="Width"))
            mesh = geo.set_position(mesh, geo.position() + normalize(outward / scale) / scale * width)
            mesh = Geometry(native("GeometryNodeFlipFaces", {0: mesh}))
        with section("Ink"):
            mesh = Geometry(native("GeometryNodeSetMaterial", {0: mesh, 1: 1 - _faces_of(own_inks) > 0, 2: ink}))
            for material, own_ink in own_inks.items():
                mesh = Geometry(native("GeometryNodeReplaceMaterial", {0: mesh, "Old": material, "New": own_ink}))
        return {"Geometry": geo.join(inputs["geometry"], geo.only_if(width > 0, mesh))}

    return Graph(
        "Toon Outline", "Adds the hull that draws the ink line", [Port("geometry", "Geometry", Geometry)], body
    )


def is_shaded(layer: Layer, material: Material) -> bool:
    """Glass, and surfaces that only glow, stay as they are."""
    return layer.given(material, "clear") != 1 and any(
        layer.given(material, name) != 0 for name in ("plain", "metallic")
    )


def _is_solid(layer: Layer, material: Material) -> bool:
    """Wherever its alpha is 1."""
    return (
        is_shaded(layer, material)
        and layer.given(material, "clear") == 0
        and layer.given(material, "alpha") in (1, None)
    )


def _with_originals(material: Material) -> list[Material]:
    """A modifier sees what the mesh holds, and not the copy in the object's slot."""
    return list(filter(None, lineage(material)))


def build(layer: Layer, slots: Mapping[str, Any]) -> NodeTree:
    """The modifier's node group. `slots` hold the controls that it follows."""
    plain_ink = Graph("Toon Ink", "", (), lambda _: {"Surface": _drawn((0.0, 0.0, 0.0), 1.0)})
    ink = parts.Builder().material(plain_ink, "Toon Ink")
    colors = [next(node for node in ink.node_tree.nodes if node.type == "EMISSION").inputs[0]]
    bare: list[Material] = []
    own_inks: dict[Material, Material] = {}
    cut_ink = None
    for material in layer.materials():
        if not _is_solid(layer, material):
            bare += _with_originals(material)
        elif layer.given(material, "alpha") is None:
            if cut_ink is None:
                cut_ink = Layer.create(_INK, "Toon Ink", _cut_out_ink())
                colors.append(cut_ink.controls_node.inputs["Ink"])
            own_inks |= dict.fromkeys(_with_originals(material), cut_ink.alone_on_copy_of(material))
    for material in (ink, *own_inks.values()):
        parts.unlit(material)
        material.diffuse_color, material.surface_render_method = (0, 0, 0, 0), "DITHERED"  # type: ignore[assignment]
    for color, index in product(colors, range(3)):
        drivers.drive(color, "default_value", "value", {"value": slots["outline_color"].source(index)}, index)
    tree = parts.Builder().group(_hull(ink, bare, own_inks), "GeometryNodeTree")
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
