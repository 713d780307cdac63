"""The water layer: damp ground and water, mixed over the user's shader. Nothing in it is transparent."""

from functools import cache
from typing import Any, NamedTuple

from ...elements.clock import Clock
from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import dot, maximum, mix, mix_vector, normalize, saturate, smoothstep, vector
from ...graph.values import Color, Float, Scalar, Shader, Vector, section
from ...scene.wrapping import ports
from .controls import PuddleControls
from .depth import water_depth
from .weather import water_normal

_CHANNELS = (
    "shader", "color", "metallic", "normal", "emission_color", "emission_strength", "alpha", "plain",
    "displacement", "height", "occlusion",
)  # fmt: skip
_UP = (0.0, 0.0, 1.0)
# The bed is lighter than the rim, so that it can be seen through the reflection.
_CLEARER = 1.5


class Soaked(NamedTuple):
    color: Color
    """What is drawn in place of the user's shader."""
    cover: Float
    """How much of that shader it replaces."""


@group("Puddle Soaked Ground")
def _soaked(color: Color, matte: Float, clear: Float, darkening: Float) -> Soaked:
    """Matte ground is redrawn darker and richer. Metal and toon shading can only be dimmed, and glass stays clear."""
    richer = color * mix_vector((1.0, 1.0, 1.0), normalize(color) * 0.2, darkening * 0.97)
    return Soaked(Color((richer * matte).node), mix(darkening * 0.7, 1.0, matte) * (1 - clear))


@group("Puddle Mirror")
def _mirror(normal: Vector, reflection: Scalar) -> Float:
    """The share of light that is reflected: all at a grazing angle, and little from above."""
    grazing = saturate(1 - dot(normal, shading.surface("Incoming")))
    return mix(reflection * 0.03 + 0.02, 1.0, grazing ** (5 - reflection * 3.6))


@group("Puddle Land")
def _land(shader: Shader, soaked: Color, cover: Float, normal: Vector, damp: Float, sheen: Float) -> Shader:
    """Damp ground, with a film of water that follows its bumps."""
    # The film fills the finest creases. Without that, their far sides would catch the sky like frost.
    smoothed = normalize(shading.surface("Normal") * 0.8 + normal)
    film = shading.glossy(mix(0.4, 0.1, sheen), smoothed)
    # Ground that is barely damp gets none, which Cycles then skips.
    shining = sheen * sheen * 0.8 - 0.06
    matte = shading.diffuse(soaked, normal)
    wet = shading.mix_shader(matte, shading.mix_shader(matte, film, _mirror(smoothed, 0.0)), shining)
    return shading.mix_shader(shader, wet, damp * cover)


@group("Puddle Water")
def _water(
    shader: Shader, soaked: Color, cover: Float, murk_color: Color, murky: Float, bed_normal: Vector,
    normal: Vector, blur: Float, reflection: Float,
) -> Shader:  # fmt: skip
    """A level mirror over the bed, which the murk hides."""
    # Written so that Cycles can fold it to 1 over matte ground.
    hidden = 1 - (1 - cover) * (1 - murky)
    bed = shading.diffuse(mix_vector(soaked * _CLEARER, murk_color, murky / hidden), bed_normal)
    below = shading.mix_shader(shader, bed, hidden)
    return shading.mix_shader(below, shading.glossy(blur * 0.5, normal), _mirror(normal, reflection))


def _layer(c: PuddleControls, given: dict[str, Any], metre: float) -> dict[str, Any]:
    with section("Time"):
        clock = Clock.of(c)
        softness = (1 - c.hardness) ** 2 * 0.3 + 0.002
    depth, lift, exposed = water_depth(c, given["height"], given["occlusion"], clock.seeded, softness, metre)
    with section("Shore"):
        water = smoothstep(0.0, softness, depth) * given["alpha"]
        shore = smoothstep(c.rim * -0.3 - 0.001, c.rim * -0.1, depth) * saturate(c.water_level * 12)
        damp = maximum(shore, c.wetness * exposed) * given["alpha"]
        sheen = maximum(shore * 0.45, c.wetness)
        matte = given["plain"] * (1 - given["metallic"])
        soaked, cover = _soaked(given["color"], matte, given["clear"], c.darkening)
        land = _land(given["shader"], soaked, cover, given["normal"], damp, sheen)
    with section("Rain and wind"):
        level = water_normal(c, clock, depth)
    with section("Water"):
        murky = 1 - (1 - c.murk * 0.9999) ** (maximum(depth, 0.0) * 9)
        normal = normalize(mix_vector(given["normal"], level, water * 2))
        bed_normal = normalize(mix_vector(given["normal"], _UP, depth * 8))
        pool = _water(given["shader"], soaked, cover, c.murk_color, murky, bed_normal, normal, c.blur, c.reflection)
        # What replaces the user's shader gives no light, so its share of the glow is put back.
        glow = shading.emission(given["emission_color"], given["emission_strength"] * cover * maximum(damp, water))
        shader = shading.add_shader(shading.mix_shader(land, pool, water), glow)
        # Light that bounces off a mirror onto a matte surface arrives as fireflies, so those rays see dry ground.
        shader = shading.mix_shader(shader, given["shader"], shading.light_path("Is Diffuse Ray"))
    return {"Shader": shader, "Displacement": vector(z=lift) if c.displace else given["displacement"]}


@cache
def graph(options: tuple[tuple[str, Any], ...], metre: float) -> Graph:
    return Graph(
        "Puddle Surface",
        "Water and damp ground over another shader",
        # A saved layer holds its values by position, so new inputs come last.
        [*ports(*_CHANNELS), *PuddleControls.ports(""), *ports("clear")],
        lambda given: _layer(PuddleControls(given | dict(options)), given, metre),
    )
