"""Fire that is left behind in the world."""

import math

import bpy
import numpy as np
import pytest
import studio
import watching
from fire_studio import burning, glow, key, plain_fire
from studio import camera

import fire_materials as fm

SMALL = {"height": 0.3, "width": 0.1, "inherit": 0, "trail_length": 2}


@pytest.fixture(autouse=True)
def short_scene(scene):
    scene.frame_end = 40


def ball(radius=0.2, **placing):
    bpy.ops.mesh.primitive_ico_sphere_add(radius=radius, **placing)
    return bpy.context.object


def astray(places, route, now, frames=14):
    """Each place's distance from the route so far, and how many frames ago the route was nearest."""
    ago = np.linspace(0, frames, 400)
    gaps = np.linalg.norm(places[:, None] - np.array([route(now - back) for back in ago]), axis=-1)
    return gaps.min(axis=1), ago[gaps.argmin(axis=1)]


ROUTES = {
    "level": lambda frame: (frame * 0.35, 0, 0),
    "up": lambda frame: (0, 0, frame * 0.35),
    "down": lambda frame: (0, 0, frame * -0.35),
    "arc": lambda frame: (0, frame * 0.3, frame * 0.7 - frame * frame * 0.02),
}


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_the_tail_lies_along_the_path(route):
    fire = plain_fire(keyframes={"location": [[frame, route(frame)] for frame in range(30)]}, **SMALL)
    gaps, ago = astray(burning(fire, 22), route, 22)
    assert gaps.max() < 0.12 and ago.min() < 0.3 and ago.max() > 4


@pytest.mark.parametrize("preset", ["campfire", "fireball", "toon_fireball"])
def test_a_ball_that_crosses_7_m_in_20_frames_has_a_tail_of_2_m_with_no_further_call(preset):
    thrown = ball()
    key(thrown, "location", {1: (0, 0, 0), 21: (7, 0, 0)})
    plain_fire(preset, target=thrown)
    camera((5, 0, 0), span=6.4)
    columns = np.flatnonzero((glow(21) > 0.05).any(axis=0))
    # The ball's back is at column 50, and a column is 0.1 m.
    assert columns.min() <= 30 and 50 <= columns.max() < 57


def circle(frame):
    return (2 * math.cos(frame * 0.2), 2 * math.sin(frame * 0.2), 0)


def on_a_parent():
    arm = studio.link("Arm")
    key(arm, "rotation_euler", {0: (0, 0, 0), 40: (0, 0, 8)})
    return {"parent": arm, "location": (2, 0, 0)}


def rig():
    bpy.ops.object.armature_add()
    made = bpy.context.object
    made.pose.bones[0].rotation_mode = "XYZ"
    key(made.pose.bones[0], "rotation_euler", {0: (0, 0, 0), 40: (0, 8, 0)})
    bpy.context.scene.frame_set(0)
    return made


def on_a_bone():
    bones, held = rig(), ball(0.04)
    held.parent, held.parent_type, held.parent_bone, held.location = bones, "BONE", "Bone", (2, -1, 0)
    return {"target": held}


def on_a_curve():
    curve = bpy.data.curves.new("Path", "CURVE")
    points = curve.splines.new("POLY").points
    points.add(240)
    for number, point in enumerate(points):
        point.co = (*circle(number / 8), 1)
    rider = studio.link("Rider")
    following = rider.constraints.new("FOLLOW_PATH")
    following.target, following.use_fixed_location = studio.link("Path", curve), True
    key(following, "offset_factor", {0: 0, 30: 1})
    return {"target": rider}


def skinned():
    """One end of the mesh circles, and the other stays."""
    bones, moving, still = rig(), ball(0.04, location=(2, 0, 0)), ball(0.04, location=(0, 0, 9))
    bpy.ops.object.select_all(action="DESELECT")
    moving.vertex_groups.new(name="Bone").add(range(len(moving.data.vertices)), 1, "REPLACE")
    studio.select(still, moving)
    bpy.ops.object.join()
    moving.modifiers.new("Rig", "ARMATURE").object = bones
    return {"target": moving}


