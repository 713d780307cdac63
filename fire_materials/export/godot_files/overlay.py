"""Overlay fire in Godot: a material that pushes the shell out of any mesh."""

from collections.abc import Mapping
from typing import Any

from ...effects.cards import hull
from ...effects.cards.controls import HULL
from ...effects.overlay_fire import shell
from ...effects.overlay_fire.controls import OverlayControls, flame_height
from ...effects.overlay_fire.effect import OverlayFire
from ...graph.groups import Graph, Port
from ...graph.maths import vector
from ...graph.outside import fields, graph_of
from ...graph.values import Vector
from ...scene import units
from .bundle import Bundle, fire_fragment

# A game lights the fire and puts it out with `amount`, not at frames of a Blender scene.
_TIMELINE = ("ignite_frame", "lead_in", "extinguish_frame", "lead_out", "char_burn_away")
_NOTHING = "vec3(0.0)"


def gather(fire: OverlayFire, values: Mapping[str, Any]) -> tuple[Bundle, dict[str, Any]]:
    """Also gives the material's properties."""
    bundle = Bundle(fire, values)
    writer = bundle.writer()
    given = {"normal": "body_normal", "centre": "body_origin", "origin": "body_origin", shell.WEIGHT_ATTRIBUTE: "1.0"}
    push, pushed = writer.statements(
        _shell("Shell Push", position="Position", burn=shell.BURN_ATTRIBUTE, away=shell.FROM_ATTRIBUTE),
        given | {"position": "on_body", "foot": "body_foot"},
    )
    carry, placed = writer.statements(
        _shell("Shell Coordinates", place=hull.PLACE_ATTRIBUTE), given | {"position": "on_shell"}
    )

    given = {name: f"float({OverlayControls.declared[name].default})" for name in _TIMELINE}
    given |= {"incoming": "to_viewer", "normal": "seen_normal", "true_normal": "seen_normal"}
    given |= {"backfacing": "is_far_side", hull.PLACE_ATTRIBUTE: "shell_place"}
    given |= {shell.BURN_ATTRIBUTE: "shell_burn", shell.FROM_ATTRIBUTE: "shell_from"}
    # These belong to the separate flames, which a material cannot add.
    given |= dict.fromkeys(("object", "camera_right", hull.SHAPE_ATTRIBUTE, hull.LEAN_ATTRIBUTE), _NOTHING)
    fragment = fire_fragment(writer, fire.record(values, bare=False), given | {hull.PHASE_ATTRIBUTE: "0.0"})
    parts = {"foot": f"{_foot(fire):.4f}", "push": push, "carry": carry, **pushed, **placed, **fragment}
    shader = bundle.shader(f"{bundle.stem}.gdshader", writer, "overlay.gdshader", **parts)
    return bundle, bundle.material(shader, writer)


def _foot(fire: OverlayFire) -> float:
    """Metres from the first source's origin up to its lowest point."""
    for source in fire.sources:
        turned = source.matrix_world.to_3x3()
        return min(turned[2].dot(corner) for corner in source.bound_box) / units.metre(fire.scene)
    return 0.0


def _shell(name: str, **wanted: str) -> Graph:
    unlinked: Any = vector()
    part = fields(graph_of(shell.pushed(*[unlinked] * 6)), name, *wanted.values())

    def body(inputs: dict[str, Any]) -> dict[str, Any]:
        c = OverlayControls(inputs)
        found = part(height=flame_height(c), push=c.push, outward=c.outward, wind=c.wind, origin=inputs["origin"])
        return {key: found[label] for key, label in wanted.items()}

    return Graph(name, "", [*OverlayControls.ports("", HULL), Port("origin", "Origin", Vector)], body)
