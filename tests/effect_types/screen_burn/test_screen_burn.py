"""The burnt picture."""

import bpy
import compositor_studio as comp
import numpy as np
import pytest
import studio

import fire_materials as fm

BARE = {"layers": False}
ARTICLE = BARE | {"start": "oval", "even_pace": False, "square_noise": False, "amount": 0.5, "ramp_width": 1}
STARTS = ("edges", "side", "point", "oval", "mask")


def burn_on(pixels, preset=None, **values):
    comp.show(pixels)
    return fm.add("screen_burn", preset, **values)


def white(width=96, height=54):
    return np.ones((height, width))


def photo(width=64, height=36):
    return np.dstack([np.random.default_rng(0).random((height, width, 3)) * 2, np.ones((height, width))])


def gone(frame=None):
    return 1 - comp.render(frame)[..., 3]


def test_with_own_textures_and_no_extras_it_is_the_articles_formula():
    random, picture = np.random.default_rng(3), photo()
    noise, flow = random.random((8, 8)), random.random((6, 6, 4))
    tint, remains = random.random((1, 16, 4)), np.linspace(1, 0, 16)[None, :, None].repeat(4, 2) ** 0.5
    premultiplied = np.dstack([tint[..., :3] * tint[..., 3:], tint[..., 3:]])
    images = {"noise": noise, "flow_map": flow, "tint_image": premultiplied, "remains_image": remains}
    burn_on(
        picture, size=0.3, strength=0.2, tiling=1.7, detail=0.5, flicker_direction=(0.3, -0.2),
        background=(0.1, 0.2, 0.3), **ARTICLE, **{name: studio.image(data, name) for name, data in images.items()},
    )  # fmt: skip

    u, v = comp.uv(64, 36)
    across, up = np.array([0.3, -0.2]) * (31 - 1) / 24
    push = (comp.bilinear(flow, u + across, v + up) * 2 - 1) * 0.2
    fine = comp.bilinear(noise, u * 1.7 * 3 + push[..., 0] + across, v * 1.7 * 3 + push[..., 1] + up)
    dissolve = ((comp.bilinear(noise, u * 1.7, v * 1.7) + fine) / 2 + 0.3) * np.hypot(u * 2 - 1, v * 2 - 1)
    color, left = (comp.bilinear(ramp, dissolve, v * 0 + 0.5, wrap=False) for ramp in (premultiplied, remains))
    tinted = picture[..., :3] * (1 - color[..., 3:]) + color[..., :3]
    expected = tinted * left[..., 3:] + np.array([0.1, 0.2, 0.3]) * (1 - left[..., 3:])
    assert np.abs(comp.render(31)[..., :3] - expected).max() < 0.005


def test_the_ramp_nodes_tint_by_alpha_and_cut():
    flat = studio.image(np.full((2, 2), 0.5))
    ramps = {"tint": [(0.2, 0.4, 0.8, 0), (0.2, 0.4, 0.8, 1)], "remains": [(1, 1, 1, 1), (1, 1, 1, 0)]}
    linear = {name: {"stops": stops, "interpolation": "linear"} for name, stops in ramps.items()}
    burn_on(white(), size=0.25, noise=flat, **linear, **ARTICLE)
    u, v = comp.uv(96, 54)
    dissolve = np.minimum(0.75 * np.hypot(u * 2 - 1, v * 2 - 1), 1)[..., None]
    expected = (1 - dissolve + dissolve * np.array([0.2, 0.4, 0.8])) * (1 - dissolve)
    assert np.abs(comp.render()[..., :3] - expected).max() < 0.005


def test_every_preset_leaves_the_picture_at_0_and_only_the_background_at_1():
    picture = photo()
    picture[:9] *= 0.5
    burn = burn_on(picture)
    for preset in fm.presets("screen_burn"):
        burn.apply_preset(preset)
        burn.update(amount=0, background=(0.25, 0.5, 0))
        assert np.abs(comp.render() - picture).max() < 1e-3, preset
        burn["amount"] = 1
        assert (comp.render() == (0.25, 0.5, 0, 1)).all(), preset


@pytest.mark.parametrize("start", STARTS)
def test_the_burnt_area_follows_the_amount(start):
    burn = burn_on(white(), start=start, origin=(0.2, 0.7), direction=1, transparent=True, **BARE)
    for amount in (0.2, 0.55, 0.9):
        burn["amount"] = amount
        assert gone().mean() == pytest.approx(amount, abs=0.03)


def test_it_catches_where_it_is_told_to():
    burn = burn_on(white(), amount=0.1, transparent=True, start="point", origin=(0.25, 0.7), **BARE)
    assert studio.centroid(gone()) == pytest.approx((24, 38), abs=5)
    burn.update(start="side", direction=-np.pi / 2)
    assert gone()[:36].max() == 0
    burn["start"] = "edges"
    assert gone()[14:40, 24:72].max() == 0
    spot = np.zeros((18, 32))
    spot[2:5, 24:28] = 1
    burn["mask"] = studio.image(spot)
    assert studio.centroid(gone()) == pytest.approx((78, 10), abs=6)


def test_the_look_is_the_same_at_another_size():
    pictures = []
    for scale in (2, 4):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        burn_on(white(128 * scale, 72 * scale))
        pictures.append(comp.render(9).clip(0, 1).reshape(36, 2 * scale, 64, 2 * scale, 4).mean(axis=(1, 3)))
    assert studio.difference(*pictures) < 0.012


