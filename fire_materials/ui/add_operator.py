"""The operator that adds any effect."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty, StringProperty

from .. import api
from ..effects import registry
from ..effects.base import Effect
from ..errors import FireMaterialsError
from ..graph.groups import label_of
from . import thumbnails
from .common import EnumItems, Operator, offer, selected_objects


def preset_items(kind: type[Effect]) -> EnumItems:
    """The default preset comes first."""
    shelf = kind.shelf()
    files = shelf.built_in() | shelf.own()
    names = sorted(files, key=lambda name: name != kind.default_preset)
    items: EnumItems = [
        (name, label_of(name), shelf.description(name), thumbnails.icon(files[name]) or "USER", number)
        for number, name in enumerate(names)
    ]
    return offer(kind, items)


def _presets(operator: Any, _: Any) -> EnumItems:
    kind = registry.types().get(operator.effect_type)
    return preset_items(kind) if kind else []


class FIRE_MATERIALS_OT_add(Operator):
    """Add a Fire Materials effect"""

    bl_idname = "fire_materials.add"
    bl_label = "Add Fire Effect"

    effect_type: StringProperty(default="toon_fire", options={"HIDDEN"})
    button: IntProperty(min=0, options={"HIDDEN", "SKIP_SAVE"})
    preset: EnumProperty(name="Preset", description="The look to start from", items=_presets, options={"SKIP_SAVE"})
    light: BoolProperty(name="Light", description="Cast a flickering light", default=True)
    location: FloatVectorProperty(
        name="Location", description="Where its foot stands", subtype="TRANSLATION", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        kind = registry.named(properties.effect_type)
        if properties.is_property_set("preset"):
            return kind.shelf().description(properties.preset)
        return kind.buttons[properties.button].tooltip or kind.description

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Leave edit, sculpt or paint mode first")
        return context.mode in ("OBJECT", "POSE")

    def _at_cursor(self, kind: type[Effect]) -> bool:
        return "location" in kind.arguments and not kind.buttons[self.button].on_selection

    def draw(self, context: Any) -> None:
        kind, layout = registry.named(self.effect_type), self.layout
        assert layout is not None
        layout.use_property_split = True
        layout.prop(self, "preset")
        if "light" in kind.controls.declared:
            layout.prop(self, "light")
        if self._at_cursor(kind):
            layout.prop(self, "location")

    def run(self, context: Any) -> list[str]:
        kind = registry.named(self.effect_type)
        if self.button >= len(kind.buttons):
            raise FireMaterialsError(f"{kind.label} has no add button {self.button}.")
        button = kind.buttons[self.button]
        arguments = dict(button.arguments)
        if button.on_selection:
            arguments["target"] = selected_objects(context)
            if not arguments["target"]:
                raise FireMaterialsError("Select at least one object first.")
        if self._at_cursor(kind):
            if not self.properties.is_property_set("location"):
                self.location = context.scene.cursor.location
            arguments["location"] = tuple(self.location)
        if "light" in kind.controls.declared and not self.light:
            arguments["light"] = False
        effect = api.add(kind.type, self.preset, **arguments)
        if not button.on_selection and effect.object is not None and context.mode == "OBJECT":
            for other in selected_objects(context):
                other.select_set(False)
            effect.object.select_set(True)
            context.view_layer.objects.active = effect.object
        return effect.notes
