import math
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np
import ornament
from mathutils import Euler, Vector

import fire_materials as fm
from fire_materials.batch import rendering
from fire_materials.scene.stage import Stage

from . import common
from .common import ms


def _both_clocks(action) -> str:
    start = time.process_time()
    wall = common.timed(action)
    return f"{wall:.1f} s, {time.process_time() - start:.1f} s of CPU"


def _texture(model) -> None:
    for material in model.data.materials:
        tree = material.node_tree
        shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
        tree.links.new(tree.nodes.new("ShaderNodeTexChecker").outputs[0], shader.inputs["Base Color"])


def million_triangles():
    common.fresh_scene()
    model = ornament.build(1_000_000)

    def bake() -> None:
        fm.add("layered_planes", target=model, bake="slices", layers=8, resolution=1024, location=(2, 0, 0))

    yield "triangles", f"{2 * len(model.data.polygons):,}"
    yield "bake, plain colours", _both_clocks(bake)
    _texture(model)
    yield "bake, textured", _both_clocks(bake)


def bake_by_rendering():
    """The article's way: a render for each slice. It gives colour and alpha only, and leaves solids hollow."""
    scene = common.fresh_scene()
    model = ornament.build(1_000_000)
    Stage(scene).set_sky((1, 1, 1))
    camera, step = scene.camera, model.dimensions.z / 8
    camera.location, camera.rotation_euler = (0, 0, 1 + model.dimensions.z / 2), (0, 0, 0)
    camera.data.type, camera.data.ortho_scale = "ORTHO", model.dimensions.x
    rendering.configure(scene, rendering.Shot(size=(1024, 1024), samples=1))
    scene.render.film_transparent, scene.cycles.max_bounces = True, 0

    def render_slices() -> None:
        with tempfile.TemporaryDirectory() as folder:
            for layer in range(8):
                camera.data.clip_start, camera.data.clip_end = 1 + layer * step, 1 + (layer + 1) * step
                rendering.write(Path(folder, f"{layer}.png"))

    yield "eight Cycles renders", _both_clocks(render_slices)


def _coverage(shown, hidden) -> np.ndarray:
    shown.hide_render, hidden.hide_render = False, True
    with tempfile.TemporaryDirectory() as folder:
        rendering.write(Path(folder, "mask.png"))
        image = bpy.data.images.load(str(Path(folder, "mask.png")))
        return np.array(image.pixels).reshape(*image.size, 4)[..., 3] > 0.5


def _holes(solid: np.ndarray) -> np.ndarray:
    """The empty pixels that cannot be reached from the picture's border."""
    outside = np.pad(np.zeros_like(solid[2:, 2:]), 1, constant_values=True)
    while True:
        wider = (outside | np.any([np.roll(outside, by, axis) for by in (1, -1) for axis in (0, 1)], axis=0)) & ~solid
        if (wider == outside).all():
            return ~solid & ~outside
        outside = wider


def _overlap(a: np.ndarray, b: np.ndarray) -> str:
    return f"{(a & b).sum() / (a | b).sum():.3f}" if min(a.sum(), b.sum()) > 50 else f"{a.sum()} and {b.sum()} px"


def _grate(*, pit: bool):
    bpy.ops.import_scene.gltf(filepath=str(common.assets / "dungeon" / "floor_tile_big_grate.glb"))
    model = bpy.context.object
    if not pit:
        # The tile's pit closes its holes, so they can only be measured without it.
        mesh = model.data
        kept = [face.vertices[:] for face in mesh.polygons if min(mesh.vertices[i].co.z for i in face.vertices) > -0.5]
        model.data = bpy.data.meshes.new("Grate")
        model.data.from_pydata([vertex.co for vertex in mesh.vertices], [], kept)
    return model


def likeness():
    """Intersection over union with the model, in orthographic views of 512 pixels, with default settings."""
    models = {"ornament": lambda: ornament.build(120_000)}
    if common.assets:
        models |= {"grate": lambda: _grate(pit=True), "grate without its pit": lambda: _grate(pit=False)}
    for name, build in models.items():
        scene = common.fresh_scene()
        model = build()
        stack = fm.add("layered_planes", target=model, bake="slices")
        yield f"{name}, triangles", "{:,} to {:,}".format(*stack.report())
        rendering.configure(scene, rendering.Shot(size=(512, 512), samples=1))
        scene.render.film_transparent, scene.cycles.filter_width = True, 0.01
        scene.render.image_settings.color_mode = "RGBA"
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", model.dimensions.x * 1.35
        for degrees in (90, 60, 30):
            turn = scene.camera.rotation_euler = Euler((math.radians(90 - degrees), 0, math.radians(20)))
            scene.camera.location = turn.to_matrix() @ Vector((0, 0, 10))
            masks = _coverage(model, stack.object), _coverage(stack.object, model)
            yield f"{name}, {degrees} degrees", f"silhouette {_overlap(*masks)}, holes {_overlap(*map(_holes, masks))}"


def patterns():
    for preset in fm.presets("layered_planes"):
        common.fresh_scene()
        first, second = (common.timed(lambda preset=preset: fm.add("layered_planes", preset)) for _ in range(2))
        yield preset, f"first {ms(first)}, next {ms(second)}"


def render_cost():
    """A stack saves triangles and memory. It does not make Cycles faster."""
    scene = common.fresh_scene()
    Stage(scene).add_sun()
    model = ornament.build(1_000_000)
    scene.camera.location, scene.camera.rotation_euler = (0, -1.2, 1.2), (math.pi / 4, 0, 0)
    yield "model, Cycles", ms(common.render_times("cycles", (384, 384), 8, runs=1)[1])
    yield "model, file", f"{common.file_size(compress=True):.1f} MB"
    fm.add("layered_planes", target=model, bake="slices", layers=8)
    bpy.data.batch_remove([model, model.data])
    yield "stack, Cycles", ms(common.render_times("cycles", (384, 384), 8, runs=1)[1])
    yield "stack, file", f"{common.file_size(compress=True):.1f} MB"


CASES = (million_triangles, bake_by_rendering, likeness, patterns, render_cost)
