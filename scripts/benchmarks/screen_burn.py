"""The compositor's CPU time for one frame of footage, summed over its threads."""

import time

import bpy

import fire_materials as fm
from fire_materials import compat
from fire_materials.effect_types.screen_burn.images import DISSOLVE
from fire_materials.graph import compositing
from fire_materials.graph.groups import Graph, Port
from fire_materials.graph.maths import length, mix_color
from fire_materials.graph.sources import frame, ramp, sample
from fire_materials.graph.values import Color, Vector, native
from fire_materials.scene import compositor, parts

from . import common
from .common import ms


def _noise_node(uv):
    inputs = {"Vector": uv, "Scale": 5.0, "Detail": 2.0}
    node = native("ShaderNodeTexNoise", inputs, noise_dimensions="3D")
    return Vector(node, "Color"), Vector(node, 0)


def _image(uv):
    color = sample(DISSOLVE, uv).color
    return color, color


def _port(read):
    """The article's shader, node for node. `read` gives a flow vector and a noise value."""

    def body(given):
        uv = compositing.coordinates(given["image"]).normalized
        flicker = frame() * (0.002, 0.003, 0.0)
        push = (read(uv + flicker)[0] * 2.0 - 1.0) * (0.01, 0.01, 0.0)
        base = (read(uv)[1] + read(uv * 3.0 + push + flicker)[1]) * 0.5
        dissolve = (base.x + 0.75) * length((uv - (0.5, 0.5, 0.0)) * 2.0)
        tint = ramp("tint", dissolve)
        tinted = mix_color(given["image"], tint.color, tint.alpha)
        return {"Image": mix_color((0.0, 0.0, 0.0), tinted, ramp("remains", dissolve).alpha)}

    graph = Graph("Port", "", [Port("image", "Image", Color)], body)
    return lambda: compositor.insert(bpy.context.scene, "burn", parts.Builder().group(graph, "CompositorNodeTree"))


def _pass_through() -> None:
    graph = Graph("Pass", "", [Port("image", "Image", Color)], lambda given: {"Image": given["image"]})
    compositor.insert(bpy.context.scene, "burn", parts.Builder().group(graph, "CompositorNodeTree"))


def _cpu_time(action) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def _frame_time(add, size: tuple[int, int]) -> float:
    scene = common.fresh_scene()
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.compositor_device = "CPU"
    add()
    tree = compat.compositor_tree(scene)
    tree.nodes.remove(compositor.render_layers(scene)[0])
    footage = tree.nodes.new("CompositorNodeImage")
    footage.image = bpy.data.images.new("Footage", *size, float_buffer=True)
    tree.links.new(footage.outputs[0], compositor.find(scene, "burn").inputs[0])
    first = _cpu_time(bpy.ops.render.render)
    # Beside a frame this slow, warming up is nothing.
    return first if first > 10 else min(_cpu_time(bpy.ops.render.render) for _ in range(2))


def _compare(size: tuple[int, int]):
    plain = _frame_time(_pass_through, size)
    port = _frame_time(_port(_noise_node), size) - plain
    yield "pass-through", ms(plain)
    yield "port with Noise nodes, added", ms(port)
    for label, add in (
        ("port with images", _port(_image)),
        ("classic", lambda: fm.add("screen_burn", "classic")),
        ("paper_edges", lambda: fm.add("screen_burn")),
    ):
        added = _frame_time(add, size) - plain
        per_pixel = added / (size[0] * size[1]) * 1e9
        yield f"{label}, added", f"{ms(added)}, {added / port:.2f} of the port, {per_pixel:.0f} ns a pixel"


def full_hd():
    yield from _compare((1920, 1080))


def ultra_hd():
    yield from _compare((3840, 2160))


def adding():
    common.fresh_scene()
    yield "first burn in a file", ms(_cpu_time(lambda: fm.add("screen_burn")))
    yield "file", f"{common.file_size(compress=True):.1f} MB"


CASES = (full_hd, ultra_hd, adding)
