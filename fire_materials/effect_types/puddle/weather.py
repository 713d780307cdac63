"""Rain rings and wind ripples, as slopes of the water's surface. Slopes add, where normals would not."""

from ...elements.clock import Clock
from ...graph import shading
from ...graph.groups import group
from ...graph.maths import floor, fract, length, maximum, mix, normalize, remap, vector
from ...graph.sources import sample
from ...graph.values import Float, Vector
from .controls import PuddleControls
from .depth import turned
from .images import NOISE, RING, RING_REACH

_DROPS_A_SECOND = 1.15
# Each ring stays inside a cell of its own: this is how far its centre may stray, in cells.
_STRAY = 1 - 2 * RING_REACH


@group("Puddle Rings")
def _rings(cells: Vector, drops: Float, period: Float, rain: Float) -> Vector:
    """One layer of rings, a cell for each. A cell's next drop lands elsewhere, until `period` drops have fallen."""
    cell = floor(cells)
    time = drops + shading.white_noise(cell)
    drop = shading.white_color(cell + (floor(time) % period * 0.618 + 0.5))
    offset = fract(cells) + (drop * (-_STRAY, -_STRAY, 0.0) + (_STRAY / 2 - 0.5, _STRAY / 2 - 0.5, 0.0))
    # The image spans a distance of 1, which is beyond any corner of a cell.
    return offset * (sample(RING, vector(length(offset), fract(time))).alpha * (drop.z < rain))


@group("Puddle Rain")
def _rain(place: Vector, ring_size: Float, drops: Float, period: Float, rain: Float) -> Vector:
    """Two layers of rings at unrelated sizes, which hides their cells."""
    cells = place * ((2 * RING_REACH / ring_size) * (1.0, 1.0, 0.0))
    total = _rings(cells, drops, period, rain) + _rings(cells * 1.37 + (50.3, 70.6, 0.0), drops, period, rain)
    # Cycles drops all of the above where this factor is a constant 0.
    return total * (rain > 0)


@group("Puddle Ripples")
def _ripples(place: Vector, ripple_size: Float, direction: Float, wind: Float, travelled: Vector) -> Vector:
    """Two trains of ripples that cross, with crests that lie across the wind."""
    uv = turned(place, direction) * (vector(0.045, 0.11) / ripple_size)
    first = sample(NOISE, uv - vector(y=travelled.x)).color
    second = sample(NOISE, uv * (1.37, 1.61, 0.0) - vector(travelled.z, travelled.y)).color
    return turned((first + second) * (0.45, 1.0, 0.0), -direction) * (wind * 0.035)


def water_normal(c: PuddleControls, clock: Clock, depth: Float) -> Vector:
    place = shading.surface("Position")
    speed, loop_seconds, time_offset = clock.timing
    free = speed * _DROPS_A_SECOND
    looping = loop_seconds > 0
    whole = maximum(floor(free * loop_seconds + 0.5), speed > 0)
    drops = mix(free, whole, looping) * clock.progress + (time_offset * _DROPS_A_SECOND + clock.seeded.x * 9)
    rings = _rain(place, c.ring_size, drops, mix(4096.0, whole, looping), c.rain)
    travelled = clock.cycles((0.19, 0.23, 0.09), clock.seeded)
    # The shallows are sheltered.
    ripples = _ripples(place, c.ripple_size, c.wind_direction, c.wind, travelled) * remap(depth, 0.0, 0.15, 0.2, 1.0)
    return normalize(rings + ripples + (0.0, 0.0, 1.0))
