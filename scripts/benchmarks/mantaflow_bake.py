"""Bakes a Mantaflow campfire into a folder. It runs in the Blender executable, since Mantaflow crashes in the module.

blender --background --factory-startup --python mantaflow_bake.py -- FOLDER
"""

import sys
import time
from pathlib import Path

import bpy

RESOLUTION, FRAMES = 128, 30
SIZE = (1.2, 1.2, 2.0)


def bake(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.3, location=(0, 0, 0.12))
    fuel = bpy.context.object
    fuel.scale.z = 0.35
    bpy.ops.object.quick_smoke(style="FIRE")
    box = bpy.context.object
    box.location, box.scale = (0, 0, SIZE[2] / 2), [side / 2 for side in SIZE]
    domain, flow = box.modifiers["Fluid"].domain_settings, fuel.modifiers["Fluid"].flow_settings
    domain.resolution_max, domain.cache_frame_end = RESOLUTION, FRAMES
    domain.cache_type, domain.cache_directory = "ALL", str(folder)
    # It burns out at about the height of the campfire preset.
    domain.flame_smoke, domain.burning_rate = 0, 1.8
    flow.use_texture, flow.fuel_amount = True, 1.3
    flow.noise_texture = bpy.data.textures.new("Fuel", "CLOUDS")
    flow.noise_texture.noise_scale, flow.noise_texture.contrast = 0.1, 4
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "bake.blend"))
    start = time.process_time()
    bpy.ops.fluid.bake_all()
    (folder / "seconds.txt").write_text(str((time.process_time() - start) / FRAMES))


if __name__ == "__main__":
    bake(Path(sys.argv[-1]))
