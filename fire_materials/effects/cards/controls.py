"""The controls of every free-standing fire."""

from ..clock import TimeControls
from ..controls import Controls, Number, Numbers, Option, Scope, Switch

HULL = "hull"
"""Owner of the controls that shape the mesh. They are inputs of the object's modifier."""
OUTLINE = "outline"
"""Owner of those that the mesh and the shader both need: the modifier, or else a bare material."""
PARTS = "parts"
"""Owner of the options that add things beside the material."""


class Presence(Controls):
    amount = Number(1, 0, 1, "How much it burns: 0 is out and 1 is full. The light follows", scope=Scope.SHOT)


class CardControls(TimeControls, Presence):
    height = Number(1.25, 0.001, 1000, "Height that the tips can reach", unit="m", owner=HULL)
    width = Number(0.7, 0.001, 1000, "Width at the widest part", unit="m", owner=HULL)
    belly = Number(0.24, 0.02, 0.6, "Height of the widest part, as a fraction of the flame", "Shape", owner=OUTLINE)
    taper = Number(0.15, 0, 0.8, "Narrows the flame toward its top", "Shape", owner=OUTLINE)
    wind = Numbers(
        (0, 0), -2, 2, "Leans the tip along the world's X and Y, in flame heights", "Shape",
        owner=HULL, scope=Scope.SHOT,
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
    light = Option(True, "Casts light that takes the flame's colour", "Light", owner=PARTS, scope=Scope.SHOT)
    light_power = Number(60, 0, 1e6, "Power of the light in watts, at full amount", "Light", unit="W")
    light_radius = Number(0.1, 0, 100, "Size of the light. Larger gives softer shadows", "Light", unit="m")
