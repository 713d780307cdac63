"""Fits a preset's fire to the objects that it is placed on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import median
from typing import Any

from bpy.types import Object
from mathutils import Vector

from ...core.controls import Controls
from ...core.targets import WITH_GEOMETRY
from ...scene import aside, current

_MOST_MEASURED = 50
# A flame's width over that of the top that it stands on, and its height over the longest side of what burns.
_WIDEST, _TALLEST = 1.25, 1.5


def _corners(items: Sequence[Object]) -> list[Vector]:
    return [item.matrix_world @ Vector(corner) for item in items[:_MOST_MEASURED] for corner in item.bound_box]


def _sides(item: Object) -> list[float]:
    return [max(axis) - min(axis) for axis in zip(*_corners([item]), strict=True)]


@contextmanager
def as_they_stand(items: list[Object]) -> Iterator[list[Object]]:
    """Blender keeps no place or size for an object that is hidden."""
    current.view_layer().update()
    if all(item.visible_get(view_layer=current.view_layer()) for item in items):
        yield items
    else:
        with aside.evaluated(items) as depsgraph:
            yield [item.evaluated_get(depsgraph) for item in items]


def top_of(items: Sequence[Object]) -> Vector:
    """The middle of the top of their bounds."""
    x, y, z = zip(*_corners(items), strict=True)
    return Vector(((min(x) + max(x)) / 2, (min(y) + max(y)) / 2, max(z)))


def shrunk(controls: type[Controls], values: Mapping[str, Any], target: Sequence[Object]) -> dict[str, Any]:
    """Its lengths and its light, if it is too large for them. It never grows: a large target gets more flames."""
    solids = [item for item in target if item.type in WITH_GEOMETRY][:_MOST_MEASURED]
    if not solids or values.get("spread") == "skin":
        return {}
    with as_they_stand(solids) as shown:
        if values.get("spread") == "tops":
            factor = median(sorted(item.dimensions)[1] for item in shown) * _WIDEST / values["width"]  # type: ignore[call-overload]
        else:
            factor = max(max(_sides(item)) for item in shown) * _TALLEST / values["height"]
    return resized(controls, values, factor) if 0 < factor < 1 else {}


def resized(controls: type[Controls], values: Mapping[str, Any], factor: float) -> dict[str, Any]:
    lengths = {
        name: values[name] for name in ("height", "width", "depth", "light_power", "light_radius") if name in values
    }
    scaled = controls.scaled(lengths, factor)
    return {name: controls.declared[name].clamped(float(f"{value:.3g}")) for name, value in scaled.items()}  # type: ignore[attr-defined]
