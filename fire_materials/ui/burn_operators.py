"""What only an effect on the picture needs: a strip to burn, and a movie or a scene to reveal."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from .. import api, compat
from ..core import pictures
from ..core.effect import Effect
from .add_operator import preset_items
from .common import Browsing, EnumItems, OnEffect, Operator, aimed, button, effect_of, offer


def active_strip(context: Context) -> Any:
    """None unless it can take a burn."""
    strip = getattr(compat.sequencer_scene(context).sequence_editor, "active_strip", None)
    return strip if compat.STRIP_MODIFIERS and strip and strip.type != "SOUND" else None


def _presets(operator: Any, context: Context) -> EnumItems:
    return preset_items(pictures.main_type())


class FIRE_MATERIALS_OT_burn_strip(Operator):
    """Burn the active strip like paper, down to the strips below it"""

    bl_idname = "fire_materials.burn_strip"
    bl_label = "Burn Strip"

    preset: EnumProperty(name="Preset", description="The look to start from", items=_presets)

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Needs Blender 5, and an active strip with a picture")
        return active_strip(context) is not None

    def run(self, context: Context) -> list[str]:
        strip = active_strip(context)
        with context.temp_override(scene=strip.id_data):
            return api.add(pictures.main_type().type, self.preset, strip=strip, transparent=True).notes


class FIRE_MATERIALS_OT_reveal_movie(Browsing, OnEffect, Operator):
    """Uncover a movie as the picture burns. The file stays on disk"""

    bl_idname = "fire_materials.reveal_movie"
    bl_label = "Reveal Movie"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: StringProperty(subtype="FILE_PATH")
    filter_movie: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: Context) -> None:
        effect_of(self, context)["reveal"] = self.filepath


def _other_scenes(_: Any, context: Context) -> EnumItems:
    return offer("scenes", [(other.name, other.name, "") for other in bpy.data.scenes if other != context.scene])


class FIRE_MATERIALS_OT_reveal_scene(OnEffect, Operator):
    """Uncover another scene as the picture burns. Both are then rendered for each frame"""

    bl_idname = "fire_materials.reveal_scene"
    bl_label = "Reveal Scene"
    bl_options = {"UNDO", "INTERNAL"}

    scene: EnumProperty(name="Scene", items=_other_scenes)

    def run(self, context: Context) -> None:
        effect_of(self, context)["reveal"] = {"scene": self.scene}


def draw_reveal_buttons(layout: Any, burn: Effect[Any]) -> None:
    row = layout.row(align=True)
    button(row, "reveal_movie", burn, icon="FILE_MOVIE")
    if len(bpy.data.scenes) > 1 and burn["strip"] is None:
        aimed(row.operator_menu_enum("fire_materials.reveal_scene", "scene", icon="SCENE_DATA"), burn)
