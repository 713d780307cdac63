"""The material that a flame with auto detail wears far from the camera.

A shader cannot skip texture reads in EEVEE, so the modifier swaps in this background-level copy, by
which point the extra layers have faded to nothing. Drivers keep it equal to the flame's own material.
"""

from typing import Any

from bpy.types import Material

from ...elements.cards import billboard
from ...elements.cards.drawing import ON_CARDS, ON_HULL
from ...elements.fires.material import FireMaterial
from ...scene import drivers, parts
from . import shader
from .controls import FlameControls

_BACKGROUND = {"detail": "background"}


def create(near: FireMaterial) -> Material:
    far = FireMaterial(parts.copy_as_part(near.data))
    assert near.controls_node and far.controls_node
    far.data.name = f"{near.data.name} Far"
    far.data.node_tree.animation_data_clear()
    drawing = ON_CARDS if billboard.node_of(near.data) else ON_HULL
    far.rebuild(FlameControls, shader.graph("background", drawing, skin=False), _BACKGROUND)
    for socket in far.controls_node.inputs:
        if not socket.is_linked:
            _follow(socket, "default_value", near, f'{near.controls_node.path_from_id()}.inputs["{socket.name}"]')
    for index, stop in enumerate(far.ramp.color_ramp.elements if far.ramp else ()):
        for name in ("position", "color"):
            _follow(stop, name, near, f"{near.ramp_path().removeprefix('node_tree.')}.elements[{index}]")
    return far.data


def _follow(owner: Any, name: str, near: FireMaterial, path: str) -> None:
    value = getattr(owner, name)
    for index in range(len(value)) if hasattr(value, "__len__") else [-1]:
        source = drivers.Source(near.data, f"node_tree.{path}.{name}" + (f"[{index}]" if index >= 0 else ""))
        drivers.drive(owner, name, "value", {"value": source}, index)


def is_stale(far: Material, near: FireMaterial) -> bool:
    """Drivers cannot follow a stop that was added or deleted, or a change of interpolation."""
    ramps = [material.ramp.color_ramp for material in (FireMaterial(far), near) if material.ramp]
    return len({(len(ramp.elements), ramp.interpolation) for ramp in ramps}) > 1
