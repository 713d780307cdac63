"""Converting, changing and restoring the user's objects."""

import itertools

import bpy
import pytest
import studio
from materials import state

import fire_materials as fm
from fire_materials.core.contract import EffectType
from fire_materials.scene import drivers


def planes(count=2):
    return [studio.plane(1, studio.principled(), location=(2 * index, 0, 0)) for index in range(count)]


def whole():
    scene = bpy.context.scene
    on_scene = "fire_materials_lights" in scene, scene.animation_data is None
    return state(), {item.name: item.modifiers.keys() for item in bpy.data.objects}, on_scene


def test_one_click_converts_the_selection_and_undo_takes_it_back(addon):
    first, second, _ = planes(3)
    studio.select(first, second)
    before = whole()
    bpy.ops.ed.undo_push()
    addon.add("EXEC_DEFAULT", True, effect_type="toon_surface", preset="hard_anime")
    [toon] = fm.effects()
    assert toon.objects == [first, second]
    bpy.ops.ed.undo()
    assert whole() == before


def test_settings_are_copied_to_the_other_selected_objects(addon):
    first, second = planes()
    source = fm.add("toon_surface", "comic_hatching", target=first, rim=2)
    other = fm.add("toon_surface", target=second)
    studio.select(second, first)
    addon.copy_to_selected()
    assert other.values() == source.values()
    assert len(second.modifiers) == 1


def test_the_outline_follows_its_objects_and_leaves_with_the_effect(tmp_path, scene):
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"))
    first, second = planes()
    first.modifiers.new("Theirs", "SUBSURF")
    before = whole()
    toon = fm.add("toon_surface", target=first, outline=True)
    assert "transparent bounces" in toon.notes[0]
    toon.include(second)
    assert (len(first.modifiers), len(second.modifiers)) == (2, 1)
    toon.exclude(first)
    assert (len(first.modifiers), len(second.modifiers)) == (1, 1)
    studio.reopen(tmp_path)
    fm.effects()[0].remove()
    assert whole() == before
    assert bpy.context.scene.cycles.transparent_max_bounces == 8


LAYERS = {"overlay_fire": {"char": True}, "toon_surface": {"outline": True}, "puddle": {}}


@pytest.mark.parametrize("order", list(itertools.permutations(LAYERS)))
def test_it_stacks_with_the_other_layers_in_any_order(order):
    [ground] = planes(1)
    before = whole()
    effects = [fm.add(kind, target=ground, **LAYERS[kind]) for kind in order]
    chain, socket = [], ground.active_material.node_tree.get_output_node("CYCLES").inputs[0]
    while (node := socket.links[0].from_node).type == "GROUP":
        chain.append(node.node_tree["fire_materials"]["layer"])
        socket = node.inputs["Shader"]
    assert chain == ["water", "toon", "char"]
    shown = ground.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    assert shown.materials[shown.polygons[-1].material_index].name.startswith("Toon Ink")
    for effect in effects:
        effect.remove()
    assert whole() == before


def test_options_keep_values_and_keyframes(scene):
    toon = fm.add("toon_surface", target=planes())
    toon.keyframe("rim", 1, 0)
    toon.keyframe("rim", 9, 3)
    toon.update(matcap="chrome", outline=True)
    scene.frame_set(9)
    assert toon["rim"] == 3
    assert "Toon Matcap Chrome" in bpy.data.node_groups and "Toon Matcap Steel" not in bpy.data.node_groups


def test_fires_get_their_soft_light_back_when_the_last_toon_surface_goes():
    fire, edited = fm.add("toon_fire", light_radius=0.3), fm.add("toon_fire")
    first, second = (fm.add("toon_surface", target=item) for item in planes())
    assert fire["light_radius"] == 0 and "Light Radius" in first.notes[0]
    edited["light_radius"] = 0.7
    first.remove()
    assert fire["light_radius"] == 0
    second.remove()
    assert (fire["light_radius"], edited["light_radius"]) == (0.3, 0.7)


def test_a_fire_that_it_follows_can_be_removed_whole():
    targets = planes()
    before = studio.inventory()
    fire, toon = fm.add("toon_fire"), fm.add("toon_surface", target=targets)
    fire.remove()
    assert not bpy.data.lights
    toon.remove()
    assert studio.inventory() == before


def test_a_failed_call_leaves_no_outline_and_no_shrunken_light(monkeypatch):
    fire, targets = fm.add("toon_fire", light_radius=0.3), planes()
    before = whole()
    monkeypatch.setattr(EffectType, "remember_preset", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        fm.add("toon_surface", target=targets, outline=True)
    assert whole() == before and fire["light_radius"] == 0.3


def test_of_many_lamps_the_nearest_are_followed():
    for index in range(20):
        studio.link(f"Lamp {index}", bpy.data.lights.new("Lamp", "POINT"), location=(40 - 2 * index, 0, 1))
    fm.add("toon_surface", target=planes(1))
    followed = {target.id for tree in bpy.data.node_groups for target in drivers.targets(tree)}
    assert {item.name for item in bpy.data.objects if item in followed} == {f"Lamp {index}" for index in range(8, 20)}


@pytest.mark.parametrize(("target", "message"), [(None, "needs a target"), ("Empty", "no surface")])
def test_a_target_without_a_surface_is_refused(target, message):
    studio.link("Empty")
    with pytest.raises(fm.FireMaterialsError, match=message):
        fm.add("toon_surface", target=target)
