"""The picture of a fire with no target."""

import bpy
import numpy as np
import pytest
import studio
from fire_studio import glow, plain_fire, vertices
from marks import in_both_engines
from studio import camera, difference, render

import fire_materials as fm


@in_both_engines
def test_an_object_inside_hides_the_flame_behind_it_and_not_the_flame_in_front(engine):
    """A black sheet through the middle. What is left must be what the fire's near half gives by itself."""
    fire = plain_fire()
    seen = camera(span=1.4)
    whole = glow(20, engine)
    seen.data.clip_end = 8
    near_half = glow(20, engine)
    seen.data.clip_end = 100
    studio.plane(4, studio.principled(base_color=(0, 0, 0, 1)), rotation_euler=(np.pi / 2, 0, 0))
    cut = glow(20, engine)
    assert fire["light"] is False and 0.2 < cut.sum() / whole.sum() < 0.9
    assert np.abs(cut - near_half).sum() < 0.15 * near_half.sum()


def test_it_shows_parallax_and_is_foreshortened_from_above():
    plain_fire()
    camera(span=1.6)
    front = glow(20) > 0.1
    camera(span=1.6, azimuth=90)
    side = glow(20) > 0.1
    camera((0, 0, 0), span=1.6, elevation=90)
    above = glow(20) > 0.1
    assert 0.3 < studio.overlap(front, side) < 0.85 and 0.6 < side.sum() / front.sum() < 1.6
    assert above.any(axis=1).sum() < 0.8 * front.any(axis=1).sum() and above.sum() > 0.3 * front.sum()


def test_the_camera_can_be_inside_it():
    plain_fire()
    camera((0, 0, 0.3), span=0.02, distance=0.01, ortho=False).data.clip_start = 0.001
    assert (glow(20) > 0.1).mean() > 0.3


def test_features_rise_and_speed_up():
    plain_fire()
    camera(span=1.3)
    pairs = [[np.log(glow(frame + step, size=128) + 0.05) for step in (0, 1)] for frame in range(10, 90, 16)]

    def rise(rows):
        def error(shift):
            return sum(np.abs(b[rows.start + shift : rows.stop + shift] - a[rows]).mean() for a, b in pairs)

        return min(range(-12, 17), key=error)

    assert 0 < rise(slice(12, 32)) < rise(slice(70, 110))


@pytest.mark.parametrize("preset", ["campfire", "candle"])
def test_the_loop_is_exact_with_its_light_and_embers(preset):
    fire = fm.add("fire", preset, loop_seconds=2, embers=True, smoke=True)
    camera((0, 0, fire["height"] * 0.8), span=fire["height"] * 2)
    first, later, again = [(render(frame), studio.lights()[0][0]) for frame in (7, 31, 7 + 48 * 50)]
    assert difference(first[0], again[0]) < 1e-4 and first[1] == pytest.approx(again[1], rel=1e-4)
    assert difference(first[0], later[0]) > 0.003


def test_a_frame_is_the_same_however_it_is_reached(scene, tmp_path):
    fm.add("fire")
    camera()
    straight = render(40)
    for frame in (*range(1, 40), 90):
        scene.frame_set(frame)
    assert difference(render(40), straight) == 0
    studio.reopen(tmp_path)
    assert difference(render(40), straight) == 0 and difference(render(41), straight) > 0.01


def test_copies_burn_out_of_step(scene):
    fire = plain_fire(variation=True)
    copy = fire.object.copy()
    copy.location.x = 3
    scene.collection.objects.link(copy)
    assert np.abs(vertices(fire.object, 20) - vertices(copy, 20)).max() > 0.1
    fire["variation"] = False
    assert np.array_equal(vertices(fire.object, 20), vertices(copy, 20))


def test_size_sets_the_character():
    def restlessness(height):
        """How far it moves in a frame, in flame heights."""
        fire = plain_fire(height=height, width=height * 0.4)
        steps = [np.abs(vertices(fire.object, f + 1) - vertices(fire.object, f)).mean() for f in range(1, 60, 6)]
        return np.mean(steps) / height

    candle, torch, house = map(restlessness, (0.04, 0.5, 12))
    assert candle < torch / 4 and house < torch / 2.5


def test_wind_bends_it_along_its_length_however_the_object_is_turned():
    plain_fire(wind=(0.6, 0), rotation=(1, 0.5, 2))
    camera((0.3, 0, 0.6), span=2)
    mean = sum(glow(frame) > 0.1 for frame in range(1, 200, 12))
    foot, middle, top = (studio.centroid(mean[rows])[0] for rows in (slice(14, 18), slice(26, 30), slice(38, 42)))
    assert abs(foot - (32 - 0.3 * 32)) < 3 and 0 < middle - foot < top - middle


def test_a_keyed_height_grows_the_fire_without_racing_it():
    def step(fire):
        return np.abs(vertices(fire.object, 20_001) - vertices(fire.object, 20_000)).mean()

    # So many tongues that their number does not change with the height.
    keyed = plain_fire(speed=0.1, bed="rectangle", width=9, tongues=8)
    steady = step(keyed)
    keyed.keyframe("height", 19_950)
    assert keyed["pace_height"] == 1.2 and keyed.notes
    keyed.keyframe("height", 20_050, 1.5)
    assert step(keyed) < 2 * steady
    keyed["pace_height"] = 0
    assert step(keyed) > 3 * steady


