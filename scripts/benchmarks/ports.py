"""The fire articles ported as they stand: a full quad, a material, a driver and a constraint each.

`source` is "noise" for 3D Noise nodes of detail 2, "image" for a 256 pixel texture, and "constant"
for the same card with one flat, half-transparent colour.
"""

import bpy
import numpy as np

from fire_materials import compat
from fire_materials.scene import parts
from fire_materials.textures import noise

_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_HALF_WIDTHS = {0: 0.16, 0.06: 0.3, 0.16: 0.44, 0.3: 0.5, 0.5: 0.43, 0.75: 0.28, 1: 0.04}
TRIMMED = [(0.5 + side * half, v) for side in (1, -1) for v, half in list(_HALF_WIDTHS.items())[::side]]
"""A flame's outline."""


class Tree:
    def __init__(self, source: str) -> None:
        self.source = source
        self.material = bpy.data.materials.new("Port")
        self.tree = compat.enable_nodes(self.material)
        self.tree.nodes.clear()
        self.uv = self.node("TexCoord").outputs["UV"]
        self.time = self.node("Value").outputs[0]
        self.time.driver_add("default_value").driver.expression = "frame / 24"

    def node(self, kind: str, *inputs, **properties):
        made = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(made, name, value)
        for socket, value in zip((s for s in made.inputs if s.enabled), inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return made

    def math(self, operation: str, *inputs, **properties):
        return self.node("Math", *inputs, operation=operation, **properties).outputs[0]

    def mix(self, factor, a, b):
        return self.node("Mix", factor, a, b, data_type="RGBA").outputs[2]

    def smoothstep(self, low, high, value):
        return self.node("MapRange", value, low, high, interpolation_type="SMOOTHSTEP").outputs[0]

    def scrolled_noise(self, velocity, scale: float):
        moved = self.node("VectorMath", velocity, self.time, self.uv, operation="MULTIPLY_ADD").outputs[0]
        if self.source == "noise":
            return self.node("TexNoise", moved, scale, 2).outputs[0]
        return self.node("TexImage", moved, image=_image("Port Noise", lambda: noise.smooth(256, 1, 4, 3))).outputs[0]

    def finish(self, color, strength, alpha):
        emission = self.node("Emission", color, strength).outputs[0]
        clear = self.node("BsdfTransparent").outputs[0]
        self.node("OutputMaterial", self.node("MixShader", alpha, clear, emission).outputs[0])
        return self.material


def _image(name: str, make):
    return bpy.data.images.get(name) or parts.new_image(name, np.dstack([make()] * 3 + [np.ones((256, 256))]))


def _teardrop():
    v, u = np.indices((256, 256)) / 255
    return np.clip(1 - np.hypot((u - 0.5) / (0.5 - 0.42 * v), (v - 0.42) / 0.42), 0, 1) * 0.3


def toon_material(source: str):
    tree = Tree(source)
    if source == "constant":
        return tree.finish((1, 0.2, 0, 1), 1, 0.4)
    total = tree.math("ADD", tree.scrolled_noise((0, -0.7, 0), 5), tree.scrolled_noise((0, -1.2, 0), 8))
    mask = tree.node("TexImage", tree.uv, image=_image("Port Mask", _teardrop)).outputs[0]
    heat = tree.math("MULTIPLY", total, mask)
    color = tree.mix(tree.math("GREATER_THAN", heat, 0.15), (1, 0.1, 0, 1), (1, 0.7, 0, 1))
    return tree.finish(color, 1, tree.math("GREATER_THAN", heat, 0.015))


def add_card(material, location, width: float = 0.7, height: float = 1.25, outline=_SQUARE):
    mesh = bpy.data.meshes.new("Port")
    mesh.from_pydata([((u - 0.5) * width, 0, v * height) for u, v in outline], [], [range(len(outline))])
    mesh.uv_layers.new().data.foreach_set("uv", np.ravel(outline))
    mesh.materials.append(material)
    card = bpy.data.objects.new("Port", mesh)
    card.location = location
    facing = card.constraints.new("LOCKED_TRACK")
    facing.target, facing.track_axis, facing.lock_axis = bpy.context.scene.camera, "TRACK_NEGATIVE_Y", "LOCK_Z"
    bpy.context.scene.collection.objects.link(card)
    return card


def flame_material(source: str):
    """Its alpha range is set so that a card hides as much as our torch does."""
    tree = Tree(source)
    if source == "constant":
        return tree.finish((1, 0.2, 0, 1), 1, 0.36)
    vertical = tree.math("SUBTRACT", 1, tree.node("SeparateXYZ", tree.uv).outputs[1], use_clamp=True)
    broad, detail = tree.scrolled_noise((0, -0.7, 0), 5), tree.scrolled_noise((0.1, -1.2, 0), 12)
    mask = tree.math("MULTIPLY_ADD", vertical, broad, tree.math("MULTIPLY", detail, 0.2), use_clamp=True)
    heat = tree.smoothstep(0.45, 0.7, mask)
    color = tree.mix(heat, (0.9, 0.08, 0, 1), (1, 0.7, 0.2, 1))
    return tree.finish(color, tree.math("MULTIPLY_ADD", heat, 1.6, 0.7), tree.smoothstep(0.35, 0.47, mask))


def reads_only_material():
    """The least that a live flame can do: three noises, its shape from a lookup texture, and a ramp."""
    tree = Tree("image")
    value = tree.node("TexImage", tree.uv, image=_image("Port Mask", _teardrop)).outputs[0]
    for speed in (0.7, 1.2, 1.6):
        value = tree.math("MULTIPLY_ADD", tree.scrolled_noise((0, -speed, 0), 1), 0.2, value)
    return parts.unlit(tree.finish(tree.node("ValToRGB", value).outputs[0], 1, tree.smoothstep(0.28, 0.42, value)))
