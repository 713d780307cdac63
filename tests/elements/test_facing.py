import math

import bpy
import numpy as np
import pytest
import studio
from studio import camera, centroid, covered, difference, overlap, render

import fire_materials as fm
from fire_materials.scene.slots import modifier_slot


def steady(**more):
    return fm.add("toon_fire", **{"variation": False, "seed": 2, "light": False} | more)


def test_faces_each_camera_across_marker_switches(scene):
    steady(speed=0)
    for frame, azimuth in enumerate((0, 90, 217), 1):
        scene.timeline_markers.new("cut", frame=frame).camera = camera(azimuth=azimuth, ortho=False)
    scene.render.use_persistent_data = True
    first = render(1)
    assert covered(first).mean() > 0.1
    assert difference(render(2), first) < 0.002
    assert difference(render(3), first) < 0.002


def test_eevee_draws_what_cycles_draws_for_a_tilted_mirrored_parent():
    holder = studio.link("Holder", rotation_euler=(0.6, 0.3, 1), scale=(-1.1, 1.1, 1.1))
    steady(parent=holder, wind=(0.2, 0.1))
    camera(azimuth=70, elevation=25, ortho=False)
    cycles = render(size=96)
    assert covered(cycles).mean() > 0.1
    assert overlap(covered(cycles), covered(render(size=96, engine="eevee"))) > 0.96


def test_stays_upright_on_a_tilted_scaled_parent_unless_told_not_to():
    fire = steady()
    camera()
    alone = covered(render())
    fire.object.parent = studio.link("Torch", rotation_euler=(0.4, 0.9, 2), scale=(2, 2, 2))
    camera((0, 0, 1.2), span=3.2)
    assert overlap(covered(render()), alone) > 0.97
    fire["upright"] = False
    assert overlap(covered(render()), alone) < 0.6


def test_a_turned_collection_instance_faces_the_camera():
    source = bpy.data.collections.new("Source")
    steady(collection=source, light=True)
    instance = studio.link("Instance", instance_type="COLLECTION", instance_collection=source)
    camera()
    straight = render()
    instance.rotation_euler.z = math.pi / 2
    assert covered(straight).mean() > 0.1
    assert difference(render(), straight) < 0.002
    assert len(studio.lights()) == 1


def test_with_facing_off_it_is_a_two_sided_flat_card():
    steady(facing=False)
    areas = []
    for azimuth in (0, 60, 90, 180):
        camera(azimuth=azimuth)
        areas.append(covered(render(size=96)).sum())
    assert np.array(areas) / areas[0] == pytest.approx((1, 0.5, 0, 1), abs=0.04)


def test_wind_blows_along_the_world_whichever_way_the_object_is_turned():
    steady(wind=(0.5, 0), rotation=(0, 0, 2), point=1.5, warp=0, root=2)
    camera()
    flame = covered(render())
    assert centroid(flame[:16])[0] == pytest.approx(31.5, abs=1.5)
    assert centroid(flame[42:])[0] > 42


def test_shows_in_a_mirror_floor():
    steady()
    studio.plane(20, studio.principled(metallic=1, roughness=0, base_color=(1, 1, 1, 1)))
    camera((0, 0, 0), span=3, elevation=12, ortho=False)
    lit = render(samples=2, size=96, transparent=False)[..., 0] > 0.3
    assert overlap(lit[:48][::-1], lit[48:]) > 0.7


def test_casts_no_shadow_and_shows_no_card():
    studio.plane()
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(0, 1, 0))
    camera(elevation=40, span=4)
    bare = render(samples=4)
    steady()
    burning = render(samples=4)
    not_flame = burning[..., 0] - burning[..., 2] < 0.01
    assert 0.9 < not_flame.mean() < 1
    assert np.abs(burning - bare)[not_flame].max() < 0.03


def test_twelve_in_a_row_give_no_black_boxes():
    for index in range(12):
        steady(location=(0, index * 0.8, 0), amount=0.3)
    studio.sky((0, 0, 1))
    camera()
    assert render(transparent=False)[..., :3].max(axis=2).min() > 0.5


@pytest.mark.parametrize("preset", ["torch", "campfire", "candle"])
def test_the_hull_hugs_the_flame_and_never_cuts_it(preset):
    fire = steady(preset=preset, height=1.2, width=0.8, noise_1_strength=0.5, noise_2_strength=0.8, flicker=0)
    slack = modifier_slot(fire.object.modifiers[0], "Slack")
    for elevation in (0, 35, 65, 90):
        camera(elevation=elevation, azimuth=15)
        slack.write(1.0)
        whole = covered(render(size=96))
        slack.write(0.0)
        assert overlap(covered(render(size=96)), whole) > 0.985, elevation
        assert whole.mean() > 0.06
    camera()
    fire.object.material_slots[0].material = None
    assert covered(render(size=96)).mean() * 1.6**2 < 0.8 * 1.2 * 0.8


def test_highlights_light_up_metal():
    fire = fm.add("toon_fire")
    studio.plane(10, studio.principled(metallic=1, roughness=0.5))
    camera((0, -1, 0), span=0.8, elevation=30)
    dark = render(samples=4)[..., 0].mean()
    fire["light_highlights"] = True
    assert render(samples=4)[..., 0].mean() > 5 * dark
