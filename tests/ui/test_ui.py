import bpy
import numpy as np
import pytest
import recording_layout
import studio
from mathutils import Vector

import fire_materials as fm
from fire_materials.core import checks
from fire_materials.core.controls import Handle
from fire_materials.scene.stage import Stage
from fire_materials.ui import browser, handles, menus, panels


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
    addon.add(effect_type="toon_fire")
    [fire] = fm.effects()
    assert fire.preset == "torch"
    addon.apply_preset(preset="spirit")
    addon.set_option(control="pixel_art", value="True")
    addon.pick_image(control="mask", image=studio.image(np.ones((4, 4)), "Square").name)
    assert fire["width"] == fire.built.presets().load("spirit").values["width"]
    assert (fire["pixel_art"], fire["mask"].name) == (True, "Square")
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
    addon.add(effect_type="toon_fire")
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


def test_scene_check_offers_the_viewport_compositor_for_a_burn(scene):
    check = checks.COMPOSITOR
    shading = next(a for a in bpy.context.screen.areas if a.type == "VIEW_3D").spaces[0].shading
    shading.type = "MATERIAL"
    assert not check.fails(scene, shading)
    fm.add("screen_burn")
    assert check.fails(scene, shading)
    check.fix(scene, shading)
    assert not check.fails(scene, shading)


def test_the_browser_offers_every_preset_by_what_it_makes(addon):
    state, offered = bpy.context.window_manager.fire_materials, {}
    for purpose in {entry.purpose for entry in browser.entries()}:
        state.purpose = purpose
        buttons = recording_layout.draw(browser.FIRE_MATERIALS_PT_browser).buttons
        offered[purpose] = {(button.given["effect_type"], button.given["preset"]) for _, button in buttons.values()}
    assert set().union(*offered.values()) == {(kind, name) for kind in fm.types() for name in fm.presets(kind)}
    assert {("fire", "candle"), ("flame", "torch"), ("toon_fire", "candle")} <= offered["Candles and Torches"]
    assert "Toon Fire" in recording_layout.draw(menus.FIRE_MATERIALS_MT_add).texts()
    recording_layout.draw(panels.FIRE_MATERIALS_PT_add).click("Fire")
    assert [effect.type for effect in fm.effects()] == ["fire"]


def test_the_browser_finds_presets_by_any_words(addon):
    state = bpy.context.window_manager.fire_materials
    state.search = " CANDLE  toon"
    page = recording_layout.draw(browser.FIRE_MATERIALS_PT_browser)
    assert next(filter(str.strip, page.buttons)) == "Toon Candle" and "Real Candle" not in page.buttons
    page.click("Toon Candle")
    assert [(effect.type, effect.preset) for effect in fm.effects()] == [("toon_fire", "candle")]
    state.search = "zebra"
    assert "Nothing matches" in recording_layout.draw(browser.FIRE_MATERIALS_PT_browser).texts()


@pytest.mark.parametrize("kind", ["fire", "flame"])
def test_handles_stand_on_the_flame_and_set_its_controls(kind):
    fire = fm.add(kind, location=(1, 2, 3), scale=2, rotation=(0.5, 0, 0), height=1.5, width=0.5, light=False)
    bpy.context.view_layer.update()
    up, across, lean = (handles.grips(fire.built)[handle] for handle in Handle)
    assert (up.matrix @ Vector((0, 0, up.read())))[:] == pytest.approx((1, 2, 6), abs=1e-5)
    assert (across.matrix @ Vector((0, 0, across.read())))[:] == pytest.approx((1.5, 2, 3), abs=1e-5)
    lean.write((1.5, -99, 7))
    up.write(4)
    across.write(-1)
    assert (fire["wind"], fire["height"], fire["width"]) == ((0.5, -2), 2, 0.001)


def effect_panel():
    return recording_layout.draw(panels.FIRE_MATERIALS_PT_effect)


def test_each_menu_lists_and_changes_its_own_effect(addon):
    burn = fm.add("screen_burn", "paper_edges")
    addon.add(effect_type="flame", preset="candle")
    flame = fm.effects()[-1]
    effect_panel().open("Standard").click("Background")
    effect_panel().open("Edges").click("Point")
    assert (flame["detail"], burn["start"]) == ("background", "point")
    assert "Bonfire" not in effect_panel().open("Paper Edges").buttons
    effect_panel().open("Paper Edges").click("Film Burn")
    effect_panel().open("Candle").click("Bonfire")
    assert (flame.preset, burn.preset) == ("bonfire", "film_burn")


def test_the_object_menu_names_each_effect(addon):
    fm.add("screen_burn")
    addon.add(effect_type="flame")
    assert [effect.type for effect in fm.effects()] == ["screen_burn", "flame"]
    recording_layout.draw(menus.FIRE_MATERIALS_MT_effect).click("Remove Screen Burn")
    assert [effect.type for effect in fm.effects()] == ["flame"]


def test_a_selected_rig_stands_for_its_parts(addon, scene):
    rig, part = studio.link("Rig", bpy.data.armatures.new("Rig")), Stage(scene).add_crate()
    part.parent = rig
    fm.add("toon_fire", parent=rig, light=False)
    studio.select(rig)
    addon.add(effect_type="toon_surface")
    assert [effect.objects for effect in fm.effects() if effect.type == "toon_surface"] == [[part]]
    assert "Bands" in effect_panel().texts()


def test_a_saved_preset_is_offered_at_once(addon):
    addon.add(effect_type="toon_fire")
    assert "Mine" not in effect_panel().open("Torch").buttons
    addon.save_preset(name="Mine")
    assert "Mine" in effect_panel().open("Mine").buttons


def test_flames_put_on_the_selection_show_their_controls(addon):
    studio.select(studio.link("Sconce", None))
    addon.add(effect_type="toon_fire", button=2)
    assert "Amount" in effect_panel().texts()


def test_the_list_of_effects_goes_to_one(addon):
    first, _ = fm.add("toon_fire", name="Left"), fm.add("flame", name="Right")
    effect_panel().open("In This Scene").click("Toon Fire: Left")
    assert bpy.context.selected_objects == [first.object] == [bpy.context.object]
