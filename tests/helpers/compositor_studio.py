"""Compositor trees for tests. They read images, so nothing is rendered in 3D."""

import bpy
import numpy as np
import studio

from fire_materials import compat


def own_tree(scene):
    """An empty tree with an output, as a user would make it. Returns both."""
    scene.render.compositor_device = "CPU"
    if compat.IS_5:
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Mine", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        tree = compat.enable_nodes(scene)
        tree.nodes.clear()
    return tree, tree.nodes.new(compat.COMPOSITOR_OUTPUT)


def show(pixels):
    """Makes the scene's picture these pixels."""
    scene = bpy.context.scene
    tree, output = own_tree(scene)
    source = tree.nodes.new("CompositorNodeImage")
    source.image = studio.image(pixels, "Picture")
    tree.links.new(source.outputs[0], output.inputs[0])
    scene.render.resolution_y, scene.render.resolution_x = np.shape(pixels)[:2]


def render(frame=None):
    settings = bpy.context.scene.render
    return studio.render(frame, size=(settings.resolution_x, settings.resolution_y))


def graded_tree(scene):
    """Render Layers, a grade, the output, a Viewer and a File Output."""
    tree, output = own_tree(scene)
    layers, grade, viewer, files = (
        tree.nodes.new(f"CompositorNode{name}") for name in ("RLayers", "ColorBalance", "Viewer", "OutputFile")
    )
    if compat.IS_5:
        files.file_output_items.new("RGBA", "Image")
    tree.links.new(layers.outputs[0], grade.inputs["Image"])
    for reader in (output, viewer, files):
        tree.links.new(grade.outputs[0], reader.inputs[0])
    return tree


def snapshot(scene):
    """All that adding and removing must leave as it was. A tree that does not run counts as none in 4.5."""
    tree = compat.compositor_tree(scene)
    state = {"on": scene.render.use_compositing, "scene": "fire_materials" in scene}
    if tree is None or not (compat.IS_5 or scene.use_nodes):
        return state
    return state | {
        "nodes": sorted((n.name, n.bl_idname, n.location[:], n.mute, list(n.keys())) for n in tree.nodes),
        "links": sorted(
            (k.from_node.name, k.from_socket.identifier, k.to_node.name, k.to_socket.identifier, k.is_muted)
            for k in tree.links
        ),
        "sockets": [item.name for item in tree.interface.items_tree],
        "marks": list(tree.keys()),
        "animated": tree.animation_data is not None,
    }


def bilinear(pixels, u, v, wrap=True):
    """Reads a grey or RGBA array as a GPU would."""
    height, width = pixels.shape[:2]
    x, y = u * width - 0.5, v * height - 0.5
    total = 0
    for column in (np.floor(x), np.floor(x) + 1):
        for row in (np.floor(y), np.floor(y) + 1):
            weight = (1 - abs(x - column)) * (1 - abs(y - row))
            at = (row % height, column % width) if wrap else (row.clip(0, height - 1), column.clip(0, width - 1))
            total = total + pixels[at[0].astype(int), at[1].astype(int)] * (
                weight[..., None] if pixels.ndim == 3 else weight
            )
    return total


def uv(width, height):
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
