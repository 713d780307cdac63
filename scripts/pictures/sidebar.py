"""Screenshots of the real window. It needs BLENDER, xvfb-run, xdotool and ImageMagick."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from . import common

_IN_BLENDER = """
import bpy
bpy.data.objects.remove(bpy.data.objects["Cube"])
scene = bpy.context.scene
scene.eevee.use_shadows, scene.eevee.taa_samples, scene.frame_current = False, 4, 20
scene.view_settings.view_transform = "Standard"
bpy.ops.fire_materials.add(effect_type="fire")
area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
view = area.spaces[0]
view.show_region_ui, view.shading.type, view.shading.use_scene_lights = True, "MATERIAL", True
view.overlay.show_outline_selected = view.overlay.show_extras = False
view.region_3d.view_location, view.region_3d.view_distance = (0.2, 0.1, 0.55), 2.9

def open_tab():
    next(region for region in area.regions if region.type == "UI").active_panel_category = "Fire"
    area.tag_redraw()

bpy.app.timers.register(open_tab, first_interval=3)
"""
_CAPTURE = """
timeout 130 "$0" -p 0 0 1400 1300 --python "$1" &
sleep 60; xdotool mousemove 300 300; sleep 20
import -window root "$2"
xdotool mousemove 1030 131; sleep 6; xdotool click 1; sleep 14
import -window root "$3"; kill $!
"""


def screenshot() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, blender = Path(name), os.environ["BLENDER"]

        def run(*command: object) -> None:
            subprocess.run(list(map(str, command)), env=os.environ | {"BLENDER_USER_RESOURCES": name}, check=True)

        run(sys.executable, common.ROOT / "scripts" / "build_packages.py", folder)
        run(blender, "--command", "extension", "install-file", "-r", "user_default", "-e", *folder.glob("*.zip"))
        no_splash = "import bpy; bpy.context.preferences.view.show_splash = False; bpy.ops.wm.save_userpref()"
        run(blender, "--background", "--python-expr", no_splash)
        (folder / "show.py").write_text(_IN_BLENDER)
        screen = ("xvfb-run", "-a", "-s", "-screen 0 1400x1300x24")
        run(*screen, "sh", "-c", _CAPTURE, blender, folder / "show.py", folder / "window.png", folder / "browser.png")
        common.save(Image.open(folder / "window.png").convert("RGB").crop((0, 26, 1150, 826)), "sidebar")
        common.save(Image.open(folder / "browser.png").convert("RGB").crop((640, 80, 1400, 470)), "browser")


PICTURES = (screenshot,)
