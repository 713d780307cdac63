"""Puts our group nodes into a scene's compositor, just before its output, and takes them out again.

A step's group takes the picture at its first input and gives it at its first output.
"""

from collections.abc import Iterator
from typing import Any, cast

import bpy
from bpy.types import NodeTree, Scene

from .. import compat
from ..errors import FireMaterialsError
from . import notes, settings, stamps
from .stamps import Field, Record
from .transaction import assign, created, on_failure

STEPS = ("haze", "glow", "burn")
"""In the order that the picture passes through them."""

_SWITCHES = [settings.Setting("render", "use_compositing", "compositing")]
if compat.COMPOSITOR_IS_EMBEDDED:
    _SWITCHES.append(settings.Setting("id_data", "use_nodes", "the compositor's nodes"))
_RENDER_LAYERS = "CompositorNodeRLayers"
_GAP = 260


class StepNode(Record):
    """Our nodes in a compositor, and those that write a step's pass in a material."""

    step = Field[str | None](None, "The step that it is", key="stage")
    serves = Field[str | None](None, "The step that it feeds, and goes with")
    scaffold = Field(False, "It was added to give the tree an input or an output")


class PreparedTree(Record):
    """A compositor tree that has our steps."""

    is_new = Field(False, "The scene had none before")
    nodes = Field[int | None](None, "Its number of nodes before the first step. More mean that the user built on it")
    socket = Field[str | None](None, "The output socket that it was given")
    fed = Field(False, "Its output was not linked before")


def _tree(scene: Scene) -> NodeTree:
    """For a scene that is known to have one."""
    return cast(NodeTree, compat.compositor_tree(scene))


def find(scene: Scene, step: str) -> Any:
    """A step's node, or None. Of a node and the user's copies of it, the one that reaches the output."""
    tree = compat.compositor_tree(scene)
    marked = [node for node in tree.nodes if StepNode(node).step == step] if tree else []
    if len(marked) > 1:
        return next((node for node in _upstream(_output(_tree(scene))) if node in marked), marked[0])
    return marked[0] if marked else None


def render_layers(scene: Scene) -> list[Any]:
    """The Render Layers nodes that feed the output, nearest first."""
    tree = compat.compositor_tree(scene)
    return [node for node in (_upstream(_output(tree)) if tree else ()) if node.bl_idname == _RENDER_LAYERS]


def insert(scene: Scene, step: str, group: NodeTree) -> None:
    """Adds a step that the scene lacks, inside a transaction."""
    _prepare(scene)
    tree = _tree(scene)
    if (dead := find(scene, step)) and dead.node_tree is None:
        tree.nodes.remove(dead)
    output = _output(tree)
    live = list(_upstream(output))
    later = (find(scene, name) for name in STEPS[STEPS.index(step) + 1 :])
    follower = next((node for node in later if node in live and node.inputs[0].is_linked), output)
    feed = follower.inputs[0].links[0]
    source, muted = feed.from_socket, feed.is_muted
    # A Viewer of the final picture goes on showing it, as does the viewport, which follows the Viewer.
    readers = [
        link.to_socket
        for link in source.links
        if link == feed or (follower == output and link.to_node.bl_idname == "CompositorNodeViewer")
    ]
    place = output.location_absolute
    node = _new_node(tree, "CompositorNodeGroup", place.x - _GAP * (len(STEPS) - STEPS.index(step)), place.y)
    node.node_tree, node.width, node.name = group, 190, group.name
    StepNode(node).step = step
    connect(source, node.inputs[0], muted=muted)
    for reader in readers:
        connect(node.outputs[0], reader)


def add_helper(scene: Scene, step: str, idname: str) -> Any:
    """A node beside a step's own that goes when the step does."""
    place = find(scene, step).location_absolute
    node = _new_node(_tree(scene), idname, place.x - _GAP - 60, place.y)
    StepNode(node).serves = step
    return node


def helpers(scene: Scene, step: str) -> list[Any]:
    tree = compat.compositor_tree(scene)
    return [node for node in tree.nodes if StepNode(node).serves == step] if tree else []


def connect(source: Any, target: Any, *, muted: bool = False) -> None:
    """Links two sockets, and records what the target read before."""
    links = target.id_data.links
    before = [(link.from_socket, link.is_muted) for link in target.links]

    def undo() -> None:
        for link in target.links:
            links.remove(link)
        for socket, was_muted in before:
            links.new(socket, target).is_muted = was_muted

    links.new(source, target).is_muted = muted
    on_failure(undo)


def remove(scene: Scene, step: str) -> None:
    """Closes the gap that a step leaves. With the last one goes all that was made for them. It cannot be undone."""
    tree = compat.compositor_tree(scene)
    if tree is None:
        return
    if node := find(scene, step):
        readers = [link.to_socket for link in node.outputs[0].links] if node.outputs else []
        feeds = [(link.from_socket, link.is_muted) for link in node.inputs[0].links] if node.inputs else []
        tree.nodes.remove(node)
        for source, muted in feeds:
            for reader in readers:
                # Blender 4.5 links nothing to a node whose group was deleted.
                if link := tree.links.new(source, reader):
                    link.is_muted = muted
    for helper in helpers(scene, step):
        if not any(socket.is_linked for socket in helper.outputs):
            tree.nodes.remove(helper)
    if PreparedTree(tree).nodes is not None and not any(find(scene, name) for name in STEPS):
        _restore(scene, tree)


