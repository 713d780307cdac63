"""Unusual but valid materials, from a seed. Every colour in them is green."""

import random

import bpy
import studio

GREEN = (0.04, 0.6, 0.08, 1)
LIT = ("BsdfPrincipled", "BsdfDiffuse", "BsdfMetallic", "BsdfAnisotropic", "BsdfToon", "SubsurfaceScattering")


def node(tree, kind, *inputs, **properties):
    """Each input is a socket to link, a value, or None to leave it."""
    made = tree.nodes.new(kind if kind.startswith(("Node", "Geometry")) else f"ShaderNode{kind}")
    for name, value in properties.items():
        setattr(made, name, value)
    for socket, value in zip(made.inputs, inputs, strict=False):
        feed(socket, value)
    return made


def feed(socket, value):
    if isinstance(value, bpy.types.NodeSocket):
        socket.id_data.links.new(value, socket)
    elif value is not None:
        socket.default_value = value


def group(build, tree_type="ShaderNodeTree", gives="Shader", **inputs):
    """`build(tree, inputs)` returns the output. `inputs` name each input's type."""
    tree = bpy.data.node_groups.new("Theirs", tree_type)
    for name, kind in inputs.items():
        tree.interface.new_socket(name.replace("_", " "), socket_type=f"NodeSocket{kind}")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type=f"NodeSocket{gives}")
    node(tree, "NodeGroupOutput", build(tree, node(tree, "NodeGroupInput").outputs))
    return tree


def material_of(build):
    """`build(tree)` returns what feeds the one output."""
    material = studio.principled()
    material.node_tree.nodes.clear()
    node(material.node_tree, "OutputMaterial", build(material.node_tree))
    return material


class Oddities:
    """A lit green surface, reached in a roundabout way."""

    def __init__(self, seed):
        self.luck = random.Random(seed)

    def material(self):
        material = material_of(lambda tree: self.shader(tree, 3))
        tree = material.node_tree
        [output] = [made for made in tree.nodes if made.type == "OUTPUT_MATERIAL"]
        red = node(tree, "Emission", (1, 0, 0, 1)).outputs[0]
        for _ in range(self.luck.randrange(3)):
            node(tree, "OutputMaterial", self.luck.choice((red, None)), target=self.luck.choice(("ALL", "EEVEE")))
        output.target = self.luck.choice(("ALL", "CYCLES"))
        outputs = [made for made in tree.nodes if made.type == "OUTPUT_MATERIAL"]
        (output if output.target == "ALL" else self.luck.choice(outputs)).is_active_output = True
        if self.luck.random() < 0.3:
            feed(output.inputs["Displacement"], node(tree, "Displacement", self.pattern(tree), 0.5, 0.02).outputs[0])
        return material

    def pattern(self, tree):
        return node(tree, "TexNoise").outputs[0]

    def animate(self, socket):
        way = self.luck.random()
        if way < 0.25:
            socket.keyframe_insert("default_value", frame=1)
        elif way < 0.4 and socket.type == "VALUE":
            socket.driver_add("default_value").driver.expression = f"{socket.default_value:.2f} + 0 * frame"

    def color(self, tree):
        return self.luck.choice(
            (
                lambda: GREEN,
                lambda: node(tree, "NodeReroute", node(tree, "Gamma", GREEN).outputs[0]).outputs[0],
                lambda: node(tree, "Invert", 1.0, node(tree, "Gamma", GREEN).outputs[0], mute=True).outputs[0],
            )
        )()

    def shader(self, tree, depth):
        ways = (self.mixed, self.added, self.rerouted, self.muted, self.grouped, self.passed, self.veiled, self.lit)
        return (self.luck.choice(ways) if depth else self.lit)(tree, depth - 1)

    def lit(self, tree, _):
        made = node(tree, self.luck.choice(LIT), self.color(tree))
        self.animate(made.inputs[0])
        return made.outputs[0]

    def mixed(self, tree, depth):
        faint = self.luck.choice(
            (
                lambda: self.shader(tree, depth),
                lambda: node(tree, "Emission", GREEN, 0.3).outputs[0],
                lambda: node(tree, "BsdfGlass", GREEN).outputs[0],
                lambda: node(tree, "Gamma", GREEN).outputs[0],
                lambda: None,
            )
        )()
        factor = self.luck.choice(
            (lambda: 0.2, lambda: node(tree, "Math", self.pattern(tree), 0.4, operation="MULTIPLY").outputs[0])
        )
        made = node(tree, "MixShader", factor(), self.shader(tree, depth), faint)
        self.animate(made.inputs[0])
        return made.outputs[0]

    def added(self, tree, depth):
        kind = self.luck.choice(("Emission", "BsdfAnisotropic", "BsdfDiffuse"))
        sides = [self.shader(tree, depth), node(tree, kind, (0, 0.02, 0, 1)).outputs[0]]
        self.luck.shuffle(sides)
        return node(tree, "AddShader", *sides).outputs[0]

    def rerouted(self, tree, depth):
        return node(tree, "NodeReroute", self.shader(tree, depth)).outputs[0]

    def muted(self, tree, depth):
        red = node(tree, "Emission", (1, 0, 0, 1)).outputs[0]
        return node(tree, "MixShader", 0.9, self.shader(tree, depth), red, mute=True).outputs[0]

    def veiled(self, tree, depth):
        return node(tree, "MixShader", 0.9, node(tree, "BsdfTransparent").outputs[0], self.shader(tree, depth)).outputs[
            0
        ]

    def grouped(self, tree, depth):
        inner = group(lambda inside, _: self.shader(inside, depth), Count="Int", On="Bool", Way="Vector")
        made = node(tree, "Group", 3, True, node_tree=inner)
        self.animate(self.luck.choice(made.inputs[:]))
        return made.outputs[0]

    def passed(self, tree, depth):
        """The surface is the second of two shaders that go into a group."""

        def choose(inside, given):
            return node(inside, "MixShader", given["Choice"], given["First"], given["Second"]).outputs[0]

        inner = group(choose, First="Shader", Second="Shader", Choice="Float")
        red = self.luck.choice((node(tree, "BsdfDiffuse", (1, 0, 0, 1)).outputs[0], None))
        return node(tree, "Group", red, self.shader(tree, depth), 1.0, node_tree=inner).outputs[0]


