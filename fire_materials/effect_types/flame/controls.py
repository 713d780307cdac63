"""The flame's controls."""

from ...core.controls import Choice, Number, Scope
from ...elements.cards.controls import CardControls
from ...elements.fires.controls import HazeAndGlow
from ...elements.soft_fire.controls import HeatControls, NoiseControls


class FlameControls(NoiseControls, HeatControls, CardControls):
    root_fade = Number(0.16, 0, 1, "Height over which the foot fades in, so that it cuts no line on logs", "Shape")
    warp = Number(0.5, 0, 2, "Sideways sway, growing with height", "Shape")
    point = Number(0.28, 0, 2, "Draws the flame together into one pointed tip", "Shape")
    root = Number(0.65, 0, 2, "How far up the flame stays whole before the noise breaks it", "Shape")
    acceleration = Number(1.2, 0, 5, "How much shapes stretch and speed up as they climb", "Shape")
    detail = Choice(
        ("standard", "hero", "background", "auto"),
        "Level of detail. Auto is hero near the camera and background far from it", "Render", scope=Scope.SHOT,
    )  # fmt: skip
    far_distance = Number(
        25, 0.01, 100_000, "Distance from the camera at which auto detail has faded to background", "Render",
        unit="m", scope=Scope.SHOT,
    )  # fmt: skip
    haze = HazeAndGlow.haze
    haze_strength = HazeAndGlow.haze_strength
    glow = HazeAndGlow.glow
    glow_strength = HazeAndGlow.glow_strength
