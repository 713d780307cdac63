"""The operator that adds any effect."""

import os
from functools import lru_cache
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from .. import api
from ..core import registry, targets
from ..core.contract import EffectType
from ..errors import FireMaterialsError
from ..graph.groups import label_of
from ..scene import current
from ..scene.stamps import Carrier
from . import thumbnails
from .common import EnumItems, offer
from .waiting import Patient


def preset_items(kind: type[EffectType]) -> EnumItems:
    """The default preset comes first."""
    folder = kind.presets().user_folder
    # It runs for each thumbnail on each redraw, so it reads no more than the names of the user's files.
    return _preset_items(kind, tuple(os.listdir(folder)) if folder.is_dir() else ())  # noqa: PTH208


@lru_cache(maxsize=64)
def _preset_items(kind: type[EffectType], own_files: tuple[str, ...]) -> EnumItems:
    shelf = kind.presets()
    names = sorted(shelf.names(), key=lambda name: name != kind.default_preset)
    items: EnumItems = [
        (name, label_of(name), shelf.description(name), thumbnails.icon(shelf.path(name)) or "USER", number)
        for number, name in enumerate(names)
    ]
    return offer(kind, items)


def forget_presets() -> None:
    """Their icons are about to be released."""
    _preset_items.cache_clear()


def _kind(operator: Any) -> type[EffectType]:
    return registry.named(operator.effect_type) if operator.effect_type else next(iter(registry.types().values()))


def _presets(operator: Any, _: Any) -> EnumItems:
    try:
        return preset_items(_kind(operator))
    except FireMaterialsError:
        return []


def _selected_surfaces(kind: type[EffectType]) -> list[Object]:
    """Not other effects, of which the last one added is usually still selected."""
    selected = list(current.view_layer().objects.selected)
    objects = targets.resolve(selected, kind.reach) if selected else ()
    return [item for item in objects if item.type in targets.WITH_GEOMETRY and not Carrier(item).type]


class FIRE_MATERIALS_OT_add(Patient):
    """Add a Fire Materials effect"""

    bl_idname = "fire_materials.add"
    bl_label = "Add Fire Effect"

    effect_type: StringProperty(description="The first type, if empty", options={"HIDDEN"})
    button: IntProperty(min=0, options={"HIDDEN", "SKIP_SAVE"})
    preset: EnumProperty(name="Preset", description="The look to start from", items=_presets, options={"SKIP_SAVE"})
    light: BoolProperty(name="Light", description="Cast a flickering light", default=True, options={"SKIP_SAVE"})
    on_selection: BoolProperty(
        name="On Selection",
        description="Use the selected objects, not the 3D cursor",
        default=True,
        options={"SKIP_SAVE"},
    )
    location: FloatVectorProperty(
        name="Location", description="Where its foot stands", subtype="TRANSLATION", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        kind = _kind(properties)
        if properties.is_property_set("preset"):
            return kind.presets().description(properties.preset)
        return kind.buttons[properties.button].tooltip or kind.description

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Leave edit, sculpt or paint mode first")
        return context.mode in ("OBJECT", "POSE")

    def _at_cursor(self, kind: type[EffectType]) -> bool:
        button = kind.buttons[self.button]
        return "location" in kind.arguments and not (
            self.on_selection if button.else_at_cursor else button.on_selection
        )

    def draw(self, context: Context) -> None:
        kind, layout = _kind(self), self.layout
        assert layout is not None
        layout.use_property_split = True
        layout.prop(self, "preset")
        if "light" in kind.controls.declared:
            layout.prop(self, "light")
        if kind.buttons[self.button].else_at_cursor:
            layout.prop(self, "on_selection")
        if self._at_cursor(kind):
            layout.prop(self, "location")

    def _arguments(self, context: Context, kind: type[EffectType]) -> dict[str, Any]:
        if self.button >= len(kind.buttons):
            raise FireMaterialsError(f"{kind.label} has no add button {self.button}.")
        button = kind.buttons[self.button]
        arguments = dict(button.arguments)
        if button.else_at_cursor:
            surfaces = _selected_surfaces(kind)
            self.on_selection = self.on_selection and bool(surfaces)
            arguments |= {"target": surfaces} if self.on_selection else {}
        elif button.on_selection:
            arguments["target"] = current.selected()
        if self._at_cursor(kind):
            if not self.properties.is_property_set("location"):
                self.location = context.scene.cursor.location
            arguments["location"] = tuple(self.location)
        if "light" in kind.controls.declared and not self.light:
            arguments["light"] = False
        return arguments

    def run(self, context: Context) -> list[str]:
        kind = _kind(self)
        if self.errand is None:
            self.given = self._arguments(context, kind)
        effect = api.add(kind.type, self.preset, **self.given)
        # The panel shows the active object's effects.
        active = context.view_layer.objects.active
        if context.mode == "OBJECT" and (active is None or effect.built not in kind.on_object(active)):
            current.activate(effect.object)
        return effect.notes


def add_button(layout: Any, kind: type[EffectType], index: int = 0, **options: Any) -> Any:
    options.setdefault("text", kind.buttons[index].label or kind.label)
    properties = layout.operator("fire_materials.add", **options)
    properties.effect_type = kind.type
    properties.button = index
    return properties
