import bpy
import numpy as np
import pytest
import studio
from studio import camera, centroid, covered, difference, overlap, render

import fire_materials as fm

OUTER, INNER = (1.0, 0.2, 0.0), (1.0, 0.9, 0.1)


def bilinear(texture, x, y):
    size = len(texture)
    x, y = x * size - 0.5, y * size - 0.5
    left, low = np.floor(x).astype(int), np.floor(y).astype(int)
    across, up = x - left, y - low

    def row(index):
        return texture[index % size, left % size] * (1 - across) + texture[index % size, (left + 1) % size] * across

    return row(low) * (1 - up) + row(low + 1) * up


@pytest.mark.parametrize("engine", studio.ENGINES)
def test_with_own_images_and_no_extras_it_is_the_articles_formula(engine):
    y, x = (np.indices((64, 64)) + 0.5) / 64
    first = 0.1 * (1 + np.sin(2 * np.pi * (2 * x + y)) * np.cos(2 * np.pi * 3 * y))
    second = 0.1 * (1 + np.sin(2 * np.pi * (3 * x - 2 * y)))
    mask = np.clip(1 - np.hypot((x - 0.45) / 0.42, (y - 0.5) / 0.47), 0, 1)
    fm.add(
        "toon_fire", "torch", height=1, width=1, seed=0, variation=False, light=False,
        noise_1=studio.image(first), noise_2=studio.image(second), mask=studio.image(mask),
        noise_1_strength=1, noise_1_scale=(1, 1), noise_1_speed=0.7,
        noise_2_strength=1, noise_2_scale=(1, 1), noise_2_speed=1.2,
        warp=0, root=0, acceleration=0, drift=0, flicker=0,
        cutoff=0.015, colors=[(0, OUTER), ((0.15 - 0.015) / (1 - 0.015), INNER)],
    )  # fmt: skip
    camera((0, 0, 0.5), span=1)
    picture = render(frame=18, engine=engine, size=128)

    v, u = (np.indices((128, 128)) + 0.5) / 128
    seconds = 17 / 24
    heat = (bilinear(first, u, v - 0.7 * seconds) + bilinear(second, u, v - 1.2 * seconds)) * bilinear(mask, u, v)
    expected = np.where((heat >= 0.15)[..., None], (*INNER, 1), (*OUTER, 1)) * (heat >= 0.015)[..., None]
    assert (heat >= 0.15).mean() > 0.04
    # Software OpenGL picks the wrong mipmap of a user's image along the edges of faces.
    assert (np.abs(picture - expected).max(axis=2) > 0.02).mean() < (0.004 if engine == "cycles" else 0.05)


def test_bands_are_flat_and_nested_and_as_many_as_the_ramp_has():
    colors = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (0, 1, 1)]
    fm.add("toon_fire", "candle", height=1.2, width=0.7, colors=[(i * 0.17, c) for i, c in enumerate(colors)])
    camera()
    picture = render(size=96)
    assert {tuple(color) for color in picture[covered(picture), :3].round(3)} == set(colors)
    through_core = picture[round(centroid((picture[..., :3] == colors[-1]).all(axis=2))[1])]
    order = [colors.index(tuple(color)) for color in through_core[through_core[:, 3] > 0.5, :3].round(3)]
    peak = order.index(4)
    assert order[:peak] == sorted(order[:peak])
    assert order[peak:] == sorted(order[peak:], reverse=True)


def test_outline_surrounds_the_fill():
    fm.add("toon_fire", outline=0.6, outline_color=(0, 0, 1))
    camera()
    picture = render(size=128)
    inked = covered(picture) & (picture[..., 2] > 0.9)
    fill = covered(picture) & ~inked
    beside_nothing = sum(np.roll(~covered(picture), step, axis) for step in (-1, 1) for axis in (0, 1)) > 0
    assert fill.sum() > inked.sum() > 100
    assert (fill & beside_nothing).sum() < 0.05 * (inked & beside_nothing).sum()


@pytest.mark.parametrize("engine", studio.ENGINES)
def test_pixel_art_is_square_blocks_even_in_wind(engine):
    fm.add("toon_fire", "pixel", height=1, width=0.75, pixels=16, wind=(0.15, 0))
    camera((0, 0, 0.5), span=1)
    blocks = render(engine=engine, size=96).reshape(16, 6, 16, 6, 4)
    assert (np.ptp(blocks, axis=(1, 3)).max(axis=2) < 0.02).mean() > 0.98
    assert 30 < (blocks[:, 3, :, 3, 3] > 0.5).sum() < 180


def test_presets_differ_in_shape_and_keep_their_colour_under_agx():
    camera()
    outlines = {}
    for name in fm.presets("toon_fire"):
        fire = fm.add("toon_fire", name, seed=1)
        fire.object.scale = (1.3 / fire["height"],) * 3
        picture = render(frame=5, view="AgX")
        assert studio.median_saturation(picture) >= 0.7, name
        outlines[name] = covered(picture)
        fire.remove()
    assert len(outlines) >= 6
    assert all(overlap(a, b) < 0.85 for m, a in outlines.items() for n, b in outlines.items() if m < n)


def test_default_is_about_a_metre_tall_with_its_foot_at_the_origin():
    fm.add("toon_fire")
    camera((0, 0, 0.75), span=2)
    rows = [np.flatnonzero(covered(render(frame)).any(axis=1)) / 64 * 2 - 0.25 for frame in range(1, 60, 10)]
    assert all(abs(row[0]) < 0.05 for row in rows)
    assert 0.8 < np.mean([row[-1] for row in rows]) < 1.2


CHANGES = {
    "speed": 2, "seed": 5, "time_offset": 0.2, "loop_seconds": 0.7, "hold_frames": 7, "height": 0.9, "width": 1,
    "belly": 0.45, "taper": 0.8, "wind": (0.4, 0), "flicker": 0, "variation": False, "brightness": 2, "cutoff": 0.6,
    "outline": 0.9, "outline_color": (0, 1, 1), "warp": 1.5, "point": 1.2, "root": 1.5, "acceleration": 4,
    "noise_1_strength": 0.5, "noise_1_scale": (1.2, 0.4), "noise_1_speed": 2, "noise_2_strength": 0.7,
    "noise_2_scale": (1, 1), "noise_2_speed": 0.5, "drift": 9, "amount": 0.5, "colors": ["#0000ff", "#ffffff"],
}  # fmt: skip


def test_every_control_shows_and_takes_keyframes():
    camera()
    fire = fm.add("toon_fire", outline=0.3, seed=0)
    before = render(frame=13)
    for name, value in CHANGES.items():
        original = fire[name]
        fire[name] = value
        assert (render() != before).any(axis=2).sum() > 8, name
        fire[name] = original
    for name, value in CHANGES.items():
        if name != "colors":
            fire.keyframe(name, frame=13)
            fire.keyframe(name, frame=20, value=value)
    assert difference(render(frame=13), before) == 0
    bpy.context.scene.frame_set(20)
    assert all(fire[name] == pytest.approx(value) for name, value in CHANGES.items() if "color" not in name)


def test_bare_material_burns_in_the_uv_square_on_both_sides():
    material = fm.material("toon_fire", "candle", name="Mine")
    assert material.name == "Mine"
    assert not bpy.data.objects
    studio.plane(1, material, rotation_euler=(np.pi / 2, 0, 0))
    camera((0, 0, 0), span=1)
    front = covered(render())
    camera((0, 0, 0), span=1, azimuth=180)
    assert 0.25 < front.mean() < 0.7
    assert overlap(front, covered(render())[:, ::-1]) > 0.97
