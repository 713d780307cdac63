"""The controls that fires share, and the places that hold them. One with no owner is in the material."""

from typing import Any

from ...core.controls import Color, Controls, Integer, Number, Option, Scope, Switch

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

FOR_EMBERS: dict[str, Any] = {"section": "Embers", "owner": EXTRAS, "needs": "embers"}
_FOR_SMOKE: dict[str, Any] = {"section": "Smoke", "owner": EXTRAS, "needs": "smoke"}
_STEP: dict[str, Any] = {"section": "Render", "owner": PARTS, "scope": Scope.SHOT}


class Presence(Controls):
    amount = Number(1, 0, 1, "How much it burns: 0 is out and 1 is full. The light follows", scope=Scope.SHOT)


class LightControls(Controls):
    light = Option(True, "Casts light that takes the flame's colour", "Light", owner=PARTS, scope=Scope.SHOT)
    light_power = Number(60, 0, 1e6, "Power of the light in watts, at full amount", "Light", unit="W", needs="light")
    light_radius = Number(
        0.1, 0, 100, "Size of the light. Larger gives softer shadows", "Light", unit="m", needs="light"
    )
    light_highlights = Switch(
        False, "Lets the light glint on metal. Mirrors then show it as a ball in the flame", "Light",
        scope=Scope.SHOT, needs="light",
    )  # fmt: skip


class GlintingLightControls(LightControls):
    light_highlights = Switch(
        True, "Lets the light glint on metal and wet things", "Light", scope=Scope.SHOT, needs="light"
    )


class EmberControls(Controls):
    embers = Option(False, "Sparks that rise from the fire", "Embers", owner=PARTS)
    ember_count = Integer(24, 0, 2000, "Embers in the air at once, for each flame", **FOR_EMBERS)
    ember_size = Number(1, 0, 20, "Size of the embers, in proportion to the flame", **FOR_EMBERS)
    ember_color = Color((4, 0.75, 0.02), "Colour of a fresh ember", **FOR_EMBERS)


class SmokeControls(Controls):
    smoke = Option(False, "A wisp of smoke above the fire", "Smoke", owner=PARTS)
    smoke_density = Number(0.4, 0, 1, "How much the smoke hides", **_FOR_SMOKE)
    smoke_color = Color((0.06, 0.052, 0.048), "Colour of the smoke. It is unlit", **_FOR_SMOKE)


class HazeAndGlow(Controls):
    haze = Option(False, "Heat above the flame bends what is behind it, in the compositor", **_STEP)
    haze_strength = Number(0.5, 0, 2, "How far the haze bends the picture", "Render", needs="haze")
    glow = Option(False, "A halo in the flame's own colour, in the compositor", **_STEP)
    glow_strength = Number(0.5, 0, 4, "Brightness of the halo", "Render", needs="glow")
