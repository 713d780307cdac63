"""The overdraw view: each layer of fire adds the same dim colour, so piles go from red to yellow to white."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Object

from ...graph import geometry as geo
from ...graph import shading
from ...graph.groups import Graph, Port
from ...graph.maths import maximum
from ...graph.values import Geometry, Material, Shader, native
from ...scene import modifiers, parts
from ...scene.slots import modifier_slot
from ...scene.stamps import Stamp
from ..cards import billboard, card

STEP = (0.25, 0.0625, 0.015625)
"""Red is full at 4 layers, green at 16 and blue at 64."""
_ROLE = "overdraw"


def _additive(_: object) -> dict[str, Shader]:
    # A card has one face, which may be seen from behind.
    counts = maximum(1 - shading.surface("Backfacing"), shading.vector_attribute(card.OUTLINE).z > 0)
    glow = shading.emission(STEP, shading.light_path("Is Camera Ray") * counts)
    return {"Surface": Shader(native("ShaderNodeAddShader", {0: shading.transparent(), 1: glow}))}


def toggle(carriers: Sequence[Object]) -> None:
    showing = [modifier for carrier in carriers for modifier in modifiers.with_role(carrier, _ROLE)]
    for modifier in showing:
        modifiers.remove(modifier)
    if showing:
        return
    ports = [Port("geometry", "Geometry", Geometry), Port("material", "Material", Material)]
    graph = Graph("Fire Overdraw", "", ports, lambda given: {"Geometry": geo.set_material(**given)})
    tree = parts.Builder().group(graph, "GeometryNodeTree")
    Stamp(tree).role = _ROLE
    material = parts.shared_material(Graph("Fire Overdraw", "", (), _additive), blended=True, finish=billboard.dress)
    for carrier in carriers:
        added: Any = modifiers.add(carrier, "Fire Overdraw", tree)
        added.show_render = False
        if slot := modifier_slot(added, "Material"):
            slot.write(material)
