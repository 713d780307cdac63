"""The toon layer: a flat shadow colour, and cones of light on top of it."""

from functools import cache
from typing import Any, NamedTuple

from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import T, dot, length, maximum, minimum, mix, mix_vector, normalize, remap, saturate
from ...graph.sources import UserImage
from ...graph.values import Float, Shader, Vector, apply, native, section
from ...scene.wrapping import ports
from . import cones, matcaps
from .cones import Cones, Paint
from .controls import ToonControls
from .hatching import strokes
from .lighting import Lighting
from .rays import Listing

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


def _only_if(value: T, amount: Float) -> T:
    """Their product. At a fixed 0 the value's nodes are dropped: by Cycles 4.5 for the product, by 5.2 for the mix."""
    mixed: Any = mix_vector if isinstance(value, Vector) else mix
    return mixed(0.0, value * amount, amount > 0)


def _fade_in(factor: T, amount: Float) -> T:
    """From 1 to the factor."""
    return _only_if(factor - 1, amount) + 1  # type: ignore[return-value]


@group("Toon Rim")
def _rim(width: Float, softness: Float) -> Float:
    """1 near the silhouette. Flat faces have none, or a whole floor would light up toward the horizon."""
    normal = shading.surface("Normal")
    is_curved = length(normal - shading.surface("True Normal")) > 0.003
    reach = width - dot(normal, shading.surface("Incoming"))
    return remap(reach, 0.0, softness * width + 1e-4) * is_curved * (width > 0)


class Glint(NamedTuple):
    mirror: Vector
    outer: Float
    inner: Float
    strength: Float


@group("Toon Highlight")
def _highlight(normal: Vector, roughness: Float, size: Float, softness: Float, hatching: Float, stroke: Float) -> Glint:
    """The cone around the mirror direction. It widens and dims with roughness."""
    mirror = apply("reflect", -shading.surface("Incoming"), normal)
    angle = (roughness * 0.45 + 0.1) * size * _fade_in(stroke * 2.6 - 0.35, hatching)
    gloss = saturate((0.85 - roughness) / 0.7)
    strength = gloss * gloss * (3 - gloss * 2)
    # Where roughness is one high number, the last factor lets Cycles drop the strokes' nodes.
    outer = minimum(maximum(angle, 0.0), 1.5) * (strength > 0)
    return Glint(mirror, outer, cones.inner_angle(outer, outer * softness), strength)


@group("Toon Finish")
def _finished(lit: Shader, glow: Shader, alpha: Float, original: Shader, is_toon: Float) -> Shader:
    """Glass, and other shaders that are no lit surface, stay as they are."""
    return shading.mix_shader(
        original, shading.mix_shader(shading.transparent(), shading.add_shader(lit, glow), alpha), is_toon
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


@group("Toon Shadow")
def _shadow(color: Vector, darkness: Float, daylight: Float, level: Float, stroke: Float, hatching: Float) -> Shadow:
    """The shadow's colour with its pen strokes, and what takes those out of the light again."""
    dimmed = color * mix(1.0, saturate(daylight * 1.5), darkness)
    ink = dimmed * (remap(stroke + hatching * 0.7, 0.98, 1.04) * minimum(hatching * 3, 0.9))
    return Shadow(dimmed - ink, ink / maximum(level, 0.05) * (level > 0.002))


def _body(inputs: dict[str, Any], matcap: str | UserImage, method: str, listing: Listing) -> dict[str, Any]:
    c = ToonControls(inputs)
    with section("Surface"):
        normal = normalize(mix_vector(shading.surface("Normal"), inputs["normal"], c.detail))
        metallic = saturate(maximum(inputs["metallic"], c.metal))
        color = _lifted(inputs["color"], c.lift) * _fade_in(matcaps.reflection(matcap, normal, c.softness), metallic)
        rim = (color * 0.8 + 0.2) * c.rim_color * (_rim(c.rim_width, c.softness) * c.rim)
        stroke = strokes(c.hatch_lines, c.hatch_angle)
    with section("Cones"):
        edge = c.terminator - _only_if(stroke, c.shadow_hatching) * _LONGEST_STROKE
        bands = cones.bands(c.bands, edge, c.band_width, c.softness * _WIDEST_BLUR, c.midtone)
        glint = _highlight(normal, inputs["roughness"], c.highlight_size, c.softness, c.highlight_hatching, stroke)
        gathering = Cones(normal, *bands, glint.mirror, glint.outer, glint.inner)
        lit, shine = color + rim, mix_vector(color * 0.6 + 0.4, color, metallic * 0.6) * c.highlight_color
        shine = shine * (glint.strength * c.highlight)
    with section("Lights and shadow"):
        given = {"reach": apply("cosine", edge), "rings": c.rings, "softness": c.softness}
        scene = Lighting(listing, method, gathering, shine=length(shine) / length(lit), **given)
        gain = scene.gain * c.brightness
        tinted = (rim * c.rim_in_shadow + color) * c.shadow_color
        shadow = _shadow(tinted, c.darkness, scene.daylight, scene.level, stroke, c.shadow_hatching)
        paint = Paint(lit * gain, shadow.eraser, shine * gain)
    with section("Even sky"):
        # The cones gather the sky too, and would print their rings and strokes on the shadow.
        sky_gathered = paint.under(cones.under_sky(gathering))
        even = scene.sky * (color * (c.brightness * _SKY)) + shadow.color
    with section("Cycles"):
        banded = shading.add_shader(
            _flat(maximum(even - scene.sky * sky_gathered, 0.0)), cones.in_cycles(gathering, paint)
        )
        # To a bounced ray it looks like the sky that it hides, so that bands stay flat and free of grain.
        cycles = shading.mix_shader(banded, _flat(scene.sky), shading.light_path("Is Diffuse Ray"))
    with section("EEVEE"):
        light = scene.in_eevee(paint, sky_gathered)
        eevee = shading.emission(maximum(even - scene.sky * light.sky, 0.0) + light.emission, 1.0)
        eevee = shading.add_shader(eevee, light.surface) if light.surface is not None else eevee
    glow = shading.emission(inputs["emission_color"], inputs["emission_strength"])
    is_toon = maximum(inputs["plain"], inputs["metallic"]) * (1 - inputs["clear"])
    rest = (glow, inputs["alpha"], inputs["shader"], is_toon)
    return {"Shader": _finished(cycles, *rest), "EEVEE Shader": _finished(eevee, *rest)}


@cache
def graph(matcap: str | UserImage, method: str, listing: Listing) -> Graph:
    # A saved layer holds its values by position, so new inputs come last.
    inputs = [*ports(*_CHANNELS), *ToonControls.ports(""), *ports("clear")]
    return Graph(
        "Toon Shader", "Cel shading of a material's inputs", inputs, lambda given: _body(given, matcap, method, listing)
    )
