"""One shot with every effect: the picture at the top of the README."""

import math

import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure
from fire_materials.scene.stage import plain_material

from . import common
from .overlay_fire import running_knight

LAST_FRAME = 72


def _named(*starts: str) -> list:
    return [item for item in bpy.data.objects if item.name.startswith(starts)]


def _brazier(place: tuple[float, float]) -> None:
    iron = plain_material("Iron", (0.05, 0.045, 0.05), 0.5)
    for low, high, depth, z in ((0.42, 0.12, 0.55, 0.32), (0.22, 0.62, 0.4, 0.78)):
        bpy.ops.mesh.primitive_cone_add(vertices=10, radius1=low, radius2=high, depth=depth, location=(*place, z))
        bpy.context.object.name = "Brazier"
        bpy.context.object.data.materials.append(iron)
    looks = {"detail": "hero", "haze": True, "glow": True, "height": 1.9, "width": 1.15, "light_power": 190}
    fm.add("flame", "campfire", location=(*place, 0.86), **looks)


def build() -> None:
    common.empty_stage().set_sky((0.05, 0.08, 0.17))
    scene = bpy.context.scene
    scene.frame_end = LAST_FRAME
    for x, wall in ((-8, "wall"), (-4, "wall"), (0, "wall_arched"), (4, "wall"), (8, "wall")):
        for z in (0, 4):
            common.import_asset(f"dungeon/{'wall' if z else wall}.glb", (x, 0, z))
        for y in (-2, -6, -10):
            common.import_asset("dungeon/floor_tile_large.glb", (x, y, 0))
    common.import_asset("dungeon/banner_red.glb", (0, 0.2, 0))
    common.import_asset("dungeon/barrel_large.glb", (-6.6, -1.3, 0))
    common.import_asset("dungeon/crates_stacked.glb", (5.7, -1.7, 0))
    for x in (-2.4, 2.4):
        [torch] = common.import_asset("dungeon/torch_mounted.glb", (x, -0.3, 2.1))
        fm.add("toon_fire", parent=torch, location=(0, -0.33, 0.47), height=1.15, width=0.6, light_power=90)
    _brazier((3.5, -3.6))
    # Out of frame, for the knight's face.
    fm.add("toon_fire", location=(3.2, -8.5, 1.2), light_power=260)
    gate = {"location": (-4.2, -3.0, 1.2), "rotation": (1.4, 0, 0.75), "width": 1.1, "length": 1.6, "scale": 1.5}
    fm.add("layered_planes", "lattice", **gate)
    fm.add("toon_surface", target=_named("wall", "barrel", "crates", "banner", "torch", "Brazier"), brightness=0.52)
    fm.add("puddle", target=_named("floor"), water_level=0.6, seed=6)

    rig = running_knight("Running_B")
    rig.rotation_euler.z, rig.location.y = math.radians(36), -3.4
    rig.driver_add("location", 0).driver.expression = "frame * 0.11 - 4.6"
    fm.add("toon_surface", target=rig.children_recursive, brightness=1.35, outline=True, outline_width=0.018)
    fm.add("overlay_fire", target=rig, ignite_frame=1, coverage=0.12, licks=0.9, light_power=300).bake_trail()
    fm.add("screen_burn").animate(48, LAST_FRAME)
    common.look_at((0, -2.4, 1.25), 10.2, azimuth=6, elevation=9, lens=33)


def dungeon() -> None:
    build()
    bpy.context.scene.frame_set(38)
    configure(bpy.context.scene, Shot("eevee", (1400, 700), 64))
    common.save(common.snap(), "dungeon")


def engines() -> None:
    build()
    pictures = []
    for frame in (38, 55):
        bpy.context.scene.frame_set(frame)
        for engine in ("cycles", "eevee"):
            configure(bpy.context.scene, Shot(engine, (640, 320), 32))
            pictures.append(common.labelled(common.snap(), engine))
    common.save(common.grid(pictures, 2), "dungeon-engines")


PICTURES = (dungeon, engines)
