"""The noises of soft fire, and how they become heat. The flame and the overlay fire share them."""

from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import mix, remap, saturate, smoothstep, vector
from ...graph.sources import UserImage, sample
from ...graph.values import Float, Scalar, Vector, section
from ...textures.catalog import clouds, tongues
from ..clock import SCATTERING, Clock
from .controls import HeatControls, NoiseControls

# Each inner sheet's scale, and its weight. A level of detail takes the first so many.
_SHEETS = (((1.25, 1.0, 0.0), 1.0), ((1.8, 1.44, 0.0), 0.5), ((0.9, 0.72, 0.0), 0.4))

OwnImages = tuple[UserImage | None, UserImage | None]
"""In place of the broad noise and the fine one."""


class Motion(NamedTuple):
    """How far each noise has scrolled."""

    broad: Vector
    fine: Vector
    sheets: Vector


class Noises(NamedTuple):
    broad: Float
    fine: Float
    """From -0.5 to 0.5."""
    sheets: Vector


@group("Flame Noises")
def noises(
    flow: Vector, curl: Scalar, flow_tiling: Vector, detail_tiling: Vector, broad_shift: Vector, fine_shift: Vector,
    sheet_shifts: Vector, *, sheets: int, own: OwnImages = (None, None),
) -> Noises:  # fmt: skip
    """Fine noise bends the tongues, and the sheets inside them."""

    def broad_at(uv: Vector) -> Float:
        return sample(own[0], uv).color.x if own[0] else tongues(uv)

    with section("Fine noise and tongues"):
        fine_uv = flow * detail_tiling + fine_shift
        fine = (sample(own[1], fine_uv).color.x if own[1] else clouds(fine_uv)) - 0.5
        bent = ((fine * curl) * (2.0, 1.5, 0.0) + flow) * flow_tiling
        broad = broad_at(bent + broad_shift)
    if not sheets:
        return Noises(broad, fine, vector())
    with section("Inner sheets"):
        if sheets > 1:
            wisps = clouds(bent * (2.3, 1.0, 0.0) + fine_shift * (1.0, 2.0, 0.0)) - 0.5
            bent = wisps * (0.025, 0.0, 0.0) + bent
        rises = (sheet_shifts.x, sheet_shifts.y, sheet_shifts.z)
        read = [
            broad_at(bent * scale + vector(broad_shift.x, rise))
            for (scale, _), rise in zip(_SHEETS[:sheets], rises, strict=False)
        ]
    return Noises(broad, fine, vector(*read))


def motion(c: NoiseControls, clock: Clock, luck: Float) -> Motion:
    """`luck` is the flame's own number."""
    rise, start = c.flow_speed * c.flow_tiling.y, clock.seeded
    main = clock.cycles(vector(rise, c.detail_speed * c.detail_tiling.y, rise * 1.46) * -1.0, start)
    slow = clock.cycles(vector(0.029, c.side_drift * c.detail_tiling.x * -1.0), start * 3.0, least=0.0)
    extra = clock.cycles(rise * (0.0, -2.3, -1.3), start * 5.0)
    x, y, z = SCATTERING
    return Motion(
        luck * (x * 3, x, 0.0) + vector(slow.x, main.x),
        luck * (y * 3, y, 0.0) + vector(slow.y, main.y),
        luck * (z, y * 5, z * 5) + vector(main.z, extra.y, extra.z),
    )


@group("Flame Sheets")
def sheet_light(read: Vector, gradient: Scalar, *, sheets: int) -> Float:
    """A sheet seen edge-on is bright, so each has a thin bright rim. The sum averages about zero."""
    total: Any = 0.0
    for value, (_, weight) in zip((read.x, read.y, read.z)[:sheets], _SHEETS, strict=False):
        depth = (value + 0.14) * gradient
        rim = remap(depth, 0.46, 0.5) * remap(depth, 0.5, 0.62, 1.0, 0.55)
        total = (rim - 0.3) * weight + total
    return total


def shade(c: HeatControls, mask: Float, boost: Scalar) -> tuple[Float, Float, Float]:
    """Heat, emission strength and alpha. The alpha is shaped apart from the core."""
    heat = saturate(smoothstep(c.core_min, c.core_max, mask, 0.08, 0.66) + boost)
    alpha = smoothstep(c.alpha_min, c.alpha_max + 1e-5, mask, 0.0, c.opacity)
    return heat, mix(c.edge_emission, c.core_emission, heat * heat), alpha


class Planes(NamedTuple):
    front: Vector
    side: Vector
    sideways: Float
    """How much of the side plane a point takes."""


@group("Fire Planes")
def planes(place: Vector) -> Planes:
    """The XZ and YZ planes, blended by the way the surface faces, so that the noise never stretches."""
    normal = abs(shading.surface("Normal"))
    # A level surface lies along both planes. Leaning them makes its pattern creep instead of streak.
    front, side = vector(place.x, place.y * 0.35 + place.z), vector(place.y, place.x * 0.35 + place.z)
    return Planes(front, side, smoothstep(-0.2, 0.2, normal.x - normal.y))


def on_planes(c: NoiseControls, where: Planes, shifts: Motion, sheets: int, own: OwnImages = (None, None)) -> Noises:
    front, side = (
        noises(flow, c.curl, c.flow_tiling, c.detail_tiling, *shifts, sheets=sheets, own=own) for flow in where[:2]
    )
    return Noises(
        mix(front.broad, side.broad, where.sideways),
        mix(front.fine, side.fine, where.sideways),
        (side.sheets - front.sheets) * where.sideways + front.sheets,
    )
