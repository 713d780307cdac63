"""Compositor steps in a render region, and with pixels that are not square."""

import bpy
import numpy as np
import pytest
import studio

import fire_materials as fm


@pytest.fixture(autouse=True)
def paper(scene):
    scene.render.compositor_device = "CPU"
    studio.camera()
    studio.sky((0.6, 0.6, 0.6))


def crop(left, right, bottom, top):
    render = bpy.context.scene.render
    render.use_border = render.use_crop_to_border = True
    render.border_min_x, render.border_max_x, render.border_min_y, render.border_max_y = left, right, bottom, top


@pytest.mark.parametrize("preset", ["paper_edges", "classic"])
@pytest.mark.parametrize("percentage", [100, 50])
def test_tiles_of_a_burn_stitch(preset, percentage, scene):
    fm.add("screen_burn", preset, amount=0.45)
    scene.render.resolution_percentage = percentage
    size = (70 * 100 // percentage, 40 * 100 // percentage)
    whole, rows = studio.render(9, size=size, transparent=False), []
    for bottom, top in ((0, 0.33), (0.33, 1)):
        tiles = []
        for left, right in ((0, 0.7), (0.7, 1)):
            crop(left, right, bottom, top)
            tiles.append(studio.render(size=size, transparent=False))
        rows.append(np.hstack(tiles))
    assert whole[..., 2].std() > 0.1 and studio.difference(np.vstack(rows), whole) < 1e-3


def test_a_burn_keeps_its_shape_in_wide_pixels(scene):
    fm.add("screen_burn", start="point", amount=0.3, layers=False)
    square = studio.render(size=(96, 48), transparent=False)
    scene.render.pixel_aspect_x = 2
    squeezed = studio.render(size=(48, 48), transparent=False)
    assert square[..., 2].std() > 0.1
    assert studio.difference(squeezed, square.reshape(48, 48, 2, 4).mean(axis=2)) < 0.01


def test_a_glow_is_as_wide_in_a_region():
    studio.sky((0, 0, 0))
    studio.camera(span=5)
    fm.add("flame", glow=True, light=False, embers=False)
    whole = studio.render(20, size=64, transparent=False)
    crop(0, 1, 0.25, 0.75)
    assert studio.render(size=64, transparent=False)[:, :26, 0].sum() == pytest.approx(
        whole[16:48, :26, 0].sum(), rel=0.2
    )
