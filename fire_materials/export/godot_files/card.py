"""A card fire in Godot: a strip, its shader, a light, and the script that keeps them in step."""

import ast
from collections.abc import Mapping
from math import pi, sqrt
from typing import Any

import numpy as np

from ...core.portable import Card
from ...elements.cards import billboard, hull
from ...elements.cards.card import OUTLINE as CARD_OUTLINE
from ...elements.cards.card import POINT, ROWS, WIND, on_outline
from ...elements.cards.controls import CardControls
from ...elements.clock import ELAPSED
from ...elements.fires import light
from ...elements.fires.controls import HULL, OUTLINE
from ...graph.groups import Graph, Port
from ...graph.maths import mix_vector, vector
from ...graph.to_drivers import write_expressions
from ...graph.to_numpy import Surroundings, evaluate
from ...graph.values import Vector
from ...textures.fields import srgb
from .bundle import Bundle, extra, fire_fragment
from .resources import made, spelled

_PATTERN = extra("pattern", "Where in the noise it begins, while Variation is on", min_value=0, max_value=1)
# A white surface 1 m from the light is then as bright in both programs.
_ENERGY_PER_WATT = 1 / (4 * pi * pi)
_DIMMEST = 0.005
_STRIP = {"subdivide_depth": ROWS - 2}
_FOR_VERTICES = {"strip": "on_strip", "back": "camera_back", "right": "camera_right", "place": "camera_place"}
_OWN_VARIABLES = ("amount", "light_power")


def gather(card: Card) -> Bundle:
    bundle, values = Bundle(card, {_PATTERN: card.random}, "A flipbook can."), card.values
    writer, scene = bundle.writer(), bundle.document
    vertex, found = writer.statements(_spread(card.slack), _FOR_VERTICES)
    given = {POINT: "card_point", CARD_OUTLINE: "card_outline", WIND: "card_wind", "true_normal": "card_normal"}
    given |= {hull.PHASE_ATTRIBUTE: "0.0", hull.FAR_ATTRIBUTE: "0.0", "random": writer.uniform("pattern").text}
    fragment = fire_fragment(writer, card.look, given)
    shader = bundle.shader(f"{bundle.stem}.gdshader", writer, "card.gdshader", vertex=vertex, **found, **fragment)
    settings = {name: spelled(values[name]) for name in ("upright", "light_power")}
    script = bundle.script("card.gd", watts=_watts(), energy_per_watt=spelled(_ENERGY_PER_WATT), **settings)

    # The shader sizes the mesh, so Godot has to be told its bounds. They leave room for a stronger wind.
    reach = values["width"] + values["height"] * max(1, *map(abs, values["wind"]))
    scene.node(bundle.stem, "Node3D", None, script=script)
    scene.node(
        "Flame", "MeshInstance3D", ".", mesh=scene.resource("PlaneMesh", _STRIP), cast_shadow=0, gi_mode=0,
        material_override=scene.resource("ShaderMaterial", bundle.material(shader, writer)),
        custom_aabb=made("AABB", -reach, 0, -reach, 2 * reach, values["height"], 2 * reach),
    )  # fmt: skip
    if values["light"]:
        scene.node("Light", "OmniLight3D", "Flame", **_light(values))
    return bundle.finish(".tscn", scene.as_scene(), "glow")


def _spread(slack: float) -> Graph:
    def body(inputs: dict[str, Any]) -> dict[str, Any]:
        c, viewer = CardControls(inputs), billboard.Viewer(inputs["back"], inputs["right"], inputs["place"])
        flat = on_outline(inputs["strip"], c.belly, c.taper, vector(slack).x)
        point, side, axis = vector(flat.x, flat.z), vector(c.width), vector(z=1.0)
        return {
            "position": billboard.planes(point, side, axis, c.height, c.wind, 0.0, c.facing, viewer).first,
            "point": point,
            "outline": vector(c.belly, c.taper, c.height / c.width),
            "wind": c.wind,
            "normal": mix_vector((0.0, -1.0, 0.0), viewer.back, c.facing),
        }

    ports = [Port(name, name, Vector) for name in _FOR_VERTICES]
    return Graph("Card", "", [*CardControls.ports(HULL, OUTLINE), *ports], body)


def _light_output(label: str) -> Graph:
    whole = light.graph(light.Scaling())
    return Graph(whole.name, "", whole.ports, lambda _: {label: whole.outputs[label]})


def _light(values: Mapping[str, Any]) -> dict[str, Any]:
    stops = [color for _, color in values["colors"]["stops"]]
    inputs = {"first_stop": stops[0], "second_stop": stops[:2][-1]}
    color = evaluate(_light_output("Color"), inputs, Surroundings({}))["Color"]
    energy = values["light_power"] * _ENERGY_PER_WATT
    return {
        "position": (0.0, values["height"] / 2, 0.0),
        "light_color": made("Color", *srgb(np.array(color)), 1),
        "light_energy": energy * values["amount"],
        "light_specular": 0.0,
        "omni_range": sqrt(energy / _DIMMEST) + values["height"],
        "omni_attenuation": 2.0,
    }


class _ToGDScript(ast.NodeTransformer):
    """Driver expressions are Python. GDScript divides whole numbers as such, and does no sums with a comparison."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(float(node.value))  # type: ignore[arg-type]

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        return ast.Call(ast.Name("float"), [self.generic_visit(node)], [])  # type: ignore[list-item]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) == "clamp":
            node.args += [ast.Constant(0), ast.Constant(1)]
        return self.generic_visit(node)


def _watts() -> str:
    """The body of a GDScript function, from the graph that drives the light in Blender."""
    graph = _light_output("Power")
    names = [node.settings["name"] for node in graph.nodes if node.op == "input"]
    variables = {name: name if name in _OWN_VARIABLES else f"the_{name}" for name in names}
    del variables[ELAPSED.name]
    written = write_expressions(graph, {name: (variables.get(name, "0"),) for name in names})

    def translated(expression: str) -> str:
        return ast.unparse(_ToGDScript().visit(ast.parse(expression)))

    lines = [f'var {variable} := _control("{name}")' for name, variable in variables.items() if variable != name]
    lines += [f"var {name}: float = {translated(expression)}" for name, expression in written.steps.items()]
    return "\n\t".join([*lines, f"return {translated(written.outputs['Power'][0])}"])