@pytest.mark.parametrize("mount", [on_a_parent, on_a_bone, on_a_curve, skinned])
def test_whatever_moves_it(mount):
    fire = plain_fire(**SMALL, **mount())
    watching.pause()
    places = burning(fire, 22)
    gaps, ago = astray(places[places[:, 2] < 5], circle, 22)
    assert gaps.max() < 0.12 and ago.min() < 0.3 and ago.max() > 2
    assert np.abs(places[places[:, 2] > 5, :2]).max(initial=0) < 0.3


def test_a_shape_key_moves_it():
    target = ball(0.04)
    target.shape_key_add()
    moved = target.shape_key_add()
    for point in moved.data:
        point.co.x += 10.5
    key(moved, "value", {0: 0, 30: 1})
    fire = plain_fire(target=target, **SMALL)
    watching.pause()
    gaps, ago = astray(burning(fire, 22), ROUTES["level"], 22)
    assert gaps.max() < 0.12 and ago.max() > 4


def test_each_fire_of_a_small_crowd_has_its_own_tail():
    left, right = studio.link("Left"), studio.link("Right")
    key(left, "location", {0: (0, 5, 0), 30: (-9, 5, 0)})
    key(right, "location", {0: (0, 0, 0), 30: (0, 0, 9)})
    fire = plain_fire(target=[left, right], **SMALL)
    watching.pause()
    places = burning(fire, 20)
    for own, route in ((places[:, 1] > 2, lambda f: (f * -0.3, 5, 0)), (places[:, 1] < 2, lambda f: (0, 0, f * 0.3))):
        gaps, ago = astray(places[own], route, 20)
        assert gaps.max() < 0.3 and ago.max() > 4


@pytest.mark.slow
def test_a_rigid_body_is_followed_and_its_cache_is_left_alone(scene):
    falling = ball(0.05)
    bpy.ops.rigidbody.object_add()
    scene.frame_set(1)
    fire = plain_fire(target=falling, **SMALL)
    before = scene.rigidbody_world.point_cache.info
    fire.bake_trail()
    assert (scene.rigidbody_world.point_cache.info, scene.frame_current) == (before, 1)
    for frame in range(1, 25):
        scene.frame_set(frame)
    # In a second it falls 4.9 m.
    heights = burning(fire, 25)[:, 2]
    assert heights.min() == pytest.approx(-4.9, abs=0.25) and heights.max() > -3.8


def test_a_fast_swing_is_round_between_frames():
    arm = studio.link("Arm")
    key(arm, "rotation_euler", {0: (0, 0, 0), 40: (0, 0, 40)})
    fire = plain_fire(parent=arm, location=(4, 0, 0), turbulence=0, **SMALL | {"trail_length": 0.8})
    fire.bake_trail()
    # Straight from frame to frame, it would cut 0.49 m inside the circle.
    assert np.abs(np.hypot(*burning(fire, 20)[:, :2].T) - 4).max() < 0.2


def test_inherited_speed_shortens_the_tail_and_throws_it_on_after_a_stop():
    fire = plain_fire(keyframes={"location": [[0, (0, 0, 0), "linear"], [20, (7, 0, 0)]]}, **SMALL)
    fire.bake_trail()
    behind = 7 - burning(fire, 20)[:, 0].min()
    assert burning(fire, 23)[:, 0].max() < 7.2
    fire["inherit"] = 1
    assert 7 - burning(fire, 20)[:, 0].min() < behind * 0.85 and burning(fire, 23)[:, 0].max() > 7.4
    fire["trail_length"] = 0
    assert 7 - burning(fire, 20)[:, 0].min() < 0.2


def test_a_jump_cut_leaves_no_streak():
    keys = [[1, (0, 0, 0), "linear"], [15, (1.4, 0, 0), "constant"], [16, (0, 20, 0), "linear"], [30, (1.4, 20, 0)]]
    fire = plain_fire(keyframes={"location": keys}, **SMALL | {"inherit": 1})
    fire.bake_trail()
    assert np.abs(burning(fire, 15)[:, 1]).max() < 0.3
    for frame in (16, 17, 20):
        assert np.abs(burning(fire, frame)[:, 1] - 20).max() < 0.3
    assert np.ptp(burning(fire, 28)[:, 0]) > 0.4


