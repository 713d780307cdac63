"""Run by test_release.py inside the Blender executable, with the extension installed."""

import importlib
import sys

import bpy

fm = importlib.import_module("bl_ext.user_default.fire_materials")
output = sys.argv[-1]

# New nodes get translated names, and nothing may depend on those.
view = bpy.context.preferences.view
view.language, view.use_translate_new_dataname = "ja_JP", True

bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
assert bpy.ops.fire_materials.add(effect_type="toon_fire", preset="campfire") == {"FINISHED"}
[fire] = fm.effects()
fire.update(speed=2, pixel_art=True)
assert fire.save_preset("Mine") in fm.presets("toon_fire")

bpy.ops.preferences.addon_disable(module=fm.__name__)
assert not hasattr(bpy.types, "FIRE_MATERIALS_PT_add")
bpy.ops.preferences.addon_enable(module=fm.__name__)
assert fm.effects()[0]["speed"] == 2

bpy.ops.object.camera_add(location=(0, -4, 0.6), rotation=(1.5708, 0, 0))
scene = bpy.context.scene
scene.camera = bpy.context.object
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
scene.render.resolution_x = scene.render.resolution_y = 64
scene.render.filepath = output
bpy.ops.render.render(write_still=True)
