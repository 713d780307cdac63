"""Something bright to burn on the preview stage."""

from typing import Any

import bmesh
import bpy

from ...scene.stage import Stage, plain_material


def dress(stage: Stage) -> None:
    stage.set_sky((0.62, 0.6, 0.52))
    stage.add_floor()
    stage.add_sun()
    stage.margin = 1.25
    for name, x, radius, color in (
        ("Teal ball", -1.15, 0.55, (0.03, 0.3, 0.33)),
        ("White ball", 0.0, 0.8, (0.8, 0.76, 0.68)),
        ("Blue ball", 1.1, 0.42, (0.05, 0.13, 0.45)),
    ):
        shape = bmesh.new()
        bmesh.ops.create_uvsphere(shape, u_segments=48, v_segments=24, radius=radius)
        mesh: Any = bpy.data.meshes.new(name)
        shape.to_mesh(mesh)
        shape.free()
        mesh.shade_smooth()
        mesh.materials.append(plain_material(name, color, 0.35))
        stage.add_object(name, mesh).location = (x, -abs(x) * 0.6, radius)
