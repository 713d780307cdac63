"""Every change goes through one edit, with one meaning of a target."""

import re

import bpy
import pytest
import snapshot
import studio
import yard

import fire_materials as fm
from fire_materials import export
from fire_materials.scene import animation


def other_scene_becomes_current():
    bpy.context.window.scene = bpy.data.scenes.new("Other")


def test_a_second_click_on_toon_surface_in_the_start_up_scene_is_refused_in_words(addon):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    addon.add(effect_type="toon_surface")
    before = snapshot.take()
    with pytest.raises(RuntimeError, match="already has 'Toon Surface'"):
        addon.add(effect_type="toon_surface")
    assert not snapshot.differences(before, snapshot.take())


def test_own_view_layer_leaves_the_fire_in_a_scene_that_shares_its_collection(scene):
    props, sharing, excluding = bpy.data.collections.new("Props"), *map(bpy.data.scenes.new, ("Sharing", "Excluding"))
    for holder in (scene, sharing, excluding):
        holder.collection.children.link(props)
    excluding.view_layers[0].update()
    excluding.view_layers[0].layer_collection.children["Props"].exclude = True
    direct = bpy.data.scenes.new("Direct")
    fire = fm.add("toon_fire", collection=props)
    direct.collection.objects.link(fire.object)
    fire.move_to_own_layer()
    assert set(fire.object.users_scene) == {scene, sharing, direct}
    assert "Fire" in scene.view_layers and not props.objects
    assert any("'Sharing'" in note for note in fire.notes)


def test_own_view_layer_refuses_to_take_a_fire_out_of_its_instances(scene):
    props = bpy.data.collections.new("Props")
    scene.collection.children.link(props)
    fire = fm.add("toon_fire", collection=props)
    studio.link("Instance", instance_type="COLLECTION", instance_collection=props)
    with pytest.raises(fm.FireMaterialsError, match="instanced"):
        fire.move_to_own_layer()


@pytest.mark.parametrize("which", [0, 5, -1])
def test_new_effects_do_not_use_a_group_in_which_a_socket_was_relinked(which):
    studio.camera()
    first = fm.add("toon_fire", seed=1, variation=False, light=False)
    usual = studio.render()
    tree = bpy.data.node_groups["Fire Gradient"]
    link, count = tree.links[which], len(tree.links)
    other = next(o for n in tree.nodes if n.type == "GROUP_INPUT" for o in n.outputs[1:] if o != link.from_socket)
    tree.links.new(other, link.to_socket)
    assert len(tree.links) == count and studio.difference(studio.render(), usual) > 1e-4
    first.object.hide_render = True
    fm.add("toon_fire", seed=1, variation=False, light=False)
    assert studio.difference(studio.render(), usual) == 0


def test_a_trail_is_baked_in_the_fires_own_scene(scene):
    scene.frame_end = 10
    fire = fm.add("flame", keyframes={"location": [[1, (0, 0, 0), "linear"], [10, (3, 0, 0)]]})
    other_scene_becomes_current()
    fire.bake_trail()
    slot = fire.built.slot(fire.built.controls.trail)
    along_x = animation.curves(slot.data, slot.paths())[0]
    assert len(along_x.keyframe_points) == 10 and along_x.evaluate(9) < -0.5


def test_an_export_takes_the_frame_rate_of_the_fires_own_scene(scene, tmp_path):
    scene.render.fps = 50
    fire = fm.add("toon_fire")
    other_scene_becomes_current()
    assert re.search(r"frame_rate = 50\b", export.godot(fire, tmp_path).main.read_text())


def test_notes_are_those_of_the_last_call():
    fire = fm.add("toon_fire")
    assert fire.notes
    fire.remove()
    assert fire.notes == []


@pytest.mark.parametrize("given", [{"embers": True}, {"height": 2}, {"keyframes": {"width": [[1, 1]]}}])
def test_a_bare_material_refuses_the_controls_of_an_object(given):
    with pytest.raises(fm.FireMaterialsError, match="belongs to the fire's object"):
        fm.material("flame", **given)


@pytest.mark.parametrize("kind", ["toon_surface", "puddle"])
def test_an_armature_stands_for_its_parts_in_every_call(kind):
    yard.build()
    rigs = [studio.link(name, bpy.data.armatures.new(name)) for name in ("Rig", "Second")]
    crate, ground = bpy.data.objects["Crate"], bpy.data.objects["Ground"]
    crate.parent, ground.parent = rigs
    effect = fm.add(kind, target="Rig")
    assert effect.objects == [crate]
    effect.include(rigs[1])
    effect.exclude(rigs[0])
    assert effect.objects == [ground]
