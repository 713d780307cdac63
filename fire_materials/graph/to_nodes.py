"""The back end that writes a graph into a shader, geometry or compositor tree."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from bpy.types import Image, NodeTree

from .. import compat, working_space
from . import compositing
from .groups import Graph, Port, label_of
from .layout import arrange
from .sources import Texture, UserImage
from .values import Color, Float, Key, Node, Value, Vector

REVISION = f"{compat.MAJOR}.2"
"""Changes when the same graph gives other nodes."""

_MATH_NAMES = {"fraction": "FRACT"}
_MIX = {Float: ("FLOAT", (0, 2, 3), 0), Vector: ("VECTOR", (0, 4, 5), 1), Color: ("RGBA", (0, 6, 7), 2)}


class Resources(Protocol):
    """Finds or makes the data that a tree refers to."""

    def group(self, graph: Graph, tree_type: str) -> NodeTree: ...

    def image(self, image: Texture | UserImage) -> Image: ...

    def follow_scene(self, socket: Any, path: str) -> None: ...


def declare_interface(tree: NodeTree, graph: Graph) -> None:
    interface = tree.interface
    for label, value in graph.outputs.items():
        interface.new_socket(label, in_out="OUTPUT", socket_type=_socket_type(type(value)))  # type: ignore[arg-type]
    panels: dict[str, Any] = {"": None}
    for port in graph.ports:
        if port.panel not in panels:
            panels[port.panel] = interface.new_panel(port.panel, default_closed=True)
        _declare_input(interface, port, panels[port.panel])


def _declare_input(interface: Any, port: Port, panel: Any) -> None:
    socket = interface.new_socket(port.label, socket_type=_socket_type(port.kind), parent=panel)
    for name, value in port.settings:
        is_color = name == "default_value" and port.kind is Color
        setattr(socket, name, working_space.to_scene(value) if is_color else value)
        if name in ("subtype", "dimensions"):
            # These change the socket's Python type, which decides how its default is set.
            socket = interface.items_tree[socket.index]


def _socket_type(kind: type[Value]) -> str:
    return f"NodeSocket{kind.__name__}"


def _naming(image: Texture | UserImage) -> dict[str, str]:
    if isinstance(image, UserImage):
        return {"name": image.control, "label": label_of(image.control)}
    return {"label": image.name}


@contextmanager
def _without_analysis(tree: NodeTree) -> Iterator[None]:
    """Blender 5 analyses a whole geometry tree after each edit, unless it has a loop of links. One halves the time."""
    loop = [tree.nodes.new("ShaderNodeMath") for _ in range(2) if tree.bl_idname == "GeometryNodeTree"]
    for source, target in zip(loop, reversed(loop), strict=True):
        tree.links.new(source.outputs[0], target.inputs[0])
    yield
    for node in loop:
        tree.nodes.remove(node)


class TreeWriter:
    """Adds a graph's nodes to a tree."""

    def __init__(self, tree: NodeTree, graph: Graph, resources: Resources) -> None:
        self.tree = tree
        self.graph = graph
        self.resources = resources
        self.labels = {port.name: port.label for port in graph.ports}
        self.outputs: dict[Node, Callable[[Key], Any]] = {}
        self.blocks: list[tuple[str, list[Any]]] = []
        self.links: list[tuple[Any, Any]] = []
        self.group_input: Any = None

    def write(self, output_type: str = "NodeGroupOutput", **properties: Any) -> None:
        """The graph's outputs go to the sockets of the same name on a node of `output_type`."""
        with _without_analysis(self.tree):
            for node in self.graph.nodes:
                if node.op != "input":
                    self._enter(node.section)
                    self.outputs[node] = getattr(self, f"_write_{node.op}")(node, **node.settings)
            self._enter("")
            self._add(output_type, self.graph.outputs, **properties)
            # Blender revisits every link after each edit, so links are cheapest when they come last.
            for source, target in self.links:
                self.tree.links.new(source, target)
            arrange(self.tree, self.blocks, self.links)

    def _enter(self, section: str) -> None:
        if not self.blocks or self.blocks[-1][0] != section:
            self.blocks.append((section, []))
            # A Group Input in each frame keeps links short.
            self.group_input = None

    def _add(self, idname: str, inputs: dict[Any, Any], **properties: Any) -> Any:
        made = self.tree.nodes.new(idname)
        for name, value in properties.items():
            if getattr(made, name) != value:
                setattr(made, name, value)
        for key, value in inputs.items():
            self._feed(made.inputs[key], value)
        self.blocks[-1][1].append(made)
        return made

    def _feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, list):
            # The last link made to a multi-input socket comes first.
            for item in reversed(value):
                self._feed(socket, item)
        elif isinstance(value, Value):
            self.links.append((self._socket_of(value), socket))
        elif socket.type in ("VECTOR", "RGBA"):
            parts = value if isinstance(value, tuple) else (value,) * 3
            parts = working_space.to_scene(parts) if socket.type == "RGBA" else parts
            socket.default_value = (*parts, 1.0)[: len(socket.default_value)]
        elif socket.default_value != value:
            socket.default_value = value

    def _socket_of(self, value: Value) -> Any:
        if value.node.op != "input":
            return self.outputs[value.node](value.key)
        if self.group_input is None:
            self.group_input = self._add("NodeGroupInput", {})
        return self.group_input.outputs[self.labels[value.node.settings["name"]]]

    def _plain(self, idname: str, inputs: dict[Any, Any], **properties: Any) -> Callable[[Key], Any]:
        return self._add(idname, inputs, **properties).outputs.__getitem__

    def _write_native(self, node: Node, idname: str, **properties: Any) -> Callable[[Key], Any]:
        return self._plain(idname, node.inputs, **properties)

    def _write_math(self, node: Node, function: str, clamp: bool = False) -> Callable[[Key], Any]:
        operation = _MATH_NAMES.get(function, function.upper())
        return self._plain("ShaderNodeMath", node.inputs, operation=operation, use_clamp=clamp)

    def _write_vector_math(self, node: Node, function: str) -> Callable[[Key], Any]:
        return self._plain("ShaderNodeVectorMath", node.inputs, operation=function.upper())

    def _write_separate(self, node: Node) -> Callable[[Key], Any]:
        return self._plain("ShaderNodeSeparateXYZ", node.inputs)

    def _write_combine(self, node: Node) -> Callable[[Key], Any]:
        return self._plain("ShaderNodeCombineXYZ", node.inputs)

    def _write_remap(self, node: Node, smooth: bool) -> Callable[[Key], Any]:
        kind = "SMOOTHSTEP" if smooth else "LINEAR"
        return self._plain("ShaderNodeMapRange", node.inputs, interpolation_type=kind)

    def _write_mix(self, node: Node, kind: Any) -> Callable[[Key], Any]:
        data_type, sockets, result = _MIX[kind]
        inputs = dict(zip(sockets, node.inputs.values(), strict=True))
        made = self._add("ShaderNodeMix", inputs, data_type=data_type)
        return lambda _: made.outputs[result]

    def _write_call(self, node: Node, graph: Graph) -> Callable[[Key], Any]:
        return self._add_group(graph, node.inputs).outputs.__getitem__

    def _add_group(self, graph: Graph, inputs: dict[Any, Any]) -> Any:
        tree_type = self.tree.bl_idname
        group = self.resources.group(graph, tree_type)
        # Variants of a group are numbered. A material's own may be swapped, so it keeps the group's title.
        label = graph.name if group.name != graph.name and not self.tree.is_embedded_data else ""
        return self._add(tree_type.replace("Tree", "Group"), inputs, node_tree=group, width=190, label=label)

    def _write_image(self, node: Node, image: Texture | UserImage) -> Callable[[Key], Any]:
        return self._plain("CompositorNodeImage", {}, image=self.resources.image(image), **_naming(image))

    def _write_ramp(self, node: Node, control: str) -> Callable[[Key], Any]:
        return self._plain("ShaderNodeValToRGB", node.inputs, name=control, label=label_of(control))

    def _write_sample(
        self, node: Node, image: Texture | UserImage, tile: bool, interpolation: str
    ) -> Callable[[Key], Any]:
        if self.tree.bl_idname == "CompositorNodeTree":
            source = self._write_image(node, image)
            read = compositing.read(
                Color(node), Vector(node), extension="Repeat" if tile else "Clip", smooth=interpolation != "Closest"
            ).color.node
            made = self._add_group(read.settings["graph"], {"UV": node.inputs[0]})
            self.links.append((source(0), made.inputs["Image"]))
            return made.outputs.__getitem__
        properties = {"extension": "REPEAT" if tile else "CLIP", "interpolation": interpolation, **_naming(image)}
        data = self.resources.image(image)
        if self.tree.bl_idname == "GeometryNodeTree":
            return self._plain("GeometryNodeImageTexture", {"Image": data, "Vector": node.inputs[0]}, **properties)
        return self._plain("ShaderNodeTexImage", node.inputs, image=data, **properties)

    def _write_frame(self, node: Node) -> Callable[[Key], Any]:
        if self.tree.bl_idname != "ShaderNodeTree":
            socket = self._scene_time()["Frame"]
        elif compat.SHADERS_HAVE_SCENE_TIME:
            old, new = (self._scene_value(f"render.frame_map_{end}") for end in ("old", "new"))
            remapping = self._where_read(old, self._math("DIVIDE", old["Fac"], new["Fac"]), 1.0, "Time Remapping")
            socket = self._math("MULTIPLY", self._scene_time()["Frame"], remapping)
        else:
            # Cycles' persistent data refreshes a material only if it names frame_current, which lacks subframes.
            whole, exact = self._scene_value("frame_current"), self._scene_value("frame_current_final")
            socket = self._where_read(whole, exact["Fac"], exact["Fac"], "Frame")
        return lambda _: socket

    def _write_frame_rate(self, node: Node) -> Callable[[Key], Any]:
        def from_scene_time() -> Any:
            time = self._scene_time()
            return self._math("DIVIDE", time["Frame"], time["Seconds"])

        if self.tree.bl_idname != "ShaderNodeTree":
            socket = from_scene_time()
        else:
            fps, base = self._scene_value("render.fps"), self._scene_value("render.fps_base")
            socket = self._math("DIVIDE", fps["Fac"], base["Fac"])
            if compat.SHADERS_HAVE_SCENE_TIME:
                socket = self._where_read(fps, socket, from_scene_time(), "Frames per Second")
        return lambda _: socket

    def _write_setting(self, node: Node, path: str) -> Callable[[Key], Any]:
        made = self._add("ShaderNodeValue", {}, label=label_of(path.rpartition(".")[2]))
        self.resources.follow_scene(made.outputs[0], path)
        return made.outputs.__getitem__

    def _math(self, operation: str, *parts: Any) -> Any:
        made = self._add("ShaderNodeMath", {}, operation=operation)
        self.links += zip(parts, made.inputs, strict=False)
        return made.outputs[0]

    def _where_read(self, attribute: Any, value: Any, fallback: Any, label: str) -> Any:
        """`value` where the attribute could be read, which its alpha tells. EEVEE 5.2's plane probes cannot."""
        is_number = isinstance(fallback, float)
        made = self._add("ShaderNodeMix", {2: fallback} if is_number else {}, label=label)
        self.links += [(attribute["Alpha"], made.inputs[0]), (value, made.inputs[3])]
        self.links += [] if is_number else [(fallback, made.inputs[2])]
        return made.outputs[0]

    def _scene_time(self) -> Any:
        in_compositor = self.tree.bl_idname == "CompositorNodeTree"
        return self._add("CompositorNodeSceneTime" if in_compositor else "GeometryNodeInputSceneTime", {}).outputs

    def _scene_value(self, path: str) -> Any:
        return self._add("ShaderNodeAttribute", {}, attribute_type="VIEW_LAYER", attribute_name=path).outputs
