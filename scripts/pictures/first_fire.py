"""The steps of docs/first-fire.md, from Blender's start-up file."""

import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure

from . import common


def _start(size: tuple[int, int]):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    for name in ("Cube", "Light"):
        bpy.data.objects.remove(bpy.data.objects[name])
    bpy.ops.mesh.primitive_plane_add(size=20)
    configure(bpy.context.scene, Shot(size=size, samples=16))
    common.look_at((0, 0, 0.6), 3.2, elevation=12)
    bpy.context.scene.frame_set(20)
    return fm.add("fire")


def steps() -> None:
    fire = _start((240, 240))
    pictures = [common.labelled(common.snap(), "Campfire")]
    fire.apply_preset("magic")
    pictures.append(common.labelled(common.snap(), "Magic"))
    fire.apply_preset("campfire")
    fire.update(wind=(0.3, 0))
    pictures.append(common.labelled(common.snap(), "Wind"))
    common.save(common.grid(pictures, 3), "first-fire-looks")

    fire = _start((144, 200))
    fire.keyframe("amount", 1, 0)
    fire.keyframe("amount", 24, 1)
    common.save_strip(range(4, 25, 5), "first-fire-catching")

    _start((480, 280))
    bpy.ops.mesh.primitive_monkey_add(location=(2.5, 0, 1))
    fm.add("fire", target=bpy.context.object)
    common.look_at((1.7, 0, 1.3), 8, elevation=10)
    common.save(common.snap(), "first-fire-monkey")


PICTURES = (steps,)
