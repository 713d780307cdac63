"""A free-standing fire as both exports see it: one flame at the origin, with its controls as they stand."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import bpy

from ..effects.base import Effect
from ..effects.cards import hull
from ..effects.cards.fire import CardFire
from ..effects.cards.fire_object import FireObject
from ..errors import FireMaterialsError, brief
from ..graph.groups import Graph
from ..graph.maths import vector
from ..graph.outside import fields, graph_of
from ..graph.to_numpy import Surroundings, evaluate
from ..scene import units

_PARTS_LEFT_OUT = ("embers", "smoke", "haze")


def parse_effect(effect: object, types: tuple[str, ...], product: str) -> Any:
    if not isinstance(effect, Effect):
        raise FireMaterialsError(f"Export takes an effect from add() or effects(), not {brief(effect)}.")
    if effect.type not in types:
        raise FireMaterialsError(f"{effect.type} has no {product}. These have: {', '.join(types)}.")
    return effect


def in_metres(fire: FireObject) -> dict[str, Any]:
    """Its controls, whatever the unit scale of its scene."""
    fire.whole_material()
    return fire.controls.scaled(fire.values(), 1 / units.metre(fire.scene))


def controls_of(fire: CardFire) -> dict[str, Any]:
    """Its lean from moving belongs to the shot, so it is left out."""
    values = in_metres(fire)
    if values["spread"] == "skin":
        raise FireMaterialsError(f"{fire.name!r} is a hot surface, which has no card to export.")
    if "height" not in values:
        raise FireMaterialsError(f"{fire.name!r} no longer has its Fire modifier.")
    return values | {"trail": (0.0, 0.0)}


def left_out(values: Mapping[str, Any], *also: str) -> list[str]:
    names = [name for name in (*_PARTS_LEFT_OUT, *also) if values.get(name)]
    notes = [f"Not exported: {', '.join(names)}."] if names else []
    return notes + ["One flame of the scattered fire was exported."] * (values.get("spread", "auto") != "auto")


def frame_rate() -> float:
    render = bpy.context.scene.render  # type: ignore[union-attr]
    return render.fps / render.fps_base


def object_random(fire: CardFire) -> float:
    """The number that Blender gives its hull, and so its pattern. A hidden fire has none."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        parent, drawn = instance.parent, instance.object
        if parent and drawn and parent.original == fire.object and drawn.type == "MESH":
            return instance.random_id % 2**32 / (2**32 - 1)
    return 0.0


@cache
def card_fields() -> Graph:
    """What the modifier tells the shader, and the hull's scale."""
    card = graph_of(hull.card(vector(), 0.0, 0.0, 0.0, 0.0, vector()))
    return fields(card, "Card Shape", hull.SHAPE_ATTRIBUTE, hull.LEAN_ATTRIBUTE, "Scale")


def card_attributes(values: Mapping[str, Any]) -> dict[str, Any]:
    size = (values["width"], 0.0, values["height"])
    return evaluate(card_fields(), {**values, "size": size}, Surroundings({}))
