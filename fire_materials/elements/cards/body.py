"""The node group of a fire's modifier: its card and light, and any embers, smoke and scattering.

Each combination is a group of its own, so a plain fire depends on neither time nor the camera.
All share their first inputs, so swapping one for another keeps values and keyframes.
"""

from functools import cache
from typing import Any, NamedTuple

from ...graph import geometry as geo
from ...graph.groups import Graph, Port, group
from ...graph.maths import length, maximum, remap, sqrt, vector
from ...graph.values import Float, Geometry, Material, Matrix, Object, Rotation, Triple, Vector, native, section
from .. import embers
from ..clock import ELAPSED, TIME_CONTROLS, Clock
from ..fires.controls import EXTRAS, HULL, OUTLINE, SCATTER
from ..modifiers import hidden
from . import card, hull, scatter, smoke
from .controls import CardControls

FOLLOWED = (*TIME_CONTROLS, "amount", "variation", ELAPSED.name)
"""Controls of the material that embers, smoke and scattering read through drivers."""

_LIGHT_HEIGHT = 0.45
_SCATTERED_LAYERS = 250
_FADE_START = 0.6
_GLINT = hidden("glint_object", Object)
_INKED = hidden("freestyle")


class Build(NamedTuple):
    embers: bool = False
    smoke: bool = False
    spread: str = "auto"
    """"auto" for a single flame."""
    by_distance: bool = False

    @property
    def is_scattered(self) -> bool:
        return self.spread != "auto"

    @property
    def layers(self) -> int:
        """See-through surfaces that one ray may cross."""
        return (_SCATTERED_LAYERS if self.is_scattered else card.PLANES) * (1 + self.smoke)


@cache
def graph(build: Build) -> Graph:
    ports = [Port("geometry", "Geometry", Geometry), hidden("light_object", Object), hidden("slack")]
    ports += CardControls.ports(HULL, OUTLINE, EXTRAS)
    if build == Build():
        return Graph("Fire Body", "The mesh that a flame is drawn on, and its light", [*ports, _GLINT, _INKED], _single)
    ports += [hidden(name) for name in (*TIME_CONTROLS, "amount", "frame_rate", "crisp_smoke", "far_distance")]
    ports += [hidden(name, Material) for name in ("ember_material", "smoke_material", "far_material")]
    ports += CardControls.ports(SCATTER) if build.is_scattered else []
    # Saved modifiers hold their values by position, so new inputs come last.
    ports += [hidden("variation"), _GLINT, hidden(ELAPSED.name), _INKED]
    name = "Scattered Fire Body" if build.is_scattered else "Fire Body with Extras"
    return Graph(name, "Flames with their lights, embers and smoke", ports, lambda inputs: _full(inputs, build))


class Standing(NamedTuple):
    flame: Geometry
    light: Geometry
    rotation: Rotation
    wind: Vector


def _standing(inputs: dict[str, Any], *, as_instances: bool = False) -> Standing:
    """Instances are turned upright by whatever places them."""
    c = CardControls(inputs)
    with section("Flame"):
        blown = c.wind + c.trail
        rotation, wind = hull.stance(c.upright, blown)
        shape = (vector(c.width, z=c.height), c.belly, c.taper, inputs["slack"])
        is_spread = maximum(1 - inputs[_INKED.name], geo.is_viewport())
        turn = card.UNTURNED if as_instances else rotation
        flame = card.mesh(*shape, c.upright, c.facing, blown, turn, wind, 0.0, is_spread)
    with section("Light"):
        lamps = (geo.object_info(inputs[name], as_instance=True) for name in ("light_object", "glint_object"))
        light = geo.join(*(lamp.output(Geometry, "Geometry") for lamp in lamps))
        place = geo.rotate((wind * _LIGHT_HEIGHT**2 + (0.0, 0.0, _LIGHT_HEIGHT)) * c.height, rotation)
    return Standing(flame, geo.transform(light, translation=place), rotation, wind)