@pytest.mark.parametrize("size", [(192, 64), (64, 192)])
def test_neither_a_hole_nor_the_noise_stretches_with_the_frame(size):
    burn = burn_on(white(*size), start="point", size=10, amount=0.15, transparent=True, **BARE)
    rows, columns = np.nonzero(gone() > 0.5)
    assert rows.std() == pytest.approx(columns.std(), rel=0.1)
    burn.update(start="mask", amount=0.5, tiling=3)
    holes = gone() > 0.5
    assert np.diff(holes, axis=0).sum() == pytest.approx(np.diff(holes, axis=1).sum(), rel=0.15)


def test_the_bands_come_in_order_and_each_layer_turns_off_alone():
    off = dict.fromkeys(("scorch", "char", "edge", "embers", "glow", "flames", "sparks"), 0)
    straight = {"start": "side", "direction": np.pi / 2, "noise": studio.image(np.full((2, 2), 0.5)), "fray": 0}
    burn = burn_on(white(160, 160), tint=[(0, 0, 0, 0)], coverage=1, amount=0.4, **straight, **off)
    bare = comp.render()
    assert set(np.unique(bare[:, :, 0].round()[np.r_[:58, 68:160]])) == {0, 1}

    def changed_rows(**values):
        burn.update(**off | values)
        picture = comp.render()
        return np.nonzero(np.abs(picture - bare).max(axis=(1, 2)) > 0.05)[0], picture

    lip = np.argmax(bare[:, 0, 0] > 0.5)
    for name, width in (("scorch", 0.2), ("char", 0.1), ("edge", 0.02), ("flames", 0.25)):
        rows, _ = changed_rows(**{name: width})
        assert rows.min() == pytest.approx(lip, abs=3), name
        assert rows.max() - lip == pytest.approx(width * 160, rel=0.35, abs=2), name
    assert changed_rows(sparks=1, spark_rise=0.5)[0].max() > lip + 30
    assert changed_rows(glow=1)[0].min() < lip - 3
    column = changed_rows(scorch=0.2, char=0.1, edge=0.02)[1].mean(axis=1)[lip:]
    assert column[1, 0] > 0.6 > column[1, 2] and column[10].max() <= 1 and column[10, :3].max() < 0.05
    assert 1 > column[32, 0] > column[32, 2] * 1.5 and (column[70] == 1).all()


def test_it_moves_smoothly_and_loops():
    burn_on(white(), loop_seconds=2)
    first, second, later, looped = (comp.render(frame) for frame in (3, 4, 20, 51))
    assert 0 < studio.difference(first, second) < studio.difference(first, later)
    assert studio.difference(first, looped) < 1e-4


def test_nothing_burns_where_the_picture_is_empty():
    picture = np.zeros((54, 96, 4))
    picture[:, :24] = 1
    burn_on(picture, transparent=True)
    result = comp.render()
    assert result[:, 40:].max() == 0 and result[:, :24, 0].max() > 1


def test_a_revealed_image_fills_the_frame_without_stretching():
    ramp = (np.indices((40, 40))[0] + 0.5) / 40
    burn_on(white(80, 40), amount=1, reveal=studio.image(ramp))
    assert comp.render()[:, 5, 0] == pytest.approx(0.25 + (np.arange(40) + 0.5) / 80, abs=2e-3)


def test_a_mask_and_a_reveal_can_be_linked_to_its_node():
    burn = burn_on(white(), start="mask", amount=0.25, **BARE)
    tree = burn.node.id_data
    for socket, pixels in (("Mask Input", comp.uv(96, 54)[0] < 0.25), ("Reveal Input", white() * 0.5)):
        source = tree.nodes.new("CompositorNodeImage")
        source.image = studio.image(pixels)
        tree.links.new(source.outputs[0], burn.node.inputs[socket])
    picture = comp.render()[..., 0]
    assert (picture[:, :22] == 0.5).all() and picture[:, 26:].min() > 0.85


def test_a_revealed_scene_is_rendered_too_and_removal_restores_the_tree(scene):
    other = bpy.data.scenes.new("Next")
    other.camera = studio.camera()
    studio.sky((0, 0.5, 0))
    other.world, other.render.engine, other.cycles.samples, other.cycles.use_denoising = scene.world, "CYCLES", 1, False
    comp.show(white(16, 8))
    before = comp.snapshot(scene)
    burn = fm.add("screen_burn", amount=1, reveal={"scene": "Next"})
    assert burn["reveal"] == other
    assert comp.render()[..., :3] == pytest.approx(np.full((8, 16, 3), (0, 0.5, 0)), abs=0.01)
    with pytest.raises(fm.FireMaterialsError, match="another one"):
        burn["reveal"] = scene
    burn["reveal"] = None
    assert comp.render()[..., :3].max() == 0
    burn["reveal"] = other
    burn.remove()
    assert comp.snapshot(scene) == before


def test_the_gpu_compositor_agrees_with_the_cpu(scene):
    burn_on(white(), "classic")
    on_cpu = comp.render(7)
    scene.render.compositor_device = "GPU"
    assert studio.difference(comp.render(7), on_cpu) < 0.003
