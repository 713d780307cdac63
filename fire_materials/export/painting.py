"""A fire's look carried on through its ramp to a colour and an alpha, for back ends that have no shaders to mix."""

from functools import cache
from typing import Any, cast

from ..elements.fires.surface import emitted
from ..graph.groups import Graph
from ..graph.sources import ramp
from ..graph.values import Value, section


@cache
def painted(look: Graph) -> Graph:
    def body(_: dict[str, Any]) -> dict[str, Value]:
        heat, strength, ink, alpha = (cast(Any, look.outputs[name]) for name in ("Heat", "Strength", "Ink", "Alpha"))
        with section("Colour"):
            color, color_alpha = ramp("colors", heat)
            return {"Color": emitted(color, strength, ink), "Alpha": alpha * color_alpha}

    return Graph(look.name, look.description, look.ports, body)
