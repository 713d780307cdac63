"""The controls of a stack. Every live one is an input of its modifier."""

from ...core.controls import Choice, Color, Controls, Integer, Number, Numbers, Picture, Scope

MOST_LAYERS = 256
MOST_FACES = 10_000_000


class _Resolution(Choice):
    def __init__(self) -> None:
        sizes = ("128", "256", "512", "1024", "2048")
        super().__init__(sizes, "Pixels along the longer side of each baked slice", "Model", scope=Scope.OWN)
        self.default = "1024"


class StackControls(Controls):
    layers = Integer(16, 1, MOST_LAYERS, "Number of planes. More hold up closer and at lower angles")
    thickness = Number(0.025, 0, 1000, "Distance from the bottom layer to the top one", unit="m")
    cutoff = Number(0.5, 0.01, 0.99, "Cut-out values below this are holes. Higher gives thinner bars")
    pattern = Choice(("bars", "holes", "honeycomb", "chain", "scrolls", "lattice"), "The built-in cut-out")
    pattern_size = Number(0.2, 0.001, 1000, "Width of one tile of the pattern", unit="m")
    image = Picture("Your own cut-out: its alpha if it has one, otherwise its brightness as a height", "")
    image_repeats = Numbers((1, 1), 0.001, 10_000, "Times your image repeats along U and V")
    width = Number(1, 0.001, 10_000, "Size of the plane along X", "Shape", unit="m", scope=Scope.SHOT)
    length = Number(1, 0.001, 10_000, "Size of the plane along Y", "Shape", unit="m", scope=Scope.SHOT)
    frame = Number(0.016, 0, 100, "Width of a solid border round the plane. 0 for none", "Shape", unit="m")
    offset = Number(1, -1, 1, "Where the stack lies: 1 on top of the surface, -1 under it", "Shape", scope=Scope.SHOT)
    taper = Number(0.05, 0, 1, "Raises the cut-off toward the top layer. At 1 the layers follow a height map", "Shape")
    rounding = Number(0, 0, 1, "Raises the cut-off toward both outer layers, which makes bars round", "Shape")
    color = Color((0.46, 0.49, 0.52), "Colour of the material. It multiplies an image's or a model's", "Surface")
    metallic = Number(0.85, 0, 1, "0 for paint, wood or stone, and 1 for bare metal", "Surface")
    roughness = Number(0.42, 0, 1, "How much reflections blur", "Surface")
    edge_light = Number(1, 0, 4, "Strength of the normal map that lights edges and walls", "Surface")
    darkening = Number(0.55, 0, 1, "How much darker the farthest layer is than the nearest", "Surface")
    gap_light = Number(3.5, 0, 16, "Light passes this many gaps freely, so layers do not stripe each other", "Surface")
    bake = Choice(
        ("off", "slices", "silhouette"),
        "Treats the target as a model, and bakes a slice for each layer or one silhouette for all",
        "Model",
        scope=Scope.OWN,
        is_of_scene=True,
    )
    resolution = _Resolution()
