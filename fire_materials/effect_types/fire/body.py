"""The node group of a fire's modifier: its flames and lights, and any embers, smoke and crowd."""

from functools import cache, partial
from typing import Any, NamedTuple

from ...elements.cards import hull, scatter, smoke
from ...elements.clock import ELAPSED, TIME_CONTROLS, Clock
from ...elements.fires.controls import EXTRAS, HULL, SCATTER
from ...elements.modifiers import hidden
from ...graph import geometry as geo
from ...graph.groups import Graph, Port, group, label_of
from ...graph.maths import length, maximum, mix, normalize, remap, sqrt, vector
from ...graph.values import Float, Geometry, Material, Object, Rotation, String, Vector, native, section
from . import character, course, deflection, flames, lamps, roots, sheets, sparks
from .controls import AFTERGLOW, FireControls

FOLLOWED = (
    *TIME_CONTROLS, "amount", "height", "width", "turbulence", "variation", "pace_height", "pace_width", ELAPSED.name,
    AFTERGLOW.name,
)  # fmt: skip
"""Controls of the material that the modifier reads through drivers."""
_KEPT = ("frame_rate", "metre", course.RECENT_SPEED)
HELD = ("path", "obstacle_holder")
"""Its inputs that are hidden objects of its own."""
BEDS = ("disc", "ring", "rectangle", roots.BALL, roots.NOZZLE)
VARIANTS = 4
"""The different fires that a crowd is made of."""
MOST_APART = 64
"""Up to so many fires of a crowd each have their own tail, and meet obstacles."""
# In flame heights from the camera: auto detail is hero this near, and background this far.
_NEAR, _FAR = 1.5, 14.0


class Build(NamedTuple):
    detail: str
    source: str
    """One of `BEDS`, or `roots.ON_TARGET`."""
    crowd: str = ""
    """Where on the target a crowd's fires stand."""
    embers: bool = False
    smoke: bool = False
    shape: course.Shape = course.Shape()

    @property
    def layers(self) -> int:
        """See-through surfaces that one ray may cross."""
        return 250 if self.crowd or self.source not in BEDS else 48


def _ports() -> list[Port]:
    ports = [Port("geometry", "Geometry", Geometry), hidden("light_object", Object), hidden("glint_object", Object)]
    ports += [hidden(name, Material) for name in ("ember_material", "smoke_material")]
    ports += [hidden(name, Object) for name in HELD]
    return [*ports, *map(hidden, (*FOLLOWED, *_KEPT)), *FireControls.ports(HULL, EXTRAS, SCATTER)]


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
    tongues = c.tongues if source in ("ring", roots.BALL, roots.NOZZLE) else c.tongues * (unrest * 0.85 + 0.15)
    if source in BEDS:
        return roots.on_bed(c.width, c.depth, c.height, tongues, c.seed, bed=source)
    # The anchors outlast a target that is deleted, or that has no faces yet.
    has_faces = geo.count(target, "MESH", "Face Count") > 0
    on_faces = geo.only_if(has_faces, roots.on_surface(target, c.vertex_group, c.width, c.height, tongues))
    return geo.join(on_faces, roots.on_curves(target, c.width, c.height, c.tongues, c.seed))


@cache
def _one_fire(detail: str, source: str, shape: course.Shape, *, at_each_place: bool = False) -> Graph:
    """Its Flames and its Roots, upright and in the object's units."""

    def body(inputs: dict[str, Any]) -> dict[str, Geometry]:
        c, upright = FireControls(inputs), inputs["upright"]
        with section("Roots"):
            clock, size = Clock.of(c, inputs["frame_rate"]), character.of(c, inputs["metre"], is_jet=shape.is_jet)
            rooted = _roots(source, inputs["geometry"], c, size.unrest)
            points = roots.as_tongues(rooted, upright, c.height, 1.0 if shape.is_jet else c.amount, c.seed)
            points = roots.repeated(points, inputs["places"], upright, c.height) if at_each_place else points
            seen = geo.switch(geo.count(inputs["places"]) > 0, rooted, inputs["places"])
            level = _level(detail, _nearness(seen, c.height))
        with section("Surroundings"):
            to_world = course.to_world(upright, c.height)
            up = normalize(geo.transform_direction((0.0, 0.0, 1.0), geo.inverted(to_world)))
            # On the move, its place would rush it through the eddies.
            where = geo.own_object().output(Vector, "Location") * (c.variation * (not shape.is_moving) / c.height)
            route, obstacles = (geo.geometry_of(inputs[name]) for name in HELD)
            around = course.Surroundings(upright, to_world, up, c.wind, where, route, obstacles, inputs["frame_rate"])
        made = flames.flames(points, c, clock, size, level, around, shape)
        scaled = [geo.set_position(geometry, geo.position() * c.height) for geometry in (made, points)]
        return dict(zip(("Flames", "Roots"), scaled, strict=True))

    shaping = ("depth", "tongues", "tearing", "gather", "blue_root", "flare", "lift", "diamonds", "trail_length")
    kinds = {"geometry": Geometry, "places": Geometry, "upright": Rotation, "wind": Vector, "vertex_group": String}
    kinds |= dict.fromkeys((*FOLLOWED, *_KEPT, *shaping, "inherit"), Float)
    ports = [Port(name, label_of(name), kind) for name, kind in (kinds | dict.fromkeys(HELD, Object)).items()]
    return Graph("Fire Flames", "One fire. Places are those of a crowd that it belongs to", ports, body)


