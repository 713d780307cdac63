"""Work that another Blender does gives what this one would, and can be stopped."""

import time

import bpy
import pytest
import snapshot
import studio
import user_edits
import yard

import fire_materials as fm
from fire_materials.scene import errands
from fire_materials.ui import export_panel

BAKE = {"target": "Crate", "bake": "slices", "resolution": "256"}


def start(call):
    with pytest.raises(errands.Pending) as pending, errands.allowed():
        call()
    return pending.value.errand


def finish(errand, call):
    while errand.is_running:
        time.sleep(0.05)
    with errands.allowed():
        return call()


@pytest.mark.slow
def test_a_bake_changes_nothing_until_it_is_done_and_equals_one_made_here():
    def bake():
        return fm.add("layered_planes", **BAKE)

    yard.build()
    outdated = start(bake)
    user_edits.rewire_material()
    before = snapshot.take()
    errand = start(bake)
    assert outdated.is_cancelled and not snapshot.differences(before, snapshot.take())
    stack = finish(errand, bake)
    elsewhere = yard.picture()
    stack.refresh()
    assert errand.progress > 0.5 and studio.difference(yard.picture(), elsewhere) < 1e-6


def exporting(folder, **settings):
    arguments = "flipbook", "toon_fire", "Toon Fire", str(folder), settings
    return lambda: errands.outcome("Exporting", export_panel._write, *arguments, data=[bpy.context.scene])


@pytest.mark.slow
def test_an_export_has_unsaved_strokes_and_the_scenes_settings(tmp_path, scene):
    scene.render.fps = 50
    if hasattr(bpy.ops.wm, "set_working_color_space") and bpy.app.version[0] >= 5:
        bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    mask = bpy.data.images.new("Mask", 4, 4)
    mask.pixels = [0.8] * 64
    fm.add("toon_fire", mask=mask, hold_frames=2)
    there, here = (exporting(tmp_path / name, size=256) for name in ("there", "here"))
    finish(start(there), there)
    here()
    for name in ("toon_fire.png", "toon_fire.json"):
        assert (tmp_path / "there" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


@pytest.mark.slow
def test_a_cancelled_export_leaves_no_file_and_a_refused_one_says_why(tmp_path):
    fm.add("toon_fire")
    errand = start(exporting(tmp_path, size=4096))
    while errand.is_running and not errand.progress:
        time.sleep(0.05)
    errands.drop(errand)
    assert not errand.is_running and not list(tmp_path.iterdir())
    refused = exporting(tmp_path, size=300)
    with pytest.raises(fm.FireMaterialsError, match="size"):
        finish(start(refused), refused)
