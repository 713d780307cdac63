"""The node group of an overlay fire's modifier."""

from functools import cache, partial
from math import tau
from typing import Any

from ...elements import embers
from ...elements.cards import hull
from ...elements.clock import ELAPSED, TIME_CONTROLS, Clock
from ...elements.fires.controls import EXTRAS, HULL
from ...elements.following import BONE_ATTRIBUTE
from ...elements.modifiers import hidden
from ...graph import geometry as geo
from ...graph.groups import Graph, Port, group
from ...graph.maths import length, mix_vector, sin, sqrt, vector
from ...graph.values import Float, Geometry, Material, Object, Vector, native, section
from . import licks, shell
from .controls import SIZE, TIMELINE, OverlayControls, caught, flame_height, level

FOLLOWED = (*SIZE, "seed")
_FOR_EMBERS = (*TIME_CONTROLS, *TIMELINE, "spread_radius")
FOLLOWED_BY_EMBERS = (*_FOR_EMBERS, ELAPSED.name)
LAYERS = 100
LIGHTS = 3

_LICK_SIZE = (0.8, 0.0, 1.9)


@group("Fire Light Ring")
def _light_places(burning: Geometry, height: Float) -> Geometry:
    """Points in the flames over a body. A light inside it would be in shadow, and one beside it outshine the flames."""
    low, high = geo.bounds(burning)
    angle = geo.index() * (tau / LIGHTS) + 0.5
    around = sin(angle * (1.0, 1.0, 0.0) + (tau / 4, 0.0, 0.0)) * ((high - low) * 0.5 + height * 0.75)
    place = (high - low) * (0.5, 0.5, 1.0) + low + around + vector(z=height * 0.35)
    count = (geo.count(burning, "MESH") > 0) * LIGHTS
    return Geometry(native("GeometryNodePoints", {"Count": count, "Position": place}))


def _body(inputs: dict[str, Any], method: str, spreading: bool, with_embers: bool, toon: bool) -> dict[str, Geometry]:
    c = OverlayControls(inputs)
    with section("Sources"):
        height, wind = flame_height(c), c.wind + c.trail
        mesh = shell.welded(inputs["geometry"], c.vertex_group)
        origin = geo.object_info(inputs["origin"], relative=True).output(Vector, "Location")
        size = geo.named(licks.SIZE_ATTRIBUTE).output(Float)
        layers = []
        if method == "shell":
            layers.append(shell.pushed(shell.refined(mesh), height, c.push, c.outward, wind, origin))
    with section("Separate flames"):
        if method == "bones":
            is_vertex = 1 - geo.named(BONE_ATTRIBUTE).output(Float)
            bones = geo.delete(geo.component(inputs["geometry"], "Point Cloud"), is_vertex)
            points = geo.store(bones, hull.PHASE_ATTRIBUTE, geo.index() * 0.137)
            points = geo.store(points, licks.SIZE_ATTRIBUTE, sqrt(c.licks) * 1.4)
        else:
            # A soft flame stands clear of a side, which would cut it. Toon flames make a halo behind the body.
            evenness, off = (0.8, -0.12) if toon else (0.0, 0.1)
            points = licks.places(mesh, height, c.licks, 1.0 if method == "points" else evenness, off, c.seed)
        points = geo.store(points, shell.FROM_ATTRIBUTE, geo.position() - origin)
        lick = hull.card(height * _LICK_SIZE, 0.2, 0.1, float(toon), 1.0, wind * 0.8)
        lick = geo.transform(lick, translation=vector(z=height * (-0.15 if toon else -0.25)))
        layers.append(geo.instance_on(points, lick, scale=size * (1.0, 1.0, 1.0)))
    with section("Light"):
        light = geo.object_info(inputs["light_object"], as_instance=True).output(Geometry, "Geometry")
        spots = _light_places(geo.delete(mesh, geo.named(shell.WEIGHT_ATTRIBUTE).output(Float) < 0.1), height)
        if spreading:
            spots = geo.set_position(spots, mix_vector(origin, geo.position(), 0.7))
        layers.append(geo.instance_on(spots, light))
    if with_embers:
        with section("Embers"):
            if spreading:
                points = geo.delete(points, length(geo.position() - origin) > c.spread_radius * c.body_size * caught(c))
            clock, reach = Clock.of(c, inputs["frame_rate"]), height * (0.9, 0.0, 1.6)
            up = vector(z=1.0)
            layers.append(embers.embers(points, c, clock, inputs["ember_material"], reach, wind, up, level(c)))
    return {"Geometry": geo.join(*layers)}


@cache
def graph(method: str, spreading: bool, with_embers: bool, toon: bool) -> Graph:
    ports = [Port("geometry", "Geometry", Geometry), hidden("light_object", Object), hidden("origin", Object)]
    ports += [hidden(name) for name in dict.fromkeys((*FOLLOWED, *_FOR_EMBERS, "frame_rate"))]
    ports += [hidden("ember_material", Material), *OverlayControls.ports(HULL, EXTRAS), hidden(ELAPSED.name)]
    description = "A shell, flames, embers and light on other objects"
    body = partial(_body, method=method, spreading=spreading, with_embers=with_embers, toon=toon)
    return Graph("Overlay Fire Body", description, ports, body)
