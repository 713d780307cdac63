"""What a layer may know of the surface below it."""

from typing import Any, NamedTuple

from ...graph.groups import Port, label_of
from ...graph.values import Color, Float, Shader, Value, Vector


class Channel(NamedTuple):
    kind: type[Value]
    default: Any = None
    """What a layer gets from a material that has no such input."""


CHANNELS = {
    "shader": Channel(Shader),
    "color": Channel(Color, (0.8, 0.8, 0.8, 1.0)),
    "roughness": Channel(Float, 0.5),
    "metallic": Channel(Float, 0.0),
    # In world space. Without a normal map it is the mesh's own.
    "normal": Channel(Vector),
    "emission_color": Channel(Color, (0.0, 0.0, 0.0, 1.0)),
    "emission_strength": Channel(Float, 0.0),
    "alpha": Channel(Float, 1.0),
    # 1 where the shader is an ordinary lit surface that these channels describe. 0 for emission and toon.
    "plain": Channel(Float, 0.0),
    # 1 for glass.
    "clear": Channel(Float, 0.0),
    "displacement": Channel(Vector),
    # What feeds a Displacement or Bump node, or else a group's input of that name.
    "height": Channel(Float, 0.5),
    # What feeds a group's input of that name, as in a glTF import.
    "occlusion": Channel(Float, 1.0),
}

Reading = dict[str, Any]
"""By channel: a constant, an output socket, or an unlinked input socket whose value is to be followed."""


def ports(*names: str) -> list[Port]:
    """The inputs of a layer's graph that take these channels."""
    made = []
    for name in names:
        kind, default = CHANNELS[name]
        settings = ("hide_value", True) if default is None else ("default_value", default)
        made.append(Port(name, label_of(name), kind, settings=(settings,)))
    return made
