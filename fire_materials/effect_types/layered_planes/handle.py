"""What users can call on layered planes."""

from typing import TYPE_CHECKING

from bpy.types import Material, Object

from ...core.effect import Action, Effect, editing
from ...scene import current, notes, settings
from . import hiding, report, sources, upkeep

if TYPE_CHECKING:
    from .effect import LayeredPlanes  # noqa: F401


class LayeredPlanesEffect(Effect["LayeredPlanes"]):
    @property
    def material(self) -> Material | None:
        """The Blender material that draws the layers."""
        return self.built.stack.get("material")

    @property
    def sources(self) -> list[Object]:
        """The objects it was baked from, less any that have been deleted."""
        return list(sources.recall(self.built.carrier))

    def report(self) -> report.Report:
        """Triangles before and after, and the angle at which the layers begin to show."""
        with current.as_scene(self.scene):
            return report.measure(self.built.stack)

    @editing
    def refresh(self) -> None:
        """Bakes the model again at once, with a slice for each layer, or reads the image and the UVs again."""
        upkeep.FILLING.renew(self.built)

    @Action("Make Plain Mesh", "Make a copy that exports to glTF, and hide the stack", icon="EXPORT")
    def make_plain(self) -> Object:
        """Returns a new object that needs no modifier and exports to glTF. The stack is hidden, and kept."""
        # It needs numpy, which would slow the enabling of the add-on.
        from . import plain

        made = plain.stand_in(self.built.stack)
        for setting in self.built.settings_used:
            settings.keep(current.scene(), setting)
        hiding.select_stand_in(made)
        notes.tell(f"Made {made.name!r} and hid the stack.")
        return made
