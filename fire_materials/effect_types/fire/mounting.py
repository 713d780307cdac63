"""A jet or a ball does not burn all over its target. It rides on it."""

from collections.abc import Mapping, Sequence
from typing import Any

from bpy.types import Object
from mathutils import Vector

from ...core.placement import Placement
from ...elements.fires import sizing
from . import roots
from .controls import FireControls

# A ball of fire's width over that of what it wraps.
_AROUND = 1.45
_TOP, _ALL = (1, 2, 5, 6), range(8)


def is_mounted(values: Mapping[str, Any], target: Sequence[Object]) -> bool:
    is_ball = values.get("bed") == roots.BALL and len(target) == 1
    return bool(target) and values.get("spread") == "rooted" and (values.get("jet") or is_ball)


def suited(values: Mapping[str, Any], target: Sequence[Object]) -> dict[str, Any]:
    with sizing.as_they_stand(list(target[:1])) as [shown]:
        size = max(shown.dimensions[:])
    return {} if values["jet"] or not size else sizing.resized(FireControls, values, size * _AROUND / values["width"])


def mount(carrier: Object, placement: Placement, *, is_jet: bool) -> None:
    """A jet goes on the Z end of the first target, and a ball in its middle. Neither takes its scale."""
    carrier.parent = placement.target[0]
    with sizing.as_they_stand([carrier.parent]) as [shown]:
        corners = [Vector(shown.bound_box[corner]) for corner in (_TOP if is_jet else _ALL)]
        if placement.location is None:
            carrier.location = sum(corners, Vector()) / len(corners)
        if placement.scale is None:
            carrier.scale = [1 / (part or 1) for part in shown.matrix_world.to_scale()[:]]
