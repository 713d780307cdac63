"""The compositor groups for haze and glow. Both work from a pass that the flames write.

A refracting card would spoil the depth and colour passes and the film's alpha, and EEVEE writes no pass
from a clear surface. So the haze is found from the flames themselves: their pass, spread and lifted.
"""

from functools import cache
from typing import Any, NamedTuple

from ...graph import compositing
from ...graph.groups import Graph, Port, group
from ...graph.maths import dot, length, maximum, mix, mix_vector, remap, saturate, sin
from ...graph.values import Color, Float, Scalar, Vector, native, section

# Sizes as fractions of the picture's height. A flame fills those up to its own size, and so sets the scale.
_HAZE_SIZES = (0.035, 0.1, 0.26)
_GLOW_SIZES = ((0.015, 0.3), (0.06, 0.35), (0.2, 0.45))
_BEND = 0.11


def _blurred(image: Color, radius: Float, stretch: float = 1.0) -> Color:
    return compositing.blur(image, radius * (1 / stretch, stretch, 0.0), fast=True)


class Plume(NamedTuple):
    shift: Vector
    """In pixels."""
    in_front: Float
    """1 on what stands between the fire and the camera."""


@group("Fire Haze Plume")
def _plume(signal: Color, depth: Float, size: Scalar) -> Plume:
    """The warm air of one size. The signal is (cos, sin, distance, 1) times the haze's strength."""
    with section("Spread and lift"):
        frame, corner, extent, _ = compositing.framing(compositing.size_of(signal))
        pixels = frame.y * size
        air = Color(native("CompositorNodeTranslate", {0: _blurred(signal, pixels, 1.5), "Y": pixels * 1.2}))
        strength = compositing.alpha_of(air)
        in_front = remap(depth * strength / air.z, 0.85, 0.95, 1.0, 0.0) * remap(strength, 0.001, 0.004)
    with section("Waves that rise with the flame's own clock"):
        place = (compositing.coordinates(signal).normalized * extent + corner) * frame / pixels
        ripple = native("ShaderNodeTexNoise", {"Vector": place, "Scale": 2.6, "Detail": 0.0}, noise_dimensions="2D")
        phase = Vector(ripple, "Color") * 16.0 + place.y * (17.0, 13.0, 0.0)
        waves = sin(phase) * air.x - sin(phase + 1.5708) * air.y
    return Plume(waves * (pixels * _BEND) * (1.0, 0.7, 0.0), in_front)


def _haze(inputs: dict[str, Any]) -> dict[str, Color]:
    image, written = inputs["image"], inputs["signal"]
    with section("Plumes"):
        strength = length(written * (1.0, 1.0, 0.0))
        signal = compositing.with_alpha(written, strength)
        fine, middle, broad = (_plume(signal, inputs["depth"], size) for size in _HAZE_SIZES)
        shift = fine.shift + middle.shift + broad.shift
        kept = saturate(strength * 30 + fine.in_front + middle.in_front + broad.in_front)
    with section("Bend, but neither move nor smear the flame or what is in front of it"):
        uv = compositing.coordinates(image).normalized + shift / compositing.size_of(image)
        bent, bent_alpha = compositing.read(image, uv, extension="Extend")
        kept_there = compositing.read(compositing.with_alpha(kept * (1.0, 1.0, 1.0), 1.0), uv, extension="Extend")
        moved = remap(length(shift), 0.01, 0.06) * (1 - maximum(kept, kept_there.color.x))
        alpha = mix(compositing.alpha_of(image), bent_alpha, moved)
    return {"Image": compositing.with_alpha(mix_vector(image, bent, moved), alpha)}


def _glow(inputs: dict[str, Any]) -> dict[str, Color]:
    image, fire = inputs["image"], inputs["signal"]
    with section("Halo"):
        # Without its palest part, the light spreads as the flame's deeper colour.
        brightest = maximum(maximum(fire.x, fire.y), fire.z)
        deep = fire * (fire / brightest * 0.5 + 0.5)
        tinted = compositing.with_alpha(deep, 1.0)
        halo: Any = (0.0, 0.0, 0.0)
        height = compositing.framing(compositing.size_of(image)).size.y
        for size, weight in _GLOW_SIZES:
            halo = _blurred(tinted, height * size) * weight + halo
    with section("Add it round the flame, not over it"):
        halo = maximum(halo, 0.0) * remap(brightest, 0.0, 0.3, 1.0, 0.1)
        # Glow with no alpha would be lost from a PNG.
        alpha = mix(compositing.alpha_of(image), 1.0, saturate(dot(halo, (1.0, 1.0, 1.0))))
    return {"Image": compositing.with_alpha(image + halo, alpha)}


@cache
def graph(step: str) -> Graph:
    black = (("default_value", (0.0, 0.0, 0.0, 1.0)),)
    ports = [Port("image", "Image", Color), Port("signal", "Fire Pass", Color, settings=black)]
    if step == "glow":
        return Graph("Fire Glow", "A halo round the flames", ports, _glow)
    ports.append(Port("depth", "Depth", Float, settings=(("default_value", 1e9),)))
    return Graph("Fire Haze", "Bends what is behind the heat of the flames", ports, _haze)
