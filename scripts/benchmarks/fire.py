"""The fire beside a Mantaflow campfire that covers as much of the picture.

The first run bakes that with the executable in BLENDER, into the folder in MANTAFLOW_CACHE or a temporary one.
"""

import math
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

import fire_materials as fm
from fire_materials import compat
from fire_materials.batch import rendering
from fire_materials.scene.stage import Stage, plain_material

from . import common, mantaflow_bake
from .common import ms

FRAMES = (30, 47, 64, 81, 98)
LEVELS = ("background", "standard", "hero")


def _camp() -> None:
    """A floor, six logs and a camera."""
    scene = common.fresh_scene()
    Stage(scene)
    scene.camera.location = (0, -2.6, 0.95)
    scene.camera.rotation_euler = Vector((0, 2.6, -0.3)).to_track_quat("-Z", "Y").to_euler()
    bpy.ops.mesh.primitive_plane_add(size=40)
    bpy.context.object.data.materials.append(plain_material("Earth", (0.08, 0.065, 0.05), 0.8))
    wood = plain_material("Wood", (0.03, 0.018, 0.012), 0.8)
    for turn in (number * math.tau / 6 + 0.3 for number in range(6)):
        foot = Vector((math.cos(turn) * 0.48, math.sin(turn) * 0.48, 0.04))
        top = Vector((math.cos(turn + 1) * 0.06, math.sin(turn + 1) * 0.06, 0.5))
        bpy.ops.mesh.primitive_cylinder_add(radius=0.045, depth=(top - foot).length, location=(foot + top) / 2)
        bpy.context.object.rotation_euler = (top - foot).to_track_quat("Z", "Y").to_euler()
        bpy.context.object.data.materials.append(wood)


def _lamp() -> None:
    """What lights the stage where no fire of ours does."""
    bpy.ops.object.light_add(type="POINT", location=(0, 0, 0.75))
    bpy.context.object.data.energy, bpy.context.object.data.shadow_soft_size = 50, 0.28


def _baked() -> Path:
    folder = Path(os.environ.get("MANTAFLOW_CACHE") or Path(tempfile.gettempdir(), "fire-materials-mantaflow"))
    if not (folder / "seconds.txt").is_file():
        folder.mkdir(exist_ok=True)
        script = ("--python", mantaflow_bake.__file__, "--", folder)
        subprocess.run([os.environ["BLENDER"], "--background", "--factory-startup", *script], check=True)
    return folder


def _mantaflow(scale: float) -> None:
    """One baked frame, as emission alone, which is the cheapest way to show it."""
    volume = bpy.data.volumes.new("Mantaflow")
    volume.filepath = str(max(_baked().rglob("*.vdb")))
    material = bpy.data.materials.new("Mantaflow")
    tree = compat.enable_nodes(material)
    tree.nodes.clear()
    kinds = ("Attribute", "ValToRGB", "Emission", "OutputMaterial")
    flame, ramp, glow, output = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    flame.attribute_name, glow.inputs[1].default_value = "flame", 14
    cool, hot = ramp.color_ramp.elements
    cool.position, hot.position, hot.color = 0.08, 0.35, (1, 0.35, 0.02, 1)
    for source, target in ((flame.outputs["Fac"], ramp), (ramp.outputs[0], glow)):
        tree.links.new(source, target.inputs[0])
    tree.links.new(glow.outputs[0], output.inputs["Volume"])
    material.cycles.emission_sampling = "NONE"
    volume.materials.append(material)
    item = bpy.data.objects.new("Mantaflow", volume)
    item.location, item.scale = [side * -scale / 2 for side in (*mantaflow_bake.SIZE[:2], 0)], (scale,) * 3
    # As ours, it lights nothing by itself.
    item.visible_diffuse = item.visible_shadow = False
    bpy.context.scene.collection.objects.link(item)


