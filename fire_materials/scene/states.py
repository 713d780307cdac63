"""Reads the user's data as plain values that change when it is edited, and stay the same from frame to frame."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from math import prod
from pathlib import Path
from typing import Any
from zlib import crc32

import bpy
from bpy.types import ID, FCurve, Image, Mesh, Object, Scene

from . import animation, fingerprints, modifiers, stamps
from .slots import plain
from .wrapping import checksums

_SCALE = ("scale", "delta_scale")
_TURN = ("rotation_mode", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "delta_rotation_euler")
_TRANSFORM = (*_SCALE, *_TURN, "location", "delta_location", "matrix_parent_inverse", "parent_type", "parent_bone")
_ONLY_FOR_THE_EYE = (
    "name", "active", "select", "show_expanded", "is_active", "use_pin", "show_in_edit", "open_",
    "show_on_cage", "texspace", "use_fake_user", "use_extra_user", "tag", "hide",
)  # fmt: skip


def checksum(value: object) -> str:
    return f"{crc32(repr(value).encode()):08x}"


def is_animated(data: ID | None) -> bool:
    """Our own drivers and the keyframes of controls feed only modifiers."""
    return data is not None and any(not curve.data_path.startswith("modifiers") for curve in animation.all_curves(data))


def of_curve(curve: FCurve) -> object:
    keys = [_numbers(curve.keyframe_points, part, 2) for part in ("co", "handle_left", "handle_right")]
    keys += [_numbers(curve.keyframe_points, part, 1, "i") for part in ("interpolation", "easing")]
    shaping = curve.mute, curve.extrapolation, list(map(_settings, curve.modifiers))
    return curve.array_index, keys, shaping, curve.driver and curve.driver.expression


def of_scale(item: Object) -> object:
    return [_unanimated(link, _SCALE) for link in _ancestry(item)]


def steady_scale(item: Object) -> float:
    """How much it is stretched along its Z, leaving out any scale that is animated."""
    return prod(abs(link.scale.z) for link in _ancestry(item) if not animation.is_animated(link, "scale"))


def of_stance(item: Object) -> object:
    """Its scale and its rotation."""
    return [_unanimated(link, (*_SCALE, *_TURN)) for link in _ancestry(item)]


def of_place(item: Object) -> object:
    return [_unanimated(link, _TRANSFORM) for link in _ancestry(item)]


def of_shape(item: Object) -> object:
    """Its geometry and its modifiers, with the objects that those use."""
    shapers = shaped_by([item])
    return [(_geometry(part), _modifiers(part)) for part in shapers], list(map(of_place, shapers[1:]))


def of_shapes(items: Iterable[Object]) -> list[object]:
    """Tiles that share a mesh are read once."""
    known: dict[Any, object] = {}
    keys = {item: item if item.modifiers or item.data is None else item.data for item in items}
    return [known.get(key) or known.setdefault(key, checksum(of_shape(item))) for item, key in keys.items()]


def of_motion(items: Iterable[Object]) -> object:
    """All that decides how they move. None if they stand still."""
    movers = moved_by(items)
    if not any(is_animated(item) or is_animated(item.data) or item.rigid_body for item in movers):
        return None
    return [
        (
            _unanimated(item, _TRANSFORM),
            list(map(_settings, _constraints(item))),
            _timeline(item),
            _pose(item),
            item.type == "CURVE" and (_geometry(item), _timeline(item.data)),
        )
        for item in movers
    ]


def is_simulated(items: Iterable[Object]) -> bool:
    """Whether a rigid body moves any of them."""
    return any(item.rigid_body and item.rigid_body.type == "ACTIVE" for item in moved_by(items))


def is_simulation_baked(scene: Scene) -> bool:
    return bool(scene.rigidbody_world and scene.rigidbody_world.point_cache.is_baked)


def in_simulation(scene: Scene) -> list[Object]:
    """Its rigid bodies, their constraints and its force fields."""
    return [
        item
        for item in scene.objects
        if item.rigid_body or item.rigid_body_constraint or (item.field and item.field.type != "NONE")
    ]


def of_simulation(scene: Scene) -> object:
    """All that decides how its rigid bodies move."""
    world, members = scene.rigidbody_world, in_simulation(scene)
    if world is None:
        return None
    physics = [part for item in members for part in (item.rigid_body, item.rigid_body_constraint, item.field) if part]
    span = world.point_cache.frame_start, world.point_cache.frame_end, is_simulation_baked(scene)
    forces = scene.use_gravity, scene.gravity[:], _settings(world), list(map(_settings, physics))
    return span, forces, of_shapes(members), of_motion(members)


def of_deformation(items: Iterable[Object]) -> object:
    """All that changes their shape over time, but for a rig's pose. None if nothing does."""
    found = []
    for item in items:
        keys = getattr(item.data, "shape_keys", None)
        keyed = [of_curve(curve) for curve in animation.all_curves(item) if curve.data_path.startswith("modifiers")]
        playing = [modifier.type for modifier in item.modifiers if _plays_by_itself(modifier)]
        found += [*keyed, *playing, *([_timeline(keys)] if is_animated(keys) else [])]
    return found or None


