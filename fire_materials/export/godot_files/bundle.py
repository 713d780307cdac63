"""The files of one export to Godot, gathered as text."""

from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from ...core.portable import Portable
from ...elements.clock import ELAPSED
from ...graph.dialects.godot import Godot
from ...graph.groups import Graph, Port
from ...graph.sources import Texture, UserImage
from ...graph.to_shader_text import ShaderWriter
from ...graph.values import Float, Value
from ...scene import current
from .. import images, output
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
    def __init__(self, effect: Portable, extras: Mapping[Port, Any] = {}, advice: str = "") -> None:
        """`extras` are further uniforms, with their values. `advice` is for one whose nodes were edited by hand."""
        self.notes = effect.require_unedited(advice)
        self.effect, self.stem, self.main = effect, output.file_stem(effect.name), ""
        self.values = {**effect.values, "seconds": -1.0, "frame_rate": current.frame_rate()}
        self.values |= {port.name: value for port, value in extras.items()}
        declared = effect.controls.declared.values()
        self.ports = {port.name: port for port in (*(c.port() for c in declared if c.socket), *_TIME, *extras)}
        self.document = resources.Document()
        self.files: dict[str, str] = {}
        self._pixels = images.reader(effect.values)

    def writer(self) -> ShaderWriter:
        return ShaderWriter(Godot(), self.ports, self.values)

    def shader(self, name: str, writer: ShaderWriter, template: str, **parts: Any) -> resources.Raw:
        header, entry_points = filled(template, functions="\0", **parts).split("\0")
        self.files[name] = writer.source(header, entry_points)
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
                parameters[uniform] = self.document.ramp(self.effect.ramps[source])
        named = {f"shader_parameter/{name}": value for name, value in parameters.items()}
        return {"resource_local_to_scene": True, "shader": shader, **named}

    def script(self, template: str, **parts: Any) -> resources.Raw:
        loop = self.values["loop_seconds"]
        period = loop * (_HOUR // loop) if loop else _HOUR
        parts |= {"period": resources.spelled(float(period)), "amount": resources.spelled(self.values["amount"])}
        self.files[f"{self.stem}.gd"] = filled(template, **parts)
        return self.document.external("Script", f"{self.stem}.gd")

    def finish(self, suffix: str, text: str, *also_lost: str) -> "Bundle":
        """Adds the file that a user opens."""
        self.main = f"{self.stem}{suffix}"
        self.files[self.main] = text
        self.notes += self.effect.losses(*also_lost)
        return self


def fire_fragment(writer: ShaderWriter, look: Graph, given: Mapping[str, str]) -> dict[str, str]:
    """The parts of a template that draw a fire."""
    statements, found = writer.statements(painted(look), {**given, ELAPSED.name: "0.0"})
    surface = filled("surface.gdshaderinc", color=found["Color"], alpha=found["Alpha"])
    return {"fragment": statements, "surface": surface.strip()}
