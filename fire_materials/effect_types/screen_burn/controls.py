"""The screen burn's controls. Lengths are fractions of the picture's size: the root of its area."""

from collections.abc import Mapping
from math import pi
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...core.controls import Choice, Color, Control, Controls, Number, Numbers, Option, Picture, Ramp, Scope, Switch
from ...elements.clock import TimeControls
from ...scene.footage import is_movie

HOST = "host"
"""Owner of the option that says where the effect is, and changes no maths."""


class MovieFile(NamedTuple):
    path: Path


class SceneName(NamedTuple):
    name: str


class Footage(Picture):
    """A picture that may also be a movie or a scene. A recipe names a scene as `{scene = "Name"}`."""

    kind = "image, movie or scene"

    def parse(self, value: Any, folder: Path | None = None) -> Any:
        if isinstance(value, bpy.types.Scene):
            return value
        if isinstance(value, Mapping) and list(value) == ["scene"] and isinstance(value["scene"], str):
            return SceneName(value["scene"])
        parsed = super().parse(value, folder)
        return MovieFile(parsed) if isinstance(parsed, Path) and is_movie(parsed) else parsed

    def recorded(self, value: Any) -> Any:
        # A scene arrives along a link, and needs no reading.
        return super().recorded(value if isinstance(value, bpy.types.Image) else None)


class StripName(Control[None]):
    kind, is_option = "name", True

    def parse(self, value: Any, folder: Path | None = None) -> str | None:
        if isinstance(value, bpy.types.Strip):
            return value.name
        if value is not None and not (isinstance(value, str) and value.isprintable()):
            raise self.refuse(value, "a sequencer strip or the name of one")
        return value or None


class _Main(Controls):
    amount = Number(0.35, 0, 1, "How much has burnt: 0 is untouched and 1 is gone", scope=Scope.SHOT)
    start = Choice(
        ("edges", "side", "point", "oval", "mask"),
        "Where it catches: the frame's edges, one side, a point, an oval round the origin, or the white of a mask",
    )
    origin = Numbers(
        (0.5, 0.5), -1, 2, "The point that catches, or the oval's centre, from the bottom left", scope=Scope.SHOT
    )
    direction = Number(0, -2 * pi, 2 * pi, "The way a burn from one side travels. 0 is to the right", unit="rad")


class BurnControls(TimeControls, _Main):
    background = Color((0, 0, 0), "What is left where the picture has gone", "Behind")
    transparent = Switch(False, "Leaves transparency in place of the background colour", "Behind", scope=Scope.SHOT)
    reveal = Footage(
        "An image, movie or scene that the burn uncovers. It is scaled to fill the frame", "Behind",
        is_data=False, scope=Scope.OWN,
    )  # fmt: skip

    size = Number(1.3, 0, 10, "Weight of the distance against the noise. Less is more ragged", "Shape")
    tiling = Number(1, 0.05, 20, "Repeats of the noise across the picture. More gives smaller bays", "Shape")
    detail = Number(0.2, 0, 1, "Share of the finer noise. 0.5 averages the two", "Shape")
    strength = Number(0.03, 0, 2, "How far the flow map bends the finer noise", "Shape")
    flicker_direction = Numbers((0.004, -0.012), -5, 5, "Drift of the finer noise, in repeats a second", "Shape")
    square_noise = Switch(True, "Keeps the noise in proportion. Off, it stretches with the frame", "Shape")
    even_pace = Option(True, "Makes the burnt area follow Amount. Off, the ramps lie unshifted at 0.5", "Shape")

    layers = Option(True, "Draws scorch, char, edge, flames and sparks. Off, only the ramps draw", "Paper")
    scorch = Number(0.1, 0, 1, "Width of the brown stain ahead of the fire", "Paper")
    scorch_color = Color((0.47, 0.21, 0.08), "The stain, which multiplies the picture", "Paper")
    char = Number(0.05, 0, 1, "Width of the black, cracked band", "Paper")
    char_color = Color((0.009, 0.008, 0.008), "Colour of the char", "Paper")
    fray = Number(0.5, 0, 2, "Tears the lip into fibres, and mottles the bands", "Paper")

    edge = Number(0.009, 0, 0.3, "Width of the glowing edge", "Fire")
    embers = Number(0.6, 0, 2, "Glow in the cracks of the char", "Fire")
    glow = Number(0.5, 0, 5, "Haze of light round the edge", "Fire")
    flames = Number(0.15, 0, 0.5, "Height of the flames", "Fire")
    coverage = Number(0.6, 0, 1, "How much of the edge is alight. The rest smoulders", "Fire")
    sparks = Number(0.55, 0, 1, "How many sparks fly", "Fire")
    spark_rise = Number(0.32, 0.02, 0.6, "How far the sparks get", "Fire")
    lean = Number(0, -pi, pi, "Tilts flames and sparks clockwise from upright", "Fire", unit="rad")
    fire_color = Color((0.92, 0.095, 0), "Colour of the fire where it is coolest", "Fire")
    core_color = Color((1.75, 0.95, 0.07), "Colour of the fire where it is hottest", "Fire")
    brightness = Number(1, 0, 20, "Multiplies all the fire. Far above 1, AgX turns it pale", "Fire")

    ramp_width = Number(0.3, 0.001, 4, "How far ahead of the front the ramps begin, in dissolve value", "Ramps")
    tint = Ramp(
        [(0, (0.05, 0.018, 0.004, 0)), (1, (0.02, 0.009, 0.004, 0.12))],
        "Colour laid over the picture by its alpha, from untouched on the left to the front on the right",
        "Ramps", interpolation="ease",
    )  # fmt: skip
    remains = Ramp(
        [(0.995, (1, 1, 1, 1)), (1, (0, 0, 0, 0))],
        "Its alpha is how much of the picture is left, along the same span", "Ramps", interpolation="linear",
    )  # fmt: skip

    mask = Picture("Where it catches: white burns first. It replaces Start", scope=Scope.SHOT)
    noise = Picture("Your own tileable dissolve noise. Its red channel is read")
    flow_map = Picture("Your own tileable flow map. Red and green push, and 0.5 is still")
    tint_image = Picture("Your own Tint ramp. Its middle row is read, from left to right", is_data=False)
    remains_image = Picture("Your own Remains ramp. The alpha of its middle row is read", is_data=False)
    strip = StripName(
        None, "The sequencer strip to burn in place of the render, given when adding. Needs Blender 5", "Images",
        scope=Scope.OWN, owner=HOST, is_of_scene=True,
    )  # fmt: skip
