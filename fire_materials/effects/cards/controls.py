"""The controls of every free-standing fire."""

from typing import Any

from ..clock import TimeControls
from ..controls import Choice, Color, Controls, Integer, Number, Numbers, Option, Scope, Switch
from ..text_control import Text

HULL = "hull"
"""Owner of the controls that shape the mesh. They are inputs of the object's modifier."""
OUTLINE = "outline"
"""Owner of those that the mesh and the shader both need: the modifier, or else a bare material."""
EXTRAS = "extras"
"""Owner of the controls of embers and smoke, also the modifier."""
SCATTER = "scatter"
"""Owner of the controls that only the modifier of a scattered fire has."""
IN_MODIFIER = (HULL, OUTLINE, EXTRAS, SCATTER)
PARTS = "parts"
"""Owner of the options that add things beside the material."""


class Presence(Controls):
    amount = Number(1, 0, 1, "How much it burns: 0 is out and 1 is full. The light follows", scope=Scope.SHOT)


class LightControls(Controls):
    light = Option(True, "Casts light that takes the flame's colour", "Light", owner=PARTS, scope=Scope.SHOT)
    light_power = Number(60, 0, 1e6, "Power of the light in watts, at full amount", "Light", unit="W")
    light_radius = Number(0.1, 0, 100, "Size of the light. Larger gives softer shadows", "Light", unit="m")
    light_highlights = Switch(
        False, "Lets the light glint on metal. Mirrors then show it as a ball in the flame", "Light", scope=Scope.SHOT
    )


class EmberControls(Controls):
    embers = Option(False, "Sparks that rise from the fire", "Embers", owner=PARTS)
    ember_count = Integer(24, 0, 2000, "Embers in the air at once, for each flame", "Embers", owner=EXTRAS)
    ember_size = Number(1, 0, 20, "Size of the embers, in proportion to the flame", "Embers", owner=EXTRAS)
    ember_color = Color((4, 0.75, 0.02), "Colour of a fresh ember", "Embers", owner=EXTRAS)


class SmokeControls(Controls):
    smoke = Option(False, "A wisp of smoke above the fire", "Smoke", owner=PARTS)
    smoke_density = Number(0.4, 0, 1, "How much the smoke hides", "Smoke", owner=EXTRAS)
    smoke_color = Color((0.06, 0.052, 0.048), "Colour of the smoke. It is unlit", "Smoke", owner=EXTRAS)


_SCATTER: dict[str, Any] = {"section": "Scatter", "scope": Scope.OWN}


class ScatterControls(Controls):
    spread = Choice(
        ("auto", "curve", "surface", "vertices", "tops", "skin"),
        "Where on the target the flames go. Vertices hold still on a mesh that deforms", owner=PARTS, **_SCATTER,
    )  # fmt: skip
    count = Integer(
        0, 0, 100_000, "Number of flames. 0 fits it to the target's length or area", owner=SCATTER, **_SCATTER
    )
    vertex_group = Text("Flames stand only in this vertex group of the target", owner=SCATTER, **_SCATTER)
    size_variation = Number(0.35, 0, 1, "How much the flames differ in size", owner=SCATTER, **_SCATTER)
    most_lights = Integer(4, 0, 64, "At most this many of the flames carry a light", owner=SCATTER, **_SCATTER)


class FlameShape(TimeControls, Presence):
    height = Number(1.25, 0.001, 1000, "Height that the tips can reach", unit="m", owner=HULL)
    width = Number(0.7, 0.001, 1000, "Width at the widest part", unit="m", owner=HULL)
    belly = Number(0.24, 0.02, 0.6, "Height of the widest part, as a fraction of the flame", "Shape", owner=OUTLINE)
    taper = Number(0.12, 0, 0.8, "Narrows the flame toward its top", "Shape", owner=OUTLINE)
    wind = Numbers(
        (0, 0), -2, 2, "Leans the tip along the world's X and Y, in flame heights", "Shape",
        owner=HULL, scope=Scope.SHOT,
    )  # fmt: skip
    trail = Numbers(
        (0, 0), -2, 2, "Lean from moving, added to the wind. Bake Trail keyframes it", "Shape",
        owner=HULL, scope=Scope.OWN,
    )  # fmt: skip
    upright = Switch(True, "Points up however the object or its parent is tilted", "Shape", owner=HULL)
    facing = Switch(
        True, "Turns to whoever looks. Off, it is a flat card in the object's XZ plane", "Shape",
        owner=HULL, scope=Scope.SHOT,
    )  # fmt: skip
    variation = Switch(
        True, "Gives each duplicate and instance a pattern of its own, from its name", "Timing", scope=Scope.SHOT
    )
    flicker = Number(0.5, 0, 1, "How much the flame and its light pulse together", "Timing")


class CardControls(ScatterControls, SmokeControls, EmberControls, LightControls, FlameShape):
    """The last base comes first in the panel."""
