import time

import bpy
from pictures import common as scenes
from pictures import dungeon

import fire_materials as fm
from fire_materials.batch import rendering
from fire_materials.effect_types.puddle.stage import square
from fire_materials.scene.stage import plain_material
from fire_materials.scene.wrapping import stack

from . import common
from .common import ms


def _cpu_time(action) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def _against_dry(puddle):
    """Wet and dry renders take turns, so that both meet the same load on the machine."""
    scene = bpy.context.scene
    rendering.configure(scene, rendering.Shot(size=(200, 120), samples=16))
    scene.render.use_persistent_data = scene.cycles.use_adaptive_sampling = False
    materials = puddle.built.layer.materials()
    times = {"dry": [], "after_rain": [], "rainstorm": []}
    for _ in range(5):
        for name, runs in times.items():
            for material in materials:
                stack.restack(material, {} if name == "dry" else {"water": puddle.carrier})
            if name != "dry":
                puddle.apply_preset(name)
            runs.append(_cpu_time(bpy.ops.render.render))
    dry = min(times.pop("dry"))
    yield "dry, CPU time", ms(dry)
    for name, runs in times.items():
        yield name, f"{ms(min(runs))}, {min(runs) / dry:.2f}x"


def rock_filling_the_frame():
    scenes.assets = common.assets
    stage = scenes.empty_stage()
    stage.add_sun()
    scenes.look_at((0, 0, 0), 6, elevation=35)
    ground = stage.add_object("Ground", square("Ground", 40))
    yield from _against_dry(fm.add("puddle", target=ground, maps=common.assets / "rock"))


def dungeon_by_torchlight():
    scenes.assets = common.assets
    dungeon.build()
    for x in (-2.1, 2.1):
        fm.add("toon_fire", location=(x, -0.72, 2.3))
    scenes.look_at((0.3, -2.9, 0.2), 5.2, azimuth=8, elevation=20, lens=30)
    yield from _against_dry(fm.add("puddle", target=[o for o in bpy.data.objects if o.name.startswith("floor")]))


def five_hundred_objects():
    for label, mesh_each, left_dry in (
        ("one mesh", False, 0),
        ("a mesh each", True, 0),
        ("one more left dry", True, 1),
    ):
        scene = common.fresh_scene()
        mesh = square("Tile", 1)
        mesh.materials.append(plain_material("Stone", (0.3, 0.3, 0.3), 0.8))
        tiles = [bpy.data.objects.new("Tile", mesh.copy() if mesh_each and n else mesh) for n in range(500 + left_dry)]
        for index, tile in enumerate(tiles):
            tile.location = (index % 25, index // 25, 0)
            scene.collection.objects.link(tile)
        bpy.context.view_layer.update()
        added = _cpu_time(lambda tiles=tiles: fm.add("puddle", target=tiles[:500]))
        yield label, f"add {ms(added)}, remove {ms(_cpu_time(fm.effects()[0].remove))}"


CASES = (rock_filling_the_frame, dungeon_by_torchlight, five_hundred_objects)
