"""The fire's light: where its lamps stand, and how they swell with the same puffs as the flames."""

from functools import cache
from typing import Any

from ...elements.clock import Clock
from ...elements.fires import light
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import floor, length, maximum, minimum, sqrt, vector
from ...graph.values import Float, Geometry, Object, Scalar, Vector
from . import character, sheets
from .controls import AFTERGLOW, FireControls

# Flame heights above the fuel. Lower, the light would bleach it; the glint sits in the core.
_LIGHT_LIFT, _GLINT_LIFT = 0.62, 0.3
# The flame is largest when a puff has reached this age.
_FULLEST_AGE = 0.65
_SWELL = 0.3
# One lamp serves a stretch of fire this many flame heights long.
_REACH = 2.5


@cache
def scaling(metre: float) -> light.Scaling:
    def flicker(inputs: dict[str, Any]) -> Float:
        c = FireControls(inputs)
        size = character.of(c, metre)
        ago = size.puff_rate / size.pace * _FULLEST_AGE + 0.125
        swell = character.puff(character.puff_phases(Clock.of(c), size), ago)
        return maximum(swell * character.stir(size, c.turbulence) * _SWELL + 1, 0.2)

    controls = ("height", "width", "pace_height", "pace_width", "turbulence", AFTERGLOW.name)
    return light.Scaling(controls, lambda inputs: (inputs["amount"] + inputs[AFTERGLOW.name], 1.0), flicker)


@group("Fire Lamps")
def pair(broad: Object, glint: Object, height: Scalar, amount: Float) -> Geometry:
    """The two lamps, above the origin."""
    lamps = []
    for holder, lift in ((broad, _LIGHT_LIFT), (glint, _GLINT_LIFT)):
        lamp = geo.object_info(holder, as_instance=True).output(Geometry, "Geometry")
        lamps.append(geo.transform(lamp, translation=vector(z=sqrt(amount) * height * lift)))
    return geo.join(*lamps)


@group("Fire Lamp Places")
def places(roots: Geometry, flames: Geometry, height: Float, most: Scalar) -> Geometry:
    """One that wanders with the flames, so that shadows dance. A long fire has several, on its first roots."""
    spread = geo.vector_statistics(roots, geo.position())
    low, high = spread.output(Vector, "Min"), spread.output(Vector, "Max")
    more = floor(length(high - low) / (height * _REACH))
    # The first root is in the middle, and the next two are at the ends. Two lamps would be lopsided.
    count = minimum(maximum(more, (more > 0) * 2) + 1, most)
    middle = geo.point(geo.mean(flames, geo.position()) * (1.0, 1.0, 0.0) + vector(z=high.z))
    # Raised toward the top of the target, which would otherwise enclose those that start low on it.
    raised = minimum(geo.position() + vector(z=height * 1.5), high)
    several = geo.set_position(geo.delete(roots, geo.index() > count - 0.5), raised)
    return geo.switch(abs(count - 1) < 0.5, several, geo.only_if(geo.count(roots) > 0, middle))


def over(hearths: Geometry, height: Float) -> Geometry:
    """Where `pair` would put the broad lamp."""
    return geo.set_position(hearths, geo.position() + vector(z=height * _LIGHT_LIFT))


@group("Fire Lamp in Flames")
def in_flames(flames: Geometry, lift: Scalar) -> Geometry:
    """For flames that leave their fuel: a point just above where they are brightest."""
    weight = maximum(geo.named_vector(sheets.BURN).x + 0.3, 1e-6)
    middle = geo.mean(flames, geo.position() * weight) / geo.statistics(flames, weight).output(Float, "Mean")
    return geo.point(middle + vector(z=lift))
