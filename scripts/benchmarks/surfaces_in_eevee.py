"""Puddles and the toon surface in EEVEE. Meaningful only on a GPU."""

import bpy
from pictures import common as picturing
from pictures import puddle

import fire_materials as fm

from . import common
from .common import ms


def dungeon():
    picturing.assets = common.assets
    water = puddle.dungeon_floor()

    def times() -> tuple[float, float]:
        return common.render_times("eevee", (960, 540), 16, runs=2)

    wet = times()
    water.remove()
    _, plain = times()
    fm.add("toon_surface", target=[item for item in bpy.data.objects if item.type == "MESH" and item.data.polygons])
    yield "dry, Principled", ms(plain)
    for label, (first, warm) in (("puddles", wet), ("toon surface", times())):
        yield label, f"{ms(warm)}, {warm / plain:.2f}x, first render {ms(first)}"


CASES = (dungeon,)