def _plays_by_itself(modifier: Any) -> bool:
    """A simulation counts once it is baked, since until then stepping through it would write to its cache."""
    if modifier.type == "NODES":
        return not stamps.is_stamped(modifier.node_group or {}) and _reads_time(modifier.node_group)  # type: ignore[arg-type]
    if modifier.type in ("CLOTH", "SOFT_BODY"):
        return modifier.point_cache.is_baked
    return modifier.type in ("WAVE", "MESH_CACHE", "MESH_SEQUENCE_CACHE")


def _reads_time(tree: Any) -> bool:
    nodes = tree.nodes if tree else ()
    return any(n.type == "INPUT_SCENE_TIME" or (n.type == "GROUP" and _reads_time(n.node_tree)) for n in nodes)


def of_image(image: Image) -> object:
    """Its pixels are read only while it has unsaved strokes."""
    if image.is_dirty:
        pixels = array("f", [0]) * len(image.pixels)  # type: ignore[arg-type]
        image.pixels.foreach_get(pixels)
        return crc32(pixels)
    if image.packed_file:
        return crc32(image.packed_file.data), image.colorspace_settings.name
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return path.name, path.is_file() and path.stat().st_size, image.colorspace_settings.name, image.generated_type


def of_mesh(mesh: Mesh) -> object:
    return _numbers(mesh.vertices, "co", 3), _numbers(mesh.loops, "vertex_index", 1, "i")


def of_uvs(mesh: Mesh) -> object:
    return [(layer.name, _numbers(layer.uv, "vector", 2)) for layer in mesh.uv_layers if layer.active_render]


def shaped_by(items: Iterable[Object]) -> list[Object]:
    """The objects, then those that their modifiers use or that they instance. A pose is no change of shape."""
    found = dict.fromkeys(items)
    for item in (pending := list(found)):
        used = [other for modifier in item.modifiers for other in _objects_in(modifier) if other.type != "ARMATURE"]
        used += item.instance_collection.all_objects if item.instance_collection else ()
        pending += [other for other in dict.fromkeys(used) if other not in found]
        found |= dict.fromkeys(used)
    return list(found)


def moved_by(items: Iterable[Object]) -> list[Object]:
    """The objects, then their parents, their rigs, and what their constraints and drivers follow."""
    found = dict.fromkeys(items)
    for item in (pending := list(found)):
        holders = [*_constraints(item), *(modifier for modifier in item.modifiers if modifier.type == "ARMATURE")]
        used = [item.parent, *driven_by([item]), *(other for holder in holders for other in _objects_in(holder))]
        new = [other for other in dict.fromkeys(used) if isinstance(other, Object) and other not in found]
        pending += new
        found |= dict.fromkeys(new)
    return list(found)


def _ancestry(item: Object | None) -> Iterator[Object]:
    while item is not None:
        yield item
        item = item.parent


def _constraints(item: Object) -> list[Any]:
    of_bones = (constraint for bone in (item.pose.bones if item.pose else ()) for constraint in bone.constraints)
    found = [*item.constraints, *of_bones]
    return [*found, *(target for constraint in found for target in getattr(constraint, "targets", ()))]


def _timeline(data: Any) -> object:
    curves = (curve for curve in animation.all_curves(data) if not curve.data_path.startswith("modifiers"))
    strips = [_settings(strip, "strip_time", "influence") for strip in animation.players(data)[1:]]
    tracks = [(track.mute, track.is_solo) for track in getattr(animation.data_of(data), "nla_tracks", ())]
    return [(curve.data_path, of_curve(curve), _driver_inputs(curve)) for curve in curves], strips, tracks


def driven_by(items: Iterable[Object]) -> list[ID]:
    """What their drivers read."""
    curves = (c for item in items for c in animation.all_curves(item) if not c.data_path.startswith("modifiers"))
    return [target.id for curve in curves for target in _driver_targets(curve)]


