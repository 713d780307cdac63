"""Hides an object while another stands in for it, and shows it again."""

from functools import partial

import bpy
from bpy.types import Object

from ...scene import current
from ...scene.transaction import assign, on_failure, on_success


def hide(item: Object) -> int:
    """Returns what `show` needs: 1 if it showed in renders, plus 2 if it showed in the viewport."""
    rendered = not item.hide_render
    if rendered:
        assign(item, "hide_render", True)
    seen = current.shows(item) and not item.hide_get()
    if seen:
        was_selected = item.select_get()
        item.hide_set(True)
        on_failure(partial(_unhide, item, was_selected))
    return rendered + 2 * seen


def _unhide(item: Object, selected: bool) -> None:
    item.hide_set(False)
    item.select_set(selected)


def show(item: Object, hidden: int) -> None:
    if hidden & 1:
        assign(item, "hide_render", False)
    for layer in (layer for scene in item.users_scene for layer in scene.view_layers) if hidden & 2 else ():
        if item in layer.objects.values() and item.hide_get(view_layer=layer):
            item.hide_set(False, view_layer=layer)
            on_failure(partial(item.hide_set, True, view_layer=layer))


def select_stand_in(item: Object) -> None:
    """Keeps the panel on screen, now that the object it showed is hidden."""
    if bpy.context.mode == "OBJECT":
        on_success(lambda: current.activate(item, alone=False))
