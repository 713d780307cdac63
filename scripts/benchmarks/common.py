"""Timing helpers. A case is a generator of (label, text) rows."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bpy

from fire_materials.batch import files, rendering

ROOT = Path(__file__).resolve().parents[2]
assets: Path | None = None


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_time(action: Callable[[], object], runs: int = 3) -> float:
    return statistics.median(timed(action) for _ in range(runs))


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def fresh_scene():
    """An empty file with a camera that looks along +Y."""
    files.start_empty()
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location, scene.camera.rotation_euler = (0, -8, 1), (math.pi / 2, 0, 0)
    scene.collection.objects.link(scene.camera)
    return scene


def paint_constant(material) -> None:
    """Leaves a fire with no shader to speak of, which shows what its geometry alone costs."""
    tree = material.node_tree
    clear, glow, mixed = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("BsdfTransparent", "Emission", "MixShader"))
    mixed.inputs[0].default_value = 0.36
    surfaces = [(mixed, tree.get_output_node(engine).inputs[0]) for engine in ("CYCLES", "EEVEE")]
    for source, socket in ((clear, mixed.inputs[1]), (glow, mixed.inputs[2]), *surfaces):
        tree.links.new(source.outputs[0], socket)


def frame_change() -> float:
    scene = bpy.context.scene
    return median_time(lambda: scene.frame_set(scene.frame_current + 1), 15)


def file_size(*, compress: bool) -> float:
    """In megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "size.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=compress)
        return path.stat().st_size / 1e6


def render_times(engine: str, size: tuple[int, int], samples: int, runs: int = 3) -> tuple[float, float]:
    """The first render, and the median of the warm ones."""
    scene = bpy.context.scene
    rendering.configure(scene, rendering.Shot(engine, size, samples))
    scene.render.use_persistent_data = False
    scene.cycles.use_adaptive_sampling = False
    return timed(bpy.ops.render.render), median_time(bpy.ops.render.render, runs)


def in_new_process(setup: str, statement: str, runs: int = 5) -> float:
    """The median time of a statement, each run in a Python of its own that has bpy loaded."""
    script = f"import bpy, time\n{setup}\nstart = time.perf_counter()\n{statement}\nprint(time.perf_counter() - start)"
    # The first run is left out: it writes the bytecode that every later start finds.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", script]
    outputs = [subprocess.check_output(command, cwd=ROOT, env=environment, text=True) for _ in range(runs + 1)]
    return statistics.median(float(output.split()[-1]) for output in outputs[1:])
