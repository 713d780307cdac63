"""A fire's thin material: a group that holds the controls, a colour ramp, and a surface."""

from array import array
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import bpy
from bpy.types import Material, NodeTree

from ...core.controls import Control, Controls, Picture, Ramp
from ...graph.external_inputs import graph_of
from ...graph.groups import Graph, label_of
from ...graph.sources import ramp
from ...scene import animation, parts
from ...scene.drivers import Source
from ...scene.slots import RampSlot, Slot, plain, socket_slot, stored
from ...scene.stamps import Field, Record
from ...scene.transaction import assign, copied
from .surface import Form, fire_surface

_SHADER = "ShaderNodeTree"
_SOLID_VIEW_COLOR = (1.0, 0.3, 0.02, 0.5)
BRIGHT_IN_SOLID_VIEW = (5.0, 1.3, 0.05, 0.4)
"""Above 1, so that Solid shading hardly darkens it."""


class LookGroup(Record):
    """The node group that holds the controls in a fire's material."""

    options = Field[dict[str, Any] | None](None, "The options that it was made with")
    reads = Field(0, "Its number of texture reads")


class Template(Record):
    """A material that new fires are copied from. It is never saved."""

    colors = Field("", "The colours in its ramp")


@cache
def wiring(look: Graph, form: Form) -> Graph:
    """A look's outputs are Heat, Strength, Ink and Alpha."""

    def body(_: dict[str, Any]) -> dict[str, Any]:
        flame = look()
        color, color_alpha = ramp("colors", flame["Heat"])
        return {"Surface": fire_surface(color, color_alpha, flame["Strength"], flame["Ink"], flame["Alpha"], form=form)}

    return Graph(look.name, "", (), body)


class FireMaterial:
    """Finds its nodes by type and stamp, so the user may rename them and add their own."""

    def __init__(self, data: Any) -> None:
        self.data = data
        nodes = data.node_tree.nodes if data is not None and data.node_tree else ()
        self.controls_node = self.ramp = None
        for node in nodes:
            if node.type == "GROUP" and LookGroup(node.node_tree).options is not None:
                self.controls_node = node
            elif node.type == "VALTORGB" and (self.ramp is None or node.name == "colors"):
                self.ramp = node

    @classmethod
    def create(
        cls, name: str, controls: type[Controls], look: Graph, values: Mapping[str, Any], *, form: Form,
        finish: Callable[[Material], Material] | None = None,
    ) -> "FireMaterial":  # fmt: skip
        """`finish` adds what all materials of this look and form have."""

        def build(name: str) -> Material:
            data = _builder(controls, values).material(wiring(look, form), name)
            _mark_options(next(n for n in data.node_tree.nodes if n.type == "GROUP").node_tree, look, controls, values)
            data.diffuse_color = _SOLID_VIEW_COLOR  # type: ignore[assignment]
            parts.spare_exporters(parts.unlit(data, two_sided=True))
            return finish(data) if finish else data

        if look.is_shareable:
            # Copying is one step, where building is fifty that each look over the whole file.
            # The template has no users, so it is never saved.
            template = parts.shared(
                bpy.data.materials, f".{look.name} {form}", f"{form} {parts.key_of(look, _SHADER)}", build
            )
            if Template(template).colors != (colors := repr(values["colors"])):
                cls(template)._fill_ramp(values["colors"])
                Template(template).colors = colors
            made = cls(parts.copy_as_part(template))
            made.data.name = name
        else:
            made = cls(build(name))
            made._fill_ramp(values["colors"])
        made._fill_sockets(controls, values)
        return made

    def _fill_sockets(self, controls: type[Controls], values: Mapping[str, Any]) -> None:
        """For a new material. A plain write makes Blender look over every tree in the file, and a bulk one does not."""
        assert self.controls_node is not None
        by_label = {control.label: values[name] for name, control in controls.declared.items() if control.socket}
        numbers: list[float] = []
        for socket in self.controls_node.inputs:
            value = stored(by_label[socket.name]) if socket.name in by_label else plain(socket.default_value)
            numbers += value if isinstance(value, tuple) else (value,)
        self.controls_node.inputs.foreach_set("default_value", array("f", numbers))

    def _fill_ramp(self, colors: Mapping[str, Any]) -> None:
        """In as few writes as can be, since here even a bulk one is slow."""
        assert self.ramp is not None
        ramp = self.ramp.color_ramp
        if ramp.interpolation != colors["interpolation"].upper():
            ramp.interpolation = colors["interpolation"].upper()
        while len(ramp.elements) > len(colors["stops"]):
            ramp.elements.remove(ramp.elements[-1])
        while len(ramp.elements) < len(colors["stops"]):
            ramp.elements.new(1)
        ramp.elements.foreach_set("position", [position for position, _ in colors["stops"]])
        ramp.elements.foreach_set("color", [part for _, color in colors["stops"] for part in stored(color)])

    def slot(self, control: Control[Any]) -> Slot | None:
        if isinstance(control, Ramp):
            return RampSlot(self.ramp) if self.ramp else None
        return socket_slot(self.controls_node, control.label)

    def option(self, control: Control[Any]) -> Any:
        if self.controls_node is None:
            return control.default
        if isinstance(control, Picture):
            return parts.user_image(self.controls_node.node_tree, control.name)
        return control.parse((LookGroup(self.controls_node.node_tree).options or {}).get(control.name, control.default))

    def rebuild(self, controls: type[Controls], look: Graph, options: Mapping[str, Any]) -> None:
        """Swaps the group for one with other options. Its sockets keep their values and keyframes."""
        assert self.controls_node is not None
        tree = _builder(controls, options).group(look, _SHADER)
        _mark_options(tree, look, controls, options)
        assign(self.controls_node, "node_tree", tree)
        parts.spare_exporters(self.data)

    def reform(self, look: Graph, form: Form) -> None:
        """Swaps the group that makes the surface."""
        tree = parts.Builder().group(graph_of(wiring(look, form).outputs["Surface"]), _SHADER)
        for node in self.data.node_tree.nodes:
            if node.type == "GROUP" and parts.Part(node.node_tree).part and "Ink" in node.inputs:
                assign(node, "node_tree", tree)

    def copy(self) -> "FireMaterial":
        """With keyframes of its own."""
        data = copied(self.data)
        for animated in (data, data.node_tree):
            animation.own_action(animated)
        return FireMaterial(data)

    def source(self, name: str) -> Source:
        """A control, for a driver to read."""
        assert self.controls_node is not None
        return Source(
            self.data, f'node_tree.{self.controls_node.path_from_id()}.inputs["{label_of(name)}"].default_value'
        )

    def ramp_path(self) -> str:
        """By index: when a node is renamed, Blender does not mend a path that ends in a colour channel."""
        index = self.data.node_tree.nodes.find(self.ramp.name) if self.ramp else 0
        return f"node_tree.nodes[{index}].color_ramp"


def _builder(controls: type[Controls], values: Mapping[str, Any]) -> parts.Builder:
    return parts.Builder({n: values[n] for n, c in controls.declared.items() if isinstance(c, Picture)})


def _mark_options(tree: NodeTree, graph: Graph, controls: type[Controls], values: Mapping[str, Any]) -> None:
    in_material = (c for c in controls.declared.values() if c.is_option and not c.owner and not isinstance(c, Picture))
    LookGroup(tree).update(reads=graph.texture_reads, options={c.name: values[c.name] for c in in_material})
