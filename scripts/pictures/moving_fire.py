"""Short clips of fire on the move."""

import math

import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure
from fire_materials.scene.stage import plain_material

from . import common


def _key(item, path: str, keys: dict) -> None:
    for frame, value in keys.items():
        setattr(item, path, value)
        item.keyframe_insert(path, frame=frame)


def _solid(add, color=(0.25, 0.25, 0.27), **arguments):
    add(**arguments)
    bpy.context.object.data.materials.append(plain_material("Paint", color, 0.6))
    return bpy.context.object


def _dusk() -> None:
    stage = common.empty_stage()
    stage.set_sky((0.03, 0.04, 0.075))
    stage.add_floor()
    stage.add_sun(0.5)
    stage.scene.render.use_motion_blur, stage.scene.render.motion_blur_shutter = True, 0.3


def throw() -> range:
    _dusk()
    arc = {n + 1: (n * 0.24 - 3, 0, 0.9 + 0.27 * n - 0.013 * n * n) for n in range(-3, 24)}
    path = [[frame, place, "linear"] for frame, place in arc.items()]
    keyframes = {"location": path, "amount": [[30, 1], [38, 0]]}
    fm.add("fire", "fireball", glow=True, obstacles="Floor", keyframes=keyframes)
    common.look_at((0.3, 0, 1.35), 9.8, elevation=8)
    return range(1, 38)


def sweep() -> range:
    _dusk()
    walls = [item for x in (-2, 2) for item in common.import_asset("dungeon/wall.glb", (x, 3.5, 0))]
    aims = [[frame, (-math.pi / 2, 0, turn)] for frame, turn in ((6, 0.5), (34, -0.55))]
    trigger = [[1, 0], [3, 1], [32, 1], [34, 0]]
    keyframes = {"rotation": aims, "amount": trigger}
    fm.add("fire", "flamethrower", location=(0, -0.4, 1.2), glow=True, obstacles=[*walls, "Floor"], keyframes=keyframes)
    common.look_at((0, 2, 1.9), 9, azimuth=48, elevation=12)
    return range(2, 46)


def lift_off() -> range:
    _dusk()
    body = _solid(bpy.ops.mesh.primitive_cylinder_add, (0.7, 0.7, 0.7), radius=0.35, depth=3)
    bpy.ops.object.shade_auto_smooth()
    for ends, depth, level in (((0.35, 0), 0.9, 1.95), ((0.27, 0.14), 0.3, -1.65)):
        part = _solid(bpy.ops.mesh.primitive_cone_add, radius1=ends[0], radius2=ends[1], depth=depth)
        part.parent, part.location = body, (0, 0, level)
    _key(body, "location", {10: (0, 0, 2.9), 70: (0, 0, 10)})
    placing = {"parent": body, "location": (0, 0, -1.8), "rotation": (math.pi, 0, 0)}
    fm.add("fire", "rocket", glow=True, obstacles="Floor", keyframes={"amount": [[1, 0], [5, 1]]}, **placing)
    common.look_at((0, 0, 2.7), 15, elevation=9)
    return range(3, 39)


def swing() -> range:
    _dusk()
    knight = common.import_asset("knight.glb")
    rig, sword = next(item for item in knight if item.type == "ARMATURE"), bpy.data.objects["2H_Sword"]
    for item in knight:
        item.hide_render = item != sword and ("Shield" in item.name or "Sword" in item.name)
    rig.animation_data.action = bpy.data.actions["2H_Melee_Attack_Slice"]
    rig.animation_data.action_slot = rig.animation_data.action.slots[0]
    fm.add("fire", "sword_trail", target=sword, glow=True)
    common.look_at((0, -0.3, 1.1), 7.5, azimuth=25, elevation=28)
    return range(1, 28)


def _pot() -> None:
    _dusk()
    pot = _solid(bpy.ops.mesh.primitive_cylinder_add, radius=0.24, depth=0.3, location=(0, 0, 0.6))
    bpy.ops.object.shade_auto_smooth()
    fm.add("fire", obstacles=pot)
    common.look_at((0, 0, 0.6), 3.2, elevation=4)


def _hearth() -> None:
    _dusk()
    stones = {(0, 0, 0.75): (0.9, 0.3, 0.15), (0, 0.35, 0.45): (0.9, 0.05, 0.45)}
    stones |= {(x, 0, 0.3): (0.1, 0.3, 0.3) for x in (-0.8, 0.8)}
    walls = [_solid(bpy.ops.mesh.primitive_cube_add, location=place, scale=size) for place, size in stones.items()]
    fm.add("fire", "fireplace", height=1.1, obstacles=walls)
    common.look_at((0, 0, 0.5), 3.4, azimuth=18, elevation=-2)


def obstacles() -> None:
    pictures = []
    for build in (_pot, _hearth):
        build()
        configure(bpy.context.scene, Shot(size=(480, 360), samples=16, view="agx"))
        bpy.context.scene.frame_set(30)
        pictures.append(common.denoised())
    common.save(common.grid(pictures, 2), "moving-obstacles")


def _clip(shoot, name: str) -> None:
    """Cycles on the left, and EEVEE on the right."""
    frames, sides = shoot(), []
    for engine, samples in (("cycles", 8), ("eevee", 6)):
        configure(bpy.context.scene, Shot(engine, (384, 240), samples, "agx"))
        sides.append([])
        for frame in frames:
            bpy.context.scene.frame_set(frame)
            sides[-1].append(common.labelled(common.denoised(), engine))
    common.save_clip([common.grid(list(pair), 2) for pair in zip(*sides, strict=True)], name)


def sword() -> None:
    _clip(swing, "moving-sword")


def fireball() -> None:
    _clip(throw, "moving-fireball")


def flamethrower() -> None:
    _clip(sweep, "moving-flamethrower")


def rocket() -> None:
    _clip(lift_off, "moving-rocket")


PICTURES = (obstacles, sword, fireball, flamethrower, rocket)
