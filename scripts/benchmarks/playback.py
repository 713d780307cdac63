"""The CPU time of one frame of playback in EEVEE's viewport, in the executable named by BLENDER. It needs a screen.

The view is tiny and only the main thread counts, so this is what Blender spends before the GPU can draw.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy

import fire_materials as fm
from fire_materials.scene.stage import Stage, plain_material

from . import common, ports
from .common import ms

_FIRES, _MATERIALS = 100, 10
_MARK = "Seconds a frame:"
# Shaders compile in the background.
_SETTLING_SECONDS = 30


def _fires(add):
    return lambda: [add((index / 100, 0, 0)) for index in range(_FIRES)]


def _by_torchlight(*kinds: str):
    def build() -> None:
        stage = Stage(bpy.context.scene)
        crates = [stage.add_crate() for _ in range(_MATERIALS)]
        for crate in crates:
            crate.material_slots[0].material = plain_material("Crate", (0.3, 0.3, 0.3), 0.6)
        for x in range(3):
            fm.add("toon_fire", location=(x, -2, 1))
        for kind in kinds:
            fm.add(kind, target=crates, **{"light_probe": False} if kind == "puddle" else {})

    return build


_SCENES = {
    f"{_FIRES} flame ports": _fires(lambda place: ports.add_card(ports.flame_material("noise"), place)),
    f"{_FIRES} flames": _fires(lambda place: fm.add("flame", location=place, light=False)),
    f"{_MATERIALS} materials by three torches": _by_torchlight(),
    "the same as toon surfaces, with puddles": _by_torchlight("toon_surface", "puddle"),
}


def show(name: str) -> None:
    """Runs inside the executable."""
    scene, window = bpy.context.scene, bpy.context.window_manager.windows[0]
    bpy.data.batch_remove([item for item in scene.objects if item != scene.camera])
    _SCENES[name]()
    scene.eevee.use_shadows, scene.eevee.taa_samples, scene.render.preview_pixel_size = False, 1, "8"
    view = next(area for area in window.screen.areas if area.type == "VIEW_3D").spaces[0]
    view.shading.type, view.overlay.show_overlays = "RENDERED", False

    def step() -> float:
        start = time.thread_time()
        scene.frame_set(scene.frame_current + 1)
        bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=1)
        return time.thread_time() - start

    def play() -> None:
        with bpy.context.temp_override(window=window):
            print(_MARK, statistics.median(step() for _ in range(9)), flush=True)
        os._exit(0)

    bpy.app.timers.register(play, first_interval=_SETTLING_SECONDS)


def viewport():
    if "BLENDER" not in os.environ:
        print("playback needs BLENDER and a screen", file=sys.stderr)
        return
    for name in _SCENES:
        folders = [str(common.ROOT), str(Path(__file__).parents[1])]
        script = f"import sys; sys.path += {folders}; from benchmarks import playback; playback.show({name!r})"
        command = [os.environ["BLENDER"], "--factory-startup", "-p", "0", "0", "480", "380", "--python-expr", script]
        with tempfile.TemporaryDirectory() as resources:
            environment = os.environ | {"BLENDER_USER_RESOURCES": resources}
            output = subprocess.run(command, cwd=common.ROOT, env=environment, capture_output=True, timeout=180).stdout
        yield name, ms(float(output.decode().partition(_MARK)[2].split()[0]))


CASES = (viewport,)
