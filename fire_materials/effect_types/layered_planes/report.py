"""What a stack costs, and from where it stops looking solid."""

import math
from typing import NamedTuple

import bpy
from bpy.types import Mesh, Object

from ...errors import FireMaterialsError
from .geometry import Base
from .material import ColorMap
from .stack import Stack


class Report(NamedTuple):
    triangles_before: int
    """Those of the model, or of the surface that is stacked."""
    triangles_after: int
    angle: float
    """Degrees above the surface, below which one can see between the layers of a typical bar."""


def evaluated_mesh(carrier: Object) -> Mesh:
    return carrier.evaluated_get(bpy.context.evaluated_depsgraph_get()).data  # type: ignore[return-value]


def gap(stack: Stack) -> float:
    return stack.get("thickness") / max(stack.get("layers") - 1, 1)


def measure(stack: Stack) -> Report:
    if stack.modifier is None:
        raise FireMaterialsError(f"{stack.carrier.name!r} no longer has its modifier.")
    mesh, layers = evaluated_mesh(stack.carrier), stack.get("layers")
    after = len(mesh.loops) - 2 * len(mesh.polygons)
    before = stack.record.triangles or (2 if stack.base is Base.PLANE else after // layers)
    typical = gap(stack) * stack.record.typical_gap if layers > 1 else 0.0
    return Report(before, after, math.degrees(math.atan2(typical, _bar_width(stack))))


def _bar_width(stack: Stack) -> float:
    """In metres."""
    images = stack.images
    widths = ColorMap(images.color if images else None).bar_widths
    place = min(max((stack.get("cutoff") - 0.05) / 0.9, 0), 1) * (len(widths) - 1)
    width = widths[math.floor(place)] * (1 - place % 1) + widths[math.ceil(place)] * (place % 1)
    if stack.base is Base.MODEL:
        return width
    if not stack.get("own_image"):
        return width * stack.get("pattern_size")
    if stack.base is Base.PLANE:
        span = [stack.get(side) for side in ("width", "length")]
    else:
        span = [side or 1.0 for side in stack.get("uv_span")[:2]]
    return width * math.sqrt(math.prod(span) / math.prod(stack.get("image_repeats")))
