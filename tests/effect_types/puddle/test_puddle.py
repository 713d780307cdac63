"""The picture. Most tests look straight down at grey ground under a white sky, with bright green murk."""

import math

import bpy
import numpy as np
import pytest
import studio
from puddle_studio import GREEN, RAMP, bumpy, geometry_pass, grey, sheet, water

import fire_materials as fm


def test_the_wet_area_grows_steadily_and_never_shrinks():
    puddle = fm.add("puddle", target=studio.plane(8, grey()), size=0.6, **GREEN)
    masks = []
    for level in np.linspace(0, 1, 9):
        puddle["water_level"] = level
        masks.append(water())
    areas = [mask.mean() for mask in masks]
    assert (areas[0], areas[-1]) == (0, 1)
    assert np.diff(areas).min() > 0.02 and np.diff(areas).max() < 0.27
    assert not (np.array(masks[:-1]) & ~np.array(masks[1:])).any()


@pytest.mark.parametrize("level", [0.25, 0.7])
def test_low_ground_fills_first_and_its_normals_point_up(level):
    fm.add("puddle", target=studio.plane(8, bumpy()), mud_map="height", water_level=level, **GREEN)
    shore = round(level * 32)
    assert water()[:, : shore - 1].all() and not water()[:, shore + 1 :].any()
    normals = geometry_pass("Normal")
    assert normals[:, : shore - 4] == pytest.approx(np.broadcast_to((0, 0, 1), (32, shore - 4, 3)), abs=0.02)
    assert normals[:, shore + 1 :, 0].min() > 0.3


def test_displaced_water_is_level_and_the_probe_rides_on_it():
    puddle = fm.add("puddle", target=studio.plane(8, grey()), displace=True, detail="low", relief=0.5, **GREEN)
    for level in (0.35, 0.6):
        puddle["water_level"] = level
        wet, heights = water(), geometry_pass("Position")[..., 2]
        surface = (level - 0.5) * 0.5
        assert np.percentile(np.abs(heights[wet] - surface), 90) < 0.001
        assert heights[~wet].max() > surface + 0.1 and heights.min() > surface - 0.001
        [probe] = (item for item in bpy.data.objects if item.type == "LIGHT_PROBE")
        assert 0 < probe.matrix_world.translation.z - surface < 0.01


def test_no_water_and_no_wetness_is_the_original(view):
    view.rotation_euler.x, view.location.y = 0.5, -4
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(0.6, 0.4, 0))
    ground = studio.plane(8, bumpy())
    before = studio.render(size=32, samples=4)
    puddle = fm.add("puddle", target=ground, water_level=0, wetness=0)
    assert np.abs(studio.render(size=32, samples=4) - before).max() < 0.002
    puddle["wetness"] = 1
    assert studio.render(size=32, samples=4)[..., :3].mean() < 0.6 * before[..., :3].mean()


@pytest.mark.parametrize(("tilt", "wet"), [(4, True), (25, False), (90, False)])
def test_no_water_on_slopes_walls_or_undersides(view, tilt, wet):
    ground = studio.plane(20, grey(), rotation_euler=(math.radians(tilt), 0, 0))
    fm.add("puddle", target=ground, water_level=1, **GREEN)
    studio.camera((0, 0, 0), span=4, elevation=45)
    assert water(8).mean() == wet
    studio.camera((0, 0, 0), span=4, elevation=-45, azimuth=180)
    assert not water(8).any()


def test_puddles_run_on_across_turned_tiles_without_uvs():
    whole = fm.add("puddle", target=studio.plane(8, grey()), **GREEN)
    expected = water()
    bpy.data.objects.remove(whole.object)
    mesh = studio.plane(4, grey(), location=(0, 0, -50)).data
    mesh.uv_layers.remove(mesh.uv_layers[0])
    places = [(x, y, 0) for x in (-2, 2) for y in (-2, 2)]
    tiles = [
        studio.link("Tile", mesh, location=p, rotation_euler=(0, 0, n * math.pi / 2)) for n, p in enumerate(places)
    ]
    fm.add("puddle", target=tiles, **GREEN)
    assert 0.2 < expected.mean() < 0.8 and studio.overlap(water(), expected) > 0.99


def test_a_groove_fills_before_its_floor():
    ground = sheet(lambda x, y: -0.06 * (abs(x) < 0.4))
    fm.add("puddle", target=ground, water_level=0.2, size=0.5, **GREEN)
    assert water()[:, 15:17].mean() > 0.95 and water()[:, :12].mean() < 0.2


