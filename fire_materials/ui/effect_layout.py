"""Draws one effect from its declared controls."""

from typing import Any

from ..core import catching_up
from ..core.controls import MAIN, Choice, Control, Folder, Objects, Picture, Ramp
from ..core.effect import Action, Effect
from ..graph.groups import label_of
from .common import CONTROL, button, is_on_objects

Actions = dict[str, Action]


def draw_effect(layout: Any, effect: Effect[Any]) -> None:
    if effect.built.carrier.library is not None:
        layout.label(text="Linked from another file", icon="LINKED")
        layout = layout.column()
        layout.enabled = False
    _draw_presets(layout, effect)
    if effect.built.needs_own_copy():
        row = layout.row()
        others = effect.built.sharers()
        row.label(text=f"Shared by {others + 1}" if others else "Light is astray", icon="LINKED")
        button(row, "make_unique", effect, text="Make Unique")
    for line in effect.built.status():
        layout.label(text=line, icon="INFO")
    for reason in catching_up.failures(effect.built):
        layout.label(text=f"Out of date. {reason}", icon="ERROR", translate=False)
    sections: dict[str, list[Control[Any]]] = {MAIN: []}
    for control in effect.built.controls.declared.values():
        sections.setdefault(control.section, []).append(control)
    actions = {method: action for method, action in effect.actions.items() if action.offered(effect.built)}
    for action in actions.values():
        sections.setdefault(action.section, [])
    _draw_section(layout, effect, MAIN, sections.pop(MAIN), actions)
    row = layout.row(align=True)
    if is_on_objects(effect):
        button(row, "copy_to_selected", effect, text="Copy to Selected", icon="DUPLICATE")
    button(row, "remove", effect, text="Remove", icon="X")
    if not layout.enabled:
        return
    for name, controls in sections.items():
        if any(map(effect.built.shows, controls)) or any(action.section == name for action in actions.values()):
            header, body = layout.panel(f"fire_materials_{effect.type}_{name}", default_closed=True)
            header.label(text=name)
            if body:
                _draw_section(body, effect, name, controls, actions)


def _draw_presets(layout: Any, effect: Effect[Any]) -> None:
    row = layout.row(align=True)
    row.menu("FIRE_MATERIALS_MT_presets", text=label_of(effect.preset) or "Presets", icon="PRESET")
    button(row, "save_preset", effect, text="", icon="ADD")
    store = effect.built.presets()
    if effect.preset not in store.built_in() and effect.preset in store.own():
        button(row, "rename_preset", effect, text="", icon="GREASEPENCIL")
        button(row, "delete_preset", effect, text="", icon="TRASH")


def _draw_section(layout: Any, effect: Effect[Any], name: str, controls: list[Control[Any]], actions: Actions) -> None:
    column = layout.column()
    column.use_property_split = True
    for control in filter(effect.built.shows, controls):
        if control.is_option:
            _draw_option(column, effect, control)
        elif slot := effect.built.slot(control):
            slot.draw(column, control.label)
            if isinstance(control, Ramp) and control.by_heat:
                button(
                    column, "fill_ramp", effect, text="Fill from Temperature", icon="LIGHT_SUN"
                ).control = control.name
    for method, action in actions.items():
        if action.section == name:
            button(column, "act", effect, text=action.label, icon=action.icon).method = method


def _draw_option(layout: Any, effect: Effect[Any], control: Control[Any]) -> None:
    """Options change which nodes exist, so they are operators dressed as properties."""
    split = layout.split(factor=0.37)
    caption = split.row()
    caption.alignment = "RIGHT"
    caption.label(text=control.label)
    row, value = split.row(align=True), effect.built.option(control)

    def operator(idname: str, **options: Any) -> Any:
        properties = button(row, idname, effect, **options)
        properties.control = control.name
        return properties

    if isinstance(control, Picture):
        operator("pick_image", text=value.name if value else control.unset, icon="IMAGE_DATA")
        operator("open_image", text="", icon="FILEBROWSER")
        if value:
            operator("set_option", text="", icon="X").value = ""
    elif isinstance(control, Folder):
        operator("open_image", text=value.name if value else "Open Folder", icon="FILE_FOLDER")
        if value:
            operator("set_option", text="", icon="X").value = ""
    elif isinstance(control, Objects):
        names = f"{value[0].name} +{len(value) - 1}" if len(value) > 1 else value[0].name if value else "None"
        operator("pick_objects", text=names, icon="OBJECT_DATA", translate=False)
        if value:
            operator("set_option", text="", icon="X").value = ""
    elif isinstance(control, Choice):
        row.context_string_set(CONTROL, control.name)
        row.menu("FIRE_MATERIALS_MT_choices", text=label_of(value))
    else:
        icon = "CHECKBOX_HLT" if value else "CHECKBOX_DEHLT"
        operator("set_option", text="On" if value else "Off", icon=icon, depress=value).value = str(not value)
