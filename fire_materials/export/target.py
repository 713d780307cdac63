"""What an export target is: a way to write some of the forms in `core.portable`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..core import registry, watcher
from ..core.contract import Declarations
from ..core.effect import Effect
from ..core.portable import Portable
from ..errors import FireMaterialsError, brief
from ..scene import current


class Target(NamedTuple):
    name: str
    """Of its function in `export`, and for `--as`."""
    product: str
    forms: tuple[type[Portable], ...]

    def takes(self, kind: type[Declarations]) -> bool:
        return kind.export_form in self.forms

    @contextmanager
    def reading(self, effect: object) -> Iterator[Any]:
        """Yields an effect in its portable form. In the block, its own scene is the current one."""
        if not isinstance(effect, Effect):
            raise FireMaterialsError(f"Export takes an effect from add() or effects(), not {brief(effect)}.")
        if not self.takes(type(effect.built)):
            able = ", ".join(name for name, kind in registry.types().items() if self.takes(kind))
            raise FireMaterialsError(f"{effect.type} has no {self.product}. These have: {able}.")
        watcher.catch_up(effect.scene)
        with current.as_scene(effect.scene):
            yield effect.built.portable()
