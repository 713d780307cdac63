"""The preview stage for puddles: a fence and a lantern on open ground, under an evening sky."""

import math
from typing import Any

import bmesh
import bpy
from bpy.types import Material, Mesh, Object
from mathutils import Euler, Matrix

from ... import compat
from ...graph import shading
from ...graph.groups import Graph
from ...graph.maths import maximum, mix_vector, smoothstep
from ...graph.to_nodes import TreeWriter
from ...graph.values import Float, Shader, native
from ...scene.parts import Builder
from ...scene.stage import Stage, plain_material

_NAME = "Stage Ground"
# Centre, size and lean of each timber.
_FENCE = (
    ((-1.5, 2.3, 0.4), (0.1, 0.1, 1.0), 0.05),
    ((-0.35, 2.3, 0.4), (0.1, 0.1, 0.95), -0.04),
    ((0.8, 2.3, 0.25), (0.11, 0.11, 0.7), 0.02),
    ((-0.95, 2.23, 0.66), (1.5, 0.03, 0.1), 0.03),
    ((-0.35, 2.23, 0.34), (2.55, 0.03, 0.1), -0.02),
    ((0.8, 2.3, 0.82), (0.2, 0.2, 0.035), 0.02),
)
_LANTERN = (((0.8, 2.3, 0.7), (0.14, 0.14, 0.2), 0.02),)
_PEBBLES = (((-0.9, -0.6, 0), (0.07, 0.05, 0.04), 0.5),)


def square(name: str, size: float) -> Mesh:
    half = size / 2
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata([(-half, -half, 0), (half, -half, 0), (half, half, 0), (-half, half, 0)], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new().data.foreach_set("uv", [0, 0, 1, 0, 1, 1, 0, 1])
    return mesh


def _boxes(stage: Stage, name: str, boxes: Any, material: Material) -> None:
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    for centre, size, lean in boxes:
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale(centre, Euler((0, lean, 0)), size))
    shape.to_mesh(mesh)
    shape.free()
    mesh.materials.append(material)
    stage.add_object(name, mesh)


def _sky(_: object) -> dict[str, Shader]:
    view = shading.coordinates("Generated")
    clear = mix_vector((1.0, 0.75, 0.5), (0.14, 0.3, 0.62), smoothstep(-0.12, 0.33, view.z))
    billows = Float(
        native("ShaderNodeTexNoise", {"Vector": view / maximum(view.z + 0.15, 0.05), "Scale": 2.2, "Detail": 4})
    )
    color = mix_vector(clear, (1.15, 1.0, 0.85), smoothstep(0.52, 0.7, billows))
    return {"Surface": Shader(native("ShaderNodeBackground", {0: color}))}


def dress(stage: Stage) -> Object:
    """Returns the ground."""
    stage.elevation, stage.margin = math.radians(19), 1.0
    if ground := next((item for item in stage.scenery if item.name == _NAME), None):
        return ground
    tree = compat.enable_nodes(stage.scene.world)
    tree.nodes.clear()
    TreeWriter(tree, Graph("Sky", "", (), _sky), Builder()).write("ShaderNodeOutputWorld")
    if hasattr(stage.scene.world, "cycles"):
        # An even sky needs no map of its bright parts, which would take longer than the render.
        stage.scene.world.cycles.sampling_method = "NONE"
    stage.add_sun(4.5)
    sun = next(item for item in stage.scenery if item.type == "LIGHT")
    sun.rotation_euler, sun.data.color = (math.radians(64), 0, math.radians(-100)), (1, 0.84, 0.66)
    wood = plain_material("Wood", (0.1, 0.05, 0.025), 0.8)
    glow = Graph("Lantern", "", (), lambda _: {"Surface": shading.emission((1.0, 0.36, 0.05), 4.0)})
    _boxes(stage, "Fence", _FENCE, wood)
    _boxes(stage, "Pebble", _PEBBLES, wood)
    _boxes(stage, "Lantern", _LANTERN, Builder().material(glow, "Lantern"))
    ground = stage.add_object(_NAME, square(_NAME, 40))
    # Just above the floor that another effect may lay.
    ground.location.z = 0.001
    stage.scenery.append(ground)
    return ground
