"""What in a scene would spoil the picture, and the fix for each. A fix runs only when asked."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bpy.types import Scene

from .. import compat
from ..scene import compositor, settings, views


class Check(NamedTuple):
    """Both functions take the scene and the 3D view's shading settings, which may be None."""

    name: str
    problem: str
    remedy: str
    tooltip: str
    fails: Callable[[Any, Any], bool]
    fix: Callable[[Any, Any], object]


def _firelight_hidden(_: Any, shading: Any) -> bool:
    return shading is not None and shading.type == "MATERIAL" and not shading.use_scene_lights


def _steps_hidden(scene: Scene, shading: Any) -> bool:
    is_off = shading is not None and shading.type in ("MATERIAL", "RENDERED") and shading.use_compositor == "DISABLED"
    return is_off and any(compositor.find(scene, step) for step in compositor.STEPS)


def _too_few_bounces(scene: Scene, _: Any) -> bool:
    limit = settings.TRANSPARENT_BOUNCES.value(scene)
    return limit is not None and limit < min(settings.transparent_layers(), settings.MOST_BOUNCES)


def _hidden_by_shading(scene: Scene, shading: Any) -> bool:
    if shading is None:
        return False
    workbench = shading.type == "RENDERED" and scene.render.engine == "BLENDER_WORKBENCH"  # type: ignore[comparison-overlap]
    return workbench or shading.type in ("SOLID", "WIREFRAME")


def _preview_materials(_: Any, shading: Any) -> None:
    shading.type = "MATERIAL"
    shading.use_scene_lights = True


SHADING = Check(
    "SHADING",
    "This shading hides effects",
    "Show Materials",
    "Switch this view to Material Preview, with the scene's lights",
    _hidden_by_shading,
    _preview_materials,
)
LIGHTS = Check(
    "LIGHTS",
    "This view hides the firelight",
    "Show Scene Lights",
    "Use the scene's lights in Material Preview",
    _firelight_hidden,
    _preview_materials,
)
COMPOSITOR = Check(
    "COMPOSITOR",
    "This view hides haze, glow, burn",
    "Show Compositor",
    "Run the compositor in this view, where the haze, the glow and the screen burn are made",
    _steps_hidden,
    lambda _, shading: setattr(shading, "use_compositor", "ALWAYS"),
)
BOUNCES = Check(
    "BOUNCES",
    "Cycles may draw black boxes",
    "Raise Transparent Bounces",
    "Let rays pass through all the effects that can overlap",
    _too_few_bounces,
    lambda scene, _: settings.ENOUGH_BOUNCES.meet(scene),
)
VIEW = Check(
    "VIEW",
    "The view transform mutes fire",
    "Use Standard",
    "AgX and Filmic cannot show bright, saturated yellow. Standard can, but changes the whole picture",
    lambda scene, _: scene.view_settings.view_transform in ("AgX", "Filmic"),
    lambda scene, _: views.use(scene, "standard"),
)
MIRRORS = Check(
    "MIRRORS",
    "EEVEE shows no reflections",
    "Turn On Ray Tracing",
    "Without ray tracing or a planar light probe, EEVEE does not show fire in a shiny floor",
    lambda scene, _: scene.render.engine == compat.EEVEE and not scene.eevee.use_raytracing,
    lambda scene, _: setattr(scene.eevee, "use_raytracing", True),
)

FOR_ANY_EFFECT = (SHADING, COMPOSITOR, BOUNCES)
"""The others apply where a type lists them."""
FOR_FIRE = (LIGHTS, VIEW, MIRRORS)
