"""Tidies a generated tree. Nodes stand in columns inside their frames, and frames in columns by the same rule.

Blender measures nodes only when it draws them, so heights are estimated.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from bpy.types import NodeTree

_ROW = 22
_COLLAPSED_HEIGHT = 50
_NODE_GAPS, _FRAME_GAPS = (50, 25), (220, 160)
_FRAME_LABEL_SIZE = 32
_MATHS = ("ShaderNodeMath", "ShaderNodeVectorMath")
_BUTTON_ROWS = {
    "CompositorNodeImage": 4,
    "GeometryNodeSampleIndex": 4,
    "NodeGroupInput": 0,
    "ShaderNodeCombineXYZ": 0,
    "ShaderNodeMapRange": 4,
    "ShaderNodeMix": 4,
    "ShaderNodeNormalMap": 5,
    "ShaderNodeSeparateXYZ": 0,
    "ShaderNodeTexImage": 8,
    "ShaderNodeTexNoise": 4,
    "ShaderNodeValToRGB": 7,
    "ShaderNodeVectorTransform": 4,
}


@dataclass(eq=False)
class _Box:
    """A node or a frame. `y` grows downward."""

    width: float
    height: float
    x: float = 0
    y: float = 0
    feeds: list["_Box"] = field(default_factory=list)


def arrange(tree: NodeTree, blocks: list[tuple[str, list[Any]]], links: list[tuple[Any, Any]]) -> None:
    """`blocks` are labelled runs of nodes, each node after those that feed it."""
    used = {socket for link in links for socket in link}
    pairs = [(source.node, target.node) for source, target in links]
    linked_inputs = Counter(target for _, target in pairs)
    frames = [_Box(0, 0) for _ in blocks]
    frame_of = {node: frame for frame, (_, nodes) in zip(frames, blocks, strict=True) for node in nodes}
    collapsed = {node for node in frame_of if _says_all_in_its_title(node, linked_inputs[node])}
    boxes = {node: _Box(node.width, _COLLAPSED_HEIGHT if node in collapsed else _fold(node, used)) for node in frame_of}
    for source, target in pairs:
        level = boxes if frame_of[source] is frame_of[target] else frame_of
        level[source].feeds.append(level[target])
    for frame, (label, nodes) in zip(frames, blocks, strict=True):
        frame.width, frame.height = _place([boxes[node] for node in nodes], *_NODE_GAPS)
        if label:
            _enclose(tree, nodes, label)
    width, height = _place(frames, *_FRAME_GAPS)
    places = {
        node: (frame.x + boxes[node].x - width / 2, height / 2 - frame.y - boxes[node].y)
        for node, frame in frame_of.items()
    }
    # Unlike an assignment, foreach_set does not update the tree for every node.
    nodes = list(tree.nodes)
    tree.nodes.foreach_set("location", [part for node in nodes for part in places.get(node, (0, 0))])
    tree.nodes.foreach_set("hide", [node in collapsed for node in nodes])
    tree.nodes.foreach_set("select", [False] * len(nodes))


def _enclose(tree: NodeTree, nodes: list[Any], label: str) -> None:
    frame = tree.nodes.new("NodeFrame")
    frame.label, frame.label_size = label, _FRAME_LABEL_SIZE  # type: ignore[attr-defined]
    for node in nodes:
        node.parent = frame


def _place(boxes: list[_Box], gap_x: float, gap_y: float) -> tuple[float, float]:
    """Each box stands as far right as it can, level with what it feeds. Returns the size of the whole."""
    columns: dict[int, list[_Box]] = defaultdict(list)
    depths: dict[_Box, int] = {}
    for box in reversed(boxes):
        depths[box] = max((depths[other] + 1 for other in box.feeds), default=0)
        columns[depths[box]].insert(0, box)
    right = 0.0
    for column in (columns[depth] for depth in range(len(columns))):
        for box in column:
            middles = [other.y + other.height / 2 for other in box.feeds] or [0]
            box.x, box.y = right - box.width, sum(middles) / len(middles) - box.height / 2
        _spread(column, gap_y)
        right = min(box.x for box in column) - gap_x
    left, top = right + gap_x, min((box.y for box in boxes), default=0)
    for box in boxes:
        box.x, box.y = box.x - left, box.y - top
    return -left, max((box.y + box.height for box in boxes), default=0)


def _spread(column: list[_Box], gap: float) -> None:
    """Pushes a column's boxes apart, and keeps their mean height."""
    column.sort(key=lambda box: round(box.y + box.height / 2))
    floor, moved = float("-inf"), 0.0
    for box in column:
        push = max(floor - box.y, 0)
        box.y, moved = box.y + push, moved + push
        floor = box.y + box.height + gap
    for box in column:
        box.y -= moved / len(column)


def _says_all_in_its_title(node: Any, linked_inputs: int) -> bool:
    """Maths with no number or clamp to read."""
    if node.bl_idname not in _MATHS or getattr(node, "use_clamp", False):
        return False
    return linked_inputs == sum(socket.enabled for socket in node.inputs)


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
