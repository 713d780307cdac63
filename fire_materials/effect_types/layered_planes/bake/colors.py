"""Reads a model's materials at points on its surface.

Cycles evaluates whatever is not a constant. Each pixel of one small render is a portal that sends its
ray to one point, so walls and hidden faces are read as exactly as the top.
"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, NodeTree, Scene

from .... import compat, working_space
from ....errors import FireMaterialsError
from ....graph import shading
from ....graph.groups import Graph
from ....graph.sources import UserImage, sample
from ....graph.to_nodes import TreeWriter
from ....graph.values import Shader, native
from ....scene import parts
from ....textures.fields import Array, unit
from . import fit
from .model import Keep, Model, scratch
from .raster import Hits

COLOR = ("Base Color",)
FINISH = ("Metallic", "Roughness")

_UNSET = {"Base Color": (0.8, 0.8, 0.8), "Metallic": 0.0, "Roughness": 0.5}
_SEE_THROUGH = ("BSDF_TRANSPARENT", "BSDF_RAY_PORTAL")


def measure(model: Model, hits: Hits, inputs: tuple[str, ...]) -> Array:
    """Three numbers for each hit: the `COLOR`, or the `FINISH` and a zero."""
    constants = [_constant(material, inputs) for material in model.materials]
    numbers = model.material_numbers[hits.triangles]
    values = np.array([constant or (0, 0, 0) for constant in constants], "f").take(numbers, axis=0)
    varies = np.array([constant is None for constant in constants])[numbers]
    if varies.any():
        with scratch() as keep:
            values[varies] = _probe(model, hits.only(varies), inputs, keep)
    return working_space.pixels_from_scene(values) if inputs == COLOR else values


def _socket(shader: Any, name: str) -> Any:
    return shader.inputs.get(name) or (shader.inputs.get("Color") if name in COLOR else None)


def _is_surface(node: Any) -> bool:
    is_shader = node.type != "GROUP" and any(output.type == "SHADER" for output in node.outputs)
    return (
        is_shader and node.type not in _SEE_THROUGH and "VOLUME" not in node.type and _socket(node, *COLOR) is not None
    )


def _constant(material: Material, inputs: tuple[str, ...]) -> tuple[float, ...] | None:
    values: list[Any]
    if material is None:
        values = [_UNSET[name] for name in inputs]
    elif material.node_tree is None:
        values = [material.diffuse_color] if inputs == COLOR else [material.metallic, material.roughness]
    else:
        output = material.node_tree.get_output_node("CYCLES")
        links = output.inputs["Surface"].links if output else ()
        if not links or not _is_surface(links[0].from_node):
            return None
        sockets = {name: _socket(links[0].from_node, name) for name in inputs}
        if any(socket and socket.is_linked for socket in sockets.values()):
            return None
        values = [socket.default_value if socket else _UNSET[name] for name, socket in sockets.items()]
    return (*np.hstack(values), 0.0)[:3]


def _make_glow(tree: NodeTree, inputs: tuple[str, ...], keep: Keep) -> None:
    """Replaces each surface shader in a copied tree with an emission of its inputs."""
    for node in list(tree.nodes):
        if node.type == "GROUP" and node.node_tree and any(output.type == "SHADER" for output in node.outputs):  # type: ignore[attr-defined]
            node.node_tree = keep(node.node_tree.copy())  # type: ignore[attr-defined]
            _make_glow(node.node_tree, inputs, keep)  # type: ignore[attr-defined]
        elif _is_surface(node):
            glow = receiver = tree.nodes.new("ShaderNodeEmission")
            if inputs == FINISH:
                receiver = tree.nodes.new("ShaderNodeCombineXYZ")
                tree.links.new(receiver.outputs[0], glow.inputs[0])
            for name, target in zip(inputs, receiver.inputs, strict=False):
                socket = _socket(node, name)
                target.default_value = socket.default_value if socket else _UNSET[name]  # type: ignore[attr-defined]
                if socket and socket.is_linked:
                    tree.links.new(socket.links[0].from_socket, target)
            for target in [link.to_socket for link in node.outputs[0].links]:  # type: ignore[assignment]
                tree.links.new(glow.outputs[0], target)


def _glowing(material: Material, inputs: tuple[str, ...], keep: Keep) -> Material:
    if material is None or material.node_tree is None:
        return material
    copy = keep(material.copy())
    copy.cycles.emission_sampling, copy.displacement_method = "NONE", "BUMP"
    _make_glow(copy.node_tree, inputs, keep)
    return copy


def _portal(_: dict[str, Any]) -> dict[str, Shader]:
    pixel = shading.coordinates("Window")
    start, way = (sample(UserImage(name), pixel, interpolation="Closest").color for name in ("start", "way"))
    return {"Surface": Shader(native("ShaderNodeBsdfRayPortal", {"Position": start, "Direction": way}))}


def _probe(model: Model, hits: Hits, inputs: tuple[str, ...], keep: Keep) -> Array:
    scene = keep(bpy.data.scenes.new("Bake Colour"))
    if not hasattr(scene, "cycles"):
        raise FireMaterialsError("Baking a textured model needs Cycles. Turn it on in Preferences, under Add-ons.")

    def add(data: Any) -> Any:
        made = keep(bpy.data.objects.new("Bake", data))
        scene.collection.objects.link(made)
        return made

    glowing = {material: _glowing(material, inputs, keep) for material in model.materials}
    for piece in model.pieces:
        copy = add(piece.mesh)
        copy.matrix_world, copy.color = piece.matrix, piece.owner.color
        for slot, material in zip(copy.material_slots, piece.materials, strict=False):
            slot.link, slot.material = "OBJECT", glowing[material]

    count, reach = len(hits.triangles), float(np.abs(model.corners).max())
    side = max(4, math.isqrt(count) + 1)
    outward = unit(fit.areas(model.corners.take(hits.triangles, axis=0)))
    clearance = reach * 1e-4 + float(np.abs(model.origin).max()) * 1e-6
    rays = {"start": hits.blend(model.corners) + model.origin + outward * clearance, "way": -outward}
    images = {name: keep(_as_image(values, side)) for name, values in rays.items()}
    screen = keep(bpy.data.meshes.new("Bake"))
    screen.from_pydata([(-9, -9, 0), (9, -9, 0), (0, 9, 0)], [], [(0, 1, 2)])
    screen.materials.append(keep(_unjournalled_material(images)))
    scene.camera = add(keep(bpy.data.cameras.new("Bake")))
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1
    add(screen).location = model.origin + (0, 0, 2 * reach + 1)
    scene.camera.location = model.origin + (0, 0, 2 * reach + 2)
    return _render(scene, side, keep)[:count, :3]


def _unjournalled_material(images: dict[str, Any]) -> Material:
    """`Builder.material` records what it makes, and a later failure would delete this a second time."""
    material = bpy.data.materials.new("Bake")
    tree = compat.enable_nodes(material)
    tree.nodes.clear()
    TreeWriter(tree, Graph("Bake", "", (), _portal), parts.Builder(images)).write("ShaderNodeOutputMaterial")
    return material


def _as_image(vectors: Array, side: int) -> Any:
    pixels = np.ones((side * side, 4), "f")
    pixels[: len(vectors), :3] = vectors
    image: Any = bpy.data.images.new("Bake", side, side, float_buffer=True, is_data=True)
    image.pixels.foreach_set(pixels.ravel())
    return image


def _render(scene: Scene, side: int, keep: Keep) -> Array:
    render, cycles = scene.render, scene.cycles  # type: ignore[attr-defined]
    render.engine = "CYCLES"  # type: ignore[assignment]
    render.resolution_x = render.resolution_y = side
    render.resolution_percentage = 100
    render.use_compositing = render.use_sequencer = False
    cycles.samples, cycles.max_bounces, cycles.filter_width = 1, 0, 0.01
    cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_auto_tile = False
    scene.frame_current = bpy.context.scene.frame_current
    compat.set_file_format(render.image_settings, "OPEN_EXR")
    render.image_settings.exr_codec = "NONE"
    with TemporaryDirectory() as folder:
        render.filepath = str(Path(folder, "colors.exr"))
        bpy.ops.render.render(write_still=True, scene=scene.name)
        pixels = np.empty((side * side, 4), "f")
        keep(bpy.data.images.load(render.filepath)).pixels.foreach_get(pixels.ravel())
    return pixels
