"""Times are CPU seconds of the process, so that other work on the machine does not count."""

import statistics
import time

import bpy
from pictures import common as pictures
from pictures import toon_surface as scenes

import fire_materials as fm
from fire_materials.batch import rendering
from fire_materials.scene.stage import plain_material

from . import common
from .common import ms


def _cpu(action) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def _textured_objects(count: int) -> list:
    scene, image = common.fresh_scene(), bpy.data.images.new("Texture", 8, 8)
    for _ in range(count):
        material = plain_material("Material", (0.5, 0.5, 0.5), 0.5)
        tree = material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        tree.links.new(texture.outputs[0], next(n for n in tree.nodes if n.type == "BSDF_PRINCIPLED").inputs[0])
        mesh = bpy.data.meshes.new("Mesh")
        mesh.materials.append(material)
        scene.collection.objects.link(bpy.data.objects.new("Object", mesh))
    return list(scene.objects)


def convert():
    runs = []
    for _ in range(3):
        objects = _textured_objects(200)
        adding = _cpu(lambda objects=objects: fm.add("toon_surface", target=objects))
        [toon] = fm.effects()
        runs.append((adding, _cpu(lambda toon=toon: toon.update(rim=2)), _cpu(toon.remove)))
    for label, times in zip(
        ("convert 200 materials", "change a control", "remove"), zip(*runs, strict=True), strict=True
    ):
        yield label, ms(statistics.median(times))


def cycles():
    pictures.assets = common.assets
    for label, build, by_torch in (("knight, sun", scenes.knight, False), ("ship, torch", scenes.ship, True)):
        toon = build(by_torch, outline=False)
        scene = bpy.context.scene
        rendering.configure(scene, rendering.Shot("cycles", (512, 512), 32))
        scene.render.use_persistent_data = scene.cycles.use_adaptive_sampling = False
        times = []
        for prepare in (lambda: None, toon.remove):
            prepare()
            times.append(statistics.median(_cpu(bpy.ops.render.render) for _ in range(3)))
        yield label, f"{ms(times[0])}, Principled {ms(times[1])}, {times[0] / times[1]:.2f}x"


CASES = (convert, cycles)
