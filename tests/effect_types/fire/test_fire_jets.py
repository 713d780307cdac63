"""Jets, and the obstacles that stop flames."""

import math

import bpy
import numpy as np
import pytest
import recording_layout
import studio
import watching
from fire_studio import burning, glow, key, plain_fire, vertices
from studio import camera

import fire_materials as fm
from fire_materials.batch import capture, recipes
from fire_materials.ui import panels

ALONG_X = (0, math.pi / 2, 0)


@pytest.fixture(autouse=True)
def short_scene(scene):
    scene.frame_end = 50


def over_time(fire):
    return np.concatenate([burning(fire, frame) for frame in range(10, 50, 5)])


def test_a_jet_reaches_along_z_widens_and_curls_up():
    fire = plain_fire("flamethrower", rotation=ALONG_X, height=4)
    x, y, z = over_time(fire).T
    assert 3.2 < np.percentile(x, 99) < 4.4 and x.min() > -0.05
    assert np.abs(y[x < 0.2]).max() < 0.08 and y[x > 3].std() > 4 * y[(x > 0.5) & (x < 1)].std()
    assert abs(z[x < 1.5].mean()) < 0.05 and z[x > 3].mean() > 0.15
    fire.update(lift=-0.15, flare=0.03)
    x, narrow, z = over_time(fire).T
    assert z[x > 3].mean() < -0.15 and narrow.std() < y.std() / 2


def test_it_is_full_seen_head_on():
    plain_fire("flamethrower", rotation=(math.pi / 2, 0, 0), lift=0)
    camera((0, 0, 0), span=0.6)
    assert min((glow(frame) > 0.2).mean() for frame in (10, 20, 30)) > 0.8


def test_a_swept_nozzle_bends_the_stream_like_a_hose():
    """Gas flies straight on from where the nozzle pointed, so the far end lags."""
    aims = [[0, (0, math.pi / 2, -1), "linear"], [40, (0, math.pi / 2, 1)]]
    fire = plain_fire("flamethrower", lift=0, keyframes={"rotation": aims})
    fire.bake_trail()
    x, y, _ = burning(fire, 20).T
    bearing, reach = np.arctan2(y, x), np.hypot(x, y)
    # The gas lives for about 14 frames, in which the nozzle turns by 0.7.
    assert abs(bearing[(reach > 0.2) & (reach < 0.6)].mean()) < 0.1 and -0.7 < bearing[reach > 3.8].mean() < -0.3


def test_a_burst_travels_and_detaches_with_its_light():
    trigger = [[9, 0, "constant"], [10, 1, "constant"], [15, 0]]
    fire = plain_fire("flamethrower", rotation=ALONG_X, light=True, keyframes={"amount": trigger})
    fire.bake_trail()
    assert not len(burning(fire, 8))
    early = burning(fire, 12)[:, 0]
    assert early.min() < 0.1 and early.max() < 2.3
    late = burning(fire, 19)[:, 0]
    [(power, _, lamp)] = studio.lights()
    assert late.min() > 1.5 and late.max() > 3.3 and power > 30 and late.min() < lamp.x < late.max()
    assert not len(burning(fire, 34)) and not studio.lights()


def test_shock_diamonds_stand_along_the_axis():
    def peaks():
        axis = np.mean([glow(frame, size=128)[62:66].mean(axis=0) for frame in (10, 20, 30)], axis=0)
        return np.count_nonzero(np.diff((axis > np.median(axis) * 1.5).astype(int)) > 0)

    fire = plain_fire("rocket", rotation=ALONG_X)
    camera((1.1, 0, 0), span=2.2)
    with_diamonds = studio.render(10)
    assert 3 <= peaks() <= 5
    fire["diamonds"] = 0
    assert studio.difference(studio.render(10), with_diamonds) > 0.05


def test_a_jet_rides_on_the_end_of_its_target_at_its_own_size():
    bpy.ops.mesh.primitive_cylinder_add(radius=1, depth=2, rotation=ALONG_X)
    barrel = bpy.context.object
    barrel.scale = (0.05, 0.05, 0.4)
    x, y, _ = over_time(plain_fire("flamethrower", target=barrel)).T
    assert x.min() == pytest.approx(0.4, abs=0.03) and x.max() > 4.2 and np.ptp(y) > 0.8


@pytest.mark.parametrize("scale", [(-1, 1, 1), (0.1, 0.2, 3), "keyed"])
def test_a_mounted_jet_keeps_its_size_and_moves_to_another_target(scale):
    holder = studio.link("Holder")
    key(holder, "scale", {1: (0.01,) * 3, 5: (2, 2, 2)}) if scale == "keyed" else setattr(holder, "scale", scale)
    bpy.context.scene.frame_set(1)
    fire = plain_fire("flamethrower", target=holder, lift=0)
    x, _, z = burning(fire, 20).T
    assert z.min() > -0.05 and 4 < z.max() < 5.6 and 0.7 < np.ptp(x) < 2.5
    fire.burn(studio.link("Other", location=(0, 9, 0), rotation_euler=ALONG_X))
    x, y, _ = burning(fire, 20).T
    assert 4 < x.max() < 5.6 and abs(y.mean() - 9) < 0.3


def wall(x=2.0):
    return studio.plane(30, location=(x, 0, 0), rotation_euler=ALONG_X)


