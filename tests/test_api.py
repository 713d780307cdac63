import bpy
import numpy as np
import pytest
import studio
from hypothesis import given
from hypothesis import strategies as st

import fire_materials as fm
from fire_materials.scene import migrations, stamps


def test_controls_read_and_write_and_each_fire_has_its_own():
    torch = fm.add("toon_fire", preset="torch", location=(0, 0, 1), speed=1.5, name="Left")
    other = fm.add("Toon Fire", "Torch")
    torch["speed"] = 2.0
    torch["height"] = 3
    assert (torch["speed"], torch["height"], torch.object.location.z, torch.name) == (2, 3, 1, "Left")
    assert (other["speed"], other["height"]) == (1, 1.25)
    assert torch["seed"] != other["seed"]
    assert set(fm.effects()) == {torch, other}
    assert torch.material != other.material


def test_groups_and_images_are_made_once():
    fm.add("toon_fire")
    before = studio.inventory()
    fm.add("toon_fire", "campfire")
    assert all(studio.inventory()[kind] == before[kind] for kind in ("node_groups", "images"))
    assert all(image.packed_file for image in bpy.data.images)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"type": "toon_fier"}, "Did you mean 'toon_fire'"),
        ({"preset": "tourch"}, "Did you mean 'torch'"),
        ({"sped": 2}, "Did you mean 'speed'"),
        ({"speed": -1}, "speed must be a number from 0 to 20"),
        ({"speed": float("nan")}, "speed must be"),
        ({"seed": 1.5}, "whole number"),
        ({"wind": 3}, "2 numbers"),
        ({"colors": [(2, "#fff000")]}, "from 0 to 1"),
        ({"outline_color": "orange"}, "#ff8000"),
        ({"location": (1, 2)}, "three numbers"),
        ({"parent": "Nobody"}, "Unknown parent"),
        ({"mask": "missing.png"}, "no file"),
        ({"mask": __file__}, "image"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(arguments, message):
    before = studio.inventory()
    with pytest.raises(fm.FireMaterialsError, match=message):
        fm.add(**{"type": "toon_fire"} | arguments)
    assert studio.inventory() == before


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("#ff8800"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["stops", "x", 0]), inner, max_size=3),
    max_leaves=8,
)
KEYS = [*fm.describe("toon_fire")["arguments"], *(control["name"] for control in fm.describe("toon_fire")["controls"])]


@given(value=ANYTHING)
def test_any_value_is_taken_or_refused_cleanly(value):
    for key in KEYS:
        count = len(bpy.data.objects)
        try:
            fm.add("toon_fire", **{"light": False, key: value})
        except fm.FireMaterialsError:
            assert len(bpy.data.objects) == count
        else:
            assert len(bpy.data.objects) > count


def test_a_failed_update_keeps_every_value():
    fire = fm.add("toon_fire")
    before = fire.values(), studio.inventory()
    with pytest.raises(fm.FireMaterialsError):
        fire.update(speed=3, pixel_art=True, mask=__file__)
    assert (fire.values(), studio.inventory()) == before


def test_changing_an_image_keeps_values_keyframes_and_other_fires(scene):
    fire, other = fm.add("toon_fire", warp=1.3), fm.add("toon_fire")
    fire.keyframe("amount", 1, value=0.25)
    mask = studio.image(np.ones((4, 4)))
    before = studio.inventory()["node_groups"]
    fire["mask"] = mask
    scene.frame_set(2)
    assert (fire["mask"], fire["warp"], fire["amount"], other["mask"]) == (mask, 1.3, 0.25, None)
    fire["mask"] = None
    assert studio.inventory()["node_groups"] == before
    assert mask.name in bpy.data.images


def test_adding_keeps_selection_and_settings_but_for_the_bounces_it_reports(scene):
    chosen = studio.link("Chosen")
    studio.select(chosen)
    fire = fm.add("toon_fire")
    assert fire.notes == ["Raised Cycles transparent bounces from 8 to 64."]
    assert bpy.context.selected_objects == [chosen] and bpy.context.object == chosen
    assert scene.view_settings.view_transform == "AgX"
    scene.cycles.transparent_max_bounces = 200
    assert fm.add("toon_fire").notes == []
    for effect in fm.effects():
        effect.remove()
    assert scene.cycles.transparent_max_bounces == 200


def test_users_data_with_our_names_is_left_alone():
    theirs = bpy.data.node_groups.new("Toon Fire", "ShaderNodeTree"), bpy.data.images.new("Fire Noise", 4, 4)
    fm.add("toon_fire")
    groups = len(bpy.data.node_groups)
    fm.add("toon_fire")
    assert len(bpy.data.node_groups) == groups
    for effect in fm.effects():
        effect.remove()
    assert (*bpy.data.node_groups, *bpy.data.images) == theirs


def test_remove_leaves_children_in_place_and_bare_materials_alone():
    fire = fm.add("toon_fire", location=(1, 2, 3))
    child, bare = studio.link("Child", parent=fire.object), fm.material("toon_fire")
    bpy.context.view_layer.update()
    fire.remove()
    assert tuple(child.location) == (1, 2, 3)
    assert list(bpy.data.materials) == [bare]
    with pytest.raises(fm.FireMaterialsError, match="removed"):
        fire["speed"]


def test_data_from_a_newer_release_is_not_changed():
    fire = fm.add("toon_fire")
    fire.object[stamps.KEY]["format"] = migrations.FORMAT + 1
    with pytest.raises(fm.FireMaterialsError, match="Update Fire Materials"):
        fire["speed"] = 2


def test_keys_take_arrays_and_may_flatten_one_axis(scene):
    keys = {"location": [[1, np.zeros(3)], [9, np.ones(3)]], "scale": [[1, (1, 1, 0)], [9, 1]]}
    fire = fm.add("toon_fire", keyframes=keys)
    assert fire.object.scale[:] == (1, 1, 0)
    scene.frame_set(9)
    assert fire.object.location[:] == fire.object.scale[:] == (1, 1, 1)
