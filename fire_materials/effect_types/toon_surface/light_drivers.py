"""Keeps the listed lights' data up to date, with drivers."""

from collections.abc import Iterator, Sequence
from math import pi
from typing import Any
from zlib import crc32

from bpy.types import NodeTree, Scene

from ... import compat
from ...scene import current, drivers, units
from ...scene.drivers import Source
from ...scene.transaction import assign
from . import lamps, records
from .lamps import Lamp
from .rays import PLACES_RECORDED, PRESENT, Listing, strength_cell
from .records import LightsGroup

Driver = tuple[str, dict[str, Source]]


def listing_of(listed: Sequence[Lamp]) -> Listing:
    named = [(lamp.owner.name_full, lamp.light.name_full, lamp.axis) for lamp in listed]
    key = crc32(repr((named, _sky_paths(current.scene()))).encode())
    return Listing(f"{key:08x}", tuple(lamp.kind for lamp in listed), units.metre())


def follow(tree: NodeTree, scene: Scene, listed: Sequence[Lamp]) -> None:
    """Gives a group made with `rays` its drivers, and the scene a record for it."""
    listing = listing_of(listed)
    LightsGroup(tree).update(lights=_state(scene), listing=listing.key if listed else "")
    drivers.clear(tree)
    _follow_sky(tree.nodes["Sky"], scene)
    record = records.create(scene, listing, list(_watched(listed))) if listed else None
    for number, lamp in enumerate(listed):
        row, column = strength_cell(number)
        drivers.drive(record, f'["{row}"]', *_strength(lamp), column)
        strength, place, tint = (
            compat.nodes_of(tree).get(f"{name} {number + 1}") for name in ("Strength", "Place", "Tint")
        )
        assign(strength.outputs[0], "default_value", lamp.power * sum(lamp.color) / _spread(lamp))
        for axis, now in enumerate(lamp.place):
            assign(place.inputs[axis], "default_value", now)
            if number < PLACES_RECORDED:
                drivers.drive(record, f'["{row}"]', *_place(lamp, axis), axis)
            else:
                drivers.drive(place.inputs[axis], "default_value", *_place(lamp, axis))
            # Only a graph that tells lights apart has tints.
            if tint:
                _follow_tint(tint.inputs[axis], lamp, axis)


def is_current(tree: NodeTree, scene: Scene) -> bool:
    if LightsGroup(tree).lights != _state(scene):
        return False
    if not (key := LightsGroup(tree).listing):
        return True
    if (record := records.find(scene, key)) is None:
        return False
    owners = {target.id for target in drivers.targets(record) if target.data_path == "hide_render"}
    return all(owner is not None and lamps.is_rendered(owner) for owner in owners)


def _state(scene: Scene) -> str:
    return f"{lamps.census()} {_sky_paths(scene)}"


def _watched(listed: Sequence[Lamp]) -> Iterator[Source]:
    """What may change between frames. Anything driven might read the scene, which would close a cycle."""
    for lamp in listed:
        if not any(item.constraints or lamps.is_driven(item) for item in lamp.movers()):
            yield Source(lamp.anchor, "matrix_world[3][3]")
        if not lamps.is_driven(lamp.light):
            yield Source(lamp.light, "energy")


def _place(lamp: Lamp, axis: int) -> Driver:
    sources = {f"m{column}": Source(lamp.anchor, f"matrix_world[{column}][{axis}]") for column in range(4)}
    *along, origin = lamp.axis
    offset = " + ".join(f"m{column} * {part:.5f}" for column, part in enumerate(along) if part) or "0"
    if height := lamp.height:
        sources["height"] = height.source()
        offset = f"({offset}) * height / {height.read()}"
    return f"{offset} + m3 * {origin}", sources


def _colors(lamp: Lamp) -> dict[str, Source]:
    return {name: Source(lamp.light, f"color[{index}]") for index, name in enumerate("rgb")}


def _strength(lamp: Lamp) -> Driver:
    sources = _colors(lamp) | {name: Source(lamp.light, name) for name in ("energy", "exposure")}
    # A deleted light's drivers read 0 for everything, and so it must count as out.
    sources |= {"hidden": Source(lamp.owner, "hide_render"), "exists": Source(lamp.owner, "matrix_world[3][3]")}
    power = "max(energy, 0) * pow(2, exposure) * exists * (1 - hidden)"
    return f"{power} * (r + g + b) / {_spread(lamp):.5f} + {PRESENT}", sources


def _spread(lamp: Lamp) -> float:
    """Divides its power, summed over three colours, to give the brightness of a white surface."""
    return 3 * (pi if lamp.kind == "SUN" else 4 * pi * pi)


def _follow_tint(socket: Any, lamp: Lamp, axis: int) -> None:
    """A fire's stays as it is now, since its flicker would set a driver off. It only weighs lights that overlap."""
    if lamp.is_fire:
        assign(socket, "default_value", 3 * lamp.color[axis] / max(sum(lamp.color), 1e-6))
    else:
        drivers.drive(socket, "default_value", f"3 * {'rgb'[axis]} / max(r + g + b, 1e-6)", _colors(lamp))


def _sky_paths(scene: Scene) -> list[str]:
    """To its colour and its strength. Only a sky of one colour can be followed."""
    tree = scene.world and scene.world.node_tree
    output = tree and tree.get_output_node("CYCLES")
    links = output.inputs["Surface"].links if output else ()
    sockets = links[0].from_node.inputs[:2] if links and links[0].from_node.type == "BACKGROUND" else ()
    if any(socket.is_linked for socket in sockets):
        return []
    return [f"world.node_tree.{socket.path_from_id('default_value')}" for socket in sockets]


def _follow_sky(node: Any, scene: Scene) -> None:
    paths = _sky_paths(scene)
    for index, socket in enumerate(node.inputs if paths else ()):
        sources = {"color": Source(None, f"{paths[0]}[{index}]"), "strength": Source(None, paths[1])}
        drivers.drive(socket, "default_value", "color * strength", sources)
