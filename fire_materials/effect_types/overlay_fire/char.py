"""What the fire does to the objects' own materials: char, glowing cracks, and burning away."""

from functools import cache, partial
from typing import Any

from bpy.types import Material, Object

from ...elements.burn_edge import burn_front
from ...elements.fires.material import FireMaterial
from ...graph import shading
from ...graph.groups import Graph, Port, group, label_of
from ...graph.maths import length, mix, mix_color, remap, smoothstep, vector
from ...graph.values import Color, Float, Vector, native, section
from ...scene import drivers, notes, parts
from ...scene.transaction import assign
from ...scene.wrapping import Layer, LayerKind, NoSurfaceError, layer_groups, ports
from .controls import TIMELINE, OverlayControls, caught, level

KIND = LayerKind("char", place=10)
_FOLLOWED = (*TIMELINE, "body_size", "char_amount", "char_cracks", "spread_radius")
_GONE_WITH_THE_FIRE = ("char_amount", "char_burn_away")
_CHANNELS = ("shader", "color", "roughness", "normal", "alpha", "emission_color", "emission_strength")
_COAL = (0.012, 0.01, 0.009)
_SCORCH, _CHAR, _EDGE = 0.14, 0.06, 0.035


@group("Fire Rest Position")
def _rest_position() -> Vector:
    """Where a point was before armatures and shape keys, in metres. A pattern on it sticks to the surface."""
    size, centre = (shading.vector_attribute(f"texspace_{name}", "OBJECT") for name in ("size", "location"))
    settings = {"vector_type": "VECTOR", "convert_from": "OBJECT", "convert_to": "WORLD"}
    axes = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    scale = vector(*(length(Vector(native("ShaderNodeVectorTransform", {0: axis}, **settings))) for axis in axes))
    return ((shading.coordinates("Generated") * 2.0 - 1.0) * size + centre) * scale


def _body(inputs: dict[str, Any], vertex_group: str) -> dict[str, Any]:
    c = OverlayControls(inputs)
    with section("Patterns on the resting surface"):
        place = _rest_position() / c.body_size
        blotches = Float(native("ShaderNodeTexNoise", {"Vector": place, "Scale": 2.4, "Detail": 3.0}))
        field = remap(blotches, 0.27, 0.73)
        cells = {"Vector": blotches * (0.2, 0.2, 0.2) + place, "Scale": 12.0}
        to_crack = Float(native("ShaderNodeTexVoronoi", cells, feature="DISTANCE_TO_EDGE"))
        # Cracks open wide in some places and close in others.
        opening = smoothstep(0.42, 0.7, Float(native("ShaderNodeTexNoise", {"Vector": place, "Scale": 5.5})))
        crack = remap(to_crack, 0.0, opening * 0.11 + 0.02, 1.0, 0.0) ** 2 * (opening + 0.03)
    with section("Fronts"):
        away = length(shading.surface("Position") - inputs["origin"]) / c.body_size
        reached = mix(1.0, remap(c.spread_radius * caught(c) - away, 0.0, 0.3), inputs["spreading"])
        weight = shading.float_attribute(vertex_group) if vertex_group else 1.0
        depth = c.char_amount * caught(c, over=3.0) * reached * weight * 1.3 - field
        eaten = mix(-_SCORCH - _CHAR - _EDGE - 0.01, 1.01, c.char_burn_away * weight)
        front = burn_front(field - eaten, _SCORCH, _CHAR, _EDGE, 0.002)
        sooty = mix(smoothstep(0.0, 0.25, depth), 1.0, mix(front.scorch * 0.7, 1.0, front.char))
        heat = crack * remap(depth, 0.2, 0.6) * c.char_cracks * level(c) * 2.4 + front.edge * front.edge * 4
        glow = mix_color((1.0, 0.06, 0.0), (1.0, 0.32, 0.01), heat * 0.3) * heat
    with section("Over the object's own surface"):
        glowing = shading.add_shader(shading.diffuse(_COAL, inputs["normal"]), shading.emission(glow, 1.0))
        surface = shading.mix_shader(inputs["shader"], glowing, sooty * inputs["alpha"])
        emitted = inputs["emission_color"] * (inputs["emission_strength"] * (1 - sooty)) + glow * sooty
    return {
        "Shader": shading.mix_shader(surface, shading.transparent(), front.gone),
        "Color": mix_color(inputs["color"], _COAL, sooty),
        "Roughness": mix(inputs["roughness"], 1.0, sooty),
        "Alpha": inputs["alpha"] * (1 - front.gone),
        "Emission Color": Color(emitted.node),
        "Emission Strength": sooty * 0 + 1,
    }


@cache
def _graph(vertex_group: str) -> Graph:
    inputs = [*ports(*_CHANNELS), *(Port(name, label_of(name), Float) for name in (*_FOLLOWED, "spreading"))]
    inputs.append(Port("origin", "Origin", Vector))
    return Graph("Fire Char", "Char, cracks and burning away", inputs, partial(_body, vertex_group=vertex_group))


def find(material: Material | None) -> Layer | None:
    """The layer whose drivers follow this fire's material."""
    return next((layer for layer in _layers() if material in _followed(layer)), None)


def _layers() -> list[Layer]:
    return [Layer(tree) for tree in layer_groups(KIND) if tree.is_editable]


def _followed(layer: Layer) -> set[Material]:
    return {target.id for target in drivers.targets(layer.tree) if target.id_type == "MATERIAL"}


def add(objects: list[Object], name: str, vertex_group: str) -> Layer | None:
    """None where nothing can char, which need not stop it burning."""
    layer = Layer.create(KIND, f"{name} Char", _graph(vertex_group))
    try:
        layer.wrap(objects)
    except NoSurfaceError as error:
        notes.tell(f"It burns without char. {error}")
        parts.sweep()
        return None
    return layer


def vertex_group_of(layer: Layer) -> str:
    nodes = layer.controls_node.node_tree.nodes if layer.controls_node else ()
    return next((n.attribute_name for n in nodes if n.type == "ATTRIBUTE" and n.attribute_type == "GEOMETRY"), "")


def confine(layer: Layer, vertex_group: str) -> None:
    """The name is part of a node, so it cannot follow the fire's through a driver."""
    if vertex_group != vertex_group_of(layer):
        layer.rebuild(_graph(vertex_group))


def follow(layer: Layer, material: FireMaterial, origin: Any) -> None:
    """`origin` is the empty that the fire spreads from, or None."""
    drivers.clear(layer.tree)
    sockets = layer.controls_node.inputs
    for name in _FOLLOWED:
        # A fire deleted with X leaves its material behind, with no users.
        sources = {"value": material.source(name), "users": drivers.Source(material.data, "original.users")}
        expression = "value * (users > 0)" if name in _GONE_WITH_THE_FIRE else "value"
        drivers.drive(sockets[label_of(name)], "default_value", expression, sources)
    assign(sockets["Spreading"], "default_value", origin is not None)
    for axis in range(3) if origin is not None else ():
        place = drivers.Source(origin, f"matrix_world[3][{axis}]")
        drivers.drive(sockets["Origin"], "default_value", "value", {"value": place}, axis)


def remove_orphans() -> None:
    """Takes out the nodes of fires that are gone, also of those that the user deleted with X."""
    for layer in _layers():
        if not any(material is not None and material.users for material in _followed(layer)):
            layer.remove()
