"""The screen burn for a game: a filter over its picture."""

from typing import TYPE_CHECKING, Any

import bpy

from ...core.controls import Ramp
from ...core.portable import ScreenFilter
from ...errors import FireMaterialsError
from ...scene import hand_edits, parts
from ...scene.slots import RampSlot
from . import graphs
from .images import GRID

if TYPE_CHECKING:
    from .effect import ScreenBurn


def of(burn: "ScreenBurn") -> ScreenFilter:
    values, node = burn.values(), burn.node
    if node and node.inputs["Mask Input"].is_linked and values["start"] == "mask" and not values["mask"]:
        raise FireMaterialsError("A live shader cannot follow a link into Mask Input. Give the burn a mask image.")
    moving = [name for name in graphs.IMAGES if values[name] and not _is_still(values[name])]
    for name in set(moving) - {"reveal"}:
        raise FireMaterialsError(f"A live shader needs a still image for {name}.")
    is_left_out = bool(moving or (node and node.inputs["Reveal Input"].is_linked))
    still = values | dict.fromkeys(moving)
    slots = {name: burn.slot(c) for name, c in burn.controls.declared.items() if isinstance(c, Ramp)}
    return ScreenFilter(
        name=burn.name,
        controls=burn.controls,
        values=still,
        ramps={name: slot.node.color_ramp for name, slot in slots.items() if isinstance(slot, RampSlot)},
        left_out=(),
        notes=["Not exported: the revealed movie, scene or link. The background shows instead."] * is_left_out,
        hand_edits=lambda: _hand_edits(burn),
        graph=graphs.wiring(*graphs.groups(still, in_blender=False)),
        grid=GRID,
    )


def _is_still(source: Any) -> bool:
    return isinstance(source, bpy.types.Image) and source.source not in ("MOVIE", "SEQUENCE")


def _hand_edits(burn: "ScreenBurn") -> hand_edits.Verdict:
    images = {name: parts.user_image(burn.carrier, name) for name in graphs.IMAGES}
    front, finish = graphs.groups(burn.values())
    whole = graphs.wiring(front, finish)
    return hand_edits.verdict(burn.carrier, lambda builder: builder.group(whole, "CompositorNodeTree"), front, images)
