"""The fire's controls."""

from typing import Any

from ...core.controls import Choice, Controls, Handle, Integer, Number, Numbers, Ramp, Scope, Switch, Text
from ...elements.clock import TimeControls
from ...elements.fires.controls import (
    HULL,
    PARTS,
    SCATTER,
    EmberControls,
    GlintingLightControls,
    HazeAndGlow,
    Presence,
    SmokeControls,
)

_HEAT = [
    (0, (1, 0.05, 0)), (0.25, (1, 0.115, 0)), (0.45, (1, 0.2, 0)), (0.58, (1, 0.36, 0.003)),
    (0.7, (1, 0.6, 0.04)), (0.82, (1, 0.78, 0.15)), (1, (1, 0.88, 0.3)),
]  # fmt: skip
_TARGET: dict[str, Any] = {"section": "Target", "scope": Scope.OWN}


class _Main(Controls):
    amount = Presence.amount
    height = Number(
        1.2,
        0.001,
        1000,
        "Height of the tips above the fuel. A larger fire is slower and finer",
        unit="m",
        handle=Handle.UP,
    )
    width = Number(
        0.7,
        0.001,
        1000,
        "Width of the bed of fuel. On a target, of each clump of flames",
        unit="m",
        handle=Handle.ACROSS,
    )
    brightness = Number(1, 0, 100, "How bright the flames themselves are")
    turbulence = Number(1, 0, 3, "How much the flames puff, sway and fold, and the light flickers")
    tearing = Number(1, 0, 3, "How much the flames break into holes and loose tongues", owner=HULL)


class _Look(TimeControls, _Main):
    colors = Ramp(
        _HEAT, "Colour by heat, from the dying tips on the left to the core. Also a temperature, such as 2600 K",
        "Colour", interpolation="linear", by_heat=True,
    )  # fmt: skip
    blue_root = Number(0.2, 0, 1, "How much blue shows where the flames start", "Colour", owner=HULL)
    soot = Number(0.3, 0, 1, "How much the flames hide what is behind them", "Colour")

    wind = Numbers(
        (0, 0), -2, 2, "Bends the tip along the world's X and Y, in flame heights", "Shape",
        owner=HULL, scope=Scope.SHOT, handle=Handle.LEAN,
    )  # fmt: skip
    gather = Number(0.35, -1, 1, "Draws the flames together into one peak. Below 0 they spread", "Shape", owner=HULL)
    tongues = Number(1, 0, 8, "More, narrower tongues, or fewer and wider ones", "Shape", owner=HULL)
    bed = Choice(("disc", "ring", "rectangle"), "The shape that it burns from when it has no target", "Shape")
    depth = Number(0.3, 0.001, 1000, "Size of a rectangular bed from front to back", "Shape", unit="m", owner=HULL)

    variation = Switch(True, "Copies burn out of step, by their name and place", "Timing", scope=Scope.SHOT)
    pace_height = Number(
        0, 0, 1000, "It keeps the pace of a fire this tall, so that Height can be animated. 0 follows Height", "Timing",
        unit="m", scope=Scope.OWN,
    )  # fmt: skip
    pace_width = Number(0, 0, 1000, "The same for Width", "Timing", unit="m", scope=Scope.OWN)

    spread = Choice(
        ("rooted", "tops", "surface", "curve", "vertices"),
        "One fire that is rooted on the target, or a crowd of separate fires at these places", owner=PARTS, **_TARGET,
    )  # fmt: skip
    vertex_group = Text("It burns only in this vertex group of the target", owner=HULL, **_TARGET)
    count = Integer(0, 0, 100_000, "Fires in the crowd. 0 fits it to the target's size", owner=SCATTER, **_TARGET)
    size_variation = Number(0.35, 0, 1, "How much the fires of a crowd differ in size", owner=SCATTER, **_TARGET)
    most_lights = Integer(4, 0, 64, "At most this many lights, over a large target or a crowd", owner=HULL, **_TARGET)

    detail = Choice(
        ("standard", "hero", "background", "auto"),
        "How finely the flames are built. Auto follows their size in the camera's view", "Render", scope=Scope.SHOT,
    )  # fmt: skip


class FireControls(HazeAndGlow, SmokeControls, EmberControls, GlintingLightControls, _Look):
    """The last base comes first in the panel."""