def test_tips_are_dim_and_red_and_the_core_is_small_and_pale():
    plain_fire()
    camera(span=1.4)
    pictures = np.stack([render(frame, size=96, samples=4)[..., :3] for frame in (10, 30, 50)])
    lit = pictures[..., 0] > 0.03
    brightest = pictures[pictures[..., 0] > np.percentile(pictures[lit][:, 0], 97)].mean(axis=0)
    tips = pictures[:, 72:][lit[:, 72:]]
    assert brightest[1] / brightest[0] > 0.45 and brightest[0] > 2.5
    assert np.median(tips[:, 1] / tips[:, 0]) < 0.28 and np.median(tips[:, 0]) < 0.6


@pytest.mark.parametrize("view", ["AgX", "Standard"])
def test_it_reads_as_orange_against_a_bright_sky(view):
    plain_fire()
    camera(span=1.4)
    solid = render(20, samples=4)[..., 3] > 0.6
    studio.sky((0.5, 0.7, 1))
    red, green, blue = np.median(render(20, samples=4, transparent=False, view=view)[solid][:, :3], axis=0)
    assert solid.mean() > 0.08 and red > green > blue and red - blue > 0.2


@in_both_engines
def test_on_a_transparent_film_it_composites_as_it_renders(engine):
    plain_fire()
    camera(span=1.4)
    studio.sky((0.3, 0.3, 0.3))
    alone, over_sky = (render(20, engine, samples=16, transparent=film) for film in (True, False))
    assert alone[..., 3][alone[..., 0] > 0.5].min() > 0.1 and alone[0, 0, 3] == 0
    assert difference(alone[..., :3] + (1 - alone[..., 3:]) * 0.3, over_sky[..., :3]) < 0.01


def test_each_control_changes_the_picture():
    fire = plain_fire(bed="rectangle")
    camera(span=1.6, elevation=15)
    usual = render(20)
    changes = {"amount": 0.5, "height": 1, "width": 0.5, "depth": 0.6, "brightness": 2, "turbulence": 2, "tearing": 2}
    changes |= {"gather": 1, "tongues": 2, "blue_root": 1, "soot": 1, "speed": 2, "seed": 2, "time_offset": 1}
    for name, value in (changes | {"colors": "6000 K", "pace_height": 4, "pace_width": 0.2, "bed": "ring"}).items():
        before, fire[name] = fire[name], value
        assert difference(render(20), usual) > 5e-4, name
        fire[name] = before
    fire["amount"] = 0
    assert not render(20).any()


def test_the_levels_show_the_same_fire_and_auto_follows_the_camera():
    fire, counts, light = plain_fire(), [], []
    seen = camera(span=1.6, distance=1.5)
    for level in ("background", "standard", "hero"):
        fire["detail"] = level
        counts.append(len(vertices(fire.object, 1)))
        light.append(np.mean([np.minimum(glow(frame), 1).mean() for frame in (10, 30, 50)]))
    assert counts[0] * 2 < counts[1] < counts[2] / 2 and max(light) < 1.4 * min(light)
    fire["detail"] = "auto"
    near = len(vertices(fire.object, 1))
    seen.location.y = -40
    assert near > counts[1] * 2 and len(vertices(fire.object, 1)) == counts[0]


@pytest.mark.parametrize("kelvin", [2000, 3000, 6500])
def test_a_temperature_fills_the_ramp_with_blenders_blackbody_colour(kelvin, addon):
    surface = studio.plane(material=studio.principled())
    tree = surface.active_material.node_tree
    tree.links.new((node := tree.nodes.new("ShaderNodeBlackbody")).outputs[0], tree.get_output_node("ALL").inputs[0])
    node.inputs[0].default_value = kelvin
    camera((0, 0, 0), elevation=90)
    expected = render(size=4)[2, 2, :3]
    fire = fm.add("fire", colors=f"{kelvin} K")
    stops = [color for _, color in fire["colors"]["stops"]]
    assert stops[-1][:3] == pytest.approx(expected / expected.max(), abs=0.03)
    assert [color[1] for color in stops] == sorted(color[1] for color in stops)
    studio.select(fm.add("fire").object)
    addon.fill_ramp(control="colors", kelvin=kelvin)
    assert fm.effects()[1]["colors"] == fire["colors"]
    with pytest.raises(fm.FireMaterialsError, match="1000 to 20000 K"):
        fire["colors"] = "20 K"


def test_motion_blur_smears_it_upward(scene):
    plain_fire()
    camera(span=1.4)

    def edges(picture, axis):
        return np.abs(np.diff(np.minimum(picture[..., 0], 1), axis=axis)).mean()

    sharp = render(20, size=96, samples=32)
    scene.render.use_motion_blur = True
    blurred = render(20, size=96, samples=32)
    assert edges(blurred, 0) / edges(sharp, 0) < min(0.85, edges(blurred, 1) / edges(sharp, 1))


def test_glow_and_its_own_view_layer(scene):
    scene.render.compositor_device = "CPU"
    fire = plain_fire()
    camera(span=2.4)
    bare = glow(20)
    fire["glow"] = True
    assert glow(20)[bare == 0].max() > 0.01
    fire.move_to_own_layer()
    assert scene.view_layers.keys()[1:] == ["Fire"]
    fire.remove()
    assert len(scene.view_layers) == 1 and not bpy.context.view_layer.aovs
