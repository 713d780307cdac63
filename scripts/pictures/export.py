"""The pictures of docs/export.md. `godot` needs the GODOT variable and a screen, as the release tests do."""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

import fire_materials as fm
from fire_materials import export
from fire_materials.batch import files

from .common import ROOT, grid, labelled, save

sys.path.append(str(ROOT / "tests" / "helpers"))

_SIDE, _FRAME = 256, 38


def _picture(pixels) -> Image.Image:
    return Image.fromarray((pixels[::-1, :, :3] * 255).round().astype("B"))


def sheets():
    pictures = []
    with tempfile.TemporaryDirectory() as folder:
        for kind, settings in (("toon_fire", {"playback": "once"}), ("flame", {"motion_vectors": True})):
            files.start_empty()
            for path in export.flipbook(fm.add(kind), folder, frames=16, size=512, **settings).files:
                if path.suffix == ".png":
                    ground = Image.new("RGBA", (512, 512), (24, 24, 32))
                    pictures.append(Image.alpha_composite(ground, Image.open(path)).convert("RGB"))
    save(grid(pictures, 3), "export-sheets")


def godot():
    import compositor_studio
    import godot_stage
    import studio

    shots, blender, size = [], [], (_SIDE, _SIDE)
    with tempfile.TemporaryDirectory() as name:
        project = Path(name)

        def shoot(effect, **more):
            exported = export.godot(effect, project / str(len(shots)))
            shots.append(godot_stage.shot(project, exported, _FRAME, size, **more))
            blender.append(studio.render(_FRAME, size=size, view="Standard", transparent=False))

        for kind, preset in (("toon_fire", "anime"), ("flame", "campfire")):
            files.start_empty()
            fire = fm.add(kind, preset, embers=False, smoke=False)
            studio.camera((0, 0, fire["height"] * 0.45), fire["height"] * 1.1, elevation=12, ortho=False)
            shoot(fire)

        files.start_empty()
        u, v = compositor_studio.uv(*size)
        squares = (np.floor(u * 8) + np.floor(v * 8)) % 2 * 0.25
        compositor_studio.show(np.dstack([squares + 0.3 * u + 0.1, squares + 0.35, squares + 0.5 * v + 0.2, u * 0 + 1]))
        _picture(studio.render(size=size, view="Standard")).save(project / "picture.png")
        shoot(fm.add("screen_burn"), picture=str(project / "picture.png"))

        files.start_empty()
        bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5)
        bpy.context.object.data.materials.append(studio.principled(base_color=(0, 0, 0, 1), metallic=1))
        fire = fm.add("overlay_fire", target=bpy.context.object, licks=0, light=False)
        studio.camera((0, 0, 0.2), 1.6, elevation=15, ortho=False)
        shoot(fire)
        found = [pixels for pixels, _ in godot_stage.photograph(project, shots)]
    rows = (("Blender", blender), ("Godot", found))
    save(grid([labelled(_picture(pixels), label) for label, row in rows for pixels in row], 4), "export-godot")


PICTURES = (sheets, godot)
