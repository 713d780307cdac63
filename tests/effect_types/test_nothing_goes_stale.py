"""After an edit outside the add-on, the picture is that of an effect added afterwards."""

import bpy
import numpy as np
import pytest
import snapshot
import studio
import user_edits
import watching
import yard

import fire_materials as fm
from fire_materials.scene import compositor, wrapping

pytestmark = pytest.mark.slow

CASES = [
    ("toon_surface", {"eevee_light": "listed"}, "add_lamp"),
    ("toon_surface", {}, "rewire_material"),
    ("toon_surface", {}, "add_material"),
    ("puddle", {}, "rewire_material"),
    ("puddle", {"mud_map": "hollows"}, "dent_ground"),
    ("overlay_fire", {}, "replace_shader"),
    ("overlay_fire", {"char": False}, "animate_crate"),
    ("fire", {"target": "Crate", "height": 0.6}, "subdivide_crate"),
    ("fire", {"target": "Crate", "height": 0.6}, "stretch_crate"),
    ("toon_fire", {"parent": "Crate"}, "animate_crate"),
    ("layered_planes", {"target": "Crate", "bake": "slices", "resolution": "256"}, "rewire_material"),
    ("layered_planes", {"target": "Ground"}, "shrink_uvs"),
]


@pytest.mark.parametrize(("kind", "arguments", "edit"), CASES, ids=[f"{kind}-{edit}" for kind, _, edit in CASES])
def test_the_picture_is_that_of_a_fresh_effect(kind, arguments, edit):
    yard.build()
    getattr(user_edits, edit)()
    yard.add(kind, **arguments)
    fresh = yard.picture(6)
    yard.start_again()
    yard.build()
    yard.add(kind, **arguments)
    watching.pause()
    getattr(user_edits, edit)()
    with watching.off():
        stale = yard.picture(6)
    assert studio.difference(stale, fresh) > 2e-4
    yard.start_again()
    yard.build()
    yard.add(kind, **arguments)
    watching.pause()
    getattr(user_edits, edit)()
    watching.pause()
    with watching.off():
        assert studio.difference(yard.picture(6), fresh) < 2e-4


