"""The one node group that knows the listed lights, and the light that each engine makes with it."""

from functools import cache
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import Graph, Port, label_of
from ...graph.maths import maximum, mix_vector, vector
from ...graph.values import Float, Shader, Vector, section
from . import aiming, cones, measuring, rays, rings, unmixing
from .cones import Cones, Gathered, Paint
from .rays import Listing

_KINDS = Cones.__annotations__ | dict.fromkeys(("reach", "rings", "softness", "shine"), Float)
_KINDS |= dict.fromkeys(("across", "along", "measured"), Vector)


def _sums(gathered: Gathered, matte: Vector) -> dict[str, Any]:
    return {label_of(name): value for name, value in gathered._asdict().items()} | {"Matte": matte}


@cache
def _graph(listing: Listing, is_measured: bool) -> Graph:
    def body(given: dict[str, Any]) -> dict[str, Any]:
        with section("The listed lights"):
            lights, sky = rays.of(listing), rays.sky(listing)
        with section("Rings"):
            gain, level, daylight = rings.levels(lights, *(given[n] for n in ("normal", "reach", "rings", "softness")))
        outputs: dict[str, Any] = {"Gain": gain, "Level": level, "Daylight": daylight, "Sky": sky}
        gathering = Cones(*(given[name] for name in Cones._fields))
        if not is_measured:
            aimed = aiming.aimed(lights, gathering, given["shine"])
            outputs |= _sums(aimed.gathered, aimed.matte) | {"Aim": aimed.normal}
        elif len(lights) > 1:
            apart = unmixing.unmixed(lights, gathering, given["across"], given["along"], given["measured"])
            outputs |= _sums(apart.gathered, apart.matte) | {"Trust": apart.trust}
        return outputs

    ports = [Port(name, label_of(name), kind) for name, kind in _KINDS.items()]
    return Graph("Toon Lights", "The scene's lights and sky, followed by drivers", ports, body)


class InEevee(NamedTuple):
    emission: Vector
    sky: Vector
    """The colour that an even white sky adds, which the shadow must take out again."""
    surface: Shader | None = None


class Lighting:
    """Records the group's node. With no light listed, EEVEE can only measure."""

    def __init__(self, listing: Listing, method: str, gathering: Cones, **inputs: Float) -> None:
        self.gathering = gathering
        self.seen = measuring.arriving(gathering.normal) if method == "measured" or not listing.kinds else None
        given: dict[str, Any] = gathering._asdict() | inputs
        if self.seen:
            given |= {"across": self.seen.across, "along": self.seen.along, "measured": self.seen.measured}
        self.outputs = _graph(listing, self.seen is not None)(**given)
        self.gain, self.level, self.daylight, self.sky = (self.outputs[n] for n in ("Gain", "Level", "Daylight", "Sky"))

    def in_eevee(self, paint: Paint, sky_gathered: Vector) -> InEevee:
        if self.seen is None:
            color = maximum(self._per_matte(paint), 0.0)
            return InEevee(vector(), color, shading.diffuse(color, self.outputs["Aim"]))
        light = paint.under(cones.passed(self.seen.direction, *self.gathering)) * self.seen.light
        if "Trust" in self.outputs:
            # The measured colour has the last word, for lights with a temperature or nodes.
            light = mix_vector(light, self._per_matte(paint) * self.seen.matte, self.outputs["Trust"])
        return InEevee(sky_gathered * self.seen.sky + light, sky_gathered)

    def _per_matte(self, paint: Paint) -> Vector:
        """The banded colour, for each unit of light on a white matte surface."""
        return paint.under(Gathered(*(self.outputs[label_of(n)] for n in Gathered._fields))) / self.outputs["Matte"]
