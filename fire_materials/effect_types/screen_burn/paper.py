"""Scorch, char and the glowing edge."""

from typing import NamedTuple

from ...elements.burn_edge import burn_front
from ...graph.groups import group
from ...graph.maths import dot, mix, mix_vector, paint, remap, saturate, smoothstep, vector
from ...graph.sources import sample
from ...graph.values import Color, Float, Vector, section
from .images import GRAIN

_GRAIN_REPEATS = 3.1
_MOTTLE = 0.55
"""How much wider than their control the bands can get, at a fray of 1."""


class Paper(NamedTuple):
    color: Vector
    left: Float
    heat: Float


def reach(scorch: Float, char: Float, edge: Float) -> Float:
    return (scorch + char + edge) * (1 + _MOTTLE)


@group("Burn Paper")
def paper(
    picture: Color, alpha: Float, place: Vector, distance: Float, pixel: Float, alight: Float, scorch: Float,
    scorch_color: Color, char: Float, char_color: Color, fray: Float, edge: Float, embers: Float,
) -> Paper:  # fmt: skip
    """The picture stained and charred, how much of it is left, and the heat of its edge."""
    with section("Bands"):
        grain = sample(GRAIN, place * _GRAIN_REPEATS).color
        fibre, crack, blotch = grain.x, grain.y, grain.z
        torn = (fibre * 0.011 + smoothstep(0.0, 0.3, crack, 0.005, 0.0)) * fray
        uneven = remap(distance, char, char + scorch * 0.7 + 1e-4, saturate(fray), 0.12)
        mottle = ((blotch * 0.75 + fibre * 0.25) - 0.5) * (uneven * (2 * _MOTTLE)) + 1.0
        # A line thinner than a pixel would break into dots.
        line = edge * (alight * 0.9 + 0.45) + pixel * (edge > 0)
        front = burn_front(distance - torn, scorch * mix(1.0, mottle, 0.4), char * mottle, line, pixel * 1.5)
    with section("Scorch"):
        stain = front.scorch * front.scorch * (scorch > 0)
        # Thickening like a dye, the stain passes through tan on its way to brown.
        depth = stain * 1.7
        filtered = vector(scorch_color.x**depth, scorch_color.y**depth, scorch_color.z**depth)
        # Toasting takes the picture's own colour out, so that blue goes brown and not green.
        toast = paint(1.22, 0.86, 0.56) * (dot(picture, (0.35, 0.5, 0.1)) + alpha * 0.08)
        toasted = mix_vector(picture, toast, stain * 2.4)
        browned = toasted * filtered * smoothstep(0.4, 1.1, stain, 1.0, 0.25)
    with section("Char"):
        plates = smoothstep(0.0, 0.16, crack)
        near = remap(distance - torn, line, line + char * 0.8, 1.0, 0.0)
        ash = smoothstep(0.55, 1.0, near * (blotch + 0.45)) * (1 - alight) * 7.0
        soot = char_color * ((fibre * (ash + 1.1) + 0.25) * mix(0.25, 1.0, plates) * alpha)
        color = mix_vector(browned, soot, front.char * (char > 0))
    with section("Heat"):
        rim = front.edge * (alight * 0.75 + 0.3) * (fibre * 0.7 + 0.75) * (edge > 0)
        veins = smoothstep(0.0, 0.13, crack, 0.8, 0.0) + smoothstep(0.62, 0.9, fibre, 0.0, 0.6)
        smoulder = veins * (near * near) * (alight * 0.8 + 0.2) * embers * (char > 0)
        return Paper(color, 1 - front.gone, smoulder * (1 - front.edge) + rim)
