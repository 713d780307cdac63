"""The toon layer: a flat shadow colour, and cones of light on top of it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import T, dot, length, maximum, minimum, mix, mix_vector, normalize, remap, saturate
from ...graph.sources import UserImage
from ...graph.values import Float, Shader, Vector, apply, native, section
from ...scene.wrapping import ports
from . import cones, eevee, matcaps, rings
from .cones import Cone, add_shaders
from .controls import MOST_BANDS, ToonControls
from .hatching import strokes

_CHANNELS = (
    "shader",
    "color",
    "roughness",
    "metallic",
    "normal",
    "emission_color",
    "emission_strength",
    "alpha",
    "plain",
)
_WIDEST_BLUR = 0.6
_LONGEST_STROKE = 0.55
_SKY = 1.4
# Cycles samples a surface as a lamp if its Strength is high, whatever its colour. That is slow and grainy.
_UNSAMPLED_STRENGTH = 0.01


def _fade_in(factor: T, amount: Float) -> T:
    """From 1 to the factor. At an amount of 0 Cycles 4.5 drops the factor's nodes, which it keeps behind a Mix."""
    return 1 - (1 - factor) * amount  # type: ignore[return-value]


@group("Toon Rim")
def _rim(width: Float, softness: Float) -> Float:
    """1 near the silhouette. Flat faces have none, or a whole floor would light up toward the horizon."""
    normal = shading.surface("Normal")
    is_curved = length(normal - shading.surface("True Normal")) > 0.003
    reach = width - dot(normal, shading.surface("Incoming"))
    return remap(reach, 0.0, softness * width + 1e-4) * is_curved * (width > 0)


class Band(NamedTuple):
    angle: Float
    color: Vector


@group("Toon Band")
def _band(number: Float, bands: Float, edge: Float, width: Float, midtone: Float, color: Vector) -> Band:
    """The cone of one lit tone, numbered from the shadow. Their colours add up to the whole."""
    first = mix(1.0, midtone, bands > 2.5)
    share = mix(first, (1 - first) / (bands - 2), number) * (number < bands - 1.5)
    return Band(maximum(edge - number * width, 0.01), color * share)


class Glint(NamedTuple):
    axis: Vector
    angle: Float
    color: Vector


@group("Toon Highlight")
def _highlight(normal: Vector, roughness: Float, size: Float, hatching: Float, stroke: Float, color: Vector) -> Glint:
    """The cone around the mirror direction. It widens and dims with roughness."""
    axis = apply("reflect", -shading.surface("Incoming"), normal)
    angle = (roughness * 0.45 + 0.1) * size * _fade_in(stroke * 2.6 - 0.35, hatching)
    gloss = saturate((0.85 - roughness) / 0.7)
    strength = gloss * gloss * (3 - gloss * 2)
    # Where roughness is one high number, the last factor lets Cycles drop the strokes' nodes.
    return Glint(axis, minimum(maximum(angle, 0.0), 1.5) * (strength > 0), color * strength)


@group("Toon Finish")
def _finished(lit: Shader, glow: Shader, alpha: Float, original: Shader, is_toon: Float) -> Shader:
    """Glass, and other shaders that are no lit surface, stay as they are."""
    return shading.mix_shader(
        original, shading.mix_shader(shading.transparent(), add_shaders(lit, glow), alpha), is_toon
    )


def _flat(color: Vector) -> Shader:
    return shading.emission(color / _UNSAMPLED_STRENGTH, _UNSAMPLED_STRENGTH)


@group("Toon Paint")
def _lifted(color: Vector, lift: Float) -> Vector:
    """Draws dark colours toward a middle brightness by a power, and makes them a little purer."""
    brightness = saturate(maximum(maximum(color.x, color.y), maximum(color.z, 0.02)) * 2.5)
    inputs = {"Color": color, "Saturation": lift * 0.35 * (1 - brightness) + 1, "Value": 1 / brightness**lift}
    return Vector(native("ShaderNodeHueSaturation", inputs))


