"""Every effect among awkward names, data that already has our names, and node groups that the user has changed."""

from contextlib import suppress

import bpy
import pytest
import recording_layout
import studio
import yard

import fire_materials as fm
from fire_materials.scene import parts, stamps
from fire_materials.scene.wrapping.marks import LayerGroup
from fire_materials.ui import panels


@pytest.mark.parametrize("kind", fm.types())
def test_awkward_names_and_renamed_nodes(kind, tmp_path):
    usual = yard.build_knowing(kind)
    # Quotes, slashes, a no-break space and a joined emoji, in more bytes than a name holds.
    name = 'Ü "q"/\\[0].\u00a0👩\u200d🚒' + "é" * 200
    target = bpy.data.objects[yard.TARGETS.get(kind, "Crate")]
    target.name = target.data.name = target.active_material.name = name
    bpy.context.scene.name = bpy.context.view_layer.name = name
    before = yard.state()
    values = yard.add(kind, name=name, **({"target": target.name} if kind in yard.TARGETS else {})).values()
    for material in bpy.data.materials:
        for index, node in enumerate(material.node_tree.nodes):
            node.name = f'"{index}"'
    for data in (*bpy.data.node_groups, *bpy.data.images):
        data.name = data.name if data.name == "Render Result" else "Renamed"
    for item in bpy.data.objects:
        for modifier in item.modifiers:
            modifier.name = name
    studio.reopen(tmp_path)
    [effect] = fm.effects()
    assert effect.values() == values
    assert studio.difference(yard.picture(), usual) < 1e-4
    for preset in (fm.presets(kind)[0], effect.preset):
        effect.apply_preset(preset)
    effect.update(**yard.EXTRAS[kind])
    assert studio.difference(yard.picture(), usual) < 1e-4
    effect.remove()
    assert yard.state() == before


def attributes_read():
    trees = [*bpy.data.node_groups, *(material.node_tree for material in bpy.data.materials)]
    nodes = [node for tree in trees for node in tree.nodes]
    names = {node.attribute_name for node in nodes if node.type == "ATTRIBUTE" and node.attribute_type != "VIEW_LAYER"}
    return names | {node.inputs["Name"].default_value for node in nodes if "NamedAttribute" in node.bl_idname}


@pytest.mark.slow
@pytest.mark.parametrize("kind", fm.types())
def test_the_users_data_has_all_our_names(kind):
    yard.build()
    own = studio.inventory()
    yard.add(kind)
    usual, taken, attributes = yard.picture(), studio.inventory(), attributes_read() - {"", "position"}
    passes = bpy.context.view_layer.aovs.keys()
    modifiers = {modifier.name for item in bpy.data.objects for modifier in item.modifiers}
    yard.start_again()
    yard.build()
    makers = {
        "objects": lambda name: studio.link(name),
        "meshes": bpy.data.meshes.new,
        "materials": bpy.data.materials.new,
        "node_groups": lambda name: bpy.data.node_groups.new(name, "GeometryNodeTree"),
        "images": lambda name: bpy.data.images.new(name, 1, 1),
        "lights": lambda name: bpy.data.lights.new(name, "SUN"),
    }
    for collection, make in makers.items():
        for name in set(taken[collection]) - set(own[collection]):
            make(name)
    for item in (bpy.data.objects["Crate"], bpy.data.objects["Ground"]):
        for name in modifiers:
            item.modifiers.new(name, "DISPLACE").strength = 0
        for name in attributes:
            item.data.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", [7] * len(item.data.vertices))
    for name in passes:
        bpy.context.view_layer.aovs.add().name = name
    before = yard.state()
    effect = yard.add(kind)
    assert studio.difference(yard.picture(), usual) < 1e-4
    effect.remove()
    assert yard.state() == before


def cut_a_link_in_each_group():
    for tree in bpy.data.node_groups:
        if parts.Part(tree).part and tree.links:
            tree.links.remove(tree.links[-1])


def delete_the_images():
    bpy.data.batch_remove([image for image in bpy.data.images if parts.Part(image).part])


def delete_the_shared_groups():
    bpy.data.batch_remove([tree for tree in bpy.data.node_groups if parts.Part(tree).key])


def delete_the_materials():
    bpy.data.batch_remove([material for material in bpy.data.materials if parts.Part(material).part])


def delete_the_modifiers():
    for item in bpy.data.objects:
        item.modifiers.clear()


DAMAGE = (
    cut_a_link_in_each_group, delete_the_images, delete_the_shared_groups, delete_the_materials, delete_the_modifiers,
)  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize("damage", DAMAGE, ids=lambda damage: damage.__name__)
def test_a_damaged_effect_is_drawn_edited_or_refused_and_removed(kind, damage, addon, tmp_path):
    yard.build()
    plain, before = yard.picture(), yard.state()
    yard.add(kind)
    damage()
    # Until then, Blender 5.2 counts a deleted modifier as a user of its inputs.
    studio.reopen(tmp_path)
    for effect in fm.effects():
        studio.select(*filter(None, [effect.object]))
        recording_layout.draw(panels.FIRE_MATERIALS_PT_effect)
        steps = [effect.values, effect.make_unique, lambda e=effect: e.apply_preset(fm.presets(kind)[0])]
        steps += [lambda e=effect, n=n: e.update(**{n: False}) for n, on in yard.EXTRAS[kind].items() if on is True]
        steps += [getattr(effect, name) for name in ("refresh", "refit", "read_lights") if hasattr(effect, name)]
        for step in steps:
            with suppress(fm.FireMaterialsError):
                step()
        effect.remove()
    assert studio.difference(yard.picture(), plain) < 1e-6
    assert yard.state() == before


@pytest.mark.slow
@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize("damage", DAMAGE[:3], ids=lambda damage: damage.__name__)
def test_one_added_beside_a_damaged_one_is_whole(kind, damage):
    usual = yard.build_knowing(kind)
    yard.add(kind)
    damage()
    bpy.context.window.scene = bpy.data.scenes.new("Second")
    for item in bpy.data.objects:
        item.name += " of the first"
    yard.build()
    yard.add(kind)
    assert studio.difference(yard.picture(), usual) < 1e-4


@pytest.mark.parametrize("kind", ["overlay_fire", "screen_burn", "puddle", "toon_surface"])
def test_after_its_own_group_is_deleted_adding_it_again_mends_the_scene(kind):
    arguments = {"outline": False} if kind == "toon_surface" else {}
    usual = yard.build_knowing(kind, **arguments)
    plain, before = yard.picture(), yard.state()
    yard.add(kind, **arguments)
    bpy.data.batch_remove([t for t in bpy.data.node_groups if LayerGroup(t).kind or stamps.Carrier(t).type])
    for effect in fm.effects():
        effect.remove()
    effect = yard.add(kind, **arguments)
    assert studio.difference(yard.picture(), usual) < 1e-4
    effect.remove()
    assert studio.difference(yard.picture(), plain) < 1e-6
    assert yard.state() == before
