"""The controls of a flame that is drawn as a card."""

from typing import Any

from ...core.controls import Choice, Controls, Handle, Integer, Number, Numbers, Option, Scope, Switch, Text
from ..clock import TimeControls
from ..fires.controls import (
    HULL,
    OUTLINE,
    PARTS,
    SCATTER,
    EmberControls,
    GlintingLightControls,
    Presence,
    SmokeControls,
)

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
    height = Number(1.25, 0.001, 1000, "Height that the tips can reach", unit="m", owner=HULL, handle=Handle.UP)
    width = Number(0.7, 0.001, 1000, "Width at the widest part", unit="m", owner=HULL, handle=Handle.ACROSS)
    belly = Number(0.24, 0.02, 0.6, "Height of the widest part, as a fraction of the flame", "Shape", owner=OUTLINE)
    taper = Number(0.12, 0, 0.8, "Narrows the flame toward its top", "Shape", owner=OUTLINE)
    wind = Numbers(
        (0, 0), -2, 2, "Leans the tip along the world's X and Y, in flame heights", "Shape",
        owner=HULL, scope=Scope.SHOT, handle=Handle.LEAN,
    )  # fmt: skip
    trail = Numbers(
        (0, 0), -2, 2, "Lean from moving, added to the wind", "Shape",
        owner=HULL, scope=Scope.OWN,
    )  # fmt: skip
    auto_trail = Option(
        True,
        "Works Trail out from its motion, unless you have set or keyed that",
        "Shape",
        owner=PARTS,
        scope=Scope.SHOT,
    )
    upright = Switch(True, "Points up however the object or its parent is tilted", "Shape", owner=HULL)
    facing = Switch(
        True, "Turns to whoever looks. Off, it is a flat card in the object's XZ plane", "Shape",
        owner=HULL, scope=Scope.SHOT,
    )  # fmt: skip
    variation = Switch(
        True, "Gives each duplicate and instance a pattern of its own, from its name", "Timing", scope=Scope.SHOT
    )
    flicker = Number(0.5, 0, 1, "How much the flame and its light pulse together", "Timing")


class CardControls(ScatterControls, SmokeControls, EmberControls, GlintingLightControls, FlameShape):
    """The last base comes first in the panel."""
