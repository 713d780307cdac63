"""The small records in which an effect type declares what it can do."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, Literal, NamedTuple

from bpy.types import Object
from mathutils import Matrix


class AddButton(NamedTuple):
    """One way to add an effect from the interface. An empty label or tooltip stands for the type's own."""

    label: str = ""
    tooltip: str = ""
    on_selection: bool = False
    """The selected objects are the target. Otherwise it goes to the 3D cursor."""
    arguments: Mapping[str, Any] = {}
    else_at_cursor: bool = False
    """With nothing selected that has a surface, it goes to the 3D cursor after all."""


class Reach(Enum):
    """Which further objects a `target` stands for."""

    GIVEN = "none"
    PARTS = "the children of an armature or an empty, which are a character's or a model's parts"
    FAMILY = "everything that is parented to it"


class AssetForm(NamedTuple):
    """What a preset becomes in the asset library."""

    data: Literal["object", "collection", "material", "node_group"] = "object"
    use: str = "Drag it into the 3D view."
    on_crate: bool = False
    """It is added with a crate as its target."""
    adjust: Callable[[Mapping[str, Any]], dict[str, Any]] = lambda values: {}
    """Given all its controls, returns those that have to differ in an asset."""


class Footing(NamedTuple):
    matrix: Matrix
    """From the space in which its lengths are given, with the foot at the origin, to the world."""
    height: float = 1.0
    """In that space, where no control with a handle gives it."""


class Whereabouts(NamedTuple):
    """What a recipe needs to know to add an effect again."""

    target: Sequence[Object] = ()
    placed: Object | None = None
    """The object that adding it makes."""
    is_placed_by_target: bool = False
    """It would stand where it is if it were given no location, and must be given none."""
    names_all_controls: bool = False
    """Controls that a recipe leaves out would not take the preset's values."""
