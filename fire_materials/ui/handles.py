"""Viewport handles for the active effect's controls that declare one."""

from functools import partial
from math import pi
from typing import Any, NamedTuple

import bpy
from bpy.types import Context
from mathutils import Matrix, Vector

from ..core import finding, watcher
from ..core.abilities import Footing
from ..core.contract import EffectType
from ..core.controls import Handle
from ..scene import animation, current, stamps
from ..scene.slots import Slot

_COLOR, _WIND_COLOR = (0.3, 0.9, 0.6), (0.45, 0.8, 1.0)
_ONTO_X = Matrix.Rotation(pi / 2, 4, "Y")


class Grip(NamedTuple):
    """One handle's view of its control, in world units."""

    control: Any
    slot: Slot
    footing: Footing

    @property
    def matrix(self) -> Matrix:
        """An arrow slides along its Z. The wind's ring moves in its XY plane."""
        place, turn, scale = self.footing.matrix.decompose()
        if self.control.handle is Handle.LEAN:
            return Matrix.Translation(place + Vector((0, 0, self.footing.height * abs(scale.z))))  # type: ignore[arg-type]
        upright = Matrix.LocRotScale(place, turn, None)  # type: ignore[arg-type]
        return upright if self.control.handle is Handle.UP else upright @ _ONTO_X

    @property
    def _units(self) -> float:
        scale = self.footing.matrix.to_scale()
        by_handle = {Handle.UP: scale.z, Handle.ACROSS: scale.x / 2, Handle.LEAN: scale.z * self.footing.height}
        return abs(by_handle[self.control.handle]) or 1.0

    def read(self) -> Any:
        value = self.slot.read()
        return (*(part * self._units for part in value), 0.0) if isinstance(value, tuple) else value * self._units

    def write(self, offset: Any) -> None:
        if self.control.handle is Handle.LEAN:
            self.slot.write(tuple(self.control.clamped(part / self._units) for part in offset[:2]))
        else:
            self.slot.write(self.control.clamped(offset / self._units))
        # As Blender does for its own fields.
        if current.scene().tool_settings.use_keyframe_insert_auto and animation.curves(
            self.slot.data, self.slot.paths()
        ):
            self.slot.keyframe(current.scene().frame_current)


def grips(effect: EffectType | None) -> dict[Handle, Grip]:
    if effect is None or not effect.carrier.is_editable:
        return {}
    controls = (c for c in effect.controls.declared.values() if c.handle and effect.shows(c))
    slots = {control: slot for control in controls if (slot := effect.slot(control))}
    if not slots or (footing := effect.footing()) is None:
        return {}
    height = next((slot.read() for control, slot in slots.items() if control.handle is Handle.UP), footing.height)
    return {c.handle: Grip(c, slot, footing._replace(height=height)) for c, slot in slots.items() if c.handle}


def _active_grips() -> dict[Handle, Grip]:
    """Looked up afresh each time, since undo frees what a handle would hold."""
    active = current.view_layer().objects.active
    effects = finding.on_object(active) if active is not None and active.select_get() else ()
    return next(filter(None, map(grips, effects)), {})


def _read(handle: Handle) -> Any:
    grip = _active_grips().get(handle)
    return grip.read() if grip else (0.0, 0.0, 0.0) if handle is Handle.LEAN else 0.0


def _write(handle: Handle, offset: Any) -> None:
    if grip := _active_grips().get(handle):
        grip.write(offset)
        watcher.redraw_sidebars()


class FIRE_MATERIALS_GGT_handles(bpy.types.GizmoGroup):
    bl_label = "Fire Handles"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        view: Any = context.space_data
        if context.mode != "OBJECT" or not (view.show_gizmo_context and view.overlay.show_overlays):
            return False
        return any(tree.users and stamps.is_stamped(tree) for tree in bpy.data.node_groups)

    def setup(self, context: Context) -> None:
        for handle in Handle:
            gizmo: Any = self.gizmos.new("GIZMO_GT_move_3d" if handle is Handle.LEAN else "GIZMO_GT_arrow_3d")
            gizmo.target_set_handler("offset", get=partial(_read, handle), set=partial(_write, handle))
            gizmo.use_undo = gizmo.use_draw_modal = True
            gizmo.color, gizmo.alpha = _WIND_COLOR if handle is Handle.LEAN else _COLOR, 0.85
            gizmo.color_highlight, gizmo.alpha_highlight = (1.0, 1.0, 1.0), 1.0
            if handle is Handle.LEAN:
                gizmo.draw_style, gizmo.draw_options = "RING_2D", {"FILL_SELECT", "ALIGN_VIEW"}
                gizmo.scale_basis, gizmo.line_width = 0.14, 3
            else:
                gizmo.length = 0.45

    def draw_prepare(self, context: Context | None) -> None:
        found = _active_grips()
        for handle, gizmo in zip(Handle, self.gizmos, strict=True):
            gizmo.hide = handle not in found
            if handle in found and not gizmo.is_modal:
                gizmo.matrix_basis = found[handle].matrix