def _coverage(add) -> float:
    """The share of the picture in which it glows, with nothing else there."""
    _camp()
    bpy.data.batch_remove([item for item in bpy.data.objects if item.type == "MESH"])
    add()
    rendering.configure(bpy.context.scene, rendering.Shot("cycles", (96, 96), 4))
    shares = []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        with tempfile.TemporaryDirectory() as folder:
            rendering.write(Path(folder, "glow.exr"))
            shares.append((np.array(bpy.data.images.load(str(Path(folder, "glow.exr"))).pixels)[::4] > 0.1).mean())
    return statistics.mean(shares)


def _frame_time(engine: str, size: tuple[int, int], samples: int) -> float:
    """Of a warm render, over several frames. In Cycles it is CPU time, which other programs disturb less."""
    scene, clock = bpy.context.scene, time.process_time if engine == "cycles" else time.perf_counter
    rendering.configure(scene, rendering.Shot(engine, size, samples))
    scene.render.use_persistent_data = scene.cycles.use_adaptive_sampling = False
    times = []
    for frame in (1, *FRAMES):
        scene.frame_set(frame)
        start = clock()
        bpy.ops.render.render()
        times.append(clock() - start)
    return statistics.median(times[1:])


def _race(engine: str, size: tuple[int, int], samples: int):
    ours, scale = _coverage(lambda: fm.add("fire", light=False, embers=False)), 1.0
    for _ in range(2):
        scale *= math.sqrt(ours / _coverage(lambda scale=scale: _mantaflow(scale)))
    yield "covered", f"{ours:.1%} by ours, {_coverage(lambda: _mantaflow(scale)):.1%} by Mantaflow"
    yield "Mantaflow's bake", f"{float((_baked() / 'seconds.txt').read_text()):.1f} CPU s a frame"
    contenders = {"no fire": _lamp, "Mantaflow": lambda: (_lamp(), _mantaflow(scale))}
    contenders |= {level: lambda level=level: fm.add("fire", detail=level) for level in LEVELS}
    contenders["standard, by the stage's lamp"] = lambda: (_lamp(), fm.add("fire", light=False))
    contenders["standard, in a constant colour"] = lambda: common.paint_constant(fm.add("fire").material)
    times = {}
    for name, add in contenders.items():
        _camp()
        add()
        times[name] = _frame_time(engine, size, samples)
        added, peer = (times.get(key, math.nan) - times["no fire"] for key in (name, "Mantaflow"))
        against = f", Mantaflow adds {peer / added:.1f}x as much" if name not in ("no fire", "Mantaflow") else ""
        yield name, f"{ms(times[name])}, {times[name] / times['no fire']:.2f}x{against}"


def cycles():
    return _race("cycles", (320, 320), 16)


def eevee():
    """Meaningful only on a GPU: software OpenGL hides the cost of shaders."""
    return _race("eevee", (1920, 1080), 64)


def frame_changes():
    for level in LEVELS:
        common.fresh_scene()
        fm.add("fire", detail=level)
        yield level, ms(statistics.median(common.frame_change() for _ in range(5)))


def crowds():
    for count in (1000, 10_000):
        scene = common.fresh_scene()
        bpy.ops.mesh.primitive_grid_add(size=100)
        for embers in (False, True):
            start = time.perf_counter()
            crowd = fm.add("fire", target="Grid", spread="surface", count=count, embers=embers)
            scene.frame_set(2)
            added = time.perf_counter() - start
            yield f"{count:,}{', embers' * embers}", f"added in {ms(added)}, a frame change {ms(common.frame_change())}"
            crowd.remove()


def adding():
    start = "import fire_materials as fm\nfm.register()\nbpy.ops.wm.read_homefile(use_empty=True)"
    dense = "\nbpy.ops.mesh.primitive_grid_add(x_subdivisions=707, y_subdivisions=707)"
    for label, setup, statement in (
        ("the first, by API", "", "fm.add('fire')"),
        ("the first, by operator", "", "bpy.ops.fire_materials.add()"),
        ("a later one", "\nfm.add('fire')", "fm.add('fire')"),
        ("on a million triangles", f"\nfm.add('fire'){dense}", "fm.add('fire', target='Grid')"),
    ):
        yield label, ms(common.in_new_process(start + setup, statement, runs=3))


CASES = (cycles, eevee, frame_changes, crowds, adding)
