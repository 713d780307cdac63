"""An effect as exporters see it. A type picks a form, and an export target writes forms, so neither knows the other.

What a graph takes from outside is known by name: see `graph.external_inputs`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bpy.types import ColorRamp, Material

from ..errors import FireMaterialsError
from ..graph.groups import Graph
from ..scene.hand_edits import Verdict
from .controls import Controls


@dataclass(frozen=True, kw_only=True)
class Portable:
    name: str
    controls: type[Controls]
    values: Mapping[str, Any]
    """Its controls as they stand, in metres."""
    ramps: Mapping[str, ColorRamp]
    left_out: Sequence[str]
    """The parts that are on, and that this form has no place for."""
    notes: Sequence[str] = ()
    hand_edits: Callable[[], Verdict]

    def losses(self, *also: str) -> list[str]:
        """What to tell the user. `also` names options that one target cannot write."""
        names = [*self.left_out, *filter(self.values.get, also)]
        return [f"Not exported: {', '.join(names)}."] * bool(names) + list(self.notes)

    def require_unedited(self, advice: str = "") -> list[str]:
        """For an export that is made from the graph. Returns what to tell the user."""
        verdict = self.hand_edits()
        if verdict.is_edited:
            raise FireMaterialsError(
                f"The nodes of {self.name!r} were edited by hand, and a live shader cannot show that. {advice}".strip()
            )
        return list(verdict.notes)


@dataclass(frozen=True, kw_only=True)
class Card(Portable):
    """One flame at the origin, drawn on the card of `elements.cards`."""

    look: Graph
    """Its outputs are Heat, Strength, Ink and Alpha."""
    material: Material
    slack: float
    random: float
    """The number that Blender gives its object, and so its pattern."""
    carving_images: Sequence[str]
    """The names that the noise which carves its tongues may have. Motion vectors start from its flow."""


@dataclass(frozen=True, kw_only=True)
class Shell(Portable):
    """A material for any mesh, which moves a copy of its vertices and draws fire on that."""

    vertex: Graph
    """From the inputs position, normal, origin and foot to "position", "normal_scale" and the look's attributes."""
    look: Graph
    fixed: Mapping[str, float | tuple[float, float, float]]
    """Inputs of the look that are constant in a game."""
    foot: float
    """Metres from the body's origin up to its lowest point."""


@dataclass(frozen=True, kw_only=True)
class ScreenFilter(Portable):
    """A compositor graph from the input `image` to the output Image. Its other inputs are left empty."""

    graph: Graph
    grid: int
    """The side of the small picture on which it blurs and measures."""
