from itertools import pairwise

import bpy
import numpy as np
import pytest
import studio
from studio import camera, covered, difference, overlap, render

import fire_materials as fm
from fire_materials import compat


def watts(frame):
    bpy.context.scene.frame_set(frame)
    return studio.lights()[0][0]


@pytest.mark.parametrize(("fps", "seconds", "hold"), [(24, 2, 1), (30, 1.3, 2), (60, 0.5, 1)])
def test_loop_is_exact_and_its_seam_is_an_ordinary_step(scene, fps, seconds, hold):
    scene.render.fps = fps
    frames = round(fps * seconds)
    fm.add("toon_fire", loop_seconds=seconds, speed=1.37, hold_frames=hold, seed=3)
    camera()
    first = render(1)
    assert difference(render(frames + 1), first) < 1e-4
    assert watts(frames + 1) == pytest.approx(watts(1), rel=1e-4)
    steps = [difference(render(frame), render(frame + hold)) for frame in (3, 11, 19)]
    assert 0 < difference(render(frames), first) < 2 * max(steps)


def test_speed_is_in_seconds(scene):
    fire = fm.add("toon_fire")
    camera()
    after_a_second = render(25)
    scene.render.fps, scene.render.fps_base = 120, 2
    assert difference(render(61), after_a_second) < 1e-3
    fire["speed"] = 2
    assert difference(render(31), after_a_second) < 1e-3
    fire.update(speed=0, time_offset=1)
    assert difference(render(500), after_a_second) < 1e-3


def test_on_twos_each_drawing_lasts_two_frames():
    fm.add("toon_fire", hold_frames=2)
    camera()
    one, two, three = render(1), render(2), render(3)
    assert difference(one, two) == 0
    assert difference(two, three) > 0.005


@pytest.mark.parametrize("start", [100_000, -500])
def test_motion_is_smooth_far_from_frame_one(start):
    grey = {"interpolation": "linear", "stops": [(0, 0, 0), (1, 1, 1)]}
    fm.add("toon_fire", speed=0.2, flicker=0, variation=False, colors=grey)
    camera()
    pictures = [render(frame)[..., 0] for frame in range(start, start + 5)]
    steps = [difference(a, b) for a, b in pairwise(pictures)]
    assert 0 < max(steps) < 1.2 * min(steps)
    assert difference(pictures[0], pictures[4]) > 2 * max(steps)


def test_two_fires_never_burn_in_step():
    fm.add("toon_fire", location=(-1.5, 0, 0), seed=7)
    fm.add("toon_fire", location=(-0.5, 0, 0), seed=7)
    linked = fm.add("toon_fire", location=(0.5, 0, 0)).object.copy()
    bpy.context.scene.collection.objects.link(linked)
    linked.location.x = 1.5
    camera(span=4)
    fires = np.split(covered(render(size=(192, 80))), 4, axis=1)
    assert all(overlap(a, b) < 0.9 for i, a in enumerate(fires) for b in fires[:i])


def test_light_pulses_with_the_flame():
    fm.add(
        "toon_fire", flicker=1, warp=0, noise_1_strength=0, noise_2_strength=0.9, noise_2=studio.image(np.ones((4, 4)))
    )
    camera()
    areas, powers = zip(*((covered(render(frame)).sum(), watts(frame)) for frame in range(1, 24, 2)), strict=True)
    assert np.ptp(powers) > 0.4 * np.mean(powers)
    assert np.corrcoef(areas, powers)[0, 1] > 0.95


def test_light_takes_the_colour_follows_amount_and_can_be_left_out():
    fire = fm.add("toon_fire", flicker=0, light_power=50, location=(1, 2, 3), colors=["#00ff00", "#80ff00"])
    [(power, color, place)] = studio.lights()
    assert power == pytest.approx(50)
    assert color[1] == pytest.approx(1) and color[0] < 0.5 and color[2] < 0.15
    assert (place.x, place.y) == pytest.approx((1, 2)) and 3.2 < place.z < 4
    fire.keyframe("amount", 1, value=1)
    fire.keyframe("amount", 11, value=0)
    assert (watts(6), watts(11)) == pytest.approx((25, 0), abs=0.1)
    camera((1, 2, 3.5))
    assert not covered(render(11)).any()
    fire["light"] = False
    assert not studio.lights() and not bpy.data.lights
    fire["light"] = True
    assert watts(1) == pytest.approx(50)


