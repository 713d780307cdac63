"""A still life for previews: a glazed pot, a matte ball and a gold ring."""

import math

import bpy
from bpy.types import Material, Object

from ...scene.stage import Stage, plain_material

_SEGMENTS = 64

Profile = list[tuple[float, float]]


def _arc(radius: float, centre: tuple[float, float], start: float, end: float, steps: int = 32) -> Profile:
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]


def _turned(stage: Stage, name: str, profile: Profile, material: Material) -> Object:
    """Spins (radius, height) points around Z."""
    turns = [math.tau * step / _SEGMENTS for step in range(_SEGMENTS)]
    points = [(radius * math.cos(turn), radius * math.sin(turn), z) for radius, z in profile for turn in turns]
    sides = [(step, (step + 1) % _SEGMENTS) for step in range(_SEGMENTS)]
    rows = range(0, len(points) - _SEGMENTS, _SEGMENTS)
    faces = [(row + a, row + b, row + b + _SEGMENTS, row + a + _SEGMENTS) for row in rows for a, b in sides]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces, shade_flat=False)
    mesh.materials.append(material)
    return stage.add_object(name, mesh)


def still_life(stage: Stage) -> list[Object]:
    """The objects to convert, the last of them the ground."""
    gold = plain_material("Gold", (0.95, 0.6, 0.14), 0.25)
    next(node for node in gold.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs["Metallic"].default_value = 1
    body = _arc(0.5, (0, 0.46), -68, 55) + _arc(0.16, (0.3786, 1.0006), 235, 140, 16)[1:]
    body += _arc(0.04, (0.2254, 1.1291), -40, 170, 16)[1:]
    pot = _turned(
        stage, "Pot", [*body, (0.17, 1.0), (0.2, 0.85), (0, 0.85)], plain_material("Glaze", (0.75, 0.1, 0.07), 0.3)
    )
    ball = _turned(stage, "Ball", _arc(0.26, (0, 0.26), -90, 90), plain_material("Clay", (0.1, 0.5, 0.55), 0.5))
    ring = _turned(stage, "Ring", _arc(0.11, (0.23, 0), -180, 180), gold)
    ground = _turned(
        stage, "Ground", [(0, -0.08), (1, -0.08), (1, 0), (0, 0)], plain_material("Sand", (0.75, 0.56, 0.3), 0.9)
    )
    ground.data.set_sharp_from_angle(angle=1)
    pot.location, ball.location, ring.location = (0, 0.25, 0), (-0.48, -0.42, 0), (0.45, -0.42, 0.31)
    ring.rotation_euler = (math.radians(62), 0, math.radians(-22))
    return [pot, ball, ring, ground]
