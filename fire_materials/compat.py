"""Every difference between Blender 4.5 and 5.2, and what their type stubs get wrong."""

import atexit
import struct
import sys
from typing import Any, NamedTuple, cast

import bpy
from bpy.types import Context, Image, Material, NodeTree, Scene, Strip

MAJOR = bpy.app.version[0]
IS_5 = MAJOR >= 5
_WORD = 2**32

EEVEE = "BLENDER_EEVEE" if IS_5 else "BLENDER_EEVEE_NEXT"
ENGINE_TARGETS = {"CYCLES": "Cycles", "EEVEE": "EEVEE"}
"""What a Material Output can be for, and its label."""


def enable_nodes(data: Any) -> NodeTree:
    """The node tree of a material or world."""
    if not IS_5:
        data.use_nodes = True
    return data.node_tree


def tree_of(material: Material) -> NodeTree:
    """For a material that is known to have nodes."""
    return cast(NodeTree, material.node_tree)


def nodes_of(tree: NodeTree | None) -> Any:
    """Its nodes, or none. Each kind has properties of its own, which bpy's type stubs do not know."""
    return () if tree is None else tree.nodes


def size_of(image: Image) -> tuple[int, int]:
    """bpy's type stubs take this for a bare array."""
    return tuple(cast(Any, image.size))


def has_nodes(material: Material) -> bool:
    return IS_5 or material.use_nodes


def paint_colors(scene: Scene) -> Any:
    """The unified settings of the image paint brush."""
    return (scene.tool_settings.image_paint if IS_5 else scene.tool_settings).unified_paint_settings


def modifier_input(modifier: Any, identifier: str) -> tuple[Any, str]:
    """The struct and the property path that hold an input of a geometry nodes modifier."""
    if IS_5:
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def set_file_format(image_settings: Any, file_format: str) -> None:
    if IS_5:
        image_settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    image_settings.file_format = file_format


class NodeMode(NamedTuple):
    """A choice on a compositor node: a property in 4.5, and a menu socket in 5.2."""

    sockets: dict[Any, Any]
    properties: dict[str, Any]


def node_mode(socket: str, item: str, name: str, identifier: str) -> NodeMode:
    """The socket and its item in 5.2, then the property and its value in 4.5."""
    return NodeMode({socket: item}, {}) if IS_5 else NodeMode({}, {name: identifier})


REPLACE_ALPHA = node_mode("Type", "Replace Alpha", "mode", "REPLACE_ALPHA")
MAP_UV_NEAREST = node_mode("Interpolation", "Nearest", "filter_type", "NEAREST")
BLUR = {
    False: node_mode("Type", "Gaussian", "filter_type", "GAUSS"),
    True: node_mode("Type", "Fast Gaussian", "filter_type", "FAST_GAUSS"),
}
"""By whether it is the fast one."""
MAP_UV_FILTERS = IS_5
"""Whether Map UV can read bilinearly and repeat."""
COMPOSITOR_OUTPUT = "NodeGroupOutput" if IS_5 else "CompositorNodeComposite"
COMPOSITOR_IS_EMBEDDED = not IS_5
"""In 4.5 the tree is part of the scene. It runs while `use_nodes` is on, and can never be deleted."""
STRIP_MODIFIERS = IS_5
SHADERS_HAVE_SCENE_TIME = IS_5
"""That node ignores time remapping. Unlike the attribute frame_current, it lets EEVEE leave the material alone
during playback."""


def compositor_tree(scene: Scene) -> NodeTree | None:
    """None where the scene has none."""
    return scene.compositing_node_group if IS_5 else scene.node_tree  # type: ignore[attr-defined]


def sequencer_scene(context: Context) -> Scene:
    """The scene whose strips the sequencer shows."""
    return (context.sequencer_scene if IS_5 else None) or context.scene  # type: ignore[return-value]


def strip_frames(strip: Strip) -> tuple[int, int]:
    """The first and the last frame that a strip shows."""
    first, after = (strip.left_handle, strip.right_handle) if IS_5 else (strip.frame_final_start, strip.frame_final_end)
    return first, after - 1


def object_random(name: str) -> float:
    """The Random that the Object Info node gives an object of this name, which Python cannot read."""
    seed = 0
    for (letter,) in struct.iter_unpack("b", name.encode()):
        seed = (seed * 37 + letter) % _WORD
    # The last round of Bob Jenkins' lookup3.
    words = [(0xDEADBEEF + 21 + part) % _WORD for part in (seed, 0, 0)]
    for step, turn in enumerate((14, 11, 25, 16, 4, 14, 24)):
        other = words[(step + 1) % 3]
        words[(step + 2) % 3] = ((words[(step + 2) % 3] ^ other) - (other << turn | other >> 32 - turn)) % _WORD
    return words[2] / (_WORD - 1)


def _release_bpy_at_exit() -> None:
    """The bpy 4.5 module hangs at exit while anything holds it, as typing's caches do through our classes.

    Python empties each module that is still alive at exit, so each is made to live as long as its globals.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{__package__}."):
            vars(module)["__itself__"] = module


if not IS_5 and not bpy.app.binary_path:
    atexit.register(_release_bpy_at_exit)