def _single(inputs: dict[str, Any]) -> dict[str, Geometry]:
    return {"Geometry": geo.join(*_standing(inputs)[:2])}


@group("Fire Farness")
def _farness(place: Triple, far_distance: Float) -> Float:
    """0 near the scene's camera or without one, rising to 1 at the far distance."""
    camera = geo.object_info(Object(native("GeometryNodeInputActiveCamera")), relative=True)
    to_world = geo.own_object().output(Matrix, "Transform")
    distance = length(geo.transform_direction(camera.output(Vector, "Location") - place, to_world))
    exists = length(camera.output(Vector, "Scale")) > 0
    return remap(distance, far_distance * _FADE_START, far_distance) * exists


@group("Fire Skin")
def _skin(source: Geometry, height: Float) -> Geometry:
    """The target's surface, lifted just clear of it, with the flame's material."""
    mesh = geo.component(source, "Mesh")
    low, high = geo.bounds(mesh)
    mesh = geo.store(mesh, hull.SKIN_ATTRIBUTE, remap(geo.position().z, low.z, high.z + 1e-6))
    mesh = geo.set_position(mesh, geo.normal() * (length(high - low) * 0.001) + geo.position())
    mesh = geo.store(mesh, hull.PLACE_ATTRIBUTE, geo.position() / height)
    return geo.wear_first_slot(mesh)


def _by_distance(flame: Geometry, inputs: dict[str, Any], points: Geometry | None, sizing: Any) -> list[Geometry]:
    far = _farness(geo.position() if points is not None else (0.0, 0.0, 0.0), inputs["far_distance"])
    far_flame, is_far = geo.set_material(flame, inputs["far_material"]), far > 0.999_999
    if points is None:
        return [geo.switch(is_far, geo.store(flame, hull.FAR_ATTRIBUTE, far), far_flame)]
    points = geo.store(points, hull.FAR_ATTRIBUTE, far)
    return [
        geo.instance_on(points, flame, selection=far < 1, **sizing),
        geo.instance_on(points, far_flame, selection=is_far, **sizing),
    ]


def _full(inputs: dict[str, Any], build: Build) -> dict[str, Geometry]:
    c = CardControls(inputs)
    flame, light, rotation, wind = _standing(inputs, as_instances=build.is_scattered)
    with section("Places"):
        points = geo.point()
        sizing: dict[str, Any] = {}
        if build.is_scattered:
            points = scatter.places(inputs["geometry"], c.count, c.vertex_group, c.width, c.seed, spread=build.spread)
            luck = geo.random_vector(geo.index(), c.seed + 0.25)
            points = geo.store(points, hull.PHASE_ATTRIBUTE, luck.x)
            size = (luck.y * 1.6 - 0.9) * c.size_variation + 1
            sizing = {"rotation": rotation, "scale": vector(sqrt(size), sqrt(size), size)}
            light = scatter.lights(points, light, c.most_lights)
    with section("Flames"):
        if build.spread == "skin":
            layers = [_skin(inputs["geometry"], c.height)]
        elif build.by_distance:
            layers = _by_distance(flame, inputs, points if build.is_scattered else None, sizing)
        else:
            layers = [geo.instance_on(points, flame, **sizing) if build.is_scattered else flame]
    if build.smoke:
        with section("Smoke"):
            stance = (c.upright, c.facing, c.wind + c.trail, wind)
            plume = smoke.plume(c, inputs["smoke_material"], inputs["crisp_smoke"], *stance)
            layers.append(geo.instance_on(points, plume, **{"rotation": rotation} | sizing))
    if build.embers:
        with section("Embers"):
            clock, reach = Clock.of(c, inputs["frame_rate"]), vector(c.width, z=c.height)
            blown, up = geo.rotate(wind, rotation), geo.rotate((0.0, 0.0, 1.0), rotation)
            layers.append(embers.embers(points, c, clock, inputs["ember_material"], reach, blown, up, c.amount))
    return {"Geometry": geo.join(*layers, light)}
