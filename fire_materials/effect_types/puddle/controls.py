"""The controls of puddles."""

from math import pi, radians

from ...core.controls import Choice, Color, Controls, Folder, Number, Option, Picture, Scope
from ...elements.clock import TimeControls

GROUND = "ground"
"""Owner of the controls of a ground that the effect builds."""
PARTS = "parts"
"""Owner of the options that change only things beside the material."""

_MAP, _WATER, _WEATHER, _GROUND = "Mud Map", "Water", "Weather", "Ground"


class _Look(Controls):
    water_level = Number(0.45, 0, 1, "How high the water stands: 0 is none, and 1 covers all level ground")
    hardness = Number(0.8, 0, 1, "Sharpness of the waterline. Low values let the water soak into the ground")
    wetness = Number(0.25, 0, 1, "How dark and shiny the ground is between the puddles")
    mud_map = Choice(
        ("noise", "image", "occlusion", "height", "hollows", "painted"),
        "What says where water stands: noise, your image, the dark of an AO map, the height map, "
        "the mesh's hollows, or your strokes alone",
        scope=Scope.SHOT,
    )
    mud_image = Picture(
        "White where water stands. For occlusion and height, a map to read in place of the material's",
        _MAP, unset="None", scope=Scope.SHOT,
    )  # fmt: skip
    mapping = Choice(
        ("uv", "world"), "Lays the image by the mesh's UVs, or from above. A mesh with no UVs always takes the second",
        _MAP, scope=Scope.SHOT,
    )  # fmt: skip
    size = Number(1.6, 0.001, 1000, "Width of a typical puddle, or of an image laid from above", _MAP, unit="m")
    stretch = Number(1, 1, 20, "Draws the puddles out into ruts", _MAP)
    direction = Number(0, -pi, pi, "The way that ruts run, from the world's Y axis", _MAP, unit="rad")
    height_blend = Number(0.5, 0, 1, "How much the material's height map shapes the shore and makes islands", _MAP)
    occlusion_contrast = Number(8, 1, 40, "Higher lets water into fainter shadows of the AO map", _MAP)
    steepest = Number(radians(14), radians(1), radians(60), "No water stands on a steeper slope", _MAP, unit="rad")
    painting = Picture(
        "Strokes that add water in white and dry it in black. Paint makes it", _MAP, unset="None", scope=Scope.OWN
    )
    reflection = Number(
        0.75, 0, 1, "Strength of the mirror. 0 is that of real water, which is faint from above", _WATER
    )
    blur = Number(0, 0, 1, "Roughness of the water, which blurs what it reflects", _WATER)
    murk = Number(0.3, 0, 1, "How quickly the ground is lost from sight as the water deepens", _WATER)
    murk_color = Color((0.018, 0.014, 0.008), "Colour of deep water", _WATER)
    rim = Number(0.5, 0, 1, "Width of the dark, damp band round the water", _WATER)
    darkening = Number(0.7, 0, 1, "How much darker the ground is when it is soaked", _WATER)
    light_probe = Option(
        True, "Sets EEVEE up to reflect the scene, also what is out of frame: ray tracing and a plane probe",
        _WATER, owner=PARTS, scope=Scope.SHOT,
    )  # fmt: skip
    rain = Number(0, 0, 1, "How many raindrops make rings", _WEATHER)
    ring_size = Number(0.26, 0.001, 100, "Width that a ring grows to", _WEATHER, unit="m")
    wind = Number(0.04, 0, 1, "Strength of the wind's ripples", _WEATHER)
    wind_direction = Number(0.5, -pi, pi, "The way that ripples travel, from the world's Y axis", _WEATHER, unit="rad")
    ripple_size = Number(0.14, 0.001, 100, "Distance from one ripple to the next", _WEATHER, unit="m")
    ground = Choice(
        ("own", "mud"), "Keeps the objects' own materials, or lays generated mud. An empty slot always gets mud",
        _GROUND, owner=GROUND, scope=Scope.SHOT,
    )  # fmt: skip
    maps = Folder("A folder of PBR maps to build the ground from", _GROUND, owner=GROUND, scope=Scope.SHOT)
    map_size = Number(
        3, 0.001, 1000, "Width of one repeat of the maps or of the mud", _GROUND,
        unit="m", owner=GROUND, scope=Scope.SHOT,
    )  # fmt: skip
    relief = Number(0.08, 0.001, 100, "Height from the lowest ground to the highest", _GROUND, unit="m")
    displace = Option(
        False, "Subdivides the mesh and moves it, so that water lies in real dips", _GROUND, scope=Scope.SHOT
    )
    detail = Choice(("medium", "low", "high"), "How finely Displace subdivides", _GROUND, owner=PARTS, scope=Scope.SHOT)


class PuddleControls(TimeControls, _Look):
    speed = Number(1, 0, 20, "How fast rings and ripples move. Keyframe it for a ramp or a freeze", "Timing")
