"""Operators that wait for long work with a progress bar, while the window stays usable."""

from typing import Any

import bpy
from bpy.types import Context, Event

from ..core import watcher
from ..scene import errands
from .common import Operator


class Patient(Operator):
    """`run` is called again when the work is done, so it keeps what it took from the selection.

    Only a click waits in this way. A script or the redo panel gets its result at once.
    """

    errand: Any = None
    _timer: Any = None

    def execute(self, context: Context) -> Any:
        is_click = self.options.is_invoke and not (self.options.is_repeat or self.options.is_repeat_last)
        try:
            with errands.allowed(is_click and not bpy.app.background):
                result = super().execute(context)
        except errands.Pending as pending:
            self.errand = pending.errand
            if self._timer is None:
                self._timer = context.window_manager.event_timer_add(0.2, window=context.window)
                context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        self._end(context)
        return result

    def modal(self, context: Context, event: Event) -> Any:
        if self.errand.is_cancelled or (event.type == "ESC" and event.value == "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, f"{self.errand.label} was cancelled.")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        is_editing = "UNDO" in self.bl_options and context.mode not in ("OBJECT", "POSE")
        if not (self.errand.is_running or is_editing or watcher.is_user_busy()):
            return self.execute(context)
        context.workspace.status_text_set(f"{self.errand.label}: {self.errand.progress:.0%}. Esc cancels.")
        watcher.redraw_sidebars()
        return {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        errands.drop(self.errand)
        self._end(context)

    def _end(self, context: Context) -> None:
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
            self._timer = None
            watcher.redraw_sidebars()
            if context.workspace:
                context.workspace.status_text_set(None)


class FIRE_MATERIALS_OT_cancel(Operator):
    """Stop the work that is under way"""

    bl_idname = "fire_materials.cancel"
    bl_label = "Cancel Fire Work"
    bl_options = {"INTERNAL"}

    def run(self, context: Context) -> None:
        for errand in errands.running():
            errand.cancel()


def draw_progress(layout: Any) -> None:
    for errand in errands.running():
        row = layout.row(align=True)
        row.progress(factor=errand.progress, text=errand.label, translate=False)
        row.operator("fire_materials.cancel", text="", icon="X")
