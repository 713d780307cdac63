"""What the operators and panels share."""

from typing import Any, cast

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Scene

from ..core import finding
from ..core.contract import EffectType
from ..core.effect import Effect, handle_on
from ..core.pictures import PictureType
from ..errors import FireMaterialsError

EnumItems = list[tuple[Any, ...]]

EFFECT_TYPE, EFFECT_NAME, CONTROL = "fire_materials_type", "fire_materials_name", "fire_materials_control"
"""Context members through which a layout tells its menus and buttons what they are about."""

_offered: dict[object, EnumItems] = {}


def offer(key: object, items: EnumItems) -> EnumItems:
    """Blender keeps only pointers into a dynamic enum's strings, so Python has to hold them."""
    if _offered.get(key) != items:
        _offered[key] = items
    return _offered[key]


def current_effects(context: Context | None) -> list[Effect[Any]]:
    """Those of the active object, then those of the scene itself."""
    active = context.view_layer.objects.active
    found = ([] if active is None else finding.on_object(active)) + finding.on_scene_itself(cast(Scene, context.scene))
    return list(map(handle_on, found))


def is_on_objects(effect: Effect[Any]) -> bool:
    """False for one that belongs to the scene itself."""
    return not isinstance(effect.built, PictureType)


def title(effect: EffectType) -> str:
    return effect.name if effect.name.startswith(effect.label) else f"{effect.label}: {effect.name}"


def about(layout: Any, effect: Effect[Any]) -> Any:
    """Marks a layout as one effect's, and returns it."""
    layout.context_string_set(EFFECT_TYPE, effect.type)
    layout.context_string_set(EFFECT_NAME, effect.name)
    return layout


def drawn_effect(context: Context | None) -> Effect[Any]:
    """The effect whose layout a menu was opened from."""
    return _current(context, getattr(context, EFFECT_TYPE, ""), getattr(context, EFFECT_NAME, ""))


def button(layout: Any, idname: str, effect: Effect[Any], **options: Any) -> Any:
    """A button for an `OnEffect` operator. Returns its properties."""
    return aimed(layout.operator(f"fire_materials.{idname}", **options), effect)


def aimed(properties: Any, effect: Effect[Any]) -> Any:
    properties.effect_type = effect.type
    properties.effect_name = effect.name
    return properties


class Operator(bpy.types.Operator):
    """Turns a refusal into a message. `run` may return notes for the user."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> list[str] | None:
        raise NotImplementedError

    def execute(self, context: Context) -> Any:
        try:
            notes = self.run(context)
        except FireMaterialsError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if notes:
            self.report({"INFO"}, " ".join(notes))
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
        return {"FINISHED"}


class OnEffect:
    """For an operator that acts on one of the current effects: the first, unless its properties say."""

    effect_type: StringProperty(options={"HIDDEN", "SKIP_SAVE"})
    effect_name: StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("The active object has no Fire Materials effect")  # type: ignore[attr-defined]
        # Blender polls every button on each redraw, and one in an effect's layout needs no search.
        return hasattr(context, EFFECT_TYPE) or bool(current_effects(context))


def effect_of(operator: Any, context: Context) -> Effect[Any]:
    return _current(context, operator.effect_type, operator.effect_name)


def held_effect(operator: Any, context: Context) -> Effect[Any]:
    """The same one while a `Patient` operator waits, whatever the user selects."""
    if operator.errand is None:
        operator.held = effect_of(operator, context)
    return operator.held


def _current(context: Context | None, effect_type: str, name: str) -> Effect[Any]:
    for effect in current_effects(context):
        if effect_type in ("", effect.type) and name in ("", effect.name):
            return effect
    raise FireMaterialsError("The effect is no longer active.")


class Browsing:
    """Opens the file browser, whose side panel shows the operator's settings."""

    filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> Any:
        context.window_manager.fileselect_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}
