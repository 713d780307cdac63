"""The fire's controls."""

from typing import Any

from ...core.controls import (
    Choice,
    Controls,
    Handle,
    Integer,
    Number,
    Numbers,
    Objects,
    Option,
    Ramp,
    Scope,
    Switch,
    Text,
)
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
from ...graph.groups import Port
from ...graph.values import Float

_HEAT = [
    (0, (1, 0.05, 0)), (0.25, (1, 0.115, 0)), (0.45, (1, 0.2, 0)), (0.58, (1, 0.36, 0.003)),
    (0.7, (1, 0.6, 0.04)), (0.82, (1, 0.78, 0.15)), (1, (1, 0.88, 0.3)),
]  # fmt: skip
SIZES = ("height", "width")
_TARGET: dict[str, Any] = {"section": "Target", "scope": Scope.OWN}
_JET: dict[str, Any] = {"section": "Jet", "owner": HULL, "needs": "jet"}

AFTERGLOW = Port(
    "afterglow", "Afterglow", Float, "Kept by the Add-on",
    (("description", "While a jet's Amount has keyframes, how much more than that is in the air. Otherwise 0"),),
)  # fmt: skip


class _Main(Controls):
    amount = Presence.amount
    height = Number(
        1.2,
        0.001,
        1000,
        "Height of the tips above the fuel, or a jet's reach. A larger fire is slower and finer",
        unit="m",
        handle=Handle.UP,
    )
    width = Number(
        0.7,
        0.001,
        1000,
        "Width of the bed of fuel, or of a jet's throat. On a target, of each clump of flames",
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
    style = Choice(("real", "toon"), "Sheer luminous sheets, or clean shapes in flat bands", "Colour")
    blue_root = Number(0.2, 0, 1, "How much blue shows where the flames start", "Colour", owner=HULL)
    soot = Number(0.3, 0, 1, "How much the flames hide what is behind them", "Colour")

    wind = Numbers(
        (0, 0), -2, 2, "Bends the tip along the world's X and Y, in flame heights", "Shape",
        owner=HULL, scope=Scope.SHOT, handle=Handle.LEAN,
    )  # fmt: skip
    gather = Number(0.35, -1, 1, "Draws the flames together into one peak. Below 0 they spread", "Shape", owner=HULL)
    tongues = Number(1, 0, 8, "More, narrower tongues, or fewer and wider ones", "Shape", owner=HULL)
    bed = Choice(
        ("disc", "ring", "rectangle", "ball"), "The shape that it burns from when it has no target", "Shape",
        owner=PARTS,
    )  # fmt: skip
    depth = Number(0.3, 0.001, 1000, "Size of a rectangular bed from front to back", "Shape", unit="m", owner=HULL)

    jet = Option(False, "Fires along the object's Z axis, and does not rise from a bed", "Jet", owner=PARTS)
    flare = Number(0.1, 0, 0.4, "How much the jet widens: the radius that it gains over its reach, in reaches", **_JET)
    lift = Number(0.15, -1, 1, "How far its end curls upward, in reaches. Below 0 it sags", **_JET)
    diamonds = Number(0, 0, 1, "Shock diamonds along its axis, as in a rocket's exhaust", **_JET)

    trail_length = Number(
        1, 0, 4, "How long flames stay where a moving source left them. At 0 they move with it", "Motion", owner=HULL
    )
    inherit = Number(
        0.5, 0, 1, "The share of their source's speed that flames start with. At 0 they keep to its path", "Motion",
        owner=HULL,
    )  # fmt: skip
    obstacles = Objects("Objects and collections that flames stop at and spread along", "Motion", owner=PARTS)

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

    @classmethod
    def ports(cls, *owners: str) -> list[Port]:
        return super().ports(*owners) + [AFTERGLOW] * ("" in owners)
