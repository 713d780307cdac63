"""Saves every effect, with its values and a picture, as a fixture of this release in the running Blender.

Run it once for each release that stores something new, on each supported Blender. Never remake a released fixture.
"""

import json
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests" / "helpers"))

import bpy  # noqa: E402
import studio  # noqa: E402

import fire_materials as fm  # noqa: E402

release = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))["version"]
folder = ROOT / "tests" / "fixtures" / "{}-blender-{}.{}".format(release, *bpy.app.version)
folder.mkdir(parents=True)

bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
studio.sky((0.2, 0.25, 0.35))
studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(0.7, 0.3, 0))
studio.camera((0, 0, 0.5), span=7, elevation=25, ortho=False)
ground = studio.plane(9, studio.principled(base_color=(0.3, 0.25, 0.2, 1)))
bpy.ops.mesh.primitive_cube_add(size=1, location=(1.2, 0, 0.5))
crate = bpy.context.object
crate.data.materials.append(ground.active_material)

fm.add("toon_fire", "anime", location=(-1.8, 0, 0), variation=False).keyframe("amount", 1)
fm.add("toon_fire", "candle", name="Scattered", target=crate, spread="vertices", variation=False, light=False)
fm.add("flame", location=(-0.5, 0, 0), variation=False, detail="auto", haze=True, glow=True, embers=True, smoke=True)
fm.add("overlay_fire", target=crate, char=True, spreading=True)
fm.add("toon_surface", target=crate, outline=True, hard_firelight=True)
fm.add("puddle", target=ground)
fm.add("layered_planes", "perforated_plate", location=(0, -2, 0.3), width=1, length=1)
fm.add("screen_burn", amount=0.15)
bpy.context.scene.render.compositor_device = "CPU"

studio.render(7, size=(96, 64), samples=8, transparent=False, view="Standard")
expected = {"values": {effect.name: effect.values() for effect in fm.effects()}}
(folder / "expected.json").write_text(json.dumps(expected, default=lambda data: data.name) + "\n")
bpy.data.images["Render Result"].save_render(str(folder / "expected.png"))
bpy.context.scene.render.filepath = "//"
with tempfile.TemporaryDirectory() as elsewhere:
    saved = Path(elsewhere, "every-effect.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(saved), compress=True)
    (folder / saved.name).write_bytes(saved.read_bytes())
