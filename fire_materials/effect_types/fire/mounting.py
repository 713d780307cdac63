"""A jet or a ball does not burn all over its target. It rides on it."""

from collections.abc import Mapping, Sequence
from typing import Any

from bpy.types import Object
from mathutils import Matrix, Vector

from ...core import targets
from ...elements.fires import sizing
from ...errors import FireMaterialsError
from ...scene import animation
from ...scene.transaction import assign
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
        extent = Vector(shown.bound_box[6]) - Vector(shown.bound_box[0])
    size = max(abs(part) for part in (extent * _scale(target[0]))[:])
    return {} if values["jet"] or not size else sizing.resized(FireControls, values, size * _AROUND / values["width"])


def mount(carrier: Object, holder: Object, *, is_jet: bool, is_placed: bool = False) -> None:
    """A jet goes on the Z end of the holder, and a ball in its middle. Neither takes its scale."""
    if holder == carrier or targets.descends_from({carrier}, holder):
        raise FireMaterialsError(f"{carrier.name!r} cannot ride on itself or on its own child.")
    scale = _scale(holder)
    assign(carrier, "parent", holder)
    assign(carrier, "matrix_parent_inverse", Matrix.Diagonal((*scale[:], 1)).inverted_safe())
    if not is_placed:
        with sizing.as_they_stand([holder]) as [shown]:
            corners = [Vector(shown.bound_box[corner]) for corner in (_TOP if is_jet else _ALL)]
        assign(carrier, "location", sum(corners, Vector()) / len(corners) * scale)


def _scale(item: Object | None) -> Vector:
    """Along its own axes. Where it is keyed, as for a prop that grows from nothing, at its largest."""
    if item is None:
        return Vector((1, 1, 1))
    own = [abs(part) or 1.0 for part in item.scale[:]]
    for curve in animation.curves(item, ["scale"]):
        own[curve.array_index] = max((abs(key.co.y) for key in curve.keyframe_points), default=0) or 1.0
    turn = item.matrix_basis.decompose()[1].to_matrix()
    above = Matrix.Diagonal(_scale(item.parent)[:]) @ item.matrix_parent_inverse.to_3x3()
    inherited = above @ turn if item.parent else turn
    return Vector(own) * Vector([inherited.transposed()[axis].length for axis in range(3)])
