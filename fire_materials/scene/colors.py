"""Colours and ramps as people write them."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeAlias

from ..errors import FireMaterialsError, brief, slug, unknown
from .slots import plain

RGBA: TypeAlias = tuple[float, ...]

INTERPOLATIONS = ("constant", "linear", "ease", "cardinal", "b_spline")
MOST_STOPS = 32
_PUREST = 0.65
KELVIN_RANGE = (1000, 20_000)
# From a flame's tips to its core, as shares of the core's temperature.
_COOLING = (0.42, 0.53, 0.68, 0.85, 1.0)
# The CIE 1931 observer as lopsided Gaussians, after Wyman, Sloan and Shirley: weight, peak and two widths in nm.
_OBSERVER = (
    ((1.056, 599.8, 37.9, 31.0), (0.362, 442.0, 16.0, 26.7), (-0.065, 501.1, 20.4, 26.2)),
    ((0.821, 568.8, 46.9, 40.5), (0.286, 530.9, 16.3, 31.1)),
    ((1.217, 437.0, 11.8, 36.0), (0.681, 459.0, 26.0, 13.8)),
)
_XYZ_TO_RGB = ((3.2406, -1.5372, -0.4986), (-0.9689, 1.8758, 0.0415), (0.0557, -0.2040, 1.0570))


def _is_sequence(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | Mapping | set)


def _within(value: Any, high: float, low: float = 0) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= value <= high  # type: ignore[operator]


def _is_color(parts: Any) -> bool:
    """The purest colours of a wider working space have a negative part in Rec.709."""
    is_numbers = all(_within(part, 100, -100) for part in parts)
    return is_numbers and min(parts[:3]) >= -_PUREST * max(parts[:3]) and min(parts[3:], default=0) >= 0


def _linear(code: float) -> float:
    return code / 12.92 if code <= 0.04045 else ((code + 0.055) / 1.055) ** 2.4


def parse_color(value: Any, name: str) -> RGBA:
    """Three or four linear Rec.709 numbers, or an sRGB hex code."""
    parts = value
    if isinstance(value, str) and (found := re.fullmatch(r"\s*#?((?:[0-9a-fA-F]{2}){3,4})\s*", value)):
        codes = [byte / 255 for byte in bytes.fromhex(found[1])]
        parts = [*map(_linear, codes[:3]), *codes[3:]]
    if not (_is_sequence(parts) and len(parts) in (3, 4) and _is_color(parts)):
        raise FireMaterialsError(
            f'{name} needs a colour such as "#ff8000", or 3 or 4 numbers from 0 to 100, not {brief(value)}.'
        )
    return tuple(round(float(part), 5) for part in (*parts, 1)[:4])


def blackbody(kelvin: float) -> RGBA:
    """The linear colour of a body at this temperature, with its strongest channel at 1."""
    spectrum = {nm: nm**-5.0 / math.expm1(1.4388e7 / (nm * kelvin)) for nm in range(380, 781, 5)}

    def response(lobes: tuple[tuple[float, ...], ...], nm: float) -> float:
        return sum(
            a * math.exp(-0.5 * ((nm - peak) / (low if nm < peak else high)) ** 2) for a, peak, low, high in lobes
        )

    xyz = [sum(power * response(lobes, nm) for nm, power in spectrum.items()) for lobes in _OBSERVER]
    rgb = [max(sum(weight * part for weight, part in zip(row, xyz, strict=True)), 0.0) for row in _XYZ_TO_RGB]
    return tuple(part / max(rgb) for part in rgb)


def _glow_at(kelvin: float, name: str) -> list[RGBA]:
    if not KELVIN_RANGE[0] <= kelvin <= KELVIN_RANGE[1]:
        raise FireMaterialsError(
            "{} needs a temperature from {} to {} K, not {:g}.".format(name, *KELVIN_RANGE, kelvin)
        )
    # Below this nothing glows, and the fitted curves no longer hold.
    return [blackbody(max(kelvin * share, 900.0)) for share in _COOLING]


def parse_ramp(value: Any, name: str, interpolation: str) -> dict[str, Any]:
    """Colours spaced evenly, (position, colour) pairs, a table of `stops` and `interpolation`, or "2600 K"."""
    if isinstance(value, str) and (kelvin := re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?)\s*[kK]\s*", value)):
        value = _glow_at(float(kelvin[1]), name)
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
