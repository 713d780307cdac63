import bpy
import numpy as np
import pytest
import recording_layout
import studio

import fire_materials as fm
from fire_materials.ui import menus, panels


def test_add_goes_to_the_cursor_becomes_active_and_undoes(addon, scene):
    scene.cursor.location = (1, 2, 3)
    bpy.ops.ed.undo_push()
    addon.add("EXEC_DEFAULT", True, effect_type="toon_fire", preset="candle", light=False)
    [fire] = fm.effects()
    assert (bpy.context.object, tuple(fire.object.location)) == (fire.object, (1, 2, 3))
    assert (fire.preset, fire["light"]) == ("candle", False)
    bpy.ops.ed.undo()
    assert not fm.effects() and not bpy.data.node_groups
    bpy.ops.ed.redo()
    assert [effect.preset for effect in fm.effects()] == ["candle"]


def test_presets_options_and_images_through_operators(addon):
    addon.add()
    [fire] = fm.effects()
    assert fire.preset == "torch"
    addon.apply_preset(preset="spirit")
    addon.set_option(control="pixel_art", value="True")
    addon.pick_image(control="mask", image=studio.image(np.ones((4, 4)), "Square").name)
    assert (fire["width"], fire["pixel_art"], fire["mask"].name) == (0.55, True, "Square")
    addon.set_option(control="mask", value="")
    addon.save_preset(name="Blue Pixels")
    addon.rename_preset(name="Sprite")
    assert (fire.preset, fm.presets("toon_fire")[-1]) == ("sprite", "sprite")
    addon.delete_preset()
    assert "sprite" not in fm.presets("toon_fire")
    addon.remove()
    assert not fm.effects() and not addon.remove.poll()


def test_copy_to_selected_copies_all_but_the_seed(addon):
    source, chosen, ignored = fm.add("toon_fire", "spirit", amount=0.5), fm.add("toon_fire"), fm.add("toon_fire")
    studio.select(source.object)
    with pytest.raises(RuntimeError, match="Select another"):
        addon.copy_to_selected()
    studio.select(chosen.object, source.object)
    addon.copy_to_selected()
    assert chosen["seed"] != source["seed"]
    assert chosen.values() | {"seed": 0} == source.values() | {"seed": 0}
    assert ignored.preset == "torch"


def test_panel_shows_a_shared_look(addon):
    addon.add()
    assert "Make Unique" not in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    bpy.ops.object.duplicate()
    assert "Shared by 2" in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    addon.make_unique()
    assert "Make Unique" not in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()


def test_scene_check_names_each_problem_and_its_button_fixes_it(addon, scene):
    for _ in range(6):
        fm.add("toon_fire", light=False)
    scene.cycles.transparent_max_bounces = 8
    texts = recording_layout.draw(panels.FIRE_MATERIALS_PT_check).texts()
    assert {"Raise Transparent Bounces", "Use Standard", "Turn On Ray Tracing"} <= set(texts)
    for check in ("BOUNCES", "VIEW", "MIRRORS"):
        addon.fix(check=check)
    assert "Nothing to fix" in recording_layout.draw(panels.FIRE_MATERIALS_PT_check).texts()


def test_add_panel_and_menus_offer_every_effect(addon):
    for source in (panels.FIRE_MATERIALS_PT_add, menus.FIRE_MATERIALS_MT_add):
        assert "Toon Fire" in recording_layout.draw(source).texts()
    assert "Campfire" in recording_layout.draw(panels.FIRE_MATERIALS_PT_add).texts()
    assert len(recording_layout.draw(menus.FIRE_MATERIALS_MT_effect).drawn) == 5


def test_a_choice_is_made_through_its_menu(addon):
    addon.add(effect_type="flame")
    addon.choose(control="detail", value="background")
    assert fm.effects()[0]["detail"] == "background"
