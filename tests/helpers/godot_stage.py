"""Photographs exports in the executable named by GODOT, which needs a screen."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import bpy
import studio

_PROJECT = """config_version=5
[display]
window/size/viewport_width=64
window/size/viewport_height=64
[rendering]
environment/defaults/default_clear_color=Color(0, 0, 0, 1)
"""


def shot(project, exported, frame, size, **more):
    """Of the scene's camera, which must be square on, or of a `picture` for a burn."""
    made = {"main": f"res://{exported.main.relative_to(project).as_posix()}", "seconds": (frame - 1) / 24, "size": size}
    if "picture" not in more:
        camera = bpy.context.scene.camera
        lens = {"ortho": camera.data.type == "ORTHO", "span": camera.data.ortho_scale, "angle": camera.data.angle}
        made["camera"] = {"place": camera.location[:], "turn": camera.rotation_euler[:], **lens}
    return made | more


def run(project, *arguments):
    (project / "project.godot").write_text(_PROJECT)
    command = [os.environ["GODOT"], "--path", project, "--audio-driver", "Dummy", *arguments]
    home = {f"XDG_{name}_HOME": str(project / ".home") for name in ("DATA", "CONFIG", "CACHE")}
    result = subprocess.run(command, cwd=project, env=os.environ | home, capture_output=True, text=True, timeout=300)
    printed = result.stdout + result.stderr
    assert result.returncode == 0 and "ERROR" not in printed, printed[:6000]


def photograph(project, shots, renderer="gl_compatibility"):
    """Display values and the light's energy, for each shot. Fails if Godot prints an error."""
    shots = [shot | {"output": str(project / f"shot_{number}.png")} for number, shot in enumerate(shots)]
    (project / "shots.json").write_text(json.dumps(shots))
    shutil.copy(Path(__file__).with_suffix(".gd"), project)
    run(project, "--rendering-method", renderer, "--quit-after", "200", "--script", "godot_stage.gd")
    return [(studio.read(shot["output"]), float(Path(shot["output"] + ".txt").read_text())) for shot in shots]


_PAINTER = """extends SceneTree
func _initialize():
	var viewport := SubViewport.new()
	viewport.size = Vector2i({0}, {1})
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var rect := ColorRect.new()
	rect.size = viewport.size
	rect.material = ShaderMaterial.new()
	rect.material.shader = load("res://painted.gdshader")
	viewport.add_child(rect)
	root.add_child(viewport)
	for frame in 3:
		await RenderingServer.frame_post_draw
	viewport.get_texture().get_image().save_png("res://painted.png")
	quit()
"""


def paint(project, shader, size):
    """The picture of a canvas shader."""
    (project / "painted.gdshader").write_text(shader)
    (project / "painter.gd").write_text(_PAINTER.format(*size))
    run(project, "--rendering-method", "gl_compatibility", "--quit-after", "200", "--script", "painter.gd")
    return studio.read(project / "painted.png")
