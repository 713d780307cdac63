"""Time for every animated effect: in seconds, exactly looping, and precise at any frame."""

from math import tau
from typing import NamedTuple

from ..core.controls import Controls, Integer, Number, Scope
from ..graph.groups import Port, group
from ..graph.maths import dot, floor, fract, maximum, minimum, select, sin
from ..graph.sources import frame, frame_rate
from ..graph.values import Float, Scalar, Triple, Vector

# Keeps rounding from putting a whole frame on the wrong side of a loop's seam or a held step.
NUDGE = 1 / 512
SCATTERING = (7.31, 3.77, 5.13)
"""Times a flame's own number in 0..1, how far its three cycles are ahead of its neighbours'.

Add it after `Clock.cycles`, which Cycles then works out once for the frame and not for each ray.
"""


ELAPSED = Port(
    "elapsed", "Elapsed", Float, "Kept by the Add-on",
    (("description", "While Speed has keyframes, the seconds that it has played. Otherwise 0"),),
)  # fmt: skip
"""Saved keyframes and modifiers know inputs by position, so a graph has this one last."""


class TimeControls(Controls):
    speed = Number(1, 0, 20, "How fast it moves. Keyframe it for a ramp or a freeze")
    seed = Integer(0, 0, 99_999, "Picks another pattern", "Timing", scope=Scope.OWN)
    loop_seconds = Number(
        0, 0, 3600, "Repeats exactly after this time, rounding speeds to fit. 0 never repeats", "Timing",
        unit="s", scope=Scope.SHOT,
    )  # fmt: skip
    time_offset = Number(
        0, -10_000, 10_000, "Added to its time", "Timing",
        unit="s", scope=Scope.OWN,
    )  # fmt: skip
    hold_frames = Integer(1, 1, 24, "Frames that each drawing lasts. 2 animates on twos", "Timing")

    @classmethod
    def ports(cls, *owners: str) -> list[Port]:
        return super().ports(*owners) + [ELAPSED] * ("" in owners)


class Timing(NamedTuple):
    speed: Float
    loop_seconds: Float
    time_offset: Float


@group("Fire Timing")
def _timing(speed: Float, loop_seconds: Float, time_offset: Float, elapsed: Float) -> Timing:
    """A speed that changes cannot be multiplied by the time, so the elapsed seconds stand in for both."""
    is_steady = abs(elapsed) < 1e-9
    return Timing(speed * is_steady, loop_seconds * is_steady, time_offset + elapsed)


def timing_of(c: TimeControls) -> Timing:
    """Only where Blender plays it can the speed have keyframes."""
    steady = Timing(c.speed, c.loop_seconds, c.time_offset)
    return _timing(*steady, c.values[ELAPSED.name]) if ELAPSED.name in c.values else steady


@group("Fire Clock")
def _progress(loop_seconds: Float, hold_frames: Float, rate: Float) -> Float:
    """Seconds since frame 1 or, with a loop, the fraction of it that has passed."""
    looping = loop_seconds > 0
    loop_frames = loop_seconds * rate
    frames = frame() + (NUDGE - 1)
    frames = select(frames, frames % loop_frames, looping)
    frames = select(frames, floor(frames / hold_frames) * hold_frames, hold_frames > 1)
    return frames / select(rate, loop_frames, looping)


@group("Fire Frame Rate")
def _rate_now(earlier: Float) -> Float:
    """Geometry nodes read it only roughly, and not at frame 0.

    A driver would run them again whenever an object is added.
    """
    read = frame_rate()
    return select(earlier, read, (abs(read - earlier) > 0.005) * (read > 0))


@group("Fire Cycles")
def _cycles(
    rates: Triple, progress: Float, speed: Float, loop_seconds: Float, time_offset: Float, start: Triple, least: Scalar
) -> Vector:
    """Where three cycles stand, each in 0..1. A loop rounds each to a whole number of turns."""
    free = speed * rates
    wanted = free * loop_seconds
    direction = minimum(maximum(wanted * 1e6, -1.0), 1.0)
    whole = maximum(floor(abs(wanted) + 0.5), least) * direction
    return fract(select(free, whole, loop_seconds > 0) * progress + (time_offset * rates + start))


class Clock(NamedTuple):
    timing: Timing
    progress: Float
    seeded: Vector
    """Three unrelated numbers in 0..1 that follow the seed."""

    @classmethod
    def of(cls, c: TimeControls, rate: Float | None = None) -> "Clock":
        """Geometry nodes give the scene's frame `rate` when they were made."""
        timing = timing_of(c)
        progress = _progress(timing.loop_seconds, c.hold_frames, frame_rate() if rate is None else _rate_now(rate))
        return cls(timing, progress, fract(c.seed * (0.618034, 0.414214, 0.732051)))

    def cycles(self, rates: Triple, start: Triple, least: Scalar = 1.0) -> Vector:
        """`rates` are in turns a second. With `least` 0, a short loop stills a slow cycle."""
        return _cycles(rates, self.progress, *self.timing, start, least)

    def pulse(self, phase: Float | None = None) -> Float:
        """The flicker that a flame and its light share, from -1 to 1."""
        start = self.seeded if phase is None else phase * (1.0, 3.7, 7.3) + self.seeded
        return dot(sin(self.cycles((1.31, 3.17, 7.43), start) * tau), (0.45, 0.35, 0.2))


TIME_CONTROLS = tuple(TimeControls.declared)
