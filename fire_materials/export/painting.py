"""A fire's graph carried on through its ramp to a colour and an alpha, for back ends that have no shaders to mix."""

from functools import cache
from typing import Any, cast

from ..effects.cards.surface import fire_surface
from ..graph.groups import Graph
from ..graph.outside import graph_of
from ..graph.sources import ramp
from ..graph.values import Shader, Value, section


def _emitted(surface: Shader) -> Graph:
    graph = graph_of(surface)
    emission = next(node for node in graph.nodes if node.settings.get("idname") == "ShaderNodeEmission")
    return Graph("Fire Colour", "Unlit colour.", graph.ports, lambda _: {"Result": emission.inputs[0]})


@cache
def painted(front: Graph) -> Graph:
    def body(_: dict[str, Any]) -> dict[str, Value]:
        heat, strength, ink, alpha = (cast(Any, front.outputs[name]) for name in ("Heat", "Strength", "Ink", "Alpha"))
        with section("Colour"):
            color, color_alpha = ramp("colors", heat)
            color_of = _emitted(fire_surface(color, color_alpha, strength, ink, alpha, form="hull"))
            return {"Color": color_of(color=color, strength=strength, ink=ink)["Result"], "Alpha": alpha * color_alpha}

    return Graph(front.name, front.description, front.ports, body)
