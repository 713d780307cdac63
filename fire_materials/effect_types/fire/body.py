"""The node group of a fire's modifier: its flames and lights, and any embers, smoke and crowd."""

from functools import cache, partial
from typing import Any, NamedTuple

from ...elements import embers
from ...elements.cards import hull, scatter, smoke
from ...elements.clock import ELAPSED, TIME_CONTROLS, Clock
from ...elements.fires.controls import EXTRAS, HULL, SCATTER
from ...elements.modifiers import hidden
from ...graph import geometry as geo
from ...graph.groups import Graph, Port, group, label_of
from ...graph.maths import length, maximum, minimum, mix, remap, sqrt, vector
from ...graph.values import Float, Geometry, Material, Object, Rotation, String, Vector, native, section
from . import character, lamps, roots, sheets
from .controls import FireControls

FOLLOWED = (
    *TIME_CONTROLS, "amount", "height", "width", "turbulence", "variation", "pace_height", "pace_width", ELAPSED.name,
)  # fmt: skip
"""Controls of the material that the modifier reads through drivers."""
BEDS = ("disc", "ring", "rectangle")
ON_TARGET = "target"
VARIANTS = 4
"""The different fires that a crowd is made of."""
# In flame heights from the camera: auto detail is hero this near, and background this far.
_NEAR, _FAR = 1.5, 14.0


class Build(NamedTuple):
    detail: str
    source: str
    """One of `BEDS`, or `ON_TARGET`."""
    crowd: str = ""
    """Where on the target a crowd's fires stand."""
    embers: bool = False
    smoke: bool = False

    @property
    def layers(self) -> int:
        """See-through surfaces that one ray may cross."""
        return 250 if self.crowd or self.source not in BEDS else 48


def _ports() -> list[Port]:
    ports = [Port("geometry", "Geometry", Geometry), hidden("light_object", Object), hidden("glint_object", Object)]
    ports += [hidden(name, Material) for name in ("ember_material", "smoke_material")]
    return [*ports, *map(hidden, (*FOLLOWED, "frame_rate", "metre")), *FireControls.ports(HULL, EXTRAS, SCATTER)]


@group("Fire Nearness")
def _nearness(places: Geometry, height: Float) -> Float:
    """1 where the scene's camera is close to any of the places, or there is none, and 0 far from it."""
    camera = geo.object_info(Object(native("GeometryNodeInputActiveCamera")), relative=True)
    distance = geo.statistics(places, length(camera.output(Vector, "Location") - geo.position())).output(Float, "Min")
    is_missing = length(camera.output(Vector, "Scale")) < 1e-9
    return maximum(remap(height / maximum(distance, 1e-6), 1 / _FAR, 1 / _NEAR), is_missing)


def _level(detail: str, nearness: Float) -> sheets.Level:
    """Auto changes the mesh alone, so the flames keep their shape as the camera moves."""
    if detail != "auto":
        return sheets.LEVELS[detail]
    far, near, share = sheets.LEVELS["background"], sheets.LEVELS["hero"], sqrt(nearness)
    return sheets.Level(mix(far.columns, near.columns, share), mix(far.rows, near.rows, share), near.waves)


def _roots(source: str, target: Geometry, c: FireControls, unrest: Float) -> Geometry:
    # A small bed feeds one smooth flame.
    tongues = c.tongues if source == "ring" else c.tongues * (unrest * 0.85 + 0.15)
    if source in BEDS:
        return roots.on_bed(c.width, c.depth, c.height, tongues, c.seed, bed=source)
    # The anchors outlast a target that is deleted, or that has no faces yet.
    has_faces = geo.count(target, "MESH", "Face Count") > 0
    on_faces = geo.only_if(has_faces, roots.on_surface(target, c.vertex_group, c.width, c.height, tongues))
    return geo.join(on_faces, roots.on_curves(target, c.width, c.height, c.tongues, c.seed))


@cache
def _one_fire(detail: str, source: str) -> Graph:
    """Its Flames and its Roots, upright and in the object's units."""

    def body(inputs: dict[str, Any]) -> dict[str, Geometry]:
        c, upright = FireControls(inputs), inputs["upright"]
        with section("Roots"):
            clock, size = Clock.of(c, inputs["frame_rate"]), character.of(c, inputs["metre"])
            rooted = _roots(source, inputs["geometry"], c, size.unrest)
            points = roots.as_tongues(rooted, upright, c.height, c.amount, c.seed)
            whereabouts = geo.own_object().output(Vector, "Location") * (c.variation / c.height)
            seen = geo.switch(geo.count(inputs["places"]) > 0, rooted, inputs["places"])
            level = _level(detail, _nearness(seen, c.height))
        flames = sheets.flames(points, c, clock, size, upright, c.wind, level, whereabouts)
        return {"Flames": flames, "Roots": geo.set_position(points, geo.position() * c.height)}

    numbers = (*FOLLOWED, "frame_rate", "metre", "depth", "tongues", "tearing", "gather", "blue_root")
    kinds = {"geometry": Geometry, "places": Geometry, "upright": Rotation, "wind": Vector, "vertex_group": String}
    ports = [Port(name, label_of(name), kind) for name, kind in (kinds | dict.fromkeys(numbers, Float)).items()]
    return Graph("Fire Flames", "One fire. Places are those of a crowd that it belongs to", ports, body)


