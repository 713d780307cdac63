"""Keeps the listed lights' data up to date, with drivers.

The record is an empty node group that the scene points to. On the scene itself the drivers would close a cycle,
since a fire's light reads the frame rate.
"""

from collections.abc import Sequence
from math import pi
from typing import Any
from zlib import crc32

import bpy
from mathutils import Vector as Point

from ...scene import drivers, parts, stamps, units
from ...scene.drivers import Source
from ...scene.transaction import on_failure, when_settled
from . import lamps
from .lamps import Lamp
from .rays import PLACES_RECORDED, PRESENT, RECORDS, ROW, Listing, strength_cell

_BOOKKEEPING = {"format", "frame"}
_TICK = f'["{RECORDS}"]["frame"]'


def listing_of(listed: Sequence[Lamp]) -> Listing:
    names = repr([(lamp.owner.name_full, lamp.light.name_full, _axis(lamp)) for lamp in listed])
    return Listing(f"{crc32(names.encode()):08x}", tuple(lamp.light.type for lamp in listed), units.metre())


def follow(tree: Any, scene: Any, listed: Sequence[Lamp]) -> None:
    """Gives a group made with `rays` its drivers, and the scene a record for it."""
    listing = listing_of(listed)
    tree[stamps.KEY].update({"lights": lamps.census(), "listing": listing.key if listed else ""})
    tree.animation_data_clear()
    _follow_sky(tree.nodes["Sky"], scene.world)
    record = _new_record(scene, listing) if listed else None
    for number, lamp in enumerate(listed):
        row, column = strength_cell(number)
        drivers.drive(record, f'["{row}"]', *_strength(lamp), column)
        strength, place, tint = (tree.nodes.get(f"{name} {number + 1}") for name in ("Strength", "Place", "Tint"))
        strength.outputs[0].default_value = lamp.power * sum(lamp.color) / _spread(lamp)
        for axis, now in enumerate((lamp.owner.matrix_world @ Point(_axis(lamp))).xyz):
            place.inputs[axis].default_value = now
            if number < PLACES_RECORDED:
                drivers.drive(record, f'["{row}"]', *_place(lamp, axis), axis)
            else:
                drivers.drive(place.inputs[axis], "default_value", *_place(lamp, axis))
            # Only a graph that tells lights apart has tints.
            if tint:
                _follow_tint(tint.inputs[axis], lamp, axis)


def _new_record(scene: Any, listing: Listing) -> Any:
    record = parts.part(bpy.data.node_groups.new(".Toon Light Record", "ShaderNodeTree"))
    for number in range(len(listing.kinds)):
        record[str(strength_cell(number)[0])] = [0.0] * ROW
    before = dict(scene.get(RECORDS, {}))
    on_failure(lambda: _keep(scene, before))
    scene[RECORDS] = before | {"format": stamps.FORMAT, "frame": 0.0, listing.key: record}
    if before:
        when_settled(sweep)
    # Cycles' persistent data reads attributes again only if the scene has changed.
    scene.driver_remove(_TICK)
    drivers.drive(scene, _TICK, "frame", {})
    return record


def is_current(tree: Any, scene: Any) -> bool:
    key = stamps.field(tree, "listing")
    return stamps.field(tree, "lights") == lamps.census() and (not key or key in scene.get(RECORDS, ()))


def sweep() -> None:
    """Takes out of the scenes each record that no toon surface reads."""
    scenes: list[Any] = [scene for scene in bpy.data.scenes if scene.is_editable and scene.get(RECORDS)]
    if not scenes:
        return
    parts.sweep()
    read = {*_BOOKKEEPING, *(stamps.field(tree, "listing") for tree in bpy.data.node_groups if tree.is_editable)}
    for scene in scenes:
        _keep(scene, {key: value for key, value in scene[RECORDS].items() if key in read and value is not None})
    parts.sweep()


def _keep(scene: Any, records: dict[str, Any]) -> None:
    if records.keys() - _BOOKKEEPING:
        scene[RECORDS] = records
        return
    scene.driver_remove(_TICK)
    del scene[RECORDS]
    animation = scene.animation_data
    if animation and not (animation.action or animation.drivers or animation.nla_tracks):
        scene.animation_data_clear()


def _axis(lamp: Lamp) -> tuple[float, ...]:
    """A sun's direction or a lamp's place, in its owner's space."""
    parts = (*lamp.offset.col[2].xyz, 0) if lamp.light.type == "SUN" else (*lamp.offset.translation, 1)
    return tuple(round(part, 5) + 0.0 for part in parts)


def _place(lamp: Lamp, axis: int) -> tuple[str, dict[str, Source]]:
    sources = {f"m{column}": Source(lamp.owner, f"matrix_world[{column}][{axis}]") for column in range(4)}
    return " + ".join(f"m{column} * {part:.5f}" for column, part in enumerate(_axis(lamp)) if part) or "0", sources


def _colors(lamp: Lamp) -> dict[str, Source]:
    return {name: Source(lamp.light, f"color[{index}]") for index, name in enumerate("rgb")}


def _strength(lamp: Lamp) -> tuple[str, dict[str, Source]]:
    sources = _colors(lamp) | {name: Source(lamp.light, name) for name in ("energy", "exposure")}
    # A deleted light's drivers read 0 for everything, and so it must count as out.
    sources |= {"hidden": Source(lamp.owner, "hide_render"), "exists": Source(lamp.owner, "matrix_world[3][3]")}
    power = "max(energy, 0) * pow(2, exposure) * exists * (1 - hidden)"
    return f"{power} * (r + g + b) / {_spread(lamp):.5f} + {PRESENT}", sources


def _spread(lamp: Lamp) -> float:
    """Divides its power, summed over three colours, to give the brightness of a white surface."""
    return 3 * (pi if lamp.light.type == "SUN" else 4 * pi * pi)


def _follow_tint(socket: Any, lamp: Lamp, axis: int) -> None:
    """A fire's stays as it is now, since its flicker would set a driver off. It only weighs lights that overlap."""
    if lamp.is_fire:
        socket.default_value = 3 * lamp.color[axis] / max(sum(lamp.color), 1e-6)
    else:
        drivers.drive(socket, "default_value", f"3 * {'rgb'[axis]} / max(r + g + b, 1e-6)", _colors(lamp))


def _follow_sky(node: Any, world: Any) -> None:
    """Only a sky of one colour can be followed."""
    for socket in node.inputs:
        socket.default_value = 0
    output = world and world.node_tree and world.node_tree.get_output_node("CYCLES")
    links = output.inputs["Surface"].links if output else ()
    if not links or links[0].from_node.type != "BACKGROUND":
        return
    color, strength = links[0].from_node.inputs[:2]
    if not (color.is_linked or strength.is_linked):
        tint, scale = (f"world.node_tree.{socket.path_from_id('default_value')}" for socket in (color, strength))
        for index in range(3):
            sources = {"color": Source(None, f"{tint}[{index}]"), "strength": Source(None, scale)}
            drivers.drive(node.inputs[index], "default_value", "color * strength", sources)
