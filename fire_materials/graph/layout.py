"""Tidies a generated tree: frames from left to right, and columns by depth inside each.

Blender measures nodes only when it draws them, so heights are estimated.
"""

from collections import defaultdict
from typing import Any

_ROW = 22
_GAP_X, _GAP_Y, _BLOCK_GAP = 50, 30, 70
_BUTTON_ROWS = {
    "ShaderNodeValToRGB": 7,
    "ShaderNodeTexImage": 8,
    "ShaderNodeMapRange": 4,
    "ShaderNodeMix": 4,
    "ShaderNodeVectorTransform": 4,
    "NodeGroupInput": 0,
    "ShaderNodeSeparateXYZ": 0,
    "ShaderNodeCombineXYZ": 0,
}


def arrange(tree: Any, blocks: list[tuple[str, list[Any]]], links: list[tuple[Any, Any]]) -> None:
    """`blocks` are labelled runs of nodes, each node after those that feed it."""
    consumers = defaultdict(list)
    for source, target in links:
        consumers[source.node].append(target.node)
    used = {socket for link in links for socket in link}
    places = {}
    left = 0.0
    for label, nodes in blocks:
        frame = tree.nodes.new("NodeFrame") if label else None
        if frame:
            frame.label = label
        for column in _columns(nodes, consumers):
            heights = [_fold(node, used) + _GAP_Y for node in column]
            top = sum(heights) / 2
            for node, height in zip(column, heights, strict=True):
                if frame:
                    node.parent = frame
                places[node] = (left, top)
                top -= height
            left += max(node.width for node in column) + _GAP_X
        left += _BLOCK_GAP
    # Unlike an assignment, foreach_set does not update the tree for every node.
    tree.nodes.foreach_set("location", [part for node in tree.nodes for part in places.get(node, (0, 0))])
    tree.nodes.foreach_set("select", [False] * len(tree.nodes))


def _columns(nodes: list[Any], consumers: dict[Any, list[Any]]) -> list[list[Any]]:
    """Each node stands as far right as it can, beside what it feeds."""
    columns: dict[int, list[Any]] = defaultdict(list)
    depths: dict[Any, int] = {}
    for node in reversed(nodes):
        depths[node] = max((depths[other] + 1 for other in consumers[node] if other in depths), default=0)
        columns[depths[node]].insert(0, node)
    return [columns[depth] for depth in sorted(columns, reverse=True)]


def _fold(node: Any, used: set[Any]) -> float:
    """Hides the idle outputs of a long source node, and returns the node's height."""
    outputs = [socket for socket in node.outputs if socket.enabled]
    if len(outputs) > 3 and not node.inputs:
        for socket in outputs:
            if socket not in used:
                socket.hide = True
        outputs = [socket for socket in outputs if socket in used]
    rows = 2 + len(outputs) + _BUTTON_ROWS.get(node.bl_idname, 2)
    for socket in node.inputs:
        if socket.enabled:
            rows += 4 if socket.type in ("VECTOR", "ROTATION") and socket not in used else 1
    return rows * _ROW
