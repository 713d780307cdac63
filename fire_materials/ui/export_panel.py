"""Exporting the active effect for a game engine."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context

from .. import api
from ..scene import current, errands
from .common import Browsing, OnEffect, Operator, about, button, current_effects, effect_of
from .panels import Sidebar
from .waiting import Patient

_ICONS = {"flipbook": "RENDERLAYERS"}


def _write(target: str, effect_type: str, name: str, folder: str, settings: dict[str, Any]) -> list[str]:
    from .. import export

    effect = next(effect for effect in api.effects() if (effect.type, effect.name) == (effect_type, name))
    exported = getattr(export, target)(effect, folder, **settings)
    return [f"Wrote {exported.main}.", *exported.notes]


def _export(operator: Any, context: Context, target: str, **settings: Any) -> list[str]:
    """The effect goes out as it was at the click, and may be edited or removed meanwhile."""
    if operator.errand is None:
        effect = effect_of(operator, context)
        operator.subject = effect.type, effect.name, bpy.path.abspath(operator.directory)
    label = f"Exporting {operator.subject[1]}"
    return errands.outcome(label, _write, target, *operator.subject, settings, data=[current.scene()])


def _choice(name: str, *items: tuple[str, str, str]) -> Any:
    return EnumProperty(name=name, items=items)


class FIRE_MATERIALS_OT_export_flipbook(Browsing, OnEffect, Patient):
    """Write the fire as a sprite sheet or an image sequence, with a JSON file that describes it"""

    bl_idname = "fire_materials.export_flipbook"
    bl_label = "Export Flipbook"
    bl_options = {"REGISTER"}

    directory: StringProperty(subtype="DIR_PATH", options={"HIDDEN"})
    arrangement: _choice(
        "Layout", ("sheet", "Sheet", "One picture with a grid of cells"), ("sequence", "Sequence", "Numbered pictures")
    )
    format: _choice("Format", ("png", "PNG", "8 bits, sRGB"), ("exr", "EXR", "Linear, with values above 1"))
    playback: _choice("Playback", ("loop", "Loop", "Repeats exactly"), ("once", "Once", "From ignition to extinction"))
    alpha: _choice(
        "Alpha",
        ("straight", "Straight", "For ordinary alpha blending. Colour is bled outward"),
        ("premultiplied", "Premultiplied", "For premultiplied or additive blending"),
    )
    frames: IntProperty(name="Frames", min=0, description="0 gives 64, or one for each drawing of a fire that holds")
    seconds: FloatProperty(name="Seconds", min=0, description="Its length. 0 takes the fire's loop, or about 2")
    size: _choice("Size", *((str(2**n), str(2**n), "The sheet's width") for n in (11, 8, 9, 10, 12, 13)))
    padding: IntProperty(name="Padding", default=2, min=0, description="Empty pixels inside each side of a cell")
    motion_vectors: BoolProperty(name="Motion Vectors", description="Also write how the picture moves between frames")

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("arrangement", "format", "playback", "alpha", "size", "padding", "motion_vectors"):
            layout.prop(self, name)
        for name in ("frames", "seconds"):
            layout.prop(self, name, text=name.title() if getattr(self, name) else f"{name.title()}: Auto")

    def run(self, context: Context) -> list[str]:
        settings = {name: getattr(self, name) for name in ("format", "playback", "alpha", "padding", "motion_vectors")}
        settings |= {"frames": self.frames or None, "seconds": self.seconds or None}
        settings |= {"layout": self.arrangement, "size": int(self.size)}
        return _export(self, context, "flipbook", **settings)


class FIRE_MATERIALS_OT_export_godot(Browsing, OnEffect, Patient):
    """Write the effect as a live shader for Godot 4, into any folder of a Godot project"""

    bl_idname = "fire_materials.export_godot"
    bl_label = "Export to Godot"
    bl_options = {"REGISTER"}

    directory: StringProperty(subtype="DIR_PATH", options={"HIDDEN"})

    def run(self, context: Context) -> list[str]:
        return _export(self, context, "godot")


class FIRE_MATERIALS_OT_add_flipbook_card(Browsing, Operator):
    """Add a card at the 3D cursor that plays an exported sprite sheet. Choose the sheet's JSON file"""

    bl_idname = "fire_materials.add_flipbook_card"
    bl_label = "Add Flipbook Card"

    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN"})
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        from .. import export

        card = export.card(bpy.path.abspath(self.filepath), location=context.scene.cursor.location)
        if context.mode == "OBJECT":
            current.activate(card)


class FIRE_MATERIALS_PT_export(Sidebar):
    bl_label = "Game Engines"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        from ..export import TARGETS

        for effect in current_effects(context):
            if names := [name for name, target in TARGETS.items() if target.takes(type(effect.built))]:
                column = about(layout.column(align=True), effect)
                column.label(text=effect.name, translate=False)
                for name in names:
                    button(column, f"export_{name}", effect, icon=_ICONS.get(name, "EXPORT"))
        layout.operator("fire_materials.add_flipbook_card", icon="IMPORT")
