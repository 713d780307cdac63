import math

import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure
from fire_materials.scene.stage import plain_material

from . import common


def presets() -> None:
    common.preset_sheet("flame", Shot(size=(280, 280), samples=16, frame=20), columns=4, smoke=False, embers=False)


def motion() -> None:
    common.on_stage("flame", "torch", Shot(size=(160, 300), samples=12), detail="hero")
    common.save_strip(range(57, 65), "flame-motion")


def levels() -> None:
    pictures = []
    for detail in ("hero", "standard", "background"):
        common.on_stage("flame", "torch", Shot(size=(300, 420), samples=12, frame=40), detail=detail)
        pictures.append(common.labelled(common.snap(), detail))
    common.save(common.grid(pictures, 3), "flame-levels")


def _camp(*, by_day: bool) -> None:
    common.courtyard(by_day=by_day)
    bark = plain_material("Bark", (0.045, 0.025, 0.014), 0.9)
    for index in range(7):
        turn = index * math.tau / 7
        place = (0.32 * math.cos(turn), 0.32 * math.sin(turn), 0.14)
        bpy.ops.mesh.primitive_cylinder_add(radius=0.06, depth=0.85, location=place, rotation=(0, -1.25, turn))
        bpy.context.object.data.materials.append(bark)
    fm.add("flame", "campfire", detail="hero", haze=True, glow=True, light_power=110)
    common.look_at((0, 0, 0.85), 3.6, azimuth=10, elevation=14)
    bpy.context.scene.frame_set(45)


def campfire() -> None:
    pictures = []
    for by_day in (False, True):
        _camp(by_day=by_day)
        for engine, view in (("cycles", "standard"), ("eevee", "standard"), ("eevee", "agx")):
            configure(bpy.context.scene, Shot(engine, (420, 420), 48, view))
            pictures.append(common.labelled(common.snap(), f"{engine}, {view}"))
    common.save(common.grid(pictures, 3), "flame-campfire")


def scatter() -> None:
    stage = common.empty_stage()
    stage.add_floor()
    bpy.ops.curve.primitive_bezier_circle_add(radius=2.2)
    ring = fm.add("flame", "campfire", target=bpy.context.object, smoke=False, ember_count=4, width=0.8, light_power=90)
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 1.3))
    bpy.ops.object.shade_smooth()
    fm.add("flame", target=bpy.context.object, spread="skin", light=False)
    configure(bpy.context.scene, Shot(size=(620, 380), samples=24))
    common.look_at((0, 0, 0.6), 8.5, elevation=22)
    pictures = [common.snap()]
    ring.toggle_overdraw()
    for effect in fm.effects():
        effect.object.modifiers[-1].show_render = True
    pictures.append(common.labelled(common.snap(), "overdraw view"))
    common.save(common.grid(pictures, 2), "flame-scatter")


PICTURES = (presets, motion, levels, campfire, scatter)
