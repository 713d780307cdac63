"""The objects that an overlay fire burns."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Collection, Object

from ...core.targets import WITH_GEOMETRY
from ...errors import FireMaterialsError
from ...scene.stamps import Carrier


def among(target: Sequence[Object]) -> list[Object]:
    """Those that have a surface."""
    if not target:
        raise FireMaterialsError("overlay_fire needs a target: an object, a collection or a list of objects.")
    found = [item for item in target if (item.type in WITH_GEOMETRY or _is_instance(item)) and not Carrier(item).type]
    if not found:
        raise FireMaterialsError(
            f"{target[0].name!r} has no surface to burn. Choose a mesh, curve or text, or its parent."
        )
    return found


def _is_instance(item: Object) -> bool:
    return item.instance_type == "COLLECTION" and item.instance_collection is not None


def size_of_hidden(sources: Sequence[Object]) -> float:
    if all(not item.hide_viewport for item in sources):
        raise FireMaterialsError(f"{sources[0].name!r} has no faces to burn. Give a curve some bevel or fill.")
    return max(sorted(item.dimensions)[1] for item in sources) or 1.0  # type: ignore[call-overload]


def bones(sources: Sequence[Object], method: str) -> list[Any]:
    """For the method "bones": those that move a vertex group of the sources."""
    if method != "bones":
        return []
    rigs = dict.fromkeys(filter(None, (item.find_armature() for item in sources)))
    weighted = {vertex_group.name for item in sources for vertex_group in item.vertex_groups}
    bones = [bone for rig in rigs for bone in rig.pose.bones if bone.bone.use_deform and bone.name in weighted]
    if not bones:
        raise FireMaterialsError('The method "bones" needs a target that an armature deforms.')
    return bones


def home_of(source: Any) -> Collection | None:
    return next((c for c in source.users_collection if c.is_editable and not c.override_library), None)
