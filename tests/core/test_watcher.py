"""When derived data catches up, and what that must never disturb."""

from dataclasses import replace

import bpy
import pytest
import snapshot
import studio
import watching
import yard

import fire_materials as fm
from fire_materials.core import catching_up, watcher


def far_stops():
    far = next(m for m in bpy.data.materials if m.users and " Far" in m.name)
    return len(far.node_tree.nodes["colors"].color_ramp.elements)


def add_stop(flame):
    stops = flame.material.node_tree.nodes["colors"].color_ramp.elements
    stops.new(0.5).color = (0, 1, 0, 1)
    return len(stops)


def probe_width():
    [probe] = [item for item in bpy.data.objects if item.type == "LIGHT_PROBE"]
    bpy.context.view_layer.update()
    return probe.matrix_world.to_scale().x * 2


def widen(item, factor=2):
    for vertex in item.data.vertices:
        vertex.co.x *= factor


@pytest.mark.parametrize("is_large", [False, True])
def test_quick_work_is_done_at_once_and_slow_work_when_editing_pauses(is_large, monkeypatch):
    monkeypatch.setattr(watcher, "_MOST_LISTED", 0 if is_large else 99)
    ground = studio.plane(4)
    flame, _ = fm.add("flame", detail="auto"), fm.add("puddle", target=ground)
    watching.pause()
    count = add_stop(flame)
    widen(ground)
    watching.tick()
    assert far_stops() == count and probe_width() == pytest.approx(4, rel=0.03)
    watching.pause()
    assert probe_width() == pytest.approx(8, rel=0.03)


def test_a_script_that_registers_nothing_is_caught_up_when_it_saves_or_renders(tmp_path):
    script = f"""
import bpy, fire_materials as fm
fm.add("puddle", target="Cube")
width = lambda: round(next(o for o in bpy.data.objects if o.type == "LIGHT_PROBE").scale.x)
bpy.data.objects["Cube"].scale.x = 3
bpy.context.scene.frame_set(5)
bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / "saved.blend")!r})
saved = width()
bpy.data.objects["Cube"].scale.x = 5
bpy.context.scene.render.engine, bpy.context.scene.cycles.samples = "CYCLES", 1
bpy.context.scene.render.resolution_percentage = 1
bpy.ops.render.render()
print("widths", saved, width())
"""
    assert "widths 3 5" in studio.python("-c", script).stdout


def test_all_effects_are_current_when_added_opened_or_played(tmp_path, scene):
    yard.build()
    for kind in fm.types():
        yard.add(kind)
    watching.pause()
    studio.reopen(tmp_path)
    bpy.context.scene.frame_set(17)
    before = snapshot.take()
    watcher.catch_up()
    watching.pause()
    assert not snapshot.differences(before, snapshot.take())


def test_its_own_changes_are_not_taken_for_edits():
    ground = studio.plane(4)
    fm.add("puddle", target=ground)
    watching.pause()
    widen(ground)
    watching.pause()
    bpy.context.view_layer.update()
    assert not (watcher._watch.needs_survey or watcher._watch.suspects)


def test_an_unrelated_edit_marks_nothing():
    fm.add("puddle", target=studio.plane(4))
    other = studio.plane(1)
    watching.pause()
    other.location.x = 3
    bpy.context.view_layer.update()
    assert not (watcher._watch.needs_survey or watcher._watch.suspects)


def test_undo_is_exact_after_it_has_worked_and_it_adds_no_step():
    fm.add("puddle", target=studio.plane(4), mud_map="hollows")
    bpy.ops.ed.undo_push()
    before = snapshot.take()
    widen(bpy.data.objects["Plane"])
    bpy.ops.ed.undo_push()
    watching.pause()
    assert probe_width() > 7
    bpy.ops.ed.undo()
    assert not snapshot.differences(before, snapshot.take())
    assert bpy.context.preferences.edit.use_global_undo
    bpy.ops.ed.redo()
    watching.pause()
    assert probe_width() > 7


def test_a_fault_is_reported_once_and_harms_nothing(monkeypatch, capsys):
    ground = studio.plane(4)
    puddle, flame = fm.add("puddle", target=ground), fm.add("flame", detail="auto")

    def fail(effect):
        effect.attach_again()
        raise ValueError("broken")

    kind = type(puddle.built)
    monkeypatch.setattr(kind, "derived", tuple(replace(item, update=fail) for item in kind.derived))
    count = add_stop(flame)
    for _ in range(2):
        widen(ground)
        watching.pause()
        watcher.catch_up()
    assert capsys.readouterr().out.count("broken") == 1 and catching_up.failures(puddle.built)
    assert probe_width() == pytest.approx(4, rel=0.03) and far_stops() == count


def test_linked_effects_are_left_alone_but_get_what_they_need_of_the_scene(tmp_path):
    flame = fm.add("flame", detail="auto", glow=True, spread="tops", target=studio.link("Sconce"))
    add_stop(flame)
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {flame.object})
    yard.start_again()
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = ["Flame"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    materials = bpy.data.materials[:]
    watching.pause()
    assert bpy.data.materials[:] == materials and not catching_up.failures(fm.effects()[0].built)
    assert fm.effects()[0]["glow"] and bpy.context.scene.cycles.transparent_max_bounces >= 64


@pytest.mark.parametrize("was_on", [False, True])
def test_a_setting_that_the_user_turns_back_stays(was_on, scene):
    scene.eevee.use_raytracing = was_on
    ground = studio.plane(4)
    fm.add("puddle", target=ground)
    scene.eevee.use_raytracing = False
    widen(ground)
    watching.pause()
    assert probe_width() > 7 and not scene.eevee.use_raytracing


def test_recording_motion_keeps_the_frame_and_an_unkeyed_pose(scene):
    hand = studio.link("Hand")
    for frame, x in ((1, 0), (20, 5)):
        hand.location.x = x
        hand.keyframe_insert("location", frame=frame)
    torch = fm.add("flame", parent=hand, light=False)
    scene.frame_set(10)
    hand.location.z = 7
    watching.pause()
    assert (scene.frame_current, hand.location.z, len(bpy.data.scenes)) == (10, 7, 1)
    assert torch["trail"][0] < -0.3


def test_disabling_the_add_on_stops_it(addon):
    fm.unregister()
    handlers = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    ours = [f for listed in handlers if isinstance(listed, list) for f in listed if "fire_materials" in f.__module__]
    fm.register()
    assert not ours
