"""The whole burn, and the thin group that holds one effect's controls, ramps and images."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from ...core.controls import Picture
from ...elements.clock import Clock
from ...graph import compositing
from ...graph.compositing import alpha_of, read, with_alpha
from ...graph.groups import Graph, Port, group, label_of
from ...graph.maths import maximum, mix, mix_vector, remap, saturate, smoothstep, sqrt, vector
from ...graph.sources import UserImage, ramp, whole_image
from ...graph.values import Color, Float, Vector, section
from . import field, fire, paper
from .controls import BurnControls
from .field import CENTRE, FLAT
from .images import DISSOLVE

DESCRIPTION = "Burns the picture away like paper, in the compositor"
IMAGES = tuple(name for name, control in BurnControls.declared.items() if isinstance(control, Picture))
_RAMP_IMAGES = ("tint_image", "remains_image")
_CLEAR = (("default_value", (0.0, 0.0, 0.0, 0.0)), ("hide_value", True))
_LINKS = tuple(Port(name, label_of(name), Color, settings=_CLEAR) for name in ("image", "mask_input", "reveal_input"))
_NOISE_SCALE = 0.7
Options = tuple[tuple[str, Any], ...]


@group("Burn Behind")
def _behind(
    uv: Vector, frame: Vector, background: Color, transparent: Float, linked: Color, image: Color, *, fitted: bool
) -> Color:
    """What is linked in, over the image, over the background colour."""
    alpha = alpha_of(background) * (1 - transparent)
    color = background * alpha
    layers = [linked]
    if fitted:
        needed = frame / compositing.size_of(image)
        layers.insert(
            0, read(image, (uv - CENTRE) * needed / maximum(needed.x, needed.y) + CENTRE, extension="Extend").color
        )
    for layer in layers:
        cover = alpha_of(layer)
        color, alpha = color * (1 - cover) + layer, mix(alpha, 1.0, cover)
    return with_alpha(color, alpha)


class _Setting(NamedTuple):
    """What the picture and its small copy have in common."""

    frame: Vector
    noise: Color
    flow_map: Color
    flicker: Vector
    shift: Vector
    mask: Color
    slopes: Color

    @classmethod
    def of(
        cls, c: BurnControls, given: Mapping[str, Any], clock: Clock, frame: Vector, grid: Vector, built_in: Color
    ) -> "_Setting":
        mask = given["own_mask" if c.mask else "mask_input"]
        return cls(
            frame,
            noise=given["own_noise"] if c.noise else built_in,
            flow_map=given["own_flow_map"] if c.flow_map else built_in,
            flicker=clock.cycles(c.flicker_direction * FLAT, (0.0, 0.0, 0.0), least=0.0),
            shift=clock.seeded * FLAT,
            mask=mask,
            slopes=field.spread(mask, grid, frame) if _start(c) == "mask" else mask,
        )


def _start(c: BurnControls) -> str:
    return "mask" if c.mask else c.start


def _dissolve(c: BurnControls, at: _Setting, uv: Vector) -> Float:
    square = (uv - CENTRE) * (at.frame * _NOISE_SCALE) + CENTRE
    channel = (1.0, 0.0, 0.0) if c.noise else (0.0, 0.0, 1.0)
    noise = field.dissolve_noise(
        mix_vector(uv, square, c.square_noise), at.noise, at.flow_map, channel, c.tiling, c.detail, c.strength,
        at.flicker, at.shift,
    )  # fmt: skip
    depth, roughness = field.lay(uv, at.frame, c.origin * FLAT, c.direction, at.mask, at.slopes, start=_start(c))
    # Where roughness is the depth, this is (noise + size) * distance.
    return (noise - 0.5) * roughness + (c.size + 0.5) * depth


@group("Burn Fire")
def _fire(
    uv: Vector, frame: Vector, pixel: Float, air: Color, edge_heat: Float, rise: Vector, flight: Vector, drift: Vector,
    flames: Float, sparks: Float, spark_rise: Float, glow: Float, lean: Float, fire_color: Color, core_color: Color,
    brightness: Float, presence: Float,
) -> Color:  # fmt: skip
    """The light of the fire, and in alpha how much it hides."""
    with section("Flames"):
        upright, swayed = fire.draught(uv, frame, lean, flames, rise)
        here = read(air, swayed, extension="Extend").color
        flame = fire.flame_heat(upright, here.x, flames * presence, rise, drift)
    with section("Sparks"):
        life = remap(here.x, 0.0, spark_rise, sparks * presence * 0.6, 0.0)
        slant = vector(upright.y * 0.2)
        near = fire.spark_heat(upright + slant, life, pixel, 23.0, flight.x, drift.x)
        far = fire.spark_heat(upright - slant, life, pixel, 37.0, flight.y, drift.y)
    with section("Colour"):
        hottest = maximum(maximum(near, far * 0.7), edge_heat)
        body = remap(flame, 0.0, 0.36)
        heat = maximum(hottest, flame) + hottest * flame * 0.3
        haze = here.y * glow * presence * 0.5
        light = fire.fire_light(heat, fire_color, core_color) + fire_color * haze
        # Fire that only added light would turn pink over a bright picture.
        cover = saturate(maximum(body, hottest * 2.0) + haze * 1.5)
        return with_alpha(light * brightness, cover * saturate(brightness))


def _burn(c: BurnControls, given: Mapping[str, Any], *, in_blender: bool) -> dict[str, Any]:
    picture = given["image"]
    with section("Frame and time"):
        size, uv = compositing.size_of(picture), compositing.coordinates(picture).normalized
        built_in = whole_image(DISSOLVE)
        grid = grid_in_picture = compositing.coordinates(built_in).normalized
        if in_blender:
            whole, corner, extent, shape = compositing.framing(size)
            size, uv, grid_in_picture = whole * shape, uv * extent + corner, (grid - corner) / extent
        pixel = 1 / sqrt(size.x * size.y)
        frame = size * pixel
        clock = Clock.of(c)
        setting = _Setting.of(c, given, clock, frame, grid, built_in)
    with section("The front, on a small copy"):
        small = _dissolve(c, setting, grid)
        slope = c.size * 2.0 + 1.0
        reach = maximum(c.ramp_width, paper.reach(c.scorch, c.char, c.edge) * slope) if c.layers else c.ramp_width
        level = field.burning_level(small, c.amount, reach, c.size, even=c.even_pace)
    with section("The front"):
        ahead = level - _dissolve(c, setting, uv)
        begun, unfinished = remap(c.amount, 0.0, 0.015), remap(c.amount, 0.99, 1.0, 1.0, 0.0)
        reveals = given["reveal_input"], given["own_reveal"]
        behind = _behind(uv, frame, c.background, c.transparent, *reveals, fitted=bool(c.reveal))
        position = 1 - ahead / c.ramp_width
        outputs = {"Position": position, "Begun": begun, "Paper": picture, "Left": unfinished, "Behind": behind}
    if not c.layers:
        return outputs | {"Fire": with_alpha((0.0, 0.0, 0.0), 0.0)}
    with section("Paper"):
        drift = clock.cycles((0.043, -0.071, 0.0), clock.seeded, least=0.0)
        solid = read(picture, grid_in_picture, extension="Extend", smooth=False).alpha
        air = fire.air(grid, frame, (level - small) / slope, solid, c.lean, c.flames, c.coverage, drift)
        alpha = alpha_of(picture)
        nearby = read(air, uv, extension="Extend")
        # Heat spreads evenly, so the stain is smoother than the lip.
        distance = ahead / slope
        distance = mix(distance, nearby.alpha, remap(distance, 0.02, 0.08, 0.0, 0.8))
        burnt = paper.paper(
            picture, alpha, (uv - CENTRE) * frame + setting.shift, distance, pixel, nearby.color.z,
            c.scorch, c.scorch_color, c.char, c.char_color, c.fray, c.edge,
            c.embers,
        )  # fmt: skip
        left = burnt.left * unfinished
    with section("Fire"):
        presence = smoothstep(0.02, 0.09, c.amount) * smoothstep(0.97, 1.0, c.amount, 1.0, 0.0)
        rise = clock.cycles((-0.53, -1.07, -0.67), clock.seeded)
        flight = clock.cycles((-0.131, -0.149, 0.0), clock.seeded)
        light = _fire(
            uv, frame, pixel, air, burnt.heat * left * (alpha * begun), rise, flight, drift, c.flames, c.sparks,
            c.spark_rise, c.glow * (1 - left * 0.55), c.lean, c.fire_color, c.core_color, c.brightness, presence,
        )  # fmt: skip
    return outputs | {"Paper": with_alpha(burnt.color, alpha), "Left": left, "Fire": light}


@cache
def _front(options: Options, in_blender: bool) -> Graph:
    own = [Port(f"own_{name}", label_of(f"own_{name}"), Color) for name in IMAGES if name not in _RAMP_IMAGES]
    ports = [*_LINKS, *own, *BurnControls.ports("")]

    def body(live: dict[str, Any]) -> dict[str, Any]:
        return _burn(BurnControls(live | dict(options)), live, in_blender=in_blender)

    return Graph("Burn Controls", DESCRIPTION, ports, body)


@cache
def _finish(own_tint: bool, own_remains: bool) -> Graph:
    def body(given: dict[str, Any]) -> dict[str, Color]:
        with section("Ramps"):
            along = vector(given["position"], 0.5)
            tint, cover, remains = given["tint"], given["tint_alpha"], given["remains"]
            if own_tint:
                tint, cover = read(given["tint_image"], along, extension="Extend")
            if own_remains:
                remains = read(given["remains_image"], along, extension="Extend").alpha
        with section("Tint, then what is gone"):
            picture, alpha = given["image"], alpha_of(given["image"])
            # The compositor's images are premultiplied, and its ramps are not.
            tinted = given["paper"] * (1 - cover) + tint * (alpha if own_tint else alpha * cover)
            kept = mix(1.0, remains * given["left"], given["begun"])
            color = mix_vector(given["behind"], mix_vector(picture, tinted, given["begun"]), kept)
            alpha = mix(alpha_of(given["behind"]), alpha, kept)
        with section("Fire on top"):
            light, hidden = given["fire"], alpha_of(given["fire"])
            # Light with no alpha under it would be lost in a PNG or a video.
            shown = maximum(maximum(light.x, light.y), maximum(light.z, hidden))
            return {"Image": with_alpha(color * (1 - hidden) + light, mix(alpha, 1.0, shown))}

    colors = ("image", "paper", "behind", "fire", "tint", *_RAMP_IMAGES)
    numbers = ("position", "begun", "left", "tint_alpha", "remains")
    ports = [Port(name, label_of(name), Color if name in colors else Float) for name in (*colors, *numbers)]
    return Graph("Burn Finish", "Lays the ramps, the background and the fire on the paper", ports, body)


def groups(values: Mapping[str, Any], *, in_blender: bool = True) -> tuple[Graph, Graph]:
    """The groups before and after the ramps. Their sockets are the same for all options.

    A game has no render region or pixel aspect.
    """
    options = tuple(item for item in BurnControls.recorded_options(values, "") if item[0] not in _RAMP_IMAGES)
    return _front(options, in_blender), _finish(*(values[name] is not None for name in _RAMP_IMAGES))


@cache
def wiring(front: Graph, finish: Graph) -> Graph:
    def body(linked: dict[str, Any]) -> dict[str, Any]:
        images = {name: whole_image(UserImage(name)) for name in IMAGES}
        ramp_images = {name: images.pop(name) for name in _RAMP_IMAGES}
        burnt = front(**linked, **{f"own_{name}": image for name, image in images.items()})
        tint, remains = ramp("tint", burnt["Position"]), ramp("remains", burnt["Position"])
        passed = {label.lower(): value for label, value in burnt.items()} | ramp_images
        return finish(image=linked["image"], tint=tint.color, tint_alpha=tint.alpha, remains=remains.alpha, **passed)

    return Graph("Screen Burn", DESCRIPTION, _LINKS, body)
