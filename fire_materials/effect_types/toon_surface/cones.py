"""Light gathered through cones, which each engine does in its own way and with the same result.

A cone shows a light at full strength while that lies within its angle of its axis. So a cone around the
normal is a band, and one around the mirror direction is a highlight. The three bands are the parts of one
vector, because EEVEE prepares each material in a time that grows faster than its number of nodes.
"""

from functools import reduce
from math import pi
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import T, dot, maximum, minimum, mix, remap, vector
from ...graph.values import Float, Shader, Vector, apply, native

_HAIR = 1e-4


class Cones(NamedTuple):
    """Each cone is full within its inner angle, and fades out toward its outer one."""

    normal: Vector
    outer: Vector
    inner: Vector
    shares: Vector
    """Of each band, from the shadow up. They add up to 1."""
    mirror: Vector
    glint_outer: Float
    glint_inner: Float


class Passed(NamedTuple):
    """How much of one white light the cones pass."""

    bands: Float
    first_band: Float
    glint: Float


class Gathered(NamedTuple):
    """The same in colour, summed over lights."""

    bands: Vector
    first_band: Vector
    glint: Vector


class Paint(NamedTuple):
    lit: Vector
    eraser: Vector
    """Laid over the first band, it takes the shadow's strokes out of the light."""
    shine: Vector

    def under(self, light: Passed | Gathered) -> Vector:
        return self.lit * light.bands + (self.eraser * light.first_band + self.shine * light.glint)


def inner_angle(outer: T, blur: Float) -> T:
    return minimum(maximum(outer - blur, 0.0), outer - _HAIR)  # type: ignore[return-value]


class Bands(NamedTuple):
    outer: Vector
    inner: Vector
    shares: Vector


@group("Toon Bands")
def bands(tones: Float, edge: Float, width: Float, blur: Float, midtone: Float) -> Bands:
    """The cones of up to three lit tones."""
    first = mix(1.0, midtone, tones > 2.5)
    rest = (1 - first) / (tones - 2)
    outer = maximum(width * (0.0, -1.0, -2.0) + edge, 0.01)
    return Bands(outer, inner_angle(outer, blur), vector(first, rest, rest * (tones > 3.5)))


@group("Toon Cones")
def passed(
    direction: Vector, normal: Vector, outer: Vector, inner: Vector, shares: Vector, mirror: Vector,
    glint_outer: Float, glint_inner: Float,
) -> Passed:  # fmt: skip
    """What the cones pass of a white light from one direction."""
    inputs = {6: apply("arccosine", dot(normal, direction)), 7: outer, 8: inner}
    within = Vector(native("ShaderNodeMapRange", inputs, data_type="FLOAT_VECTOR"), 1)
    glint = remap(apply("arccosine", dot(mirror, direction)), glint_outer, glint_inner)
    return Passed(dot(within, shares), within.x, glint)


def _sky_share(angle: T) -> T:
    """How much of an even sky a cone gathers, where a matte surface gathers 1."""
    return apply("cosine", angle) * -2.0 + 2.0


@group("Toon Cones Under the Sky")
def _under_sky(outer: Vector, inner: Vector, shares: Vector, glint_outer: Float, glint_inner: Float) -> Passed:
    """What the cones pass of an even white sky."""
    each = _sky_share((outer + inner) * 0.5)
    return Passed(dot(each, shares), each.x, _sky_share((glint_outer + glint_inner) * 0.5))


def under_sky(cones: Cones) -> Passed:
    return _under_sky(cones.outer, cones.inner, cones.shares, cones.glint_outer, cones.glint_inner)


@group("Toon Cone for Cycles")
def _toon_bsdf(axis: Vector, outer: Float, inner: Float, color: Vector) -> Shader:
    """Always the diffuse kind, because a fire's light hides from glossy rays."""
    inputs = {"Color": color * _sky_share(outer), "Size": inner * (2 / pi), "Smooth": (outer - inner) * (2 / pi)}
    return Shader(native("ShaderNodeBsdfToon", inputs | {"Normal": axis}, component="DIFFUSE"))


def in_cycles(cones: Cones, paint: Paint) -> Shader:
    shaders = [_toon_bsdf(cones.mirror, cones.glint_outer, cones.glint_inner, paint.shine)]
    for axis in "xyz":
        outer, inner, share = (getattr(part, axis) for part in (cones.outer, cones.inner, cones.shares))
        color: Any = paint.lit * share
        shaders.append(_toon_bsdf(cones.normal, outer, inner, color + paint.eraser if axis == "x" else color))
    return reduce(shading.add_shader, shaders)


@group("Toon Cones Sum")
def added(
    bands: Vector, first_band: Vector, glint: Vector, light: Vector, band_part: Float, first_part: Float,
    glint_part: Float,
) -> Gathered:  # fmt: skip
    """Adds one light, and what the cones pass of it."""
    return Gathered(light * band_part + bands, light * first_part + first_band, light * glint_part + glint)
