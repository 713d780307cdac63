"""Data that an effect works out from other data, and how to tell that it has fallen behind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from bpy.types import ID, Scene

from ..scene.stamps import Field, Record
from ..scene.states import checksum
from ..scene.transaction import on_success

UNKNOWN = "unknown"
"""The state of inputs that cannot be read now, or any more. What was made from them stays as it is."""

_on_first_sight: dict[tuple[int, str], str] = {}
"""The states of effects that were saved without any. Such an effect counts as current until its inputs change."""


class CaughtUp(Record):
    """Whatever carries an effect."""

    states = Field[dict[str, str] | None](None, "For each piece of derived data, a checksum of what it was made from")


class Owner(Protocol):
    """An effect, or a bare material."""

    carrier: Any

    @property
    def derived(self) -> tuple["Derived", ...]: ...


class SceneNeed(Protocol):
    """What an effect needs of each scene that shows it. Equal ones are checked once."""

    def is_unmet(self, scene: Scene) -> bool: ...

    def meet(self, scene: Scene) -> None: ...


@dataclass(frozen=True)
class Derived:
    """Each function takes the effect. Give `state`, `is_stale` or both."""

    name: str
    inputs: Callable[[Any], Iterable[ID | None]]
    """The data-blocks whose edits may matter. All is checked anyway when something is added, deleted or relinked."""
    update: Callable[[Any], object]
    state: Callable[[Any], object] | None = None
    """All that it is made from, as plain data that is the same at every frame. None where there is nothing to make."""
    is_stale: Callable[[Any], bool] | None = None
    is_slow: bool = False
    """It waits until editing pauses."""
    is_made_on_adding: bool = False
    follows_adding: bool = False
    """Although it is slow, adding ends with it, since effects that are added next may read the result."""

    def is_behind(self, owner: Owner) -> bool:
        if self.state is not None and (now := self.checksum(owner)) not in (UNKNOWN, self._stored(owner, now)):
            return True
        return self.is_stale is not None and self.is_stale(owner)

    def renew(self, owner: Owner) -> None:
        """Inside an edit."""
        self.update(owner)
        self.record(owner)

    def record(self, owner: Owner) -> None:
        """Notes that it is current, once the edit has made all its changes."""
        if self.state is not None:
            on_success(partial(self._store, owner))

    def checksum(self, owner: Owner) -> str:
        state = self.state(owner) if self.state else None
        return "" if state is None else UNKNOWN if state is UNKNOWN else checksum(state)

    def _stored(self, owner: Owner, now: str) -> str:
        states = CaughtUp(owner.carrier).states
        if states is None:
            return _on_first_sight.setdefault((owner.carrier.session_uid, self.name), now)
        return states.get(self.name, "")

    def _store(self, owner: Owner) -> None:
        states = CaughtUp(owner.carrier).states
        if states is None:
            states = {item.name: item._stored(owner, item.checksum(owner)) for item in owner.derived if item.state}
        if (now := self.checksum(owner)) != UNKNOWN:
            states[self.name] = now
        CaughtUp(owner.carrier).states = {name: state for name, state in states.items() if state}


def start(owner: Owner) -> None:
    """For a new effect. Slow work that adding it has not done is left for later."""
    if any(item.state for item in owner.derived):
        CaughtUp(owner.carrier).states = {}
    for item in owner.derived:
        if item.is_made_on_adding and item.checksum(owner):
            item.record(owner)
        elif item.follows_adding and item.is_behind(owner):
            item.renew(owner)
    after_keying(owner)


def after_keying(owner: Owner) -> None:
    for item in owner.derived:
        if item.state and not (item.is_slow or item.is_made_on_adding) and item.is_behind(owner):
            item.renew(owner)


def meet(owner: Owner) -> None:
    """For an effect in a file that has just been opened."""
    if CaughtUp(owner.carrier).states is None:
        for item in owner.derived:
            item._stored(owner, item.checksum(owner))