def test_a_stack_follows_its_painted_image_and_a_bake_its_layers():
    yard.build()
    image = studio.image(np.ones((16, 16)))
    stack, baked = (
        fm.add("layered_planes", image=image),
        fm.add("layered_planes", target="Crate", bake="slices", layers=3, resolution="256"),
    )
    watching.pause()
    whole = yard.picture()
    image.pixels.foreach_set(np.tile(np.arange(16) // 4 % 2, (16, 1)).repeat(4).astype("f"))
    image.update_tag()
    baked["layers"] = 5
    watching.pause()
    assert baked.built.stack.get("atlas")[2] == 5
    with watching.off():
        painted = yard.picture()
    stack.refresh()
    assert studio.difference(painted, yard.picture()) < 1e-6 < studio.difference(painted, whole)


def test_a_render_first_bakes_again_although_baking_renders():
    yard.build()
    baked = fm.add("layered_planes", target="Crate", bake="slices", resolution="256")
    before = yard.picture()
    user_edits.rewire_material()
    caught_up = yard.picture()
    baked.refresh()
    assert studio.difference(caught_up, yard.picture()) < 1e-6 < studio.difference(caught_up, before)


def test_a_shell_is_fitted_again_to_new_topology():
    yard.build()
    fire = yard.add("overlay_fire")
    user_edits.subdivide_crate()
    watching.pause()
    assert len(fire.object.data.vertices) == len(bpy.data.objects["Crate"].data.vertices) == 14


def test_a_bake_outlives_the_parts_of_its_model():
    yard.build()
    baked = fm.add("layered_planes", target=["Ground", "Crate"], bake="slices", resolution="256")
    thickness = baked["thickness"]
    bpy.data.objects.remove(bpy.data.objects["Crate"])
    watching.pause()
    assert baked["thickness"] == thickness


def test_a_size_keyed_in_the_panel_keeps_its_pace():
    fire = fm.add("fire")
    watching.pause()
    fire.built.slot(fire.built.controls.height).keyframe(1)
    watching.pause()
    assert fire["pace_height"] == pytest.approx(1.2)


def delete_with_x(*objects):
    for item in objects:
        item.hide_select = False
    studio.select(*objects)
    bpy.ops.object.delete()


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("fire", {"keyframes": {"amount": [[1, 1], [9, 0.5]], "location": [[1, (0, 0, 0)]]}}),
        ("flame", {}),
        ("overlay_fire", {"spreading": True}),
        ("puddle", {"target": None, "location": (0, 0, 0.1)}),
        ("layered_planes", {"target": "Crate", "bake": "slices", "resolution": "256"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_x_cleans_up_as_remove_does_and_undo_brings_it_back(kind, arguments):
    yard.build()
    bpy.ops.ed.undo_push()
    before, plain = yard.state(), yard.picture()
    effect = yard.add(kind, **arguments)
    watching.pause()
    shown, with_it = yard.picture(), yard.state()
    bpy.ops.ed.undo_push()
    delete_with_x(effect.object)
    bpy.ops.ed.undo_push()
    for step, state, picture in ((None, before, plain), ("undo", with_it, shown), ("redo", before, plain)):
        if step:
            getattr(bpy.ops.ed, step)()
        watching.pause()
        assert not snapshot.differences(state, yard.state())
        assert studio.difference(yard.picture(), picture) < 1e-6


@pytest.mark.parametrize("kind", ["overlay_fire", "toon_surface"])
def test_an_effect_goes_with_the_only_object_that_shows_it(kind, scene):
    yard.build()
    yard.add(kind)
    watching.pause()
    delete_with_x(bpy.data.objects["Crate"])
    watching.pause()
    assert not fm.effects() and not bpy.data.node_groups and set(scene.keys()) <= {"cycles"}


@pytest.mark.parametrize("as_instance", [False, True])
def test_an_appended_fire_gets_its_glow_and_bounces(as_instance, tmp_path):
    usual = yard.build_knowing("fire")
    group = bpy.data.collections.new("Group")
    bpy.context.scene.collection.children.link(group)
    yard.add("fire", collection=group)
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {group})
    yard.start_again()
    yard.build()
    bpy.ops.wm.append(directory=f"{path}/Collection", filename="Group", instance_collections=as_instance)
    assert bpy.context.scene.cycles.transparent_max_bounces >= 64
    assert studio.difference(yard.picture(), usual) < 1e-4


def test_a_step_that_the_user_deleted_from_the_compositor_stays_out(scene):
    flame = fm.add("flame", glow=True)
    node = compositor.find(scene, "glow")
    node.id_data.nodes.remove(node)
    watching.pause()
    assert not flame["glow"]


@pytest.mark.parametrize("step", ["haze", "glow"])
@pytest.mark.parametrize("is_moved_first", [False, True])
def test_haze_and_glow_work_on_a_fires_own_view_layer(step, is_moved_first):
    yard.build()
    before = yard.state()
    flame = fm.add("flame", **{step: not is_moved_first})
    flame.move_to_own_layer()
    flame[step] = True
    on = yard.picture(size=64)
    flame[f"{step}_strength"] = 0
    assert np.abs(on - yard.picture(size=64)).max() > 0.01
    flame.remove()
    assert yard.state() == before


@pytest.mark.parametrize("kind", ["overlay_fire", "puddle"])
def test_a_material_whose_layer_group_was_deleted_is_mended(kind):
    yard.build()
    yard.add(kind)
    watching.pause()
    bpy.data.batch_remove(wrapping.layer_groups())
    assert wrapping.broken_materials()
    watching.pause()
    assert not wrapping.broken_materials()
