"""Tells whether an effect's nodes still are what their graph says, by building the graph afresh and comparing."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from bpy.types import Image, NodeTree

from ..graph.groups import Graph
from . import parts
from .fingerprints import Results
from .transaction import scratch


class Verdict(NamedTuple):
    is_edited: bool
    notes: tuple[str, ...] = ()


class _FreshBuilder(parts.Builder):
    """Takes no group from the file, since the user may have edited that one."""

    def __init__(self, images: Mapping[str, Image | None]) -> None:
        super().__init__(images)
        self.made: dict[Graph, NodeTree] = {}

    def group(self, graph: Graph, tree_type: str) -> NodeTree:
        if graph not in self.made:
            self.made[graph] = self._new_group(graph, tree_type)
        return self.made[graph]


def verdict(
    tree: NodeTree, build: Callable[[parts.Builder], NodeTree], controls: Graph, images: Mapping[str, Any]
) -> Verdict:
    """`build` makes what `tree` should be. The values of the inputs of `controls` are no edits.

    Groups of another release have nothing to be compared with, so they are only checked for rewiring.
    """
    groups = list(_groups_in(tree))
    with scratch():
        builder = _FreshBuilder(images)
        fresh = build(builder)
        current = {None, *(parts.key_of(graph, tree.bl_idname) for graph in builder.made)}
        is_other_release = any(parts.Part(group).key not in current for group in groups)
        results = Results({port.label for port in controls.ports if port.settings}, opens_groups=not is_other_release)
        differs = results.of_tree(tree, top=True) != results.of_tree(fresh, top=True)
    if differs or not is_other_release:
        return Verdict(differs)
    if any(group is None or parts.is_rewired(group, parts.Part(group)) for group in groups):
        return Verdict(True)
    return Verdict(False, ("Its node groups are from another release. The export follows this release's.",))


def _groups_in(tree: NodeTree) -> Iterator[NodeTree | None]:
    """At any depth. None stands for a deleted one."""
    nodes: Any = tree.nodes
    for group in {node.node_tree for node in nodes if node.type == "GROUP"}:
        yield group
        yield from _groups_in(group) if group else ()
