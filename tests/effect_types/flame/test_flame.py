import numpy as np
import pytest
import studio
from studio import camera, covered, difference, overlap, render

import fire_materials as fm

GREY = {"interpolation": "linear", "stops": [(0, 0, 0), (1, 1, 1)]}
CALM = {
    "flicker": 0,
    "warp": 0,
    "acceleration": 0,
    "light": False,
    "root": 0,
    "variation": False,
    "height": 1.2,
    "width": 0.8,
}


def straight(picture):
    return picture[..., :3] / np.maximum(picture[..., 3:], 1e-6)


def best_shift(before, after):
    """The (rows, columns) by which the middle of a picture's detail moved."""
    a, b = (np.diff(picture, axis=0) + np.diff(picture, axis=1, append=0)[1:] for picture in (before, after))
    window = np.s_[36:72, 36:60]
    shifts = [(rows, columns) for rows in range(-14, 15) for columns in range(-6, 7)]
    return min(shifts, key=lambda shift: np.abs(np.roll(a, shift, (0, 1)) - b)[window].sum())


def heat_moves(**controls):
    flame = fm.add(
        "flame", **CALM, colors=GREY, alpha_min=0, alpha_max=0, folds=0, curl=0, core_max=2, core_min=0, **controls
    )
    camera(span=1.2)
    first, second = render(1, size=96)[..., 0], render(2, size=96)[..., 0]
    # The gradient stands still, so it is taken out.
    flame.update(detail_amount=0, flow_tiling=(0.01, 0.01))
    still = render(size=96)[..., 0]
    return best_shift(first - still, second - still)


def test_broad_shapes_rise_at_their_speed():
    assert heat_moves(flow_speed=1, detail_amount=0) == pytest.approx((4, 0), abs=1)


def test_fine_noise_rises_faster_and_drifts_sideways():
    moved = heat_moves(
        flow_tiling=(0.01, 0.01), detail_tiling=(1, 1.5), detail_amount=1, detail_speed=2.25, side_drift=1.125
    )
    assert moved == pytest.approx((9, 3), abs=1)


@pytest.mark.parametrize("detail", ["standard", "hero"])
def test_the_core_is_small_and_orange_survives_agx(detail):
    camera()
    for preset in ("torch", "campfire", "bonfire", "candle", "jet"):
        flame = fm.add("flame", preset, detail=detail, embers=False, smoke=False, light=False)
        flame.object.scale = (1.3 / flame["height"],) * 3
        assert studio.median_saturation(render(9, view="AgX", samples=2)) >= 0.7, preset
        flame.update(colors=GREY, edge_emission=1, core_emission=1)
        pictures = np.array([render(frame) for frame in (1, 30, 60)])
        heat = straight(pictures)[pictures[..., 3] > 0.1, 0]
        assert 0 < (heat > 0.85).mean() < 0.15, preset
        flame.remove()


def test_alpha_controls_leave_colour_alone_and_alpha_is_premultiplied():
    flame = fm.add("flame", light=False)
    camera()
    before = render(samples=1)
    flame.update(alpha_min=0.2, alpha_max=0.9, opacity=0.6)
    after = render(samples=1)
    both = (before[..., 3] > 0.05) & (after[..., 3] > 0.05)
    assert both.sum() > 200
    assert np.abs(straight(before) - straight(after))[both].max() < 0.01
    assert after[..., 3].max() <= 0.601 and difference(before[..., 3], after[..., 3]) > 0.02
    studio.sky((0, 0, 1))
    over_blue = render(samples=64, transparent=False, size=24)
    alone = render(samples=64, size=24)
    assert difference(over_blue[..., :3], alone[..., :3] + (1 - alone[..., 3:]) * (0, 0, 1)) < 0.005


def test_levels_of_detail_drop_reads_and_keep_the_silhouette():
    flame = fm.add("flame", light=False)
    camera()
    pictures, status = {}, {}
    for detail in ("hero", "standard", "background"):
        flame["detail"] = detail
        pictures[detail], [status[detail]] = render(), flame.built.status()
    assert list(status.values()) == [f"1 layer, {reads} texture reads" for reads in (6, 3, 2)]
    for detail in ("standard", "background"):
        assert difference(pictures[detail][..., 3], pictures["hero"][..., 3]) < 1e-5
        assert difference(pictures[detail], pictures["hero"]) > 0.002
        assert pictures[detail].mean() == pytest.approx(pictures["hero"].mean(), rel=0.25)


