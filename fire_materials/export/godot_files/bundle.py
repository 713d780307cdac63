"""The files of one export to Godot, gathered as text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template
from typing import Any

from ...effects.base import Effect
from ...effects.controls import Ramp
from ...graph.groups import Graph, Port
from ...graph.sources import Texture, UserImage
from ...graph.to_godot import ShaderWriter
from ...graph.values import Float, Value
from .. import images, output, standing
from ..painting import painted
from . import resources

_HOUR = 3600


def extra(name: str, description: str, kind: type[Value] = Float, **settings: Any) -> Port:
    """A uniform that is no control in Blender."""
    return Port(name, name, kind, "Timing" if kind is Float else "", (("description", description), *settings.items()))


_TIME = (
    extra("seconds", "Its time. Below 0 it is the engine's TIME", min_value=-1, max_value=_HOUR),
    extra("frame_rate", "The frames a second that Hold Frames counts in", min_value=1, max_value=240),
)


def filled(template: str, **parts: Any) -> str:
    text = Path(__file__).with_name("templates").joinpath(template).read_text(encoding="utf-8")
    return Template(text).substitute(parts).strip() + "\n"


class Bundle:
    def __init__(self, effect: Effect, values: Mapping[str, Any], extras: Iterable[Port] = ()) -> None:
        self.effect = effect
        self.stem = output.file_stem(effect.name)
        self.values = {**values, "seconds": -1.0, "frame_rate": standing.frame_rate()}
        declared = effect.controls.declared.values()
        self.ports = {port.name: port for port in (*(c.port() for c in declared if c.socket), *_TIME, *extras)}
        self.document = resources.Document()
        self.files: dict[str, str] = {}
        self._pixels = images.reader(values)

    def writer(self) -> ShaderWriter:
        return ShaderWriter(self.ports, self.values)

    def shader(self, name: str, writer: ShaderWriter, template: str, **parts: Any) -> resources.Raw:
        header, stages = filled(template, functions="\0", **parts).split("\0")
        self.files[name] = writer.source(header, stages)
        return self.document.external("Shader", name)

    def material(self, shader: resources.Raw, writer: ShaderWriter, *, with_values: bool = True) -> dict[str, Any]:
        """The properties of a ShaderMaterial."""
        parameters = writer.literals() if with_values else {}
        for uniform, source in writer.textures.items():
            if isinstance(source, Texture | UserImage):
                name = f"{self.stem}_textures/{uniform.removesuffix('_texture')}.tres"
                self.files[name] = resources.texture(self._pixels(source))
                parameters[uniform] = self.document.external("Texture2D", name)
            elif isinstance(source, str):
                parameters[uniform] = self.document.ramp(self._ramp(source))
        named = {f"shader_parameter/{name}": value for name, value in parameters.items()}
        return {"resource_local_to_scene": True, "shader": shader, **named}

    def script(self, template: str, **parts: Any) -> resources.Raw:
        loop = self.values["loop_seconds"]
        period = loop * (_HOUR // loop) if loop else _HOUR
        parts |= {"period": resources.spelled(float(period)), "amount": resources.spelled(self.values["amount"])}
        self.files[f"{self.stem}.gd"] = filled(template, **parts)
        return self.document.external("Script", f"{self.stem}.gd")

    def _ramp(self, name: str) -> Any:
        control = self.effect.controls.declared[name]
        assert isinstance(control, Ramp)
        return self.effect.slot(control).node.color_ramp  # type: ignore[union-attr]


def fire_fragment(writer: ShaderWriter, front: Graph, given: Mapping[str, str]) -> dict[str, str]:
    """The parts of a template that draw a fire."""
    statements, found = writer.statements(painted(front), given)
    surface = filled("surface.gdshaderinc", color=found["Color"], alpha=found["Alpha"])
    return {"fragment": statements, "surface": surface.strip()}
