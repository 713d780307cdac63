"""The overlay fire for a game: its shell, as a material that any mesh can wear."""

from functools import cache
from typing import Any

from bpy.types import Object

from ...elements.cards import hull
from ...elements.fires.controls import HULL
from ...graph.groups import Graph, Port
from ...graph.maths import saturate, vector
from ...graph.values import Vector
from ...scene import units
from . import shell
from .controls import TIMELINE, OverlayControls, flame_height

_NOTHING = (0.0, 0.0, 0.0)
FIXED: dict[str, Any] = {
    # A game lights the fire and puts it out with `amount`, not at frames of a Blender scene.
    **{name: OverlayControls.declared[name].default for name in TIMELINE if name != "amount"},
    # These belong to the separate flames, which a material cannot add.
    **dict.fromkeys(("object", "camera_right", hull.SHAPE_ATTRIBUTE, hull.LEAN_ATTRIBUTE), _NOTHING),
    hull.PHASE_ATTRIBUTE: 0.0,
}


@cache
def vertex() -> Graph:
    def body(given: dict[str, Any]) -> dict[str, Vector]:
        c, point, normal, origin = OverlayControls(given), given["position"], given["normal"], given["origin"]
        height = flame_height(c)
        top = saturate(normal.z)
        moved, burn = shell.push_point(point, normal, top, 1.0, given["foot"].z, height, c.push, c.outward, c.wind)
        return {
            "position": moved,
            # The push stretches the upper half, as it would a ball of the body's size.
            "normal_scale": vector(1.0, 1.0, 1 / ((normal.z > 0) * c.push * c.flame_size * 2 + 1)),
            shell.BURN_ATTRIBUTE: burn,
            shell.FROM_ATTRIBUTE: point - origin,
            hull.PLACE_ATTRIBUTE: shell.place_in_noise(moved, origin, height, c.wind),
        }

    body_inputs = [Port(name, name, Vector) for name in ("position", "normal", "origin", "foot")]
    return Graph("Shell", "", [*OverlayControls.ports("", HULL), *body_inputs], body)


def foot(sources: list[Object]) -> float:
    """Metres from the first source's origin up to its lowest point."""
    for source in sources:
        turned = source.matrix_world.to_3x3()
        return min(turned[2].dot(corner) for corner in source.bound_box) / units.metre()
    return 0.0
