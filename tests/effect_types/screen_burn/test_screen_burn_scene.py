"""The screen burn among the user's nodes, strips and keyframes."""

import bpy
import compositor_studio as comp
import numpy as np
import pytest
import recording_layout
import studio

import fire_materials as fm
from fire_materials import compat
from fire_materials.ui import panels

needs_strip_modifiers = pytest.mark.skipif(not compat.STRIP_MODIFIERS, reason="Blender 4.5 has no compositor modifier")


def test_adding_twice_and_removing_leaves_a_graded_tree_as_it_was(scene):
    tree = comp.graded_tree(scene)
    before = comp.snapshot(scene), studio.inventory()
    first = fm.add("screen_burn", seed=5)
    first.animate()
    second = fm.add("screen_burn", "magic")
    assert fm.effects() == [first] == [second] and "already" in second.notes[0]
    assert (first.preset, first["start"], first["seed"]) == ("magic", "oval", 5)
    feeds = {link.to_node.type: link.from_node for link in tree.links}
    assert feeds["OUTPUT_FILE"] == feeds["GROUP"] != first.node == feeds["VIEWER"]
    second.remove()
    assert (comp.snapshot(scene), studio.inventory()) == before
    assert not bpy.data.actions


def test_it_burns_a_render_at_any_percentage_in_a_scene_with_no_tree(scene):
    studio.camera()
    studio.sky((1, 1, 1))
    scene.render.resolution_percentage = 50
    fm.add("screen_burn", amount=0.5, layers=False, transparent=True)
    scene.render.compositor_device = "CPU"
    picture = studio.render(size=(64, 128), transparent=False)
    assert picture.shape == (64, 32, 4) and picture[..., 3].mean() == pytest.approx(0.5, abs=0.03)


def test_the_saved_file_animates_without_the_add_on(scene, tmp_path):
    comp.show(np.ones((36, 64)))
    burn = fm.add("screen_burn", transparent=True)
    burn.keyframe("amount", 15, 0.9)
    burn.animate(11, 31)
    burn["layers"] = False
    comp.render()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "burn.blend"))
    script = (
        "import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False); s = bpy.context.scene;"
        "s.frame_start, s.frame_end, s.frame_step, s.render.filepath = 11, 31, 5, '//##';"
        "bpy.ops.render.render(animation=True)"
    )
    studio.python("-c", script, tmp_path / "burn.blend", cwd=tmp_path)
    left = [studio.read(tmp_path / f"{frame}.exr")[..., 3].mean() for frame in range(11, 32, 5)]
    assert left == pytest.approx([1, 0.75, 0.5, 0.25, 0], abs=0.03)


def test_a_copy_of_the_scene_shares_the_burn_until_it_is_made_unique(scene):
    original = fm.add("screen_burn", "classic")
    original.animate(1, 11)
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.scene.new(type="FULL_COPY")
        [copy] = fm.effects()
        assert (copy, copy.built.sharers()) == (original, 1)
        copy.make_unique()
        copy.animate(1, 21)
        assert (copy.built.sharers(), original.built.sharers()) == (0, 0)
        bpy.context.scene.frame_set(6)
    scene.frame_set(6)
    assert (original["amount"], copy["amount"]) == (0.5, 0.25)


def test_bad_requests_change_nothing(scene, tmp_path):
    (tmp_path / "broken.mp4").write_text("no movie")
    before = comp.snapshot(scene), studio.inventory()
    for bad in ({"reveal": tmp_path / "broken.mp4"}, {"reveal": {"scene": "Absent"}}, {"strip": "Absent"}):
        with pytest.raises(fm.FireMaterialsError):
            fm.add("screen_burn", "classic", **bad)
        assert (comp.snapshot(scene), studio.inventory()) == before
    burn = fm.add("screen_burn", "classic")
    values = burn.values()
    with pytest.raises(fm.FireMaterialsError, match="broken"):
        burn.update(start="side", reveal=tmp_path / "broken.mp4")
    with pytest.raises(fm.FireMaterialsError, match="two different frames"):
        burn.animate(3, 3)
    assert burn.values() == values


def test_the_compositors_sidebar_adds_animates_and_undoes(addon, scene):
    assert "Film Burn" in recording_layout.draw(panels.FIRE_MATERIALS_PT_compositor).texts()
    scene.frame_start, scene.frame_end = 5, 25
    bpy.data.scenes.new("Next").camera = studio.camera()
    bpy.ops.ed.undo_push()
    addon.add("EXEC_DEFAULT", True, effect_type="screen_burn", preset="film_burn")
    addon.act(method="animate")
    addon.reveal_scene(scene="Next")
    scene.frame_set(10)
    [burn] = fm.effects()
    assert (burn["amount"], burn["reveal"].name) == (0.25, "Next")
    assert "Amount" in recording_layout.draw(panels.FIRE_MATERIALS_PT_compositor).texts()
    bpy.ops.ed.undo()
    assert not fm.effects() and not bpy.data.node_groups


@needs_strip_modifiers
def test_a_strip_burns_down_to_the_one_below(addon, scene, tmp_path):
    scene.render.resolution_x, scene.render.resolution_y = 64, 36
    editor = scene.sequence_editor_create()
    for channel, color in enumerate(((0, 0, 1), (0, 1, 0)), 1):
        editor.active_strip = editor.strips.new_effect("Shot", "COLOR", channel, 11, length=21)
        editor.active_strip.color = color
    before = studio.inventory()
    addon.burn_strip(preset="classic")
    [burn] = fm.effects()
    burn["tint"] = [(0, 0, 0, 0)]
    burn.animate()
    assert compat.compositor_tree(scene) is None
    assert "Amount" in recording_layout.draw(panels.FIRE_MATERIALS_PT_sequencer).texts()
    scene.render.compositor_device = "CPU"
    studio.render(size=(64, 36))
    scene.frame_start, scene.frame_end, scene.frame_step = 11, 31, 10
    scene.render.filepath = str(tmp_path / "##")
    bpy.ops.render.render(animation=True)
    below = [studio.read(tmp_path / f"{frame}.exr")[..., 2].mean() for frame in (11, 21, 31)]
    assert below == pytest.approx([0, 0.5, 1], abs=0.04)
    studio.reopen(tmp_path)
    fm.effects()[0].remove()
    assert studio.inventory() == before
    assert not bpy.context.scene.sequence_editor.active_strip.modifiers
