"""The CPU time that the add-on takes in one redraw of the Fire tab, among 10,000 objects.

Blender draws no panels without a window, so a stand-in for the layout makes the calls back into the add-on that Blender
would: the poll of each button and the items of each enum that is set.
"""

import statistics
import time

import bpy

import fire_materials as fm
from fire_materials.core import registry
from fire_materials.scene.stage import Stage
from fire_materials.ui import registration

from . import common

_OBJECTS = 10_000


class _Context:
    def __getattr__(self, name):
        return getattr(bpy.context, name)


class _Layout:
    enabled = True

    def __init__(self, unfolded):
        self.context, self.unfolded = _Context(), unfolded

    def context_string_set(self, name, value):
        setattr(self.context, name, value)

    def operator(self, idname, *_, **__):
        operator = getattr(bpy.types, idname.replace("fire_materials.", "FIRE_MATERIALS_OT_"))
        if hasattr(operator, "poll"):
            operator.poll(self.context)
        return bpy.context.window_manager.operator_properties_last(idname)

    operator_menu_enum = operator

    def panel(self, idname, default_closed=False):
        is_open = not default_closed or self.unfolded
        return self, self if is_open else None

    def _nest(self, *_, **__):
        return self

    row = column = split = grid_flow = label = prop = menu = popover = template_icon = template_color_ramp = _nest


def _redraw(unfolded: bool) -> float:
    panels = [
        item
        for item in registration.CLASSES
        if getattr(item, "bl_region_type", "") == "UI" and item.bl_space_type == "VIEW_3D"
    ]
    panels = [panel for panel in panels if unfolded or "DEFAULT_CLOSED" not in getattr(panel, "bl_options", ())]
    holders = [type("Holder", (), {"layout": _Layout(unfolded)}) for _ in panels]
    start = time.process_time()
    for panel, holder in zip(panels, holders, strict=True):
        if not hasattr(panel, "poll") or panel.poll(bpy.context):
            panel.draw(holder, bpy.context)
    return time.process_time() - start


def _median_with(active) -> str:
    bpy.context.view_layer.objects.active = active
    usual, most = (statistics.median(_redraw(unfolded) for _ in range(21)) * 1000 for unfolded in (False, True))
    return f"{usual:.2f} ms as it first opens, {most:.2f} ms with every section open"


def _crowd(scene):
    mesh = bpy.data.meshes.new("Prop")
    for number in range(_OBJECTS):
        scene.collection.objects.link(last := bpy.data.objects.new(f"Prop {number:05}", mesh))
    bpy.context.view_layer.update()
    return last


def redraw():
    """The scene holds every effect, but the screen burn, which always shows, comes last."""
    scene = common.fresh_scene()
    stage = Stage(scene)
    prop = _crowd(scene)
    fm.register()
    try:
        yield "no effect in the scene", _median_with(prop)
        shown = {}
        for kind in registry.types().values():
            if kind.type != "screen_burn":
                target = {"target": stage.add_crate()} if kind.buttons[0].on_selection else {}
                effect = fm.add(kind.type, **target)
                shown[kind.type] = target.get("target") or effect.object
        bpy.context.view_layer.update()
        for label, active in {"nothing active": None, "a plain object": prop, **shown}.items():
            yield label, _median_with(active)
        fm.add("screen_burn")
        yield "screen_burn", _median_with(None)
        fm.add("flame", target=scene.objects[1:2001], spread="tops")
        for _ in range(100):
            fm.add("overlay_fire", target=stage.add_crate(), light=False)
        yield "a plain object, after 100 overlay fires and flames on 2,000 objects", _median_with(prop)
    finally:
        fm.unregister()


CASES = (redraw,)