STANDALONE = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
scene.render.use_persistent_data = True
scene.frame_start, scene.frame_end, scene.frame_step = 1, 9, 4
scene.render.filepath = sys.argv[2]
bpy.ops.render.render(animation=True)
assert "fire_materials" not in sys.modules and not bpy.app.autoexec_fail
"""


def test_saved_file_animates_without_the_add_on_with_persistent_data(tmp_path):
    fm.add("toon_fire", flicker=1)
    studio.plane()
    camera(elevation=20)
    expected = {frame: render(frame, samples=2) for frame in (1, 5, 9)}
    assert all(curve.driver.is_simple_expression for curve in bpy.data.lights[0].animation_data.drivers)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "fire.blend"))
    result = studio.python("-c", STANDALONE, tmp_path / "fire.blend", tmp_path / "frame", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    for frame, picture in expected.items():
        assert difference(studio.read(tmp_path / f"frame{frame:04}.exr"), picture) < 0.005
    assert difference(expected[1], expected[5]) > 0.03


@pytest.mark.skipif(not hasattr(bpy.types, "InlineShaderNodes"), reason="Blender 4.5 does not fold constants")
@pytest.mark.parametrize("kind", ["toon_fire", "flame"])
def test_no_value_changes_the_shader_that_eevee_compiles(kind):
    fire = fm.add(kind, light=False)

    def shader():
        inlined = bpy.types.InlineShaderNodes.from_material(fire.material)
        return sorted((node.bl_idname, getattr(node, "operation", "")) for node in inlined.node_tree.nodes)

    before = shader()
    for control in fm.describe(kind)["controls"]:
        if control["kind"] in ("number", "integer") and fire.built.slot(fire.built.controls.named(control["name"])):
            for value in (
                control["min"],
                min(max(1, control["min"]), control["max"]),
                control["max"],
                control["default"],
            ):
                fire[control["name"]] = value
                assert shader() == before, (control["name"], value)


@pytest.mark.slow
def test_a_plane_probe_reflects_the_flame_of_this_frame(scene):
    fm.add("toon_fire", light=False)
    studio.plane(20, studio.principled(metallic=1, roughness=0, base_color=(1, 1, 1, 1)))
    studio.link("Probe", bpy.data.lightprobes.new("Probe", "PLANE"), location=(0, 0, 0.01), scale=(9, 9, 1))
    studio.sky((0, 0, 1))
    scene.eevee.use_raytracing = True
    scene.eevee.ray_tracing_options.resolution_scale = "1"
    camera((0, 0, 0), span=2.6, elevation=6, ortho=False)
    picture = render(50, engine="eevee", size=96, transparent=False)
    assert overlap(picture[:48, :, 0][::-1] > 0.3, picture[48:, :, 0] > 0.3) > 0.8
    assert (picture[:48, :, :3].max(axis=2) < 0.1).sum() < 5


def test_persistent_data_follows_frames_and_subframes(scene, tmp_path):
    fm.add("toon_fire", light=False)
    camera()
    first, between, later = render(1), render(4.5), render(5)
    assert 0 < difference(between, later) < difference(first, later)
    scene.frame_end, scene.frame_step = 5, 4
    scene.render.use_persistent_data, scene.render.filepath = True, str(tmp_path / "frame")
    bpy.ops.render.render(animation=True)
    assert difference(studio.read(tmp_path / "frame0005.exr"), later) < 1e-3 < difference(first, later)


def test_without_variation_smoke_does_not_depend_on_the_name():
    fire = fm.add("flame", smoke=True, light=False, variation=False)
    camera(span=4)
    before = render(9)
    fire.object.name = "Another"
    assert difference(render(9), before) == 0


def test_time_remapping_slows_the_flame(scene):
    fm.add("toon_fire", light=False)
    camera()
    expected = render(10)
    scene.render.frame_map_old, scene.render.frame_map_new = 100, 200
    assert difference(render(20), expected) < 1e-4


@pytest.mark.skipif(not compat.SHADERS_HAVE_SCENE_TIME, reason="Blender 4.5 touches each material that reads the frame")
def test_playback_leaves_materials_alone(scene):
    """EEVEE prepares each material that a frame change touches, which takes milliseconds."""
    for index, kind in enumerate(["toon_fire", "flame"] * 3):
        fm.add(kind, location=(index, 0, 1), smoke=True, embers=True)
    fm.add("flame", detail="auto").object.keyframe_insert("location")
    studio.sky((0.1, 0.1, 0.1))
    fm.add("toon_surface", target=studio.plane(), outline=True)
    fm.add("puddle", "rainstorm")
    scene.frame_set(2)
    touched = []

    def note(_, depsgraph):
        touched.extend(update.id.id_type for update in depsgraph.updates)

    bpy.app.handlers.frame_change_post.append(note)
    scene.frame_set(3)
    bpy.app.handlers.frame_change_post.remove(note)
    assert "LIGHT" in touched and "MATERIAL" not in touched
