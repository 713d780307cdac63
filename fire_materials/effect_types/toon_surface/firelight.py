"""Hard shadows from fires. Cycles cannot sharpen a soft shadow afterwards, so their lights shrink to points."""

from bpy.types import Scene

from ...core import finding
from ...core.contract import EffectType
from ...scene import linking, notes
from ...scene.stamps import Field, Record

_RADIUS = "light_radius"


class HardenedFire(Record):
    """A fire whose light a toon surface has shrunk."""

    radius = Field[float | None](None, "Its `light_radius` before", key="radius_before_toon")


def _fires(scene: Scene) -> list[EffectType]:
    fires = (effect for effect in finding.in_scene(scene) if _RADIUS in effect.controls.declared)
    return [fire for fire in fires if linking.is_own(fire.carrier)]


def harden(scene: Scene) -> None:
    """A radius that the user has raised again since is left alone."""
    fires = [fire for fire in _fires(scene) if HardenedFire(fire.carrier).radius is None and fire["light"]]
    # Duplicates share a radius, so all are read before any is written.
    radii = {fire: radius for fire in fires if (radius := fire.values().get(_RADIUS))}
    for fire, radius in radii.items():
        HardenedFire(fire.carrier).radius = radius
        fire.write({_RADIUS: 0.0})
        notes.tell("Set the Light Radius of the scene's fires to 0, for hard shadows.")


def restore(scene: Scene) -> None:
    for fire in _fires(scene):
        if (radius := HardenedFire(fire.carrier).radius) is not None:
            HardenedFire(fire.carrier).radius = None
            if fire.values().get(_RADIUS) == 0:
                fire.write({_RADIUS: radius})
