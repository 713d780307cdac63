"""The overdraw view: each hull adds the same dim colour, so piles go from red to yellow to white."""

from collections.abc import Sequence
from typing import Any

from ...graph import geometry as geo
from ...graph import shading
from ...graph.groups import Graph, Port
from ...graph.values import Geometry, Material, Shader, native
from ...scene import parts, stamps
from ...scene.slots import modifier_slot
from .. import targets

STEP = (0.25, 0.0625, 0.015625)
"""Red is full at 4 layers, green at 16 and blue at 64."""


def _additive(_: object) -> dict[str, Shader]:
    glow = shading.emission(STEP, shading.light_path("Is Camera Ray") * (1 - shading.surface("Backfacing")))
    return {"Surface": Shader(native("ShaderNodeAddShader", {0: shading.transparent(), 1: glow}))}


def toggle(carriers: Sequence[Any]) -> None:
    showing = [(carrier, found) for carrier in carriers if (found := targets.modifier(carrier, "overdraw"))]
    for carrier, modifier in showing:
        # Blender 5.2 does not count a removed modifier's inputs as unused.
        if slot := modifier_slot(modifier, "Material"):
            slot.write(None)
        carrier.modifiers.remove(modifier)
    if showing:
        parts.sweep()
        return
    ports = [Port("geometry", "Geometry", Geometry), Port("material", "Material", Material)]
    graph = Graph("Fire Overdraw", "", ports, lambda given: {"Geometry": geo.set_material(**given)})
    tree = parts.Builder().group(graph, "GeometryNodeTree")
    tree[stamps.KEY]["role"] = "overdraw"
    material = parts.shared_material(Graph("Fire Overdraw", "", (), _additive), blended=True)
    for carrier in carriers:
        modifier = carrier.modifiers.new("Fire Overdraw", "NODES")
        modifier.node_group, modifier.show_render = tree, False
        if slot := modifier_slot(modifier, "Material"):
            slot.write(material)
