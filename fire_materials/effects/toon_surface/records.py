"""Where the drivers that change from frame to frame live: an empty node group that the scene points to.

On the scene itself they would close a cycle, since a fire's light reads the frame rate.
"""

from collections.abc import Sequence
from typing import Any

import bpy

from ...scene import drivers, parts, stamps
from ...scene.transaction import on_failure, when_settled
from .rays import RECORDS, ROW, Listing, strength_cell


def _tick(key: str) -> str:
    return f'["{RECORDS}"]["{key}"]["tick"]'


def create(scene: Any, listing: Listing, watched: Sequence[drivers.Source]) -> Any:
    """Cycles reads attributes again only if the scene has changed, so the scene follows the frame and `watched`."""
    record = parts.part(bpy.data.node_groups.new(".Toon Light Record", "ShaderNodeTree"))
    for number in range(len(listing.kinds)):
        record[str(strength_cell(number)[0])] = [0.0] * ROW
    if RECORDS in scene:
        when_settled(sweep)
    else:
        scene[RECORDS] = {"format": stamps.FORMAT}
    before = find(scene, listing.key)
    on_failure(lambda: scene[RECORDS][listing.key].update(record=before) if before else _forget(scene, listing.key))
    scene[RECORDS][listing.key] = {"record": record, "tick": 0.0}
    sources = {f"w{number}": source for number, source in enumerate(watched)}
    scene.driver_remove(_tick(listing.key))
    drivers.drive(scene, _tick(listing.key), "+".join(["frame", *sources]), sources)
    return record


def find(scene: Any, key: str) -> Any:
    return scene.get(RECORDS, {}).get(key, {}).get("record")


def sweep() -> None:
    """Takes out of the scenes each record that no toon surface reads."""
    scenes: list[Any] = [scene for scene in bpy.data.scenes if scene.is_editable and scene.get(RECORDS)]
    if not scenes:
        return
    parts.sweep()
    read = {stamps.field(tree, "listing") for tree in bpy.data.node_groups if tree.is_editable}
    for scene in scenes:
        for key in set(scene[RECORDS]) - read - {"format"}:
            _forget(scene, key)
    parts.sweep()


def _forget(scene: Any, key: str) -> None:
    scene.driver_remove(_tick(key))
    drivers.drop_empty_animation(scene)
    # Deleting the entry alone would leave its count of users behind.
    scene[RECORDS][key]["record"] = None
    del scene[RECORDS][key]
    if list(scene[RECORDS]) == ["format"]:
        del scene[RECORDS]
