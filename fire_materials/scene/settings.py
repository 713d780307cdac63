"""Scene settings that effects need: changed as little as possible, and put back afterwards."""

from typing import Any, NamedTuple

import bpy

from . import stamps
from .transaction import assign, on_failure


class Setting(NamedTuple):
    """A property of the scene. `section` is the path of the struct that holds it."""

    section: str
    name: str
    label: str

    def owner(self, scene: Any) -> Any:
        """None where the struct is missing, as `cycles` is while that add-on is off."""
        return getattr(scene, self.section, None)

    def value(self, scene: Any) -> Any:
        return getattr(self.owner(scene), self.name, None)


TRANSPARENT_BOUNCES = Setting("cycles", "transparent_max_bounces", "Cycles transparent bounces")
SURE_BOUNCES = Setting("cycles", "min_transparent_bounces", "Cycles minimum transparent bounces")
EEVEE_RAYTRACING = Setting("eevee", "use_raytracing", "EEVEE ray tracing")
MOST_BOUNCES = 1024


def raise_to(scene: Any, setting: Setting, least: Any) -> list[str]:
    """Raises a number or turns on a switch, never the reverse. Returns what to tell the user."""
    before = setting.value(scene)
    if before is None or before >= least:
        return []
    assign(setting.owner(scene), setting.name, least)
    _remember(scene, setting, before, least)
    if isinstance(least, bool):
        return [f"Turned on {setting.label}."]
    return [f"Raised {setting.label} from {before} to {least}."]


def _remember(scene: Any, setting: Setting, before: Any, after: Any) -> None:
    earlier = stamps.field(scene, setting.name)
    entry = None if earlier is None else earlier.to_dict()
    on_failure(lambda: _record(scene, setting, entry))
    still_ours = entry is not None and entry["set"] == before
    _record(scene, setting, {"was": entry["was"] if entry and still_ours else before, "set": after})


def _record(scene: Any, setting: Setting, entry: dict[str, Any] | None) -> None:
    if stamps.KEY not in scene:
        stamps.stamp(scene)
    ledger = scene[stamps.KEY]
    if entry is not None:
        ledger[setting.name] = entry
    else:
        ledger.pop(setting.name, None)
        if list(ledger) == ["format"]:
            del scene[stamps.KEY]


def is_raised(scene: Any, setting: Setting) -> bool:
    return stamps.field(scene, setting.name) is not None


def restore(scene: Any, setting: Setting) -> None:
    """Puts back the user's value, unless they have chosen another since."""
    entry = stamps.field(scene, setting.name)
    if entry is not None:
        if setting.value(scene) == entry["set"]:
            setattr(setting.owner(scene), setting.name, entry["was"])
        _record(scene, setting, None)


def keep(scene: Any, setting: Setting) -> None:
    """Makes the present value the user's own, for data that will outlive the effects."""
    if is_raised(scene, setting):
        _record(scene, setting, None)


def transparent_layers() -> int:
    """The most see-through surfaces of ours that a ray could cross.

    A modifier's node group states in its stamp how many it adds, so no object has to be visited.
    """
    return sum(tree.users * stamps.field(tree, "layers", 0) for tree in bpy.data.node_groups)


def allow_transparency(scene: Any) -> list[str]:
    """Raises Cycles' limit past `transparent_layers`, with room for duplicates and the user's own."""
    wanted = 1 << (transparent_layers() + 7).bit_length()
    return raise_to(scene, TRANSPARENT_BOUNCES, min(MOST_BOUNCES, max(64, wanted)))
