"""The controls of a toon surface."""

from math import radians

from ...core.controls import Choice, Color, Controls, Integer, Number, Option, Picture, Scope
from .matcaps import MATCAPS


class ToonControls(Controls):
    bands = Integer(3, 2, 4, "How many flat tones there are, counting the shadow")
    shadow_color = Color((0.14, 0.16, 0.36), "Tint and brightness of the shadow")
    softness = Number(0, 0, 1, "Blur of the edges between tones")
    brightness = Number(0.7, 0, 4, "How strongly the scene's lights and sky show")
    outline = Option(False, "Draw an ink line around the objects")
    outline_width = Number(0.012, 0, 10, "Thickness of the ink line", unit="m", needs="outline")
    outline_color = Color((0.012, 0.008, 0.016), "Colour of the ink line", needs="outline")

    terminator = Number(
        radians(80), radians(20), radians(85), "Angle from the light at which the shadow begins", "Bands", unit="rad"
    )
    band_width = Number(radians(16), 0, radians(40), "Width of each tone between shadow and light", "Bands", unit="rad")
    midtone = Number(0.5, 0, 1, "Brightness of the tone beside the shadow", "Bands")
    darkness = Number(0.75, 0, 1, "How far the shadow dims when no sun shines, as by torchlight", "Bands")
    rings = Number(1, 0, 1, "Turns the smooth falloff of lamps and torches into flat rings", "Bands")
    hard_firelight = Option(True, "Shrink the lights of the scene's fires to points, for hard shadows", "Bands")
    eevee_light = Choice(
        ("measured", "listed"),
        "How EEVEE finds the light. Listed is several times faster, but needs a plain sky and no ray tracing",
        "Bands", scope=Scope.SHOT,
    )  # fmt: skip

    lift = Number(0, 0, 1, "Brightens dark colours and calms busy textures, as paint does", "Textures")
    detail = Number(0.6, 0, 1, "How much of the normal map shapes the bands", "Textures")

    highlight = Number(1, 0, 10, "Brightness of the highlight", "Highlight")
    highlight_size = Number(1, 0, 2, "Size of the highlight, which also grows with roughness", "Highlight")
    highlight_color = Color((1, 0.97, 0.9), "Tint of the highlight", "Highlight")

    highlight_hatching = Number(0, 0, 1, "Breaks the highlight into brush strokes", "Hatching")
    shadow_hatching = Number(0, 0, 1, "Fills the shadow with pen strokes that taper into the light", "Hatching")
    hatch_lines = Number(90, 1, 2000, "How many strokes fit across the picture", "Hatching")
    hatch_angle = Number(radians(45), radians(-180), radians(180), "Slant of the strokes", "Hatching", unit="rad")

    rim = Number(0.7, 0, 10, "Brightness of the light along curved edges", "Rim")
    rim_width = Number(0.3, 0, 1, "How far the rim reaches in from the edge", "Rim")
    rim_color = Color((1, 0.95, 0.85), "Tint of the rim", "Rim")
    rim_in_shadow = Number(0.4, 0, 1, "How much of the rim stays on the shadow side", "Rim")

    matcap = Choice(tuple(MATCAPS), "The painted reflection that metals show", "Metal")
    matcap_image = Picture("Your own picture of a metal ball, in place of the matcap", "Metal", is_data=False)
    metal = Number(0, 0, 1, "Treats every surface as at least this metallic", "Metal")