def test_auto_detail_fades_to_the_background_material_without_popping():
    flame = fm.add("flame", light=False, variation=False, detail="auto", far_distance=20)
    flame.update(speed=2, colors=["#ff0000", "#00ff00", "#0000ff"])
    seen = {}
    for distance in (5, 16, 19.9, 20.1):
        camera((0, 0, 0), distance=distance, span=3)
        seen[distance] = render(7)
    assert difference(seen[5], seen[20.1]) > difference(seen[16], seen[20.1]) > 20 * difference(seen[19.9], seen[20.1])
    flame["detail"] = "background"
    assert difference(render(), seen[20.1]) < 1e-5
    flame["detail"] = "hero"
    assert difference(render(), seen[5]) < 1e-5
    assert not any("Far" in name for name in studio.inventory()["materials"])


@pytest.mark.parametrize("kind", ["flame", "toon_fire"])
def test_embers_and_smoke_rise_loop_render_alone_and_go_out(kind):
    fire = fm.add(kind, embers=True, smoke=True, ember_size=6, smoke_color=(0, 0, 1), loop_seconds=2, ember_count=90)
    camera((0, 0, 1.5), span=3.2)
    late = render(37)
    first = render(1)
    above = first[40:]
    assert (above[..., 0] > 0.3).any() and (above[..., 2] > 0.05).mean() > 0.005
    assert difference(render(49), first) < 1e-4
    assert difference(render(0), render(48)) < 1e-4
    assert difference(render(37), late) == 0
    assert difference(late[40:], above) > 0.001
    fire["amount"] = 0
    assert render()[..., 3].max() == 0


def test_switching_extras_keeps_values_and_keyframes(scene):
    flame = fm.add("flame", height=2, ember_count=7)
    flame.keyframe("width", 1, value=0.9)
    before = studio.inventory()
    flame.update(embers=True, smoke=True)
    flame.update(embers=False, smoke=False)
    scene.frame_set(2)
    assert (flame["height"], flame["ember_count"], flame["width"]) == (2, 7, 0.9)
    assert not flame.object.animation_data.drivers
    assert studio.inventory() == before


CHANGES = {
    "edge_emission": 2, "core_emission": 5, "core_min": 0.5, "core_max": 0.6, "folds": 0.9, "root_fade": 0.5,
    "warp": 2, "point": 1.5, "root": 2, "acceleration": 4, "flow_speed": 3, "flow_tiling": (1, 1), "detail_speed": 1,
    "detail_tiling": (1, 1), "side_drift": 1, "detail_amount": 0.8, "curl": 0.5, "ember_count": 80, "ember_size": 14,
    "ember_color": (0, 1, 0), "smoke_density": 1, "smoke_color": (1, 1, 1),
}  # fmt: skip


def test_every_control_shows():
    flame = fm.add("flame", embers=True, smoke=True, ember_size=7, light=False)
    camera((0, 0, 1), span=2.2)
    before = render(13)
    for name, value in CHANGES.items():
        original = flame[name]
        flame[name] = value
        assert (np.abs(render() - before) > 0.02).any(axis=2).sum() > 8, name
        flame[name] = original


@pytest.mark.slow
def test_eevee_draws_the_same_flame():
    fm.add("flame", "campfire", light=False, smoke_density=1)
    camera((0, 0, 1), span=2.2, elevation=20, ortho=False)
    cycles, eevee = render(samples=8), render(samples=8, engine="eevee")
    assert overlap(covered(cycles), covered(eevee)) > 0.85
    assert eevee.mean(axis=(0, 1)) == pytest.approx(cycles.mean(axis=(0, 1)), rel=0.1)


@pytest.mark.parametrize("placed", [False, True])
def test_hot_surface_covers_a_users_mesh(placed):
    wall = studio.plane(1, None if placed else fm.material("flame", spread="skin"), rotation_euler=(np.pi / 2, 0, 0))
    if placed:
        fm.add("flame", target=wall, spread="skin", light=False)
        assert not wall.material_slots
    camera((0, 0, 0), span=0.9)
    picture = render()
    assert picture[..., 3].min() > 0.99
    assert picture[..., 0].mean() > 0.3 > picture[..., 2].mean()
    assert difference(render(5), picture) > 0.02


def test_a_failed_update_puts_back_the_body_its_drivers_and_the_haze():
    flame = fm.add("flame", haze=True)
    before = flame.values(), studio.inventory()
    with pytest.raises(fm.FireMaterialsError, match="count"):
        flame.update(embers=True, detail="auto", haze=False, count=5)
    assert (flame.values(), studio.inventory()) == before
    assert flame.object.animation_data is None