def like_mmd(alpha=1.0):
    """Diffuse with a little gloss, and an alpha from a texture and from the side that is seen, all in a group."""

    def build(tree, given):
        color = node(tree, "MixRGB", 1.0, given["Diffuse Color"], given["Base Tex"], blend_type="MULTIPLY").outputs[0]
        shaders = node(tree, "BsdfDiffuse", color).outputs[0], node(tree, "BsdfAnisotropic", (0, 0, 0, 1)).outputs[0]
        front = node(tree, "Math", node(tree, "NewGeometry").outputs["Backfacing"], 0.5, operation="LESS_THAN")
        shown = node(tree, "Math", front.outputs[0], given["Base Alpha"], operation="MINIMUM").outputs[0]
        surface = node(tree, "MixShader", 0.02, *shaders).outputs[0]
        return node(tree, "MixShader", shown, node(tree, "BsdfTransparent").outputs[0], surface).outputs[0]

    inner = group(build, Diffuse_Color="Color", Base_Tex="Color", Base_Alpha="Float")
    return material_of(
        lambda tree: node(
            tree, "Group", (1, 1, 1, 1), GREEN, node(tree, "Math", alpha, 0.0).outputs[0], node_tree=inner
        ).outputs[0]
    )


def like_mtoon(*, is_outline=False):
    """A group that works out its own light and emits it, with a driver and a shader input."""

    def build(tree, given):
        light = node(tree, "ShaderToRGB", node(tree, "BsdfDiffuse").outputs[0]).outputs[0]
        lit = node(tree, "MixRGB", 1.0, given["Lit Color"], given["Lit Color Texture Color"], blend_type="MULTIPLY")
        color = node(tree, "MixRGB", light, given["Shade Color"], lit.outputs[0]).outputs[0]
        return node(tree, "AddShader", node(tree, "Emission", color).outputs[0], given["Extra"]).outputs[0]

    kinds = {"Lit_Color": "Color", "Lit_Color_Texture_Color": "Color", "Shade_Color": "Color"}
    inner = group(build, **kinds, Is_Outline="Float", Frame="Float", Extra="Shader")
    lit, shade = ((1, 0, 1, 1),) * 2 if is_outline else (GREEN, (0.01, 0.1, 0.02, 1))

    def use(tree):
        made = node(tree, "Group", (1, 1, 1, 1), lit, shade, float(is_outline), node_tree=inner)
        made.inputs["Frame"].driver_add("default_value").driver.expression = "frame"
        return made.outputs[0]

    return material_of(use)


def unlit_gltf():
    def build(tree):
        is_seen = node(tree, "LightPath").outputs["Is Camera Ray"]
        sides = node(tree, "BsdfTransparent").outputs[0], node(tree, "Emission", GREEN).outputs[0]
        return node(tree, "MixShader", is_seen, *sides).outputs[0]

    return material_of(build)