def _output(tree: NodeTree) -> Any:
    outputs = [node for node in tree.nodes if node.bl_idname == compat.COMPOSITOR_OUTPUT]
    # 4.5 does not tell Python which Composite node is in use. It is the last one clicked, or else the first.
    outputs.sort(key=lambda node: not getattr(node, "is_active_output", node == tree.nodes.active))
    return outputs[0] if outputs else None


def _upstream(start: Any) -> Iterator[Any]:
    """Nearest first."""
    found = [start] if start else []
    for node in found:
        yield node
        for socket in node.inputs:
            found += [link.from_node for link in socket.links if link.from_node not in found]


def _new_node(tree: NodeTree, idname: str, x: float, y: float) -> Any:
    """At this place or the first free one below it. The user's nodes never move."""
    places = [(node.location_absolute, node.width) for node in tree.nodes if node.type != "FRAME"]
    while any(-240 < x - at.x < width + 10 and abs(y - at.y) < _GAP for at, width in places):
        y -= 60
    node = tree.nodes.new(idname)
    on_failure(lambda: tree.nodes.remove(node))
    node.location, node.select = (x, y), False
    return node


def _prepare(scene: Scene) -> None:
    """Gives the scene a running compositor whose output is fed. The tree's stamp records what that took."""
    tree = compat.compositor_tree(scene)
    if not scene.is_editable or (tree and not tree.is_editable):
        raise FireMaterialsError("The scene's compositor is linked from another file. Make it local first.")
    images = set(bpy.data.images)
    for switch in _SWITCHES:
        settings.raise_to(scene, switch, True)
    is_new = tree is None
    if is_new and not compat.COMPOSITOR_IS_EMBEDDED:
        assign(
            scene,
            "compositing_node_group",
            created(cast(NodeTree, bpy.data.node_groups.new("Compositor", "CompositorNodeTree"))),
        )
        notes.tell("Gave the scene a compositor tree.")
    tree = _tree(scene)
    if is_new:
        # 4.5 fills a new tree with nodes, and makes an image for the Viewer among them.
        tree.nodes.clear()
        bpy.data.batch_remove(set(bpy.data.images) - images)
    is_first = PreparedTree(tree).nodes is None
    if is_first:
        PreparedTree(tree).is_new = is_new
    _feed_output(scene, tree, is_new)
    if is_first:
        PreparedTree(tree).nodes = len(tree.nodes)
    editor = scene.sequence_editor
    if scene.render.use_sequencer and editor and any(strip.type != "SOUND" for strip in editor.strips):
        notes.tell("This scene renders its sequencer strips, which bypass the compositor.")


def _feed_output(scene: Scene, tree: NodeTree, is_new: bool) -> None:
    def scaffold(idname: str, x: float) -> Any:
        if is_new:
            # These outlive a failure or a removal in 4.5, as the tree does.
            node = tree.nodes.new(idname)
            node.location = (x, 0)
            return node
        node = _new_node(tree, idname, x, 0)
        StepNode(node).scaffold = True
        return node

    items = tree.interface.items_tree
    if not compat.COMPOSITOR_IS_EMBEDDED and not any(getattr(item, "in_out", "") == "OUTPUT" for item in items):
        socket = tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")  # type: ignore[arg-type]
        on_failure(lambda: tree.interface.remove(socket))
        PreparedTree(tree).socket = socket.identifier
    output = _output(tree) or scaffold(compat.COMPOSITOR_OUTPUT, 2.5 * _GAP)
    if not output.inputs[0].is_linked:
        layers = next((node for node in tree.nodes if node.bl_idname == _RENDER_LAYERS), None)
        if layers is None:
            layers = scaffold(_RENDER_LAYERS, output.location_absolute.x - (len(STEPS) + 2.5) * _GAP)
            layers.scene = scene
        if is_new:
            tree.links.new(layers.outputs[0], output.inputs[0])
        else:
            connect(layers.outputs[0], output.inputs[0])
            PreparedTree(tree).fed = True


def _restore(scene: Scene, tree: NodeTree) -> None:
    """Undoes `_prepare`, unless the user has since built on what it made."""
    made = PreparedTree(tree)
    built_on, is_new, was_fed, socket = len(tree.nodes) > (made.nodes or 0), made.is_new, made.fed, made.socket
    stamps.erase(tree)
    for switch in _SWITCHES:
        was_on = switch.value(scene)
        settings.restore(scene, switch)
        if built_on:
            setattr(switch.owner(scene), switch.name, was_on)
    scaffolding = [node for node in tree.nodes if StepNode(node).scaffold]
    for node in scaffolding:
        stamps.erase(node)
    if built_on:
        return
    if is_new:
        if not compat.COMPOSITOR_IS_EMBEDDED:
            bpy.data.node_groups.remove(tree)
        return
    if was_fed and (output := _output(tree)):
        for link in output.inputs[0].links:
            tree.links.remove(link)
    for node in scaffolding:
        tree.nodes.remove(node)
    for item in list(tree.interface.items_tree):
        if item.item_type == "SOCKET" and item.identifier == socket:
            tree.interface.remove(item)
