"""Plane light probes, through which EEVEE reflects what is out of frame or hidden."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import NodeTree, Object
from mathutils import Matrix

from ...scene import current, drivers, linking, parts, units
from . import helpers, survey

ROLE = "probe"

# EEVEE draws the scene again for each probe.
_MOST = 3
# In metres: floors this close in height share a probe, and rougher ground than this gets none.
_STEP, _ROUGHEST = 0.06, 0.3
_CLEARANCE = 0.003


def _storeys(ground: list[survey.Patch]) -> list[list[survey.Patch]]:
    """The largest sets of objects at one height. The first of each is its largest."""
    storeys: list[list[survey.Patch]] = []
    step, roughest = _STEP * units.metre(), _ROUGHEST * units.metre()
    for patch in sorted((p for p in ground if p.area and p.rise < roughest), key=lambda patch: -patch.area):
        near = next((storey for storey in storeys if abs(storey[0].level - patch.level) < step + patch.rise), None)
        if near is None:
            storeys.append([patch])
        else:
            near.append(patch)
    storeys.sort(key=lambda storey: -sum(patch.area for patch in storey))
    largest = sum(patch.area for patch in storeys[0]) if storeys else 0
    return [storey for storey in storeys[:_MOST] if sum(patch.area for patch in storey) > largest / 10]


def fit(carrier: NodeTree, ground: list[survey.Patch], controls: Mapping[str, drivers.Source]) -> None:
    """A probe that still fits stays as the user left it. Given `controls`, it rides on displaced water."""
    foreign, metre = _only_in_other_scenes(), units.metre()
    spare = [probe for probe in helpers.of(carrier, ROLE) if probe not in foreign]
    for storey in _storeys([patch for patch in ground if patch.item not in foreign]):
        low, high = survey.bounds(storey)
        centre, half = (low + high) / 2, (high - low) * 0.51
        # Water that is not below a probe would reflect its own underside.
        centre.z, half.z = max(patch.level + patch.rise for patch in storey) + _CLEARANCE * metre, 1
        extent = " ".join(f"{part:.3f}" for part in (*centre, *half, len(controls)))
        if fitting := next((probe for probe in spare if helpers.Helper(probe).extent == extent), None):
            spare.remove(fitting)
            continue
        data: Any = bpy.data.lightprobes.new("Puddle Reflection", "PLANE")
        data.influence_distance = _STEP * metre + 2 * (centre.z - min(patch.level for patch in storey))
        data.show_influence = False
        probe = helpers.new_object(data.name, data, carrier, ROLE)
        helpers.Helper(probe).extent = extent
        helpers.place(probe, Matrix.LocRotScale(centre, None, half), [patch.item for patch in storey])
        helpers.collection_beside(storey[0].item).objects.link(probe)
        if controls:
            drivers.drive(probe, "delta_location", "(water_level-0.5)*relief", controls, index=2)
    for probe in spare:
        parts.delete_object(probe)


def clear(carrier: NodeTree) -> None:
    """Also those of an effect whose node group the user has deleted."""
    for probe in filter(linking.is_own, helpers.of(carrier, ROLE) + helpers.of(None, ROLE)):
        parts.delete_object(probe)


def _only_in_other_scenes() -> set[Object]:
    others = {item for scene in bpy.data.scenes if scene != current.scene() for item in scene.objects}
    return others and others.difference(current.scene().objects)
