"""What in a scene would spoil the picture, and the fix for each. A fix runs only when asked."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from .. import compat
from . import compositor, settings, stamps


class Check(NamedTuple):
    """Both functions take the scene and the 3D view's shading settings, which may be None."""

    problem: str
    remedy: str
    tooltip: str
    fails: Callable[[Any, Any], bool]
    fix: Callable[[Any, Any], object]


def _in_use(effect_type: str | None = None) -> bool:
    """Whether the file has a fire, or an effect of this type. It runs on each redraw, so it visits no objects."""
    return any(
        tree.users and (stamps.field(tree, "reads") is not None or stamps.field(tree, "type", "") == effect_type)
        for tree in bpy.data.node_groups
    )


def _firelight_hidden(_: Any, shading: Any) -> bool:
    return shading is not None and shading.type == "MATERIAL" and not shading.use_scene_lights and _in_use()


def _stages_hidden(scene: Any, shading: Any) -> bool:
    is_off = shading is not None and shading.type in ("MATERIAL", "RENDERED") and shading.use_compositor == "DISABLED"
    return is_off and any(compositor.find(scene, stage) for stage in compositor.STAGES)


def _too_few_bounces(scene: Any, _: Any) -> bool:
    limit = settings.TRANSPARENT_BOUNCES.value(scene)
    return limit is not None and limit < min(settings.transparent_layers(), settings.MOST_BOUNCES)


def _hidden_by_shading(scene: Any, shading: Any) -> bool:
    if shading is None:
        return False
    workbench = shading.type == "RENDERED" and scene.render.engine == "BLENDER_WORKBENCH"
    return workbench or shading.type in ("SOLID", "WIREFRAME")


def _preview_materials(_: Any, shading: Any) -> None:
    shading.type = "MATERIAL"
    shading.use_scene_lights = True


CHECKS = {
    "SHADING": Check(
        "This shading hides effects",
        "Show Materials",
        "Switch this view to Material Preview, with the scene's lights",
        _hidden_by_shading,
        _preview_materials,
    ),
    "LIGHTS": Check(
        "This view hides the firelight",
        "Show Scene Lights",
        "Use the scene's lights in Material Preview",
        _firelight_hidden,
        _preview_materials,
    ),
    "COMPOSITOR": Check(
        "This view hides haze, glow, burn",
        "Show Compositor",
        "Run the compositor in this view, where the haze, the glow and the screen burn are made",
        _stages_hidden,
        lambda _, shading: setattr(shading, "use_compositor", "ALWAYS"),
    ),
    "BOUNCES": Check(
        "Cycles may draw black boxes",
        "Raise Transparent Bounces",
        "Let rays pass through all the effects that can overlap",
        _too_few_bounces,
        lambda scene, _: settings.allow_transparency(scene),
    ),
    "VIEW": Check(
        "The view transform mutes fire",
        "Use Standard",
        "AgX and Filmic cannot show bright, saturated yellow. Standard can, but changes the whole picture",
        lambda scene, _: scene.view_settings.view_transform in ("AgX", "Filmic") and _in_use("screen_burn"),
        lambda scene, _: setattr(scene.view_settings, "view_transform", "Standard"),
    ),
    "MIRRORS": Check(
        "EEVEE shows no reflections",
        "Turn On Ray Tracing",
        "Without ray tracing or a planar light probe, EEVEE does not show fire in a shiny floor",
        lambda scene, _: scene.render.engine == compat.EEVEE and not scene.eevee.use_raytracing and _in_use("puddle"),
        lambda scene, _: setattr(scene.eevee, "use_raytracing", True),
    ),
}
