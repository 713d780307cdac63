"""Everything in the open file that a call could change, as plain data."""

import bpy

from fire_materials import compat
from fire_materials.scene import animation, parts
from fire_materials.scene.slots import plain


def _value(value):
    if isinstance(value, bpy.types.ID):
        return value.name_full
    if hasattr(value, "keys"):
        return {key: _value(value[key]) for key in value.keys()}  # noqa: SIM118
    return plain(value)


def _custom(data):
    return {key: _value(value) for key, value in data.items() if key != "cycles"}


def _animation(data):
    if (found := animation.data_of(data)) is None:
        return None
    drivers = {
        (curve.data_path, curve.array_index): (
            curve.driver.expression,
            [(v.name, v.type, _value(v.targets[0].id), v.targets[0].data_path) for v in curve.driver.variables],
        )
        for curve in found.drivers
    }
    keys = {
        (curve.data_path, curve.array_index): [(plain(key.co), key.interpolation) for key in curve.keyframe_points]
        for curve in animation.curves(data)
    }
    return {"action": _value(found.action), "drivers": drivers, "keys": keys}


def _tree(tree):
    if tree is None:
        return None
    made = {"animation": _animation(tree), "custom": _custom(tree)}
    if parts.Part(tree).key and not made["animation"]:
        return made | {"size": (len(tree.nodes), len(tree.links))}
    for node in tree.nodes:
        pointers = [_value(getattr(node, name, None)) for name in ("node_tree", "image", "object", "scene")]
        stops = (
            [(plain(s.position), plain(s.color)) for s in node.color_ramp.elements] if node.type == "VALTORGB" else 0
        )
        values = [_value(getattr(socket, "default_value", None)) for socket in node.inputs if not socket.is_linked]
        made[node.name] = node.bl_idname, plain(node.location), pointers, stops, values, _custom(node)
    links = [(k.from_node.name, k.from_socket.identifier, k.to_node.name, k.to_socket.identifier) for k in tree.links]
    return made | {"links": sorted(links)}


def _modifier(modifier):
    tree = getattr(modifier, "node_group", None)
    items = [i for i in (tree.interface.items_tree if tree else ()) if getattr(i, "in_out", "") == "INPUT"]
    holders = {i.name: compat.modifier_input(modifier, i.identifier) for i in items if hasattr(i, "default_value")}
    return _value(tree), {name: _value(owner.path_resolve(path)) for name, (owner, path) in holders.items()}


def _object(item):
    return {
        "data": (_value(item.data), _value(item.parent), sorted(map(_value, item.users_collection))),
        "place": [round(part, 4) for row in (*item.matrix_basis, *item.matrix_parent_inverse) for part in row],
        "hidden": (item.hide_render, item.hide_viewport, item.hide_get(), item.select_get()),
        "slots": [(slot.link, slot.name) for slot in item.material_slots],
        "modifiers": {modifier.name: _modifier(modifier) for modifier in item.modifiers},
    }


def _scene(scene):
    # In 4.5 a scene can never lose its compositor tree again. It is off then.
    is_composited = not compat.COMPOSITOR_IS_EMBEDDED or scene.use_nodes
    return {
        "settings": (scene.cycles.transparent_max_bounces, scene.cycles.min_transparent_bounces),
        "switches": (scene.eevee.use_raytracing, scene.render.use_compositing, scene.tool_settings.image_paint.mode),
        "frame": scene.frame_current,
        "layers": [(layer.name, layer.use_pass_z, layer.aovs.keys()) for layer in scene.view_layers],
        "compositor": _tree(compat.compositor_tree(scene)) if is_composited else None,
    }


_DETAILS = {
    "objects": _object,
    "scenes": _scene,
    "node_groups": _tree,
    "materials": lambda material: (material.displacement_method, _tree(material.node_tree)),
    "meshes": lambda mesh: (len(mesh.vertices), list(map(_value, mesh.materials))),
    **dict.fromkeys(("images", "lights", "lightprobes", "collections", "actions"), lambda _: None),
}


def take():
    bpy.context.view_layer.update()
    found = {"context": (bpy.context.mode, _value(bpy.context.view_layer.objects.active))}
    for kind, details in _DETAILS.items():
        for data in getattr(bpy.data, kind):
            found[f"{kind}/{data.name}"] = {"custom": _custom(data), "animation": _animation(data), "is": details(data)}
    # Blender makes these by itself, and never saves them.
    return {key: value for key, value in found.items() if key not in ("images/Render Result", "images/Viewer Node")}


def differences(before, after, place=""):
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return [] if before == after else [f"{place}: {before!r:.300} became {after!r:.300}"]
    keys = sorted(before.keys() | after.keys(), key=str)
    return [line for key in keys for line in differences(before.get(key), after.get(key), f"{place}/{key}")]
