"""Grey ground under a white sky, seen from straight above, where water is bright green murk."""

import bpy
import numpy as np
import studio

import fire_materials as fm

GREEN = {"murk": 1, "murk_color": (0, 1, 0), "hardness": 1, "wind": 0, "wetness": 0, "rim": 0}
RAMP = np.tile(np.linspace(0, 1, 64), (64, 1))


def grey(**inputs):
    return studio.principled(base_color=(0.4, 0.4, 0.4, 1), **inputs)


def bumpy():
    """Its normal map leans the ground toward +X, and its height rises that way."""
    material = grey()
    tree = material.node_tree
    kinds = ("TexImage", "TexImage", "NormalMap", "Displacement")
    normals, heights, normal_map, displacement = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    normals.image, heights.image = studio.image(np.tile([0.8, 0.5, 0.9, 1], (2, 2, 1))), studio.image(RAMP)
    heights.extension = "EXTEND"
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.links.new(normals.outputs[0], normal_map.inputs["Color"])
    tree.links.new(normal_map.outputs[0], shader.inputs["Normal"])
    tree.links.new(heights.outputs[0], displacement.inputs["Height"])
    tree.links.new(displacement.outputs[0], tree.get_output_node("ALL").inputs["Displacement"])
    return material


def water(size=32, frame=None):
    picture = studio.render(frame, size=size, samples=4)
    return picture[..., 1] > 2 * picture[..., 0] + 0.1


def sheet(height, cells=48):
    """8 m square, with z = height(x, y)."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cells, y_subdivisions=cells, size=8)
    made = bpy.context.object
    for vertex in made.data.vertices:
        vertex.co.z = height(*vertex.co.xy)
    made.data.materials.append(grey())
    return made


def geometry_pass(name, size=32, frame=None):
    """Cycles' Normal or Position pass."""
    scene = bpy.context.scene
    setattr(bpy.context.view_layer, f"use_pass_{name.lower()}", True)
    if fm.compat.IS_5:
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Pass", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        tree.nodes.clear()
    scene.render.engine, scene.render.compositor_device = "CYCLES", "CPU"
    output = tree.nodes.new("NodeGroupOutput" if fm.compat.IS_5 else "CompositorNodeComposite")
    tree.links.new(tree.nodes.new("CompositorNodeRLayers").outputs[name], output.inputs[0])
    scene.render.use_compositing = True
    picture = studio.render(frame, size=size)[..., :3]
    scene.render.use_compositing = False
    return picture
