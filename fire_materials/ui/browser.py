"""One searchable browser of every preset, grouped by what a user wants to make."""

from contextlib import suppress
from typing import Any, NamedTuple

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context

from ..core import registry
from ..core.contract import EffectType
from ..errors import FireMaterialsError
from .add_operator import add_button, preset_items
from .common import EnumItems, offer

_COLUMNS, _MOST_SHOWN = 4, 12
_PICTURE_ROWS = 5.5
_OWN = "My Presets"


class Entry(NamedTuple):
    kind: type[EffectType]
    preset: str
    label: str
    description: str
    icon: int | str
    purpose: str

    def matches(self, words: list[str]) -> bool:
        text = " ".join((self.label, self.purpose, self.kind.label, self.description)).lower()
        return all(word in text for word in words)


def entries(*kinds: type[EffectType]) -> list[Entry]:
    found, styles = [], {kind.style for kind in registry.types().values()}
    for kind in kinds or registry.types().values():
        store = kind.presets()
        for name, label, description, icon, _ in preset_items(kind):
            purpose = kind.purpose if name in store.built_in() else _OWN
            with suppress(FireMaterialsError):
                purpose = store.load(name).purpose or purpose
            style = "" if label.partition(" ")[0] in styles else kind.style
            found.append(Entry(kind, name, f"{style} {label}".strip(), description, icon, purpose))
    return found


def found_by(search: str) -> list[Entry]:
    """Those with the words in their name come first."""
    words = search.lower().replace("_", " ").split()
    matching = [entry for entry in entries() if entry.matches(words)]
    return sorted(matching, key=lambda entry: not all(word in entry.label.lower() for word in words))


def _purposes(state: Any, context: Any) -> EnumItems:
    names = sorted(dict.fromkeys(entry.purpose for entry in entries()), key=_OWN.__eq__)
    return offer("purposes", [(name, name, "") for name in names])


def _clear_search(state: Any, _: Any) -> None:
    state.search = ""


class FIRE_MATERIALS_PG_browser(bpy.types.PropertyGroup):
    search: StringProperty(name="Search", description="Find presets by any word", options={"TEXTEDIT_UPDATE"})
    purpose: EnumProperty(name="Make", items=_purposes, update=_clear_search)


def draw_thumbnails(layout: Any, shown: list[Entry], columns: int) -> None:
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True)
    for entry in shown:
        cell = grid.column(align=True)
        # A picture takes no clicks. Given no height, it lies under the bare button that follows.
        picture, cover = cell.column(), cell.column()
        picture.ui_units_y, cover.scale_y = 0.001, _PICTURE_ROWS
        picture.template_icon(icon_value=entry.icon if isinstance(entry.icon, int) else 0, scale=_PICTURE_ROWS)
        add_button(cover, entry.kind, text=" ", emboss=False).preset = entry.preset
        add_button(cell, entry.kind, text=entry.label).preset = entry.preset
    for _ in range(columns - len(shown)):
        grid.label()


class FIRE_MATERIALS_PT_browser(bpy.types.Panel):
    """Choose from all the presets, by picture or by name"""

    bl_label = "Fire Presets"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 34

    def draw(self, context: Context) -> None:
        layout, state = self.layout, context.window_manager.fire_materials
        assert layout is not None
        split = layout.split(factor=0.23)
        side, page = split.column(), split.column()
        side.prop(state, "search", text="", icon="VIEWZOOM", placeholder="Search")
        groups = side.column(align=True)
        groups.active, groups.scale_y = not state.search.strip(), 1.15
        groups.prop(state, "purpose", expand=True)
        if state.search.strip():
            found = found_by(state.search)
            draw_thumbnails(page, found[:_MOST_SHOWN], _COLUMNS)
            if not 0 < len(found) <= _MOST_SHOWN:
                page.label(text=f"{len(found) - _MOST_SHOWN} more. Type another word" if found else "Nothing matches")
        else:
            draw_thumbnails(page, [entry for entry in entries() if entry.purpose == state.purpose], _COLUMNS)
