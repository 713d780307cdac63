"""Hard shadows from fires. Cycles cannot sharpen a soft shadow afterwards, so their lights shrink to points."""

from typing import Any

from ...scene import stamps
from ...scene.transaction import on_failure
from ..base import Effect, in_scene

_RADIUS = "light_radius"
_BEFORE = "radius_before_toon"


def _fires(scene: Any) -> list[Effect]:
    return [fire for fire in in_scene(scene) if _RADIUS in fire.controls.declared and fire.carrier.is_editable]


def harden(scene: Any) -> list[str]:
    """Returns what to tell the user. A radius that they have raised again since is left alone."""
    fires = [fire for fire in _fires(scene) if stamps.field(fire.carrier, _BEFORE) is None and fire["light"]]
    # Duplicates share a radius, so all are read before any is written.
    radii = {fire: radius for fire in fires if (radius := fire.values().get(_RADIUS))}
    for fire, radius in radii.items():
        fire.carrier[stamps.KEY][_BEFORE] = radius
        on_failure(lambda fire=fire: fire.carrier[stamps.KEY].pop(_BEFORE))  # type: ignore[misc]
        fire.write({_RADIUS: 0.0})
    return ["Set the Light Radius of the scene's fires to 0, for hard shadows."] if radii else []


def restore(scene: Any) -> None:
    for fire in _fires(scene):
        radius = fire.carrier[stamps.KEY].pop(_BEFORE, None)
        if radius is not None:
            on_failure(lambda fire=fire, radius=radius: fire.carrier[stamps.KEY].update({_BEFORE: radius}))  # type: ignore[misc]
            if fire.values().get(_RADIUS) == 0:
                fire.write({_RADIUS: radius})