def _fire(inputs: dict[str, Any], build: Build, *, at_each_place: bool = False, **changed: Any) -> dict[str, Geometry]:
    graph, given = _one_fire(build.detail, build.source, build.shape, at_each_place=at_each_place), inputs | changed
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
        size = (luck.y * 1.6 - 0.9) * c.size_variation + 1
    with section("A few fires, taken in turn"):
        alike = build._replace(shape=build.shape._replace(is_moving=False, is_blocked=False))
        fires = [_fire(inputs, alike, places=places, wind=wind, seed=c.seed + 37 * n) for n in range(VARIANTS)]
        choices = Geometry(native("GeometryNodeGeometryToInstance", {0: [fire["Flames"] for fire in fires]}))
        picking = {"Points": places, "Instance": choices, "Pick Instance": True, "Instance Index": geo.index()}
        placing = {"Rotation": upright, "Scale": size * (1.0, 1.0, 1.0)}
        all_flames = Geometry(native("GeometryNodeInstanceOnPoints", picking | placing))
    if alike != build:
        with section("Or, in a small crowd, each by itself"):
            varied = geo.store(places, roots.VARIED, vector(size, luck.x))
            apart = _fire(inputs, build, at_each_place=True, places=varied, upright=upright, wind=wind)["Flames"]
            all_flames = geo.switch(geo.count(places) > MOST_APART, geo.transform(apart, rotation=upright), all_flames)
    return places, all_flames, fires[0]


def _lamps(inputs: dict[str, Any], build: Build, fire: dict[str, Geometry], upright: Rotation) -> list[Geometry]:
    """The places that they stand over, and the lamps. Both are yet to be turned upright."""
    c, shape, pair = FireControls(inputs), build.shape, (inputs["light_object"], inputs["glint_object"])
    # On a moving target it stays over the fuel: in the tail it would leave that dark, and toon rings would miss it.
    followed = fire["Roots"] if shape.is_moving and build.source not in BEDS else fire["Flames"]
    hearths = lamps.places(fire["Roots"], followed, c.height, 1.0 if build.source in BEDS else c.most_lights)
    leaves_fuel = shape.is_jet or (shape.is_moving and build.source in BEDS)
    if build.crowd or not (leaves_fuel or shape.is_blocked):
        return [hearths, geo.instance_on(hearths, lamps.pair(*pair, c.height, c.amount))]
    lift = sqrt(c.amount) * c.height
    if leaves_fuel:
        places = lamps.in_flames(fire["Flames"], 0.0 if shape.is_jet else lift * 0.3)
    else:
        places = lamps.over(hearths, lift)
    if shape.is_blocked:
        fuel = geo.mean(fire["Roots"], geo.position()) + vector(z=c.height * deflection.CLEARANCE)
        around = geo.geometry_of(inputs["obstacle_holder"]), course.to_world(upright, 1.0)
        places = geo.set_position(places, deflection.flight(*around, fuel, geo.position(), c.height * 0.1).end)
    return [hearths, geo.instance_on(places, lamps.pair(*pair, 0.0, c.amount))]


def _body(inputs: dict[str, Any], build: Build) -> dict[str, Geometry]:
    c = FireControls(inputs)
    upright, wind = hull.stance(float(not build.shape.is_jet), c.wind)
    if build.crowd:
        places, all_flames, fire = _crowd(inputs, build, upright, wind)
    else:
        fire = _fire(inputs, build, upright=upright, wind=wind)
        all_flames = geo.transform(fire["Flames"], rotation=upright)
    with section("Light"):
        hearths, lit = _lamps(inputs, build, fire, upright)
        lit = geo.transform(lit, rotation=upright)
        layers = [all_flames, scatter.lights(places, lit, c.most_lights) if build.crowd else lit]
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
            blown, up = geo.rotate(wind, upright), geo.rotate((0.0, 0.0, 1.0), upright)
            layers.append(sparks.embers_of(inputs, build.shape, emitters, each, blown, up))
    return {"Geometry": geo.only_if(c.amount + inputs[AFTERGLOW.name] > 1e-6, geo.join(*layers))}


@cache
def graph(build: Build) -> Graph:
    """All have the same inputs, so swapping one for another keeps values and keyframes."""
    name = "Fire Crowd" if build.crowd else "Fire Sheets"
    return Graph(name, "Sheets of flame, with their light, embers and smoke", _ports(), partial(_body, build=build))
