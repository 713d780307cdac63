"""A high-poly iron and brass medallion, for the pictures and the benchmark of layered planes."""

import bpy
import numpy as np

from fire_materials.scene.stage import plain_material

_ARMS = 8


def _paths(steps: int):
    """Each is complex points, heights, radii and a material number."""
    t = np.linspace(0, 1, steps)
    circle = np.exp(2j * np.pi * t)
    yield circle * 0.5, 0 * t, 0.022 + 0 * t, 0
    yield circle * 0.17, 0 * t, 0.014 + 0 * t, 0
    yield t * 0.1 - 0.05 + 0j, 0 * t + 0.004, 0.034 * np.sqrt(np.sin(np.pi * t).clip(0)), 1
    for arm in np.exp(2j * np.pi * np.arange(_ARMS) / _ARMS):
        coil = 0.385 + 0.075j + (0.062 * (1 - t) + 0.012) * np.exp(1j * (3.9 + t * 10.5))
        for side in (coil, coil.conj()):
            yield arm * side, 0.012 * t, (0.012 - 0.004 * t) * np.sqrt((1 - t) * 40).clip(0, 1), 0
        yield arm * (0.03 + 0.13 * t), 0.01 * t, 0.024 * np.sin(np.pi * t**1.6).clip(0), 1
        yield arm * (0.17 + 0.32 * t), 0.01 * np.sin(np.pi * t), 0.01 + 0 * t, 0
        yield arm * np.exp(1j * np.pi / _ARMS) * (0.17 + 0.17 * t), 0.008 * t, 0.028 * np.sin(np.pi * t**0.8).clip(0), 1


def build(triangles: int):
    """About a metre across, with at least this many triangles."""
    sides = max(8, round((triangles / 700) ** 0.5))
    steps = triangles // (2 * sides * (3 + 5 * _ARMS)) + 2
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    ring, side = np.indices((steps - 1, sides)).reshape(2, -1)
    quads = np.array([(ring + a) * sides + (side + b) % sides for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]).T
    points, faces, numbers = [], [], []
    for index, (path, heights, radii, number) in enumerate(_paths(steps)):
        outward = -1j * np.gradient(path) / np.abs(np.gradient(path))
        flat = path[:, None] + (outward * radii)[:, None] * np.cos(turn)
        points.append(np.dstack([flat.real, flat.imag, heights[:, None] + radii[:, None] * np.sin(turn)]))
        faces.append(quads + index * steps * sides)
        numbers += [number] * len(quads)
    mesh = bpy.data.meshes.new("Ornament")
    mesh.from_pydata(np.concatenate(points).reshape(-1, 3).tolist(), [], np.concatenate(faces).tolist())
    mesh.shade_smooth()
    mesh.materials.append(plain_material("Verdigris", (0.08, 0.26, 0.22), 0.4))
    mesh.materials.append(plain_material("Gilt", (0.85, 0.5, 0.1), 0.4))
    mesh.polygons.foreach_set("material_index", numbers)
    made = bpy.data.objects.new("Ornament", mesh)
    bpy.context.scene.collection.objects.link(made)
    return made
