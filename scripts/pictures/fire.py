import math

import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure
from fire_materials.scene.stage import plain_material

from . import common


def presets() -> None:
    common.preset_sheet("fire", Shot(size=(260, 260), samples=16, frame=60), columns=4, adjust=_in_action, embers=False)


def _in_action(fire) -> None:
    """Aims a jet aslant, throws a ball and swings a blade."""
    item, size = fire.object, fire["height"]
    if fire["jet"]:
        item.rotation_euler.y, item.location.z = 0.85, size * 0.1
    elif fire["bed"] == "ball":
        for frame in range(30, 62):
            along = (frame - 60) * size**0.5 * 0.17
            item.location = along, 0, size * 1.8 - (along + size * 2) ** 2 * 0.22 / size
            item.keyframe_insert("location", frame=frame)
    elif fire.preset == "sword_trail":
        bpy.ops.mesh.primitive_cube_add(location=(0, 0, 0.8), scale=(0.05, 0.01, 0.5))
        blade = bpy.context.object
        bpy.ops.object.transform_apply()
        for frame in range(40, 62):
            blade.rotation_euler.y = (frame - 60) * 0.3 + 1.1
            blade.keyframe_insert("rotation_euler", frame=frame)
        fire.burn(blade)
    else:
        return
    fire.bake_trail()
    common.frame_again()


def motion() -> None:
    common.on_stage("fire", "torch", Shot(size=(160, 300), samples=10), embers=False)
    common.save_strip(range(57, 65), "fire-motion")


def _logs(count: int, reach: float, tilt: float) -> list:
    bark = plain_material("Bark", (0.035, 0.02, 0.012), 0.9)
    logs = []
    for index in range(count):
        turn = index * math.tau / count
        place = (reach * math.cos(turn), reach * math.sin(turn), 0.16)
        bpy.ops.mesh.primitive_cylinder_add(radius=0.05, depth=0.75, location=place, rotation=(0, tilt, turn + 0.2))
        bpy.ops.object.shade_auto_smooth()
        bpy.context.object.data.materials.append(bark)
        logs.append(bpy.context.object)
    return logs


def _camp(*, by_day: bool = False) -> None:
    common.courtyard(by_day=by_day)
    _logs(7, 0.28, -1.1)
    fm.add("fire", detail="hero", glow=True, seed=0)
    common.look_at((0, 0, 0.68), 2.5, azimuth=10, elevation=12)
    bpy.context.scene.frame_set(45)


def campfire() -> None:
    pictures = []
    for by_day in (False, True):
        _camp(by_day=by_day)
        for engine, view in (("cycles", "standard"), ("cycles", "agx"), ("eevee", "agx")):
            configure(bpy.context.scene, Shot(engine, (400, 400), 24, view))
            pictures.append(common.labelled(common.snap(), f"{engine}, {view}"))
    common.save(common.grid(pictures, 3), "fire-campfire")


def targets() -> None:
    """On logs, on a ship's mast, and as a crowd."""
    shot, pictures = Shot(size=(400, 400), samples=16, view="agx"), []

    def add_picture(label: str) -> None:
        configure(bpy.context.scene, shot)
        bpy.context.scene.frame_set(40)
        pictures.append(common.labelled(common.snap(), label))

    common.empty_stage().add_floor()
    fm.add("fire", "fireplace", target=_logs(5, 0.12, -1.35))
    common.look_at((0, 0, 0.42), 1.7, elevation=18)
    add_picture("on logs")

    stage = common.empty_stage()
    stage.add_sun(0.4)
    hull = [item for item in common.import_asset("ship/dutch_ship_medium_1k.gltf") if "hull" in item.name]
    fm.add("fire", "bonfire", target=hull, height=5, width=4)
    common.look_at((0, 0, 8), 42, azimuth=25, elevation=10)
    add_picture("on a ship's hull")

    common.empty_stage().add_floor()
    bpy.ops.mesh.primitive_plane_add(size=24, location=(0, 9, 0.001))
    bpy.context.object.hide_render = True
    fm.add("fire", target=bpy.context.object, spread="surface", count=70, embers=False, most_lights=24)
    common.look_at((0, 2, 0.5), 9, elevation=14, lens=40)
    add_picture("a crowd")
    common.save(common.grid(pictures, 3), "fire-targets")


PICTURES = (presets, motion, campfire, targets)
