"""Hides an object while another stands in for it, and shows it again."""

from typing import Any

import bpy

from ...scene.transaction import assign, on_failure


def hide(item: Any) -> int:
    """Returns what `show` needs: 1 if it showed in renders, plus 2 if it showed in the viewport."""
    rendered = not item.hide_render
    if rendered:
        assign(item, "hide_render", True)
    seen = _in_view_layer(item) and not item.hide_get()
    if seen:
        item.hide_set(True)
        on_failure(lambda: item.hide_set(False))
    return rendered + 2 * seen


def show(item: Any, hidden: int) -> None:
    if hidden & 1:
        item.hide_render = False
    if hidden & 2:
        for scene in item.users_scene:
            for layer in scene.view_layers:
                if item in layer.objects.values():
                    item.hide_set(False, view_layer=layer)


def select_stand_in(item: Any) -> None:
    """Keeps the panel on screen, now that the object it showed is hidden."""
    if bpy.context.mode == "OBJECT" and _in_view_layer(item):
        item.select_set(True)
        bpy.context.view_layer.objects.active = item  # type: ignore[union-attr]


def _in_view_layer(item: Any) -> bool:
    layer: Any = bpy.context.view_layer
    layer.update()
    return item in layer.objects.values()
