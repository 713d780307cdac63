"""Scene settings that effects need: changed as little as possible, and put back afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import bpy
from bpy.types import Scene

from . import linking, notes
from .modifiers import ModifierGroup
from .stamps import Field, Record
from .transaction import assign


class Setting(NamedTuple):
    """A property of the scene. `section` is the path of the struct that holds it."""

    section: str
    name: str
    label: str

    def owner(self, scene: Scene) -> Any:
        """None where the struct is missing, as `cycles` is while that add-on is off."""
        return getattr(scene, self.section, None)

    def value(self, scene: Scene) -> Any:
        return getattr(self.owner(scene), self.name, None)


TRANSPARENT_BOUNCES = Setting("cycles", "transparent_max_bounces", "Cycles transparent bounces")
SURE_BOUNCES = Setting("cycles", "min_transparent_bounces", "Cycles minimum transparent bounces")
EEVEE_RAYTRACING = Setting("eevee", "use_raytracing", "EEVEE ray tracing")
MOST_BOUNCES = 1024


_Change = Field[dict[str, Any] | None]
_CHANGE = "`was`: the user's value of this setting. `set`: ours"


class ChangedSettings(Record):
    """A scene whose settings an effect changed."""

    transparent_max_bounces = _Change(None, _CHANGE)
    min_transparent_bounces = _Change(None, _CHANGE)
    use_raytracing = _Change(None, _CHANGE)
    use_compositing = _Change(None, _CHANGE)
    use_nodes = _Change(None, _CHANGE)


_is_deferring = False


@contextmanager
def deferring_to_the_user() -> Iterator[None]:
    """For changes that nobody asked for. In the block, a setting that the user has since set otherwise stays."""
    global _is_deferring
    before, _is_deferring = _is_deferring, True
    try:
        yield
    finally:
        _is_deferring = before


class Need(NamedTuple):
    """The least value of a setting under which an effect looks right."""

    setting: Setting
    least: Any = None
    """None for as many transparent bounces as the file's effects can use up."""

    def is_unmet(self, scene: Scene) -> bool:
        value, least = self.setting.value(scene), self.least or min(MOST_BOUNCES, transparent_layers())
        return value is not None and not _is_overruled(scene, self.setting) and value < least

    def meet(self, scene: Scene) -> None:
        """With room for duplicates and the user's own glass."""
        least = self.least or min(MOST_BOUNCES, max(64, 1 << (transparent_layers() + 7).bit_length()))
        raise_to(scene, self.setting, least)


ENOUGH_BOUNCES = Need(TRANSPARENT_BOUNCES)


def _is_overruled(scene: Scene, setting: Setting) -> bool:
    change = _change(scene, setting)
    return change is not None and change["set"] != setting.value(scene)


def raise_to(scene: Scene, setting: Setting, least: Any) -> None:
    """Raises a number or turns on a switch, never the reverse, and tells the user."""
    before, earlier = setting.value(scene), _change(scene, setting)
    if before is None or (_is_deferring and _is_overruled(scene, setting)):
        return
    if before >= least:
        # Noted all the same, so that lowering it later is known as the user's choice.
        if earlier is None and linking.is_own(scene):
            ChangedSettings(scene).update(**{setting.name: {"was": before, "set": before}})
        return
    assign(setting.owner(scene), setting.name, least)
    was = earlier["was"] if earlier and earlier["set"] == before else before
    ChangedSettings(scene).update(**{setting.name: {"was": was, "set": least}})
    is_switch = isinstance(least, bool)
    notes.tell(f"Turned on {setting.label}." if is_switch else f"Raised {setting.label} from {before} to {least}.")


def _change(scene: Scene, setting: Setting) -> dict[str, Any] | None:
    return getattr(ChangedSettings(scene), setting.name)


def is_raised(scene: Scene, setting: Setting) -> bool:
    return _change(scene, setting) is not None


def restore(scene: Scene, setting: Setting) -> None:
    """Puts back the user's value, unless they have chosen another since."""
    change = _change(scene, setting)
    if change is not None and setting.value(scene) == change["set"]:
        assign(setting.owner(scene), setting.name, change["was"])
    keep(scene, setting)


def keep(scene: Scene, setting: Setting) -> None:
    """Makes the present value the user's own, for data that will outlive the effects."""
    if is_raised(scene, setting):
        ChangedSettings(scene).update(**{setting.name: None})
        ChangedSettings(scene).erase_if_empty()


def transparent_layers() -> int:
    """The most see-through surfaces of ours that a ray could cross.

    A modifier's node group states in its stamp how many it adds, so no object has to be visited.
    """
    return sum(tree.users * ModifierGroup(tree).layers for tree in bpy.data.node_groups)
