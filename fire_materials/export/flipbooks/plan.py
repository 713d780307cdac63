"""What a flipbook holds: its checked settings, the instant in each cell, and the cells' grid."""

from collections.abc import Mapping
from math import sqrt
from numbers import Real
from typing import Any, NamedTuple

from ...errors import FireMaterialsError, brief, slug, unknown

MOST_FRAMES = 1024
LARGEST_SHEET = 8192
LARGEST_CELL = 2048
SMALLEST_PICTURE = 8
CHOICES = {
    "layout": ("sheet", "sequence"),
    "format": ("png", "exr"),
    "playback": ("loop", "once"),
    "alpha": ("straight", "premultiplied"),
}

_FRAMES, _HELD_FRAMES, _SECONDS = 64, 16, 2.0
_LONGEST_NATURAL_LOOP = 4.0
# With fewer, a fast fire jumps too far from one frame to the next.
_FRAMES_FOR_A_TURN = 16
_CATCHING, _DYING = 0.25, 0.4


class Settings(NamedTuple):
    frames: int | None = None
    seconds: float | None = None
    size: int = 2048
    padding: int = 2
    layout: str = "sheet"
    format: str = "png"
    playback: str = "loop"
    alpha: str = "straight"
    motion_vectors: bool = False

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Settings":
        for name in given.keys() - set(cls._fields):
            raise unknown("flipbook setting", name, cls._fields)
        chosen: dict[str, Any] = {name: slug(given[name]) for name in given.keys() & CHOICES.keys()}
        for name, choice in chosen.items():
            if choice not in CHOICES[name]:
                raise unknown(name, given[name], CHOICES[name])
        settings = cls(**{**given, **chosen})
        if settings.frames is not None:
            _check("frames", settings.frames, int, 1, MOST_FRAMES)
        if settings.seconds is not None:
            _check("seconds", settings.seconds, Real, 0.01, 3600)
        _check("size", settings.size, int, 16, LARGEST_SHEET)
        _check("padding", settings.padding, int, 0, 256)
        if settings.size & (settings.size - 1):
            raise FireMaterialsError(f"size must be a power of two, such as 1024 or 2048, not {settings.size}.")
        if not isinstance(settings.motion_vectors, bool):
            raise FireMaterialsError(f"motion_vectors must be true or false, not {brief(settings.motion_vectors)}.")
        return settings


def _check(name: str, value: Any, kind: Any, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:
        whole = "whole " * (kind is int)
        raise FireMaterialsError(f"{name} must be a {whole}number from {low} to {high}, not {brief(value)}.")


class Instant(NamedTuple):
    frame: float
    amount: float
    """A factor on the fire's own amount."""


class Plan(NamedTuple):
    frames: int
    seconds: float
    loops: bool
    frame_rate: float
    """The scene's."""
    columns: int
    rows: int
    cell: int

    @classmethod
    def of(cls, settings: Settings, values: Mapping[str, Any], frame_rate: float, turns_a_second: float) -> "Plan":
        frames, seconds = settings.frames, settings.seconds or values["loop_seconds"]
        if values["hold_frames"] > 1:
            # One cell for each drawing.
            drawing = values["hold_frames"] / frame_rate
            frames = frames or (min(max(round(seconds / drawing), 1), MOST_FRAMES) if seconds else _HELD_FRAMES)
            seconds = seconds or frames * drawing
        if not seconds and settings.playback == "loop":
            seconds = _natural_loop(abs(turns_a_second), frames or _FRAMES)
        frames, seconds = frames or _FRAMES, float(seconds or _SECONDS)
        if settings.playback == "once" and frames < 3:
            raise FireMaterialsError("A one-shot needs at least 3 frames, since its first and last are empty.")
        columns = _power_of_two(sqrt(frames))
        cell = settings.size // columns
        if not SMALLEST_PICTURE + 2 * settings.padding <= cell <= LARGEST_CELL:
            raise FireMaterialsError(
                f"{frames} frames at size {settings.size} give cells of {cell} pixels. A cell needs "
                f"{SMALLEST_PICTURE} inside its padding, and has at most {LARGEST_CELL}."
            )
        loops = settings.playback == "loop"
        return cls(frames, seconds, loops, frame_rate, columns, _power_of_two(frames / columns), cell)

    def controls(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The cells themselves are the held drawings."""
        return {**values, "hold_frames": 1, "loop_seconds": self.seconds if self.loops else values["loop_seconds"]}

    def instant(self, cell: float) -> Instant:
        """Between two cells, it is the true in-between."""
        frame = 1 + cell / self.frames * self.seconds * self.frame_rate
        if self.loops:
            return Instant(frame, 1.0)
        part = cell / (self.frames - 1)
        life = max(min(part / _CATCHING, (1 - part) / _DYING, 1.0), 0.0)
        # A flame's size is the root of its amount.
        return Instant(frame, (life * (2 - life)) ** 2)


def _natural_loop(turns_a_second: float, frames: int) -> float:
    """A loop rounds each noise to whole turns. At this length the main one keeps its speed, or comes nearest to it."""
    turns = max(min(round(_SECONDS * turns_a_second), frames // _FRAMES_FOR_A_TURN), 1)
    return round(turns / max(turns_a_second, 1 / _LONGEST_NATURAL_LOOP), 2)


def _power_of_two(least: float) -> int:
    return next(2**power for power in range(32) if 2**power >= least)
