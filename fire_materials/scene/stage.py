"""A small lit set for previews: a floor, a dusk sky, and a camera that frames what stands there."""

import math
from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Material, Object, Scene
from mathutils import Euler, Vector

from .. import compat, working_space
from ..graph import shading
from ..graph.groups import Graph
from ..graph.maths import smoothstep
from ..graph.values import Shader, native
from .parts import Builder


class Stage:
    """Dresses a scene that is ours to change. Effects adjust the public attributes."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.elevation = math.radians(10)
        self.azimuth = 0.0
        self.margin = 1.12
        """The picture's size as a multiple of the subject's."""
        self.scenery: list[Any] = []
        """Objects that the camera need not frame."""
        scene.world = bpy.data.worlds.new("Stage")
        self.set_sky((0.012, 0.015, 0.026))

    def set_sky(self, color: tuple[float, float, float]) -> None:
        nodes = compat.enable_nodes(self.scene.world).nodes
        background: Any = next(node for node in nodes if node.type == "BACKGROUND")
        background.inputs[0].default_value = working_space.to_scene((*color, 1))

    def add_object(self, name: str, data: Any) -> Object:
        made = bpy.data.objects.new(name, data)
        self.scene.collection.objects.link(made)
        return made

    def add_floor(self) -> None:
        if any(item.name == "Floor" for item in self.scenery):
            return
        mesh = bpy.data.meshes.new("Floor")
        mesh.from_pydata([(-500, -500, 0), (500, -500, 0), (500, 500, 0), (-500, 500, 0)], [], [(0, 1, 2, 3)])
        mesh.materials.append(Builder().material(Graph("Floor", "", (), _floor), "Floor"))
        self.scenery.append(self.add_object("Floor", mesh))

    def add_crate(self) -> Object:
        """A wooden box on the floor, 1 m across, beside any earlier ones."""
        mesh = bpy.data.meshes.new("Crate")
        corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)]
        mesh.from_pydata(
            corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        )
        mesh.materials.append(plain_material("Wood", (0.2, 0.11, 0.05), 0.8))
        earlier = sum(item.name.startswith("Crate") for item in self.scene.objects)
        crate = self.add_object("Crate", mesh)
        crate.location.x, crate.rotation_euler.z = earlier * 2.2, math.radians(30)
        return crate

    def add_sun(self, strength: float = 3.0) -> None:
        if not any(item.type == "LIGHT" for item in self.scenery):
            light: Any = bpy.data.lights.new("Sun", "SUN")
            light.energy = strength
            self.scenery.append(self.add_object("Sun", light))
            self.scenery[-1].rotation_euler = (math.radians(50), 0, math.radians(-45))

    def frame(self, aspect: float) -> None:
        """Adds the camera. `aspect` is the picture's width over its height."""
        camera = self.scene.camera = self.add_object("Camera", bpy.data.cameras.new("Camera"))
        camera.data.sensor_fit, camera.data.lens = "VERTICAL", 55
        camera.rotation_euler = Euler((math.pi / 2 - self.elevation, 0, self.azimuth))
        turn = camera.rotation_euler.to_matrix()
        points = [turn.transposed() @ point for point in self._subject()] or [Vector((-1, -1, 0)), Vector((1, 1, 0))]
        centre = Vector([(min(axis) + max(axis)) / 2 for axis in zip(*points, strict=True)])
        slope = math.tan(camera.data.angle_y / 2) / self.margin
        offsets = [point - centre for point in points]
        distance = max(max(abs(o.x) / aspect, abs(o.y)) / slope + o.z for o in offsets)
        camera.location = turn @ (centre + Vector((0, 0, distance)))
        camera.data.clip_start, camera.data.clip_end = distance / 100, max(distance * 100, 1000)

    def _subject(self) -> Iterable[Vector]:
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            item: Any = instance.object
            if item.type == "MESH" and len(item.data.polygons) and item.original not in self.scenery:
                few = len(item.data.vertices) < 200
                corners = [vertex.co for vertex in item.data.vertices] if few else item.bound_box
                yield from (instance.matrix_world @ Vector(corner) for corner in corners)


def _floor(_: object) -> dict[str, Shader]:
    """Matte, and fading into the sky toward the horizon."""
    ground = Shader(native("ShaderNodeBsdfDiffuse", {0: (0.09, 0.085, 0.09)}))
    distant = smoothstep(0.02, 0.16, shading.surface("Incoming").z, 1.0, 0.0) * shading.light_path("Is Camera Ray")
    return {"Surface": shading.mix_shader(ground, shading.transparent(), distant)}


def plain_material(name: str, color: tuple[float, float, float], roughness: float) -> Material:
    material = bpy.data.materials.new(name)
    shader = next(node for node in compat.enable_nodes(material).nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = working_space.to_scene((*color, 1))  # type: ignore[attr-defined]
    shader.inputs["Roughness"].default_value = roughness  # type: ignore[attr-defined]
    return material