def test_embers_and_light_stay_behind():
    throw = [[0, (0, 0, 0), "linear"], [30, (12, 0, 0)]]
    fire = plain_fire("fireball", light=True, embers=True, keyframes={"location": throw})
    fire.bake_trail()
    bpy.context.scene.frame_set(30)
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    embers = [item.matrix_world.translation.x for item in shown if item.is_instance and item.object.type == "MESH"]
    [(_, _, lamp)] = studio.lights()
    assert min(embers) < 7 and max(embers) < 12.6 and 9.5 < lamp.x < 11.9


def test_an_edit_records_it_again_and_leaves_the_frame_and_no_data(scene):
    mover = studio.link("Mover")
    before = studio.inventory()
    fire = plain_fire(parent=mover, **SMALL)
    still = studio.inventory()
    scene.frame_set(7)
    key(mover, "location", {0: (0, 0, 0), 30: (9, 0, 0)})
    watching.pause()
    assert scene.frame_current == 7 and np.ptp(burning(fire, 20)[:, 0]) > 1.3
    key(mover, "location", {30: (0, 9, 0)})
    watching.pause()
    assert np.ptp(burning(fire, 20)[:, 0]) < 0.5 and np.ptp(burning(fire, 20)[:, 1]) > 1.3
    mover.animation_data_clear()
    watching.pause()
    watching.pause()
    assert studio.inventory()["objects"] == still["objects"]
    key(mover, "location", {0: (0, 0, 0), 30: (9, 0, 0)})
    fire.bake_trail()
    fire.remove()
    assert studio.inventory() == before


def test_remapped_time_keeps_the_tail_on_the_path(scene):
    scene.render.frame_map_new, scene.frame_end = 200, 80
    route = ROUTES["arc"]
    fire = plain_fire(keyframes={"location": [[frame, route(frame)] for frame in range(30)]}, **SMALL)
    fire.bake_trail()
    gaps, ago = astray(burning(fire, 45), route, 22.5)
    assert gaps.max() < 0.12 and ago.max() > 4


ALONE = """
import bpy, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
bpy.context.scene.frame_set(22)
bpy.context.scene.render.filepath = sys.argv[2]
bpy.ops.render.render(write_still=True)
"""