def test_hollows_fill_to_a_level_of_their_own():
    def height(x, y):
        """Two cones 1.5 m in radius and 0.5 m deep, on terraces 1 m apart."""
        return (x > 0) + min(math.hypot(abs(x) - 2, y) / 1.5 - 1, 0) * 0.5

    puddle = fm.add("puddle", target=sheet(height), mud_map="hollows", water_level=0.6, **GREEN)
    x, y = np.meshgrid(*[(np.arange(64) + 0.5) / 8 - 4] * 2)
    assert studio.overlap(water(64), np.hypot(abs(x) - 2, y) < 0.75) > 0.8
    puddle.update(displace=True, detail="low")
    heights = geometry_pass("Position", 64)[..., 2]
    for centre, terrace in ((-2, 0), (2, 1)):
        pool = heights[np.hypot(x - centre, y) < 0.6]
        assert np.ptp(pool) < 0.002 and pool.mean() == pytest.approx(terrace - 0.25, abs=0.03)


def test_an_image_is_white_for_water_and_occlusion_is_dark_for_it():
    ground = studio.plane(8, grey())
    puddle = fm.add("puddle", target=ground, mud_image=studio.image(RAMP), water_level=0.25, **GREEN)
    assert water()[:, 25:31].all() and not water()[:, 1:23].any()
    puddle.update(mud_map="occlusion", occlusion_contrast=2)
    assert water()[:, 1:15].all() and not water()[:, 17:].any()
    ground.data.uv_layers.remove(ground.data.uv_layers[0])
    puddle["size"] = 4
    assert water()[:, 17:23].all() and not water()[:, 9:15].any()


def test_the_rim_is_dark_and_murk_deepens():
    values = GREEN | {"murk": 0.3, "rim": 0.6}
    fm.add("puddle", target=studio.plane(8, grey()), mud_map="height", mud_image=studio.image(RAMP), **values)
    row = studio.render(size=32, samples=16).mean(axis=0)
    assert row[15, 0] < 0.5 * row[28, 0]
    assert (np.diff(row[1:14:3, 1]) < -0.02).all()


def test_water_mirrors_more_at_a_grazing_angle():
    fm.add("puddle", target=studio.plane(99, grey()), water_level=1, murk=1, murk_color=(0, 0, 0), reflection=0, wind=0)
    for elevation in (90, 10):
        studio.camera((0, 0, 0), span=1, elevation=elevation)
        schlick = 0.02 + 0.98 * (1 - math.sin(math.radians(elevation))) ** 5
        assert studio.render(size=8, samples=16)[..., 0].mean() == pytest.approx(schlick, abs=0.02)


@pytest.mark.parametrize("weather", [{"rain": 1, "wind": 0}, {"rain": 0, "wind": 1}])
def test_rings_and_ripples_move_and_loop_without_a_jump(view, weather):
    view.data.ortho_scale = 1
    fm.add("puddle", target=studio.plane(8, grey()), water_level=1, loop_seconds=2, **weather)
    first, second, last, again = (geometry_pass("Normal", frame=frame) for frame in (1, 1.2, 48.8, 49))
    step = studio.difference(first, second)
    assert step > 1e-5 and studio.difference(first, again) < step / 50
    assert studio.difference(last, again) < 2 * step


def test_water_level_animates_in_the_reopened_file(tmp_path):
    puddle = fm.add("puddle", target=studio.plane(8, grey()), **GREEN)
    puddle.keyframe("water_level", 1, 0)
    puddle.keyframe("water_level", 9, 1)
    puddle["mud_image"] = studio.image(RAMP)
    studio.reopen(tmp_path)
    assert [water(frame=frame).mean() for frame in (1, 5, 9)] == pytest.approx([0, 0.5, 1], abs=0.05)


@pytest.mark.slow
def test_eevee_reflects_a_flame_that_is_out_of_frame():
    studio.sky((0, 0, 0))
    fm.add("toon_fire", location=(0, 3, 1.5), light=False, variation=False)
    puddle = fm.add("puddle", target=studio.plane(12, grey()), water_level=1, wind=0)
    assert "ray tracing" in puddle.notes[0]
    studio.camera((0, -0.3, 0), span=1.5, elevation=30, distance=3, ortho=False)
    cycles, eevee = (studio.render(engine=e, size=48, samples=n)[..., 0] for e, n in (("cycles", 32), ("eevee", 1)))
    assert (cycles > 0.1).mean() > 0.02 and studio.overlap(cycles > 0.1, eevee > 0.1) > 0.6