def _fire(inputs: dict[str, Any], build: Build, **changed: Any) -> dict[str, Geometry]:
    graph, given = _one_fire(build.detail, build.source), inputs | changed
    return graph(**{port.name: given[port.name] for port in graph.ports if port.name in given})


def _crowd(
    inputs: dict[str, Any], build: Build, upright: Rotation, wind: Vector
) -> tuple[Geometry, Geometry, dict[str, Geometry]]:
    """Its places, its flames on them, and one of its fires."""
    c = FireControls(inputs)
    with section("Places"):
        # Half as dense as a scattered flame, since each is a whole fire.
        places = scatter.places(inputs["geometry"], c.count, c.vertex_group, c.width * 2, c.seed, spread=build.crowd)
        luck = geo.random_vector(geo.index(), c.seed + 0.25)
    with section("A few fires, taken in turn"):
        fires = [_fire(inputs, build, places=places, wind=wind, seed=c.seed + 37 * n) for n in range(VARIANTS)]
        choices = Geometry(native("GeometryNodeGeometryToInstance", {0: [fire["Flames"] for fire in fires]}))
        size = (luck.y * 1.6 - 0.9) * c.size_variation + 1
        picking = {"Points": places, "Instance": choices, "Pick Instance": True, "Instance Index": geo.index()}
        flames = native(
            "GeometryNodeInstanceOnPoints", picking | {"Rotation": upright, "Scale": size * (1.0, 1.0, 1.0)}
        )
    return places, Geometry(flames), fires[0]


def _embers(inputs: dict[str, Any], emitters: Geometry, each: Float, wind: Vector, up: Vector) -> Geometry:
    c = FireControls(inputs | {"ember_count": each})
    clock, pace = Clock.of(c, inputs["frame_rate"]), character.of(c, inputs["metre"]).pace * 0.45
    emitters = geo.store(emitters, hull.PHASE_ATTRIBUTE, geo.index() * 0.137)
    reach = vector(minimum(c.width, c.height) * 0.6, z=c.height)
    return embers.embers(emitters, c, clock, inputs["ember_material"], reach, wind, up, c.amount, pace)


def _body(inputs: dict[str, Any], build: Build) -> dict[str, Geometry]:
    c = FireControls(inputs)
    upright, wind = hull.stance(1.0, c.wind)
    if build.crowd:
        places, flames, fire = _crowd(inputs, build, upright, wind)
    else:
        fire = _fire(inputs, build, upright=upright, wind=wind)
        flames = geo.transform(fire["Flames"], rotation=upright)
    with section("Light"):
        lamp = lamps.pair(inputs["light_object"], inputs["glint_object"], c.height, c.amount)
        most = 1.0 if build.source in BEDS else c.most_lights
        hearths = lamps.places(fire["Roots"], fire["Flames"], c.height, most)
        lit = geo.transform(geo.instance_on(hearths, lamp), rotation=upright)
        layers = [flames, scatter.lights(places, lit, c.most_lights) if build.crowd else lit]
    if build.smoke:
        with section("Smoke"):
            wisp = smoke.plume(c, inputs["smoke_material"], 0.0, 1.0, 1.0, c.wind, wind)
            wisps = geo.transform(geo.instance_on(hearths, wisp), rotation=upright)
            layers.append(geo.instance_on(places, wisps) if build.crowd else wisps)
    if build.embers:
        with section("Embers"):
            if build.crowd:
                emitters, each = places, c.ember_count
            else:
                emitters = geo.transform(geo.delete(fire["Roots"], geo.index() > c.ember_count - 0.5), rotation=upright)
                each = c.ember_count / geo.count(emitters)
            layers.append(
                _embers(inputs, emitters, each, geo.rotate(wind, upright), geo.rotate((0.0, 0.0, 1.0), upright))
            )
    return {"Geometry": geo.only_if(c.amount > 0, geo.join(*layers))}


@cache
def graph(build: Build) -> Graph:
    """All have the same inputs, so swapping one for another keeps values and keyframes."""
    name = "Fire Crowd" if build.crowd else "Fire Sheets"
    return Graph(name, "Sheets of flame, with their light, embers and smoke", _ports(), partial(_body, build=build))
