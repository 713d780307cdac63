"""Recording a path, and what motion and obstacles add to a change of frame."""

import math

import bpy

import fire_materials as fm

from . import common
from .common import ms


def _running_knight():
    common.fresh_scene()
    bpy.ops.import_scene.gltf(filepath=str(common.assets / "knight.glb"))
    rig = bpy.data.objects["Rig"]
    rig.animation_data.action = action = bpy.data.actions["Running_A"]
    rig.animation_data.action_slot = action.slots[0]
    for curve in action.layers[0].strips[0].channelbags[0].fcurves:
        curve.modifiers.new("CYCLES")
    return rig


def recording():
    """250 frames, once the file has the node groups."""
    if common.assets is None:
        return
    for label, name in (("the running knight", "Rig"), ("his sword", "2H_Sword")):
        _running_knight()
        fire = fm.add("fire", target=name)
        first, later = (common.timed(fire.bake_trail) for _ in range(2))
        yield label, f"{ms(later)}; a file's first, with its nodes, {ms(first)}"
    common.fresh_scene()
    bpy.ops.mesh.primitive_uv_sphere_add(location=(0, 0, 20))
    bpy.ops.rigidbody.object_add()
    yield "a rigid body with no cache", ms(common.timed(fm.add("fire", target=bpy.context.object).bake_trail))


def frame_change():
    circling = {"location": [[frame, (math.cos(frame / 4), math.sin(frame / 4), 0.1)] for frame in range(1, 100)]}
    for preset in ("campfire", "flamethrower"):
        still = None
        for label, triangles, is_moving in (
            ("still", 0, False), ("moving", 0, True), ("moving, one obstacle", 80, True),
            ("moving, an obstacle of 330,000 triangles", 327_680, True),
        ):  # fmt: skip
            common.fresh_scene()
            if triangles:
                levels = round(math.log(triangles / 5, 4))
                bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=levels, radius=3, location=(0, 0, 3.5))
            obstacles = [bpy.context.object] if triangles else []
            fm.add("fire", preset, obstacles=obstacles, keyframes=circling if is_moving else None).bake_trail()
            scene = bpy.context.scene
            each = common.median_time(lambda scene=scene: scene.frame_set(scene.frame_current + 1), 90)
            still = still or each
            yield f"{preset}, {label}", f"{ms(each)}, {each / still:.2f}x"


CASES = (recording, frame_change)
