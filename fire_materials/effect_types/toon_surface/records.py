"""Where the drivers that change from frame to frame live: an empty node group that the scene points to.

On the scene itself they would close a cycle, since a fire's light reads the frame rate.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy
from bpy.types import NodeTree, Scene

from ...scene import animation, drivers, migrations, parts
from ...scene.stamps import Field, Record
from ...scene.transaction import assign_custom, on_success, python_value
from .rays import RECORDS, ROW, Listing, strength_cell


class LightsGroup(Record):
    """The node group through which a toon surface reads its listed lights."""

    lights = Field("", "The kinds and numbers of the file's lights when they were listed")
    listing = Field("", "The list's key among the scene's records")


def _tick(key: str) -> str:
    return f'["{RECORDS}"]["{key}"]["tick"]'


def create(scene: Scene, listing: Listing, watched: Sequence[drivers.Source]) -> NodeTree:
    """Cycles reads attributes again only if the scene has changed, so the scene follows the frame and `watched`."""
    record = parts.new_tree(".Toon Light Record", "ShaderNodeTree")
    for number in range(len(listing.kinds)):
        record[str(strength_cell(number)[0])] = [0.0] * ROW
    if scene.get(RECORDS):
        on_success(sweep)
    if replaced := find(scene, listing.key):
        on_success(lambda: _delete(replaced))
    drivers.clear(scene, [_tick(listing.key)])
    others = python_value(scene.get(RECORDS)) or {"format": migrations.FORMAT}
    assign_custom(scene, RECORDS, others | {listing.key: {"record": record, "tick": 0.0}})
    sources = {f"w{number}": source for number, source in enumerate(watched)}
    drivers.drive(scene, _tick(listing.key), "+".join(["frame", *sources]), sources)
    return record


def find(scene: Scene, key: str) -> NodeTree | None:
    return scene.get(RECORDS, {}).get(key, {}).get("record")


def sweep() -> None:
    """Takes out of the scenes each record that no toon surface reads."""
    scenes: list[Any] = [scene for scene in bpy.data.scenes if scene.is_editable and scene.get(RECORDS)]
    if not scenes:
        return
    parts.delete_unused()
    read = {LightsGroup(tree).listing for tree in bpy.data.node_groups if tree.is_editable}
    for scene in scenes:
        for key in set(scene[RECORDS]) - read - {"format"}:
            _forget(scene, key)
    parts.sweep()


def _forget(scene: Scene, key: str) -> None:
    scene.driver_remove(_tick(key))
    animation.drop_if_empty(scene)
    record = find(scene, key)
    del scene[RECORDS][key]
    if list(scene[RECORDS]) == ["format"]:
        del scene[RECORDS]
    _delete(record)


def _delete(record: Any) -> None:
    """Unless a copy of the scene has it. Blender 5 counts a hidden user of what a file from 4.5 points to."""
    keys = ((scene, key) for scene in bpy.data.scenes for key in set(scene.get(RECORDS, ())) - {"format"})
    if record is not None and all(find(scene, key) != record for scene, key in keys):
        with suppress(ReferenceError):
            bpy.data.node_groups.remove(record)
