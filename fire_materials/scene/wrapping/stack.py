"""The layers inside one material. Any change takes them all out and puts them back in order."""

from collections.abc import Iterator, Mapping
from typing import Any

from bpy.types import Material, NodeTree

from ... import compat
from ...graph.groups import label_of
from .. import animation
from ..stamps import Stamp
from ..transaction import on_failure
from . import checksums, held_values, kinds, outputs
from .channels import CHANNELS, Reading
from .marks import EEVEE_SHADER, SETTINGS, SHIFT, Feeds, LayerGroup, LayerNode, add_node, is_ours
from .reader import Reader

_STEP, _ROW = 260, 560
_CHANNEL_OF = {label_of(name): name for name in CHANNELS}

Layers = Mapping[str, Any]
"""Node groups by the name of their kind."""


def layer_nodes(material: Material | None) -> list[Any]:
    nodes = compat.nodes_of(material.node_tree if material else None)
    return [node for node in nodes if node.type == "GROUP" and LayerGroup(node.node_tree).kind]


def layers_of(material: Material | None) -> dict[str, Any]:
    return {str(LayerGroup(node.node_tree).kind): node.node_tree for node in layer_nodes(material)}


def is_stale(material: Material) -> bool:
    """Whether the user has rewired the material since its inputs were read."""
    read_at = {LayerNode(node).wiring for node in layer_nodes(material)}
    return bool(read_at) and read_at != {checksums.of_wiring(compat.tree_of(material))}


def is_broken(material: Material) -> bool:
    """Whether the user has deleted the node group of one of its layers, which leaves it black."""
    return bool(material.node_tree and _deleted_layers(material.node_tree))


def _deleted_layers(tree: NodeTree) -> list[Any]:
    """Our other groups in a material, such as a card's billboard, have a role."""
    empty = (node for node in compat.nodes_of(tree) if node.type == "GROUP" and node.node_tree is None)
    return [node for node in empty if is_ours(node) and not Stamp(node).role]


def restack(material: Material, layers: Layers) -> None:
    before = layers_of(material)
    on_failure(lambda: restack(material, before))
    if before or is_broken(material):
        _strip(compat.tree_of(material))
    ordered = [layers[name] for name in sorted(layers, key=lambda name: kinds.named(name).place)]
    _set_settings(material, {k: v for layer in ordered for k, v in LayerGroup(layer).material.items()})
    if ordered:
        _build(material, ordered)


def _set_settings(material: Material, wanted: Mapping[str, Any]) -> None:
    for name, entry in material.get(SETTINGS, {}).items():
        if getattr(material, name) == entry["set"]:
            setattr(material, name, entry["was"])
    material.pop(SETTINGS, None)
    if wanted:
        material[SETTINGS] = {name: {"was": getattr(material, name), "set": value} for name, value in wanted.items()}
        for name, value in wanted.items():
            setattr(material, name, value)


def _strip(tree: NodeTree) -> None:
    held_values.release(tree)
    feeds = Feeds(tree)
    fed = (socket for socket, link in feeds.links.items() if is_ours(link.from_node) and not is_ours(socket.node))
    mended = [(link.from_socket, socket) for socket in fed if (link := feeds.link(socket))]
    mended += [*_lost_links(tree, feeds), *outputs.hand_back(feeds)]
    for node in list(compat.nodes_of(tree)):
        if is_ours(node):
            tree.nodes.remove(node)
        elif SHIFT in node:
            node.location.x -= node.pop(SHIFT)
    for source, socket in mended:
        tree.links.new(source, socket)  # type: ignore[arg-type]
    animation.drop_if_empty(tree)


def _lost_links(tree: NodeTree, feeds: Feeds) -> Iterator[tuple[Any, Any]]:
    """A deleted group takes its node's links along. One that stood in front of the user's output knows them."""
    for node in _deleted_layers(tree):
        for name, entry in LayerNode(node).bypass.items():
            source, output = tree.nodes.get(entry["from"]), tree.nodes.get(entry["to"])
            if source and output and not is_ours(output) and feeds.link(output.inputs[name]) is None:
                yield from ((out, output.inputs[name]) for out in source.outputs if out.identifier == entry["socket"])


def _build(material: Material, layers: list[NodeTree]) -> None:
    tree = compat.tree_of(material)
    wiring = checksums.of_wiring(tree)
    sockets = [item for layer in layers for item in layer.interface.items_tree]
    wanted = {_CHANNEL_OF[item.name] for item in sockets if item.in_out == "INPUT"}
    # Where its own shader still shows, that shows most edits without any help.
    is_replaced = any(map(_replaces_shading, layers))
    reader = Reader(material, wanted, live=wanted if is_replaced else {"color"})
    shown = outputs.in_use(tree)
    readings = {output: reader.material(output) for output in dict.fromkeys(shown.values())}
    theirs = [node for node in compat.nodes_of(tree) if node not in reader.added and node.type != "FRAME"]
    left = max((node.location_absolute.x + node.width for node in theirs), default=0.0) + 80
    top = next((output.location_absolute.y for output in readings if output), 0.0)
    for row, node in enumerate(reader.added):
        node.location = (left, top + 50 * (len(reader.added) - row))
    active = next((output for output in outputs.theirs(tree) if output.is_active_output), None)
    outputs.give_way(tree)
    differs = any(item.name == EEVEE_SHADER for item in sockets)
    chains: dict[object, dict[str, Any]] = {}
    for row, (engine, output) in enumerate(shown.items()):
        is_eevee = differs and engine == "EEVEE"
        if (output, is_eevee) not in chains:
            corner = (left + _STEP, top - _ROW * row)
            chains[output, is_eevee] = _chain(reader, layers, readings[output], corner, wiring, is_eevee=is_eevee)
        # Fog has no surface for layers to lie on.
        changed = chains[output, is_eevee] if "shader" in readings[output] else {}
        place = (left + _STEP * (len(layers) + 1), top - (_ROW if len(chains) > 1 else 170) * row)
        if active:
            outputs.add(reader.feeds, engine, output, changed, place)
    if active and not active.is_active_output:
        active.is_active_output = True


def _replaces_shading(layer: NodeTree) -> bool:
    return kinds.named(str(LayerGroup(layer).kind)).replaces_shading


def _chain(
    reader: Reader,
    layers: list[NodeTree],
    reading: Reading,
    corner: tuple[float, float],
    wiring: str,
    *,
    is_eevee: bool,
) -> dict[str, Any]:
    """Adds the layers' nodes in a row. Returns what they give the output, by the name of its socket."""
    changed = {}
    for column, layer in enumerate(layers):
        node = add_node(
            reader.tree, "ShaderNodeGroup", node_tree=layer, location=(corner[0] + column * _STEP, corner[1])
        )
        LayerNode(node).wiring = wiring
        for socket in node.inputs:
            if _CHANNEL_OF[socket.name] in reading:
                reader.feed(socket, reading[_CHANNEL_OF[socket.name]])
        reading = reading | {_CHANNEL_OF[socket.name]: socket for socket in node.outputs if socket.name != EEVEE_SHADER}
        if is_eevee and EEVEE_SHADER in node.outputs:
            reading["shader"] = node.outputs[EEVEE_SHADER]
        if _replaces_shading(layer):
            reading["plain"] = 0.0
        # Cycles runs whatever feeds this socket three times, for bump. So it is fed only to move the mesh.
        if "displacement_method" in LayerGroup(layer).material:
            changed["Displacement"] = reading["displacement"]
    return changed | {"Surface": reading["shader"]}
