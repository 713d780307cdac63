"""Every effect among several scenes and view layers, hidden collections, other modes and an empty selection."""

import bpy
import pytest
import studio
import yard

import fire_materials as fm
from fire_materials.core import finding, registry
from fire_materials.scene import stamps

pytestmark = pytest.mark.slow


def collect(*names):
    """Moves objects into a new collection, and returns its place in the view layer."""
    scene, collection = bpy.context.scene, bpy.data.collections.new("Set")
    scene.collection.children.link(collection)
    for name in names:
        collection.objects.link(bpy.data.objects[name])
        scene.collection.objects.unlink(bpy.data.objects[name])
    return bpy.context.view_layer.layer_collection.children[collection.name]


def switch(layer, how, hidden):
    setattr(layer if how == "exclude" else layer.collection, how, hidden)


@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize("how", ["exclude", "hide_render"])
def test_with_the_active_collection_hidden_it_goes_where_it_shows(kind, how):
    usual = yard.build_knowing(kind)
    outer = collect()
    outer.collection.children.link(bpy.data.collections.new("Inner"))
    bpy.context.view_layer.active_layer_collection = outer.children[0]
    switch(outer, how, True)
    effect = yard.add(kind)
    assert effect.object is None or effect.object.visible_get()
    assert studio.difference(yard.picture(), usual) < 1e-5


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        *((kind, {}) for kind in yard.TARGETS),
        ("toon_fire", {"target": "Crate"}),
        ("fire", {"target": "Crate"}),
        ("flame", {"target": "Crate"}),
        ("layered_planes", {"target": "Crate"}),
        ("layered_planes", {"target": "Crate", "bake": "slices", "resolution": "128"}),
    ],
    ids=str,
)
@pytest.mark.parametrize("how", ["exclude", "hide_viewport"])
def test_a_target_in_a_hidden_collection_is_right_once_it_shows(kind, arguments, how, tmp_path):
    usual = yard.build_knowing(kind, **arguments)
    switch(collect("Crate", "Ground"), how, True)
    studio.reopen(tmp_path)
    yard.add(kind, **arguments)
    switch(bpy.context.view_layer.layer_collection.children[0], how, False)
    assert studio.difference(yard.picture(), usual) < 1e-4


@pytest.mark.parametrize("kind", fm.types())
def test_added_from_a_second_view_layer(kind):
    usual = yard.build_knowing(kind)
    bpy.context.window.view_layer = bpy.context.scene.view_layers.new("Second")
    before = yard.state()
    effect = yard.add(kind)
    assert studio.difference(yard.picture(), usual) < 1e-5
    bpy.context.window.view_layer = bpy.context.scene.view_layers[0]
    effect.remove()
    assert yard.state() == before


@pytest.mark.parametrize("kind", fm.types())
def test_edited_and_removed_from_another_scene(kind):
    usual, scene = yard.build_knowing(kind), bpy.context.scene
    other = bpy.data.scenes.new("Other")
    before = yard.state()
    switches = {name: on for name, on in yard.EXTRAS[kind].items() if on is True}
    effect = yard.add(kind, **dict.fromkeys(switches, False))
    bpy.context.window.scene = other
    assert not fm.effects() and fm.effects(scene) == [effect]
    effect.apply_preset(effect.preset)
    effect.update(**yard.EXTRAS[kind])
    if hasattr(effect, "refresh"):
        effect.refresh()
    assert stamps.KEY not in other and not other.objects
    assert all(effect[name] for name in switches)
    bpy.context.window.scene = scene
    assert studio.difference(yard.picture(), usual) < 1e-5
    bpy.context.window.scene = other
    effect.remove()
    assert yard.state() == before


@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize("copy", ["FULL_COPY", "LINK_COPY"])
def test_a_copy_of_the_scene_shows_it_and_both_can_be_emptied(kind, copy):
    yard.build()
    plain = yard.picture()
    # Copies of a fire share its material, so they would share its char.
    yard.add(kind, **({"char": False} if kind == "overlay_fire" else {}))
    original, picture = bpy.context.scene, yard.picture()
    bpy.ops.scene.new(type=copy)
    duplicate = bpy.context.scene
    assert duplicate != original
    assert studio.difference(yard.picture(), picture) < 1e-4
    [effect] = fm.effects()
    effect.remove()
    assert studio.difference(yard.picture(), plain) < 1e-6
    bpy.context.window.scene = original
    if copy == "FULL_COPY":
        assert all(item.type != "LIGHT_PROBE" for item in duplicate.objects) and stamps.KEY not in duplicate
        assert studio.difference(yard.picture(), picture) < 1e-4
    for effect in fm.effects():
        effect.remove()
    assert studio.difference(yard.picture(), plain) < 1e-6
    assert not [data.name for kind in (bpy.data.node_groups, bpy.data.scenes) for data in kind if stamps.KEY in data]


@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize("mode", ["EDIT", "POSE"])
def test_the_mode_stays_as_it_was(kind, mode):
    usual = yard.build_knowing(kind)
    worked_on = studio.link("Rig", bpy.data.armatures.new("Rig")) if mode == "POSE" else None
    studio.select(worked_on or bpy.data.objects[yard.TARGETS.get(kind, "Crate")])
    before = yard.state()
    bpy.ops.object.mode_set(mode=mode)
    effect = yard.add(kind)
    assert bpy.context.object.mode == mode
    bpy.ops.object.mode_set(mode="OBJECT")
    assert studio.difference(yard.picture(), usual) < 1e-5
    bpy.ops.object.mode_set(mode=mode)
    effect.remove()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert yard.state() == before


@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize("posing", [False, True])
def test_each_add_button_with_nothing_selected_and_in_pose_mode(kind, posing, addon):
    yard.build()
    rig = studio.link("Rig", bpy.data.armatures.new("Rig"))
    if posing:
        studio.select(rig)
        bpy.ops.object.mode_set(mode="POSE")
    before = yard.state()
    for number, button in enumerate(registry.named(kind).buttons):
        studio.select(*([bpy.data.objects["Crate"], rig] if posing else []))
        rig.select_set(False)
        if button.on_selection and not (posing or button.else_at_cursor):
            with pytest.raises(RuntimeError, match="Select at least one object"):
                addon.add(effect_type=kind, button=number)
        else:
            addon.add(effect_type=kind, button=number)
            assert rig.mode == ("POSE" if posing else "OBJECT")
            [effect] = fm.effects()
            effect.remove()
        assert yard.state() == before


@pytest.mark.parametrize("kind", ["puddle", "toon_surface"])
def test_the_buttons_that_take_the_selection_ask_for_one(kind):
    yard.build()
    effect = yard.add(kind)
    for press in (effect.include_selected, effect.exclude_selected):
        with pytest.raises(fm.FireMaterialsError, match="Select at least one object"):
            press()


@pytest.mark.parametrize(
    ("kind", "problems"),
    [
        *((kind, {"VIEW", "MIRRORS"}) for kind in ("fire", "toon_fire", "flame", "overlay_fire")),
        ("screen_burn", {"VIEW"}),
        ("puddle", {"MIRRORS"}),
        ("layered_planes", set()),
        ("toon_surface", set()),
    ],
)
def test_scene_check_warns_only_of_what_spoils_this_effect(kind, problems, scene):
    yard.build()
    yard.add(kind)
    scene.eevee.use_raytracing = False
    assert {key for key, check in finding.checks().items() if check.fails(scene, None)} == problems
