"""Colours and ramps as people write them."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeAlias

from ..errors import FireMaterialsError, brief, slug, unknown
from .slots import plain

RGBA: TypeAlias = tuple[float, ...]

INTERPOLATIONS = ("constant", "linear", "ease", "cardinal", "b_spline")
MOST_STOPS = 32


def _is_sequence(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | Mapping | set)


def _within(value: Any, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= value <= high  # type: ignore[operator]


def _linear(code: float) -> float:
    return code / 12.92 if code <= 0.04045 else ((code + 0.055) / 1.055) ** 2.4


def parse_color(value: Any, name: str) -> RGBA:
    """Three or four linear numbers, or an sRGB hex code."""
    parts = value
    if isinstance(value, str) and (found := re.fullmatch(r"\s*#?((?:[0-9a-fA-F]{2}){3,4})\s*", value)):
        codes = [byte / 255 for byte in bytes.fromhex(found[1])]
        parts = [*map(_linear, codes[:3]), *codes[3:]]
    if not (_is_sequence(parts) and len(parts) in (3, 4) and all(_within(part, 100) for part in parts)):
        raise FireMaterialsError(
            f'{name} needs a colour such as "#ff8000", or 3 or 4 numbers from 0 to 100, not {brief(value)}.'
        )
    return tuple(round(float(part), 5) for part in (*parts, 1)[:4])


def parse_ramp(value: Any, name: str, interpolation: str) -> dict[str, Any]:
    """Colours spaced evenly, (position, colour) pairs, or a table of `stops` and `interpolation`."""
    if isinstance(value, Mapping):
        table = {slug(key): item for key, item in value.items()}
        for key in table.keys() - {"stops", "interpolation"}:
            raise unknown(f"key of {name}", key, ("stops", "interpolation"))
        interpolation = slug(table.get("interpolation", interpolation))
        if interpolation not in INTERPOLATIONS:
            raise unknown("interpolation", interpolation, INTERPOLATIONS)
        value = table.get("stops")
    if not _is_sequence(value) or not 1 <= len(value) <= MOST_STOPS:
        raise FireMaterialsError(f"{name} must be a list of 1 to {MOST_STOPS} stops, not {brief(value)}.")
    gaps = len(value) if interpolation == "constant" else max(1, len(value) - 1)
    stops = []
    for index, stop in enumerate(value):
        position, color = stop if _is_sequence(stop) and len(stop) == 2 else (index / gaps, stop)
        if not _within(position, 1):
            raise FireMaterialsError(f"A stop of {name} must lie from 0 to 1, not at {brief(position)}.")
        stops.append((plain(float(position)), parse_color(color, name)))
    if len(stops) == 1:
        stops.append((1.0, stops[0][1]))
    return {"interpolation": interpolation, "stops": tuple(sorted(stops, key=lambda stop: stop[0]))}