class Shadow(NamedTuple):
    color: Vector
    eraser: Vector
    """Added to the first band, it takes the shadow's strokes out of the light."""


@group("Toon Shadow")
def _shadow(color: Vector, darkness: Float, daylight: Float, level: Float, stroke: Float, hatching: Float) -> Shadow:
    dimmed = color * mix(1.0, saturate(daylight * 1.5), darkness)
    ink = dimmed * (remap(stroke + hatching * 0.7, 0.98, 1.04) * minimum(hatching * 3, 0.9))
    return Shadow(dimmed - ink, ink / maximum(level, 0.05) * (level > 0.002))


def _body(inputs: dict[str, Any], matcap: str | UserImage) -> dict[str, Any]:
    c = ToonControls(inputs)
    with section("Surface"):
        normal = normalize(mix_vector(shading.surface("Normal"), inputs["normal"], c.detail))
        metallic = saturate(maximum(inputs["metallic"], c.metal))
        color = _lifted(inputs["color"], c.lift) * _fade_in(matcaps.reflection(matcap, normal, c.softness), metallic)
        rim = (color * 0.8 + 0.2) * c.rim_color * (_rim(c.rim_width, c.softness) * c.rim)
        stroke = strokes(c.hatch_lines, c.hatch_angle)
        edge = c.terminator - stroke * (c.shadow_hatching * _LONGEST_STROKE)
        blur = c.softness * _WIDEST_BLUR
    with section("Lights and shadow"):
        scene = rings.graph()(normal=normal, reach=apply("cosine", edge), rings=c.rings, softness=c.softness)
        gain = scene["Gain"] * c.brightness
        tinted = (rim * c.rim_in_shadow + color) * c.shadow_color
        shadow = _shadow(tinted, c.darkness, scene["Daylight"], scene["Level"], stroke, c.shadow_hatching)
    with section("Cones"):
        lit = (color + rim) * gain
        bands = [_band(number, c.bands, edge, c.band_width, c.midtone, lit) for number in range(MOST_BANDS - 1)]  # type: ignore[arg-type]
        bands[0] = Band(edge, bands[0].color + shadow.eraser)
        shine = mix_vector(color * 0.6 + 0.4, color, metallic * 0.6) * c.highlight_color * (gain * c.highlight)
        glint = _highlight(normal, inputs["roughness"], c.highlight_size, c.highlight_hatching, stroke, shine)
        gathering = [Cone(normal, band.angle, blur, band.color) for band in bands]
        gathering.append(Cone(glint.axis, glint.angle, glint.angle * c.softness, glint.color))
    with section("Even sky"):
        # The cones gather the sky too, and would print their rings and strokes on the shadow.
        sky = cones.sky_gathered(gathering)
        unlit = maximum(scene["Sky"] * (color * (c.brightness * _SKY) - sky) + shadow.color, 0.0)
    with section("Engines"):
        flat = _flat(unlit)
        # To a bounced ray it looks like the sky that it hides, so that bands stay flat and free of grain.
        cycles = shading.mix_shader(
            add_shaders(flat, cones.in_cycles(gathering)), _flat(scene["Sky"]), shading.light_path("Is Diffuse Ray")
        )
        measured = add_shaders(flat, eevee.gather(gathering, sky, normal))
        glow = shading.emission(inputs["emission_color"], inputs["emission_strength"])
        rest = (glow, inputs["alpha"], inputs["shader"], maximum(inputs["plain"], inputs["metallic"]))
        return {"Shader": _finished(cycles, *rest), "EEVEE Shader": _finished(measured, *rest)}


def graph(options: Mapping[str, Any]) -> Graph:
    matcap = ToonControls.declared["matcap_image"].recorded(options["matcap_image"]) or options["matcap"]
    inputs = [*ports(*_CHANNELS), *ToonControls.ports("")]
    return Graph("Toon Shader", "Cel shading of a material's inputs", inputs, lambda given: _body(given, matcap))