@pytest.mark.parametrize("engine", ["cycles", pytest.param("eevee", marks=pytest.mark.slow)])
def test_no_flame_shows_beyond_a_wall_and_it_spreads_along_it(engine):
    fire = plain_fire("flamethrower", rotation=ALONG_X, embers=True, ember_count=300)
    camera((2, 0, 0), span=6.4)
    free = glow(20, engine) > 0.02
    fire["obstacles"] = stop = wall()
    stop.hide_render = True
    stopped = glow(20, engine) > 0.02
    assert free[:, 34:].sum() > 100 and not stopped[:, 33:].any()
    assert stopped[:, 26:32].any(axis=1).sum() > 2.5 * free[:, 26:32].any(axis=1).sum()


def test_a_rocket_spreads_all_round_its_pad_under_any_scale():
    pad = studio.plane(1, scale=(20, 30, 0.01))
    fire = plain_fire("rocket", location=(0, 0, 1), rotation=(math.pi, 0, 0), scale=(1, 1, 1.3), obstacles=pad)
    assert min(vertices(fire.object, frame)[:, 2].max() for frame in (5, 9)) * 1.3 < 1
    x, y, z = over_time(fire).T
    assert z.min() > 0 and len(set((np.arctan2(y, x)[np.hypot(x, y) > 1] // (math.pi / 4)).tolist())) == 8


def test_flames_go_round_a_pot_and_its_light_stays_outside():
    bpy.ops.mesh.primitive_cylinder_add(radius=0.25, depth=0.3, location=(0, 0, 0.55))
    fire = plain_fire(light=True, obstacles=bpy.context.object)
    x, y, z = over_time(fire).T
    beside = (z > 0.41) & (z < 0.69)
    assert beside.sum() > 100 and np.hypot(x, y)[beside].min() > 0.245 and np.median(np.hypot(x, y)[beside]) < 0.35
    assert studio.lights()[0][2].z < 0.4


def test_the_ground_that_it_stands_on_does_not_smother_it():
    fire = plain_fire()
    tall = burning(fire, 20)[:, 2].max()
    fire["obstacles"] = studio.plane()
    assert burning(fire, 20)[:, 2].max() == pytest.approx(tall, rel=0.1)


def test_a_corner_holds_it_and_a_moving_wall_is_followed():
    moving = wall()
    key(moving, "location", {10: (1, 0, 0), 30: (3, 0, 0)})
    side = studio.plane(30, location=(0, 0.2, 0), rotation_euler=(math.pi / 2, 0, 0))
    fire = plain_fire("flamethrower", rotation=ALONG_X, obstacles=[moving, side])
    for frame, reach in ((10, 1), (30, 3)):
        x, y, _ = burning(fire, frame).T
        assert reach - 0.1 < x.max() < reach and y.max() < 0.2


def test_a_collection_is_followed_and_may_hold_the_fire(scene):
    room = bpy.data.collections.new("Room")
    scene.collection.children.link(room)
    fire = plain_fire("flamethrower", rotation=ALONG_X, collection=room, obstacles="Room")
    assert fire["obstacles"] == (room,) and burning(fire, 20)[:, 0].max() > 4
    room.objects.link(stop := wall())
    watching.pause()
    assert burning(fire, 20)[:, 0].max() < 2
    studio.select(stop)
    bpy.ops.object.delete()
    watching.pause()
    assert burning(fire, 20)[:, 0].max() > 4


def test_a_deleted_obstacle_is_let_go_and_remove_leaves_nothing(tmp_path):
    kept = wall(3)
    before = studio.inventory()["objects"]
    fire = plain_fire("flamethrower", rotation=ALONG_X, obstacles=[kept, gone := wall()])
    studio.select(gone)
    bpy.ops.object.delete()
    studio.reopen(tmp_path)
    [fire] = fm.effects()
    assert len(fire["obstacles"]) == 1 and 2.9 < burning(fire, 20)[:, 0].max() < 3
    fire.remove()
    studio.reopen(tmp_path)
    assert studio.inventory()["objects"] == before and not bpy.data.node_groups


@pytest.mark.parametrize(
    ("value", "message"), [("Wal", "Did you mean 'Wall'"), (3, "objects or collections"), ("Lamp", "no obstacle")]
)
def test_bad_obstacles_are_refused(value, message):
    wall().name = "Wall"
    studio.link("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    fire, before = plain_fire(obstacles="Wall"), studio.inventory()
    with pytest.raises(fm.FireMaterialsError, match=message):
        fire["obstacles"] = value
    assert studio.inventory() == before and fire["obstacles"][0].name == "Wall"


def test_the_panel_picks_obstacles_and_a_recipe_keeps_them(addon, scene, tmp_path):
    wall().name = "Wall"
    fire = plain_fire("flamethrower", rotation=ALONG_X)
    studio.select(bpy.data.objects["Wall"], fire.object)
    addon.pick_objects(control="obstacles", picked="selected")
    assert "Wall" in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    capture.write(scene, tmp_path / "shot.toml")
    addon.set_option(control="obstacles", value="")
    assert fire["obstacles"] == () and burning(fire, 20)[:, 0].max() > 4
    fire.remove()
    [rebuilt] = recipes.build(recipes.load(tmp_path / "shot.toml"))
    assert rebuilt["jet"] and burning(rebuilt, 20)[:, 0].max() < 2


def test_motion_blur_smears_no_flame_through_the_pad(scene):
    pad = studio.plane(30, hide_render=True)
    plain_fire("rocket", location=(0, 0, 1), rotation=(math.pi, 0, 0), obstacles=pad)
    scene.render.use_motion_blur = True
    camera((0, 0, 0), span=6.4)
    lit = glow(20) > 0.02
    # Away from the falling column, whose own blur is right.
    sides = np.r_[0:26, 38:64]
    below, above = sorted((lit[:31, sides].sum(), lit[33:, sides].sum()))
    assert above > 40 and below == 0
