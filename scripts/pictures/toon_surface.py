import math

import bpy

import fire_materials as fm
from fire_materials.batch import recipes
from fire_materials.batch.rendering import Shot, configure
from fire_materials.scene.stage import Stage, plain_material

from . import common, dungeon

_SPARE_KIT = ("1H_Sword_Offhand", "2H_Sword", "Rectangle_Shield", "Round_Shield", "Spike_Shield", "Icosphere")


def presets() -> None:
    common.preset_sheet("toon_surface", Shot(size=(300, 300), samples=16), columns=5)


def _ground(stage: Stage, color: tuple[float, float, float], height: float = 0) -> None:
    mesh = bpy.data.meshes.new("Ground")
    mesh.from_pydata([(x * 300, y * 300, height) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))], [], [(0, 1, 2, 3)])
    mesh.materials.append(plain_material("Ground", color, 1))
    stage.add_object("Ground", mesh)


def _light(stage: Stage, torch: dict | None, sun_azimuth: float = -48) -> None:
    if torch:
        stage.set_sky((0.012, 0.018, 0.045))
        fm.add("toon_fire", **torch)
    else:
        stage.set_sky((0.06, 0.11, 0.22))
        stage.add_sun(3.6)
        stage.scenery[-1].data.color = (1, 0.88, 0.68)
        stage.scenery[-1].rotation_euler = (math.radians(56), 0, math.radians(sun_azimuth))


def _meshes() -> list:
    return [item for item in bpy.context.scene.objects if item.type == "MESH" and "fire_materials" not in item]


def knight(by_torch: bool, preset: str = "adventure", **values: object):
    stage = common.empty_stage()
    for item in common.import_asset("knight.glb"):
        if item.name in _SPARE_KIT:
            bpy.data.objects.remove(item)
    rig = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    rig.animation_data.action = bpy.data.actions["Idle"]
    rig.animation_data.action_slot = rig.animation_data.action.slots[0]
    _ground(stage, (0.2, 0.32, 0.1))
    _light(stage, {"location": (-1.0, -1.5, 1.5), "scale": 0.5, "light_power": 170} if by_torch else None)
    common.look_at((-0.2, 0, 1.2), 5.2, azimuth=6, elevation=12, lens=56)
    return fm.add("toon_surface", preset, target=_meshes(), **values)


def ship(by_torch: bool, preset: str = "adventure", **values: object):
    stage = common.empty_stage()
    common.import_asset("ship/dutch_ship_medium_1k.gltf")
    _ground(stage, (0.2, 0.42, 0.55))
    _light(stage, {"location": (10, -6.5, 2.6), "scale": 2, "light_power": 7000} if by_torch else None, 76)
    common.look_at((2.4, 0, 5.2), 33, azimuth=38, elevation=12, lens=60)
    return fm.add(
        "toon_surface",
        preset,
        target=_meshes(),
        **{"outline": True, "outline_width": 0.05, "lift": 0.75, "detail": 0.3} | values,
    )


def _side_by_side(build, by_torch: bool) -> None:
    build(by_torch)
    pictures = []
    for engine, samples in (("cycles", 16), ("eevee", 16)):
        configure(bpy.context.scene, Shot(engine, (480, 480), samples))
        pictures.append(common.labelled(common.snap(), engine))
    common.save(common.grid(pictures, 2), f"toon-surface-{build.__name__}-{'torch' if by_torch else 'sun'}")


def knight_sun() -> None:
    _side_by_side(knight, False)


def knight_torch() -> None:
    _side_by_side(knight, True)


def ship_sun() -> None:
    _side_by_side(ship, False)


def ship_torch() -> None:
    _side_by_side(ship, True)


def toon_dungeon() -> None:
    dungeon.build()
    recipes.build(recipes.load(common.ROOT / "examples" / "dungeon.toml"))
    fm.add("toon_surface", target=_meshes(), outline=True, outline_width=0.018)
    bpy.context.scene.frame_set(20)
    configure(bpy.context.scene, Shot("eevee", (960, 500), 16))
    common.save(common.snap(), "toon-surface-dungeon")


PICTURES = (presets, toon_dungeon, knight_sun, knight_torch, ship_sun, ship_torch)