def _driver_targets(curve: FCurve) -> list[Any]:
    return [target for variable in getattr(curve.driver, "variables", ()) for target in variable.targets if target.id]


def _driver_inputs(curve: FCurve) -> object:
    """Of the properties that it reads, only custom ones are sure to stay the same from frame to frame."""
    found: list[object] = []
    for target in _driver_targets(curve):
        found.append((target.data_path, target.bone_target, target.transform_type, target.transform_space))
        if target.data_path.endswith('"]'):
            keyed = [of_curve(c) for c in animation.all_curves(target.id) if c.data_path == target.data_path]
            with suppress(ValueError):
                found.append(keyed or plain(target.id.path_resolve(target.data_path)))
    return found


def _pose(item: Object) -> object:
    animated = _animated(item) if item.pose else {}
    return [_unanimated(bone, (*_TURN[:4], "location", "scale"), animated) for bone in getattr(item.pose, "bones", ())]


def _geometry(item: Object) -> object:
    data: Any = item.data
    if item.type == "MESH":
        keys = [_unanimated(key, ("value", "mute")) for key in getattr(data.shape_keys, "key_blocks", ())]
        return of_mesh(data), keys
    if item.type in ("CURVE", "SURFACE", "FONT"):
        points = [(_numbers(s.bezier_points, "co", 3), _numbers(s.points, "co", 4), _settings(s)) for s in data.splines]
        return _settings(data, "eval_time"), points
    return list(map(_settings, data.elements)) if item.type == "META" else None


def _modifiers(item: Object) -> object:
    found: list[object] = []
    animated = _animated(item)
    for modifier in item.modifiers:
        if not isinstance(modifier, bpy.types.NodesModifier):
            found.append((modifier.type, _settings(modifier)))
        elif tree := modifier.node_group:
            values = [slot.read() for slot in modifiers.inputs(modifier) if slot.paths()[0] not in animated]
            is_read = not (stamps.is_stamped(tree) or tree.animation_data)
            nodes = checksums.of_tree(tree) if is_read else fingerprints.of_links(tree)
            shown = modifier.show_viewport, modifier.show_render
            found.append((shown, nodes, [value for value in values if not isinstance(value, ID)]))
    return found


def _objects_in(holder: Any) -> Iterator[Object]:
    values = [getattr(holder, name) for name in _fields(holder.bl_rna.identifier, "POINTER")]
    if (tree := getattr(holder, "node_group", None)) and not stamps.is_stamped(tree):
        values += [slot.read() for slot in modifiers.inputs(holder)]
    return (value for value in values if isinstance(value, Object))


@cache
def _fields(struct: str, *kinds: str) -> list[str]:
    fields = (
        field for field in getattr(bpy.types, struct).bl_rna.properties if field.type in kinds and not field.is_readonly
    )
    return [field.identifier for field in fields if not field.identifier.startswith(_ONLY_FOR_THE_EYE)]


def _settings(owner: Any, *ignored: str) -> object:
    names = _fields(owner.bl_rna.identifier, "BOOLEAN", "INT", "FLOAT", "ENUM", "STRING")
    return _unanimated(owner, [name for name in names if name not in ignored])


def _animated(data: ID) -> dict[str, set[int]]:
    """The components of each property that has keys or a driver."""
    found: dict[str, set[int]] = {}
    for curve in animation.all_curves(data):
        found.setdefault(curve.data_path, set()).add(curve.array_index)
    return found


def _unanimated(owner: Any, names: Iterable[str], animated: dict[str, set[int]] | None = None) -> object:
    """Where Blender knows no path to the owner, any animated property of the same name counts as its own."""
    animated = _animated(owner.id_data) if animated is None else animated
    try:
        prefix = "" if owner == owner.id_data or not animated else f"{owner.path_from_id()}."
    except ValueError:
        prefix, animated = "", {path.rpartition(".")[2]: parts for path, parts in animated.items()}
    found: list[object] = []
    for name in names:
        value = getattr(owner, name)
        value = sorted(value) if isinstance(value, set) else plain(value)
        if (parts := animated.get(prefix + name)) is None:
            found.append(value)
        elif isinstance(value, tuple):
            found.append([part for index, part in enumerate(value) if index not in parts])
    return found


def _numbers(collection: Any, name: str, width: int, kind: str = "f") -> int:
    values = array(kind, [0]) * (len(collection) * width)
    collection.foreach_get(name, values)
    return crc32(values)
