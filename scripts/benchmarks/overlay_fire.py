import bpy

import fire_materials as fm

from . import common
from .common import ms


def _imported(name: str) -> list:
    common.fresh_scene()
    bpy.ops.import_scene.gltf(filepath=str(common.assets / name))
    bpy.context.view_layer.update()
    return [item for item in bpy.data.objects if item.parent is None and (item.children or "ship" in item.name)]


def _ignite(target, **controls) -> float:
    return common.timed(lambda: (fm.add("overlay_fire", target=target, **controls), bpy.context.view_layer.update()))


def ship():
    target = _imported("ship/dutch_ship_medium_1k.gltf")
    yield "ignite, the file's first", ms(_ignite(target))
    yield "ignite, with the node groups in the file", ms(_ignite(target))


def million_triangles():
    common.fresh_scene()
    bpy.ops.mesh.primitive_monkey_add()
    bpy.context.object.modifiers.new("Dense", "SUBSURF").levels = 5
    bpy.ops.object.modifier_apply(modifier="Dense")
    bpy.context.view_layer.update()
    yield "triangles", f"{2 * len(bpy.context.object.data.polygons):,}"
    yield "ignite", ms(_ignite(bpy.context.object))
    yield "each frame, with embers", ms(common.frame_change())


def running_knight():
    [rig] = _imported("knight.glb")
    rig.animation_data.action = bpy.data.actions["Running_A"]
    rig.animation_data.action_slot = rig.animation_data.action.slots[0]

    def frame_change() -> float:
        bpy.context.scene.frame_set(1)
        return common.frame_change()

    alone = frame_change()
    yield "frame change without fire", ms(alone)
    for label, controls in (("default", {}), ("no embers or light", {"embers": False, "light": False})):
        fire = fm.add("overlay_fire", target=rig, **controls)
        yield f"added by the fire, {label}", ms(frame_change() - alone)
        fire.remove()


CASES = (ship, million_triangles, running_knight)
