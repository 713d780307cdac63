"""A stack as an ordinary mesh, with materials of the one shape that glTF can carry.

A layer's cut-off and darkness go in its vertex colour, which multiplies the texture. Every layer gets
a back face of its own, since a two-sided normal map would light the back inside out.
"""

from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ... import working_space
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...graph.sources import UserImage, sample
from ...graph.values import Color, Float, Shader, Vector, native
from ...scene import stamps
from ...scene.transaction import created
from ...textures.fields import Array
from . import arrays, checks, geometry, hiding, material, report
from .stack import Stack

_VERTEX_COLOR = "Color"
_ROLES = ("faces", "walls", "frame")
# Backs lie this share of the gap behind their fronts, so that no renderer has to choose between them.
_BACK_DISTANCE = 0.02


def stand_in(stack: Stack) -> Object:
    """Makes the plain object beside the stack, and hides that."""
    carrier = stack.carrier
    checks.not_in_edit_mode(carrier)
    mesh, images, name = report.evaluated_mesh(carrier), stack.images, f"{carrier.name} Plain"
    if images is None or geometry.CUT not in mesh.attributes:
        raise FireMaterialsError(f"{carrier.name!r} must show its layers and have its images to be converted.")
    made = created(bpy.data.objects.new(name, _convert(mesh, images, report.gap(stack), name)))
    carrier.users_collection[0].objects.link(made)
    made.parent, made.matrix_world = carrier.parent, carrier.matrix_world
    stack.record.hidden |= hiding.hide(carrier)
    return made


def _convert(stack: Any, images: material.Images, gap: float, name: str) -> Mesh:
    """`stack` is an evaluated mesh. `gap` is the distance between its layers."""
    vertices, starts = arrays.corner_vertices(stack), arrays.read(stack.polygons, "loop_start", dtype="i")
    sizes = np.diff(starts, append=len(vertices))

    def at_corners(attribute: str) -> Array:
        return arrays.read(stack.attributes[attribute].data, "vector", 3)[vertices]

    cut, shade = at_corners(geometry.CUT), at_corners(geometry.SHADE)
    is_layer = cut[:, 0] > 0
    # The corners of each layer's faces, in reverse.
    backs = (np.repeat(2 * starts + sizes - 1, sizes) - np.arange(len(vertices)))[is_layer]
    used, back_vertices = np.unique(vertices[backs], return_inverse=True)
    points, normals = arrays.positions(stack), arrays.read(stack.corner_normals, "vector", 3)
    behind = points - arrays.read(stack.vertex_normals, "vector", 3) * max(gap * _BACK_DISTANCE, 1e-6)
    sizes = np.concatenate([sizes, sizes[is_layer[starts]]])
    starts = np.cumsum(sizes) - sizes

    mesh = created(bpy.data.meshes.new(name))
    mesh.vertices.add(len(points) + len(used))
    mesh.vertices.foreach_set("co", np.vstack([points, behind[used]]).ravel())
    mesh.loops.add(int(sizes.sum()))
    mesh.loops.foreach_set("vertex_index", np.concatenate([vertices, back_vertices + len(points)]).astype("i"))
    mesh.polygons.add(len(sizes))
    mesh.polygons.foreach_set("loop_start", starts.astype("i"))
    mesh.update(calc_edges=True)
    mesh.normals_split_custom_set(np.vstack([normals, -normals[backs]]))  # type: ignore[arg-type]

    front_uv, back_uv = (arrays.read(stack.attributes[uv].data, "vector", 2) for uv in (geometry.UV, geometry.BACK_UV))
    mesh.uv_layers.new(name=geometry.UV).uv.foreach_set("vector", np.vstack([front_uv, back_uv[backs]]).ravel())
    cutoff = float(cut[is_layer, 0].min())
    colors = np.ones((len(mesh.loops), 4), "f")
    colors[:, :3] = np.concatenate([np.where(is_layer, shade[:, 0], 1), shade[backs, 1]])[:, None]
    colors[:, 3] = cutoff / np.maximum(np.concatenate([cut[:, 0], cut[backs, 0]]), cutoff)
    mesh.color_attributes.new(_VERTEX_COLOR, "FLOAT_COLOR", "CORNER").data.foreach_set("color", colors.ravel())  # type: ignore[attr-defined]
    mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0

    is_wall = (np.concatenate([cut[:, 1], cut[backs, 2]]) < 0.5) & (images.walls != images.faces)
    roles = np.where(np.concatenate([is_layer, is_layer[backs]]), is_wall, _ROLES.index("frame"))[starts]
    present, numbers = np.unique(roles, return_inverse=True)
    mesh.polygons.foreach_set("material_index", numbers.astype("i"))
    tint, finish = tuple(at_corners(geometry.COLOR)[0].clip(0, 1)), tuple(at_corners(geometry.FINISH)[0])
    for role in (_ROLES[number] for number in present):
        made = material.build(
            _graph(role, cutoff, working_space.from_scene(tint), finish), images, f"{name} {role.title()}"
        )
        made.use_backface_culling = True
        made.diffuse_color = (*tint, 1)  # type: ignore[assignment]
        stamps.erase(made)
        mesh.materials.append(made)
    return mesh


def _product(a: Color, b: Any) -> Color:
    """The exporter recognises this node, and not Vector Math."""
    return Color(native("ShaderNodeMix", {0: 1.0, 6: a, 7: b}, data_type="RGBA", blend_type="MULTIPLY"), 2)


def _graph(role: str, cutoff: float, tint: tuple[float, ...], finish: tuple[float, ...]) -> Graph:
    def body(_: dict[str, Any]) -> dict[str, Shader]:
        metallic, roughness, strength = finish
        if role == "frame":
            shaded = tuple(part * geometry.FRAME_SHADE for part in tint)
            return {"Surface": material.principled(base_color=shaded, metallic=metallic, roughness=roughness)}
        vertex = native("ShaderNodeVertexColor", layer_name=_VERTEX_COLOR)
        uv = Vector(native("ShaderNodeUVMap", uv_map=geometry.UV))
        texture = sample(UserImage("color"), uv)
        surface = material.principled(
            base_color=_product(_product(texture.color, Color(vertex)), tint),
            metallic=metallic,
            roughness=roughness,
            alpha=1 - (texture.alpha * Float(vertex, 1) < cutoff),
            normal=material.normal_map(sample(UserImage(role), uv).color, strength),
        )
        return {"Surface": surface}

    return Graph(role, "", (), body)
