"""Puddles and the toon surface in EEVEE, at Blender's default size and samples. Meaningful only on a GPU."""

import bpy
from pictures import common as picturing
from pictures import puddle, toon_surface

import fire_materials as fm

from . import common
from .common import ms


def _times() -> tuple[float, float]:
    return common.render_times("eevee", (1920, 1080), 64, runs=2)


def _against(plain: float) -> str:
    first, warm = _times()
    return f"{ms(warm)}, {warm / plain:.2f}x, first render {ms(first)}"


def _plainest_toon(material) -> None:
    """The least that reads EEVEE's light: one Shader to RGB node and a threshold."""
    tree = material.node_tree
    chain = [tree.nodes.new(f"ShaderNode{kind}") for kind in ("BsdfDiffuse", "ShaderToRGB", "Math")]
    chain[-1].operation = "GREATER_THAN"
    for source, target in zip(chain, [*chain[1:], tree.get_output_node("EEVEE")], strict=True):
        tree.links.new(source.outputs[0], target.inputs[0])


def _toon_rows():
    _, plain = _times()
    yield "Principled", ms(plain)
    objects = [item for item in bpy.context.scene.objects if item.type == "MESH" and item.data.polygons]
    toon = fm.add("toon_surface", target=objects, hard_firelight=False)
    for method in ("measured", "listed"):
        toon["eevee_light"] = method
        yield f"toon, {method}", _against(plain)
    toon.remove()
    for material in {slot.material for item in objects for slot in item.material_slots} - {None}:
        _plainest_toon(material)
    yield "one Shader to RGB node and a threshold", _against(plain)


def toon_knight():
    picturing.assets = common.assets
    toon_surface.knight(by_torch=False).remove()
    return _toon_rows()


def toon_dungeon():
    picturing.assets = common.assets
    puddle.dungeon_floor().remove()
    return _toon_rows()


def puddles():
    picturing.assets = common.assets
    water = puddle.dungeon_floor()
    first, mirroring = _times()
    water["light_probe"] = False
    bpy.context.scene.eevee.use_raytracing = False
    _, alone = _times()
    water.remove()
    _, dry = _times()
    yield "dry", ms(dry)
    yield "puddles", f"{ms(mirroring)}, {mirroring / dry:.2f}x, first render {ms(first)}"
    yield "without ray tracing and the plane probe", f"{ms(alone)}, {alone / dry:.2f}x"


CASES = (toon_knight, toon_dungeon, puddles)