@pytest.mark.slow
def test_one_frame_renders_alone_without_the_add_on(tmp_path):
    keyframes = {"location": [[frame, ROUTES["arc"](frame)] for frame in range(30)], "amount": [[18, 1], [19, 0]]}
    fm.add("fire", "flamethrower", keyframes=keyframes, obstacles=studio.plane(40, location=(0, 0, 8)))
    camera((0, 5, 7), span=8, azimuth=90)
    expected = studio.render(22, samples=4)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "fire.blend"))
    result = studio.python("-c", ALONE, tmp_path / "fire.blend", tmp_path / "alone.exr", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert studio.covered(expected).mean() > 0.01
    assert studio.difference(studio.read(tmp_path / "alone.exr"), expected) < 1e-3


def test_an_appended_fire_keeps_its_tail_and_leaves_nothing_when_removed(tmp_path):
    fire = plain_fire(name="Thrown", keyframes={"location": [[0, (0, 0, 0), "linear"], [30, (9, 0, 0)]]}, **SMALL)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "thrown.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    before = studio.inventory()
    bpy.ops.wm.append(directory=str(tmp_path / "thrown.blend" / "Object"), filename="Thrown")
    [fire] = fm.effects()
    assert np.ptp(burning(fire, 20)[:, 0]) > 1.3
    assert [item.name for item in bpy.context.visible_objects] == ["Thrown"]
    fire.remove()
    assert studio.inventory() == before


def test_the_toon_style_is_flat_bands_drawn_on_twos():
    plain_fire("toon_fireball")
    camera((0, 0, 0.35), span=1.4)
    first, held, following = (studio.render(frame, size=96) for frame in (11, 12, 13))
    assert set(np.unique(first[..., 3])) == {0, 1}
    assert len(np.unique(first[first[..., 3] > 0].round(3), axis=0)) == 4
    assert studio.difference(first, held) == 0 and studio.difference(first, following) > 0.003


THROW = [[0, (0, 0, 0), "linear"], [30, (9, 0, 0)]]


def test_fires_keep_their_own_bed_and_detail():
    first, thrown = plain_fire(style="toon", detail="hero"), plain_fire("toon_fireball", keyframes={"location": THROW})
    thrown.bake_trail()
    assert [(fire["bed"], fire["detail"]) for fire in (first, thrown)] == [("disc", "hero"), ("ball", "standard")]


def turn_an_unkeyed_axis():
    arm = studio.link("Arm")
    for frame in (0, 40):
        arm.rotation_euler.x = frame * 0.2
        arm.keyframe_insert("rotation_euler", index=0, frame=frame)
    return {"parent": arm, "location": (0, 2, 0)}, lambda: setattr(arm.rotation_euler, "z", 1.5)


def pose_an_unkeyed_channel():
    arguments = on_a_bone()
    return arguments, lambda: setattr(arguments["target"].parent.pose.bones[0], "scale", (2, 2, 2))


def change_a_drivers_input():
    mover, scene = studio.link("Mover"), bpy.context.scene
    scene["pace"] = 0.3
    driver = mover.driver_add("location", 0).driver
    driver.expression, target = "frame * var", driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = "SCENE", scene, '["pace"]'

    def edit():
        scene["pace"] = -0.3
        scene.update_tag()

    return {"parent": mover}, edit


def hide_and_edit():
    target = ball()
    key(target, "location", {0: (0, 0, 0), 30: (9, 0, 0)})

    def edit():
        target.hide_viewport = True
        key(target, "location", {30: (0, 9, 0)})
        watching.pause()
        target.hide_viewport = False

    return {"target": target}, edit


@pytest.mark.parametrize("case", [turn_an_unkeyed_axis, pose_an_unkeyed_channel, change_a_drivers_input, hide_and_edit])
def test_the_tail_is_that_of_a_fresh_recording_after(case):
    arguments, edit = case()
    fire = plain_fire(**SMALL, **arguments)
    watching.pause()
    edit()
    watching.pause()
    followed = burning(fire, 20)
    fire.bake_trail()
    assert np.allclose(burning(fire, 20), followed, atol=1e-4) and np.ptp(followed, axis=0).max() > 0.8


def test_slowing_down_does_not_relight_the_old_path():
    fire = plain_fire("fireball", inherit=0, keyframes={"location": THROW, "speed": [[20, 1], [22, 0.1]]})
    fire.bake_trail()
    ends = [burning(fire, frame)[:, 0].min() for frame in (20, 22, 25)]
    assert min(ends) > ends[0] - 0.5 and ends[2] < ends[0] + 1.3


def test_animation_on_twos_has_a_tail():
    fire = plain_fire(keyframes={"location": [[n, (n * 0.3, 0, 0), "constant"] for n in range(0, 30, 2)]}, **SMALL)
    fire.bake_trail()
    assert np.ptp(burning(fire, 20)[:, 0]) > 1.1


def test_it_is_recorded_for_every_scene_that_shows_it():
    fire = plain_fire(keyframes={"location": [[100, (0, 0, 0), "linear"], [130, (9, 0, 0)]]}, **SMALL)
    later = bpy.data.scenes.new("Later")
    later.frame_start, later.frame_end = 100, 140
    later.collection.objects.link(fire.object)
    fire.bake_trail()
    assert np.ptp(burning(fire, 120)[:, 0]) > 1.3


def test_recording_calls_no_handler_and_keeps_unkeyed_edits(scene):
    thrown, heard = plain_fire(keyframes={"location": THROW}), []
    bpy.app.handlers.frame_change_post.append(lambda *_: heard.append(1))
    thrown.bake_trail()
    assert not heard and bpy.app.handlers.frame_change_post.pop()
    falling, posed = ball(), studio.link("Posed")
    bpy.ops.rigidbody.object_add()
    scene.rigidbody_world.point_cache.frame_end = 40
    bpy.ops.ptcache.bake_all()
    posed["own"] = 1.0
    key(posed, "location", {1: (0, 0, 0)})
    posed.keyframe_insert('["own"]', frame=1)
    fire = plain_fire(target=falling, **SMALL)
    scene.frame_set(1)
    posed.location.z, posed["own"] = 3, 5.0
    fire.bake_trail()
    assert (posed.location.z, posed["own"]) == (3, 5) and np.ptp(burning(fire, 25)[:, 2]) > 1
