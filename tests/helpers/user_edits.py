"""Things that a user does to the yard without the add-on. Each can be done again."""

import bmesh
import bpy
import studio


def _edit_mesh(name, change):
    mesh, editable = bpy.data.objects[name].data, bmesh.new()
    editable.from_mesh(mesh)
    change(editable)
    editable.to_mesh(mesh)
    mesh.update()


def add_lamp():
    count = sum(item.name.startswith("Lamp") for item in bpy.data.objects)
    studio.link("Lamp", bpy.data.lights.new("Lamp", "POINT"), location=(0.4 * count, -0.6, 0.8)).data.energy = 40


def rewire_material():
    for name in ("Crate", "Ground"):
        tree = bpy.data.objects[name].material_slots[0].material.node_tree
        checker = tree.nodes.new("ShaderNodeTexChecker")
        checker.inputs["Scale"].default_value = 2.3 + sum(node.type == "TEX_CHECKER" for node in tree.nodes)
        tree.links.new(checker.outputs[0], next(n for n in tree.nodes if n.type == "BSDF_PRINCIPLED").inputs[0])


def add_material():
    mesh = bpy.data.objects["Crate"].data
    mesh.materials.append(studio.principled(base_color=(0.8, 0.1, 0.1, 1)))
    for face in mesh.polygons[:][2::3]:
        face.material_index = len(mesh.materials) - 1


def dent_ground():
    def dent(mesh):
        if len(mesh.verts) == 4:
            bmesh.ops.subdivide_edges(mesh, edges=mesh.edges, cuts=6, use_grid_fill=True)
        for vertex in mesh.verts:
            vertex.co.z -= 0.15 * (vertex.co.xy.length < 0.8)

    _edit_mesh("Ground", dent)


def subdivide_crate():
    _edit_mesh("Crate", lambda mesh: bmesh.ops.poke(mesh, faces=mesh.faces[:6], offset=0.1))


def stretch_crate():
    bpy.data.objects["Crate"].scale.x *= 1.6


def animate_crate():
    crate = bpy.data.objects["Crate"]
    bpy.context.scene.frame_end = 12
    for frame, step in ((10, -1.2), (1, 1.2)):
        crate.location.x += step
        crate.keyframe_insert("location", frame=frame)


def shrink_uvs():
    for corner in bpy.data.objects["Ground"].data.uv_layers[0].uv:
        corner.vector *= 0.4


def replace_shader():
    tree = bpy.data.objects["Crate"].material_slots[0].material.node_tree
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL" and node.is_active_output)
    tree.links.new(tree.nodes.new("ShaderNodeEmission").outputs[0], output.inputs["Surface"])
