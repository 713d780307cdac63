"""Every effect under other frame rates, films and cameras."""

import bpy
import numpy as np
import pytest
import studio
import yard

import fire_materials as fm

MOVING = ("fire", "toon_fire", "flame", "overlay_fire", "screen_burn", "puddle")


@pytest.mark.slow
@pytest.mark.parametrize("kind", fm.types())
@pytest.mark.parametrize(("fps", "base"), [(60, 1), (24, 1.001)])
def test_a_moment_looks_the_same_at_any_frame_rate(kind, fps, base, scene):
    """After 1,001 seconds, which is a whole frame at each rate."""
    yard.build()
    yard.add(kind, **({"hold_frames": 1} if kind in MOVING else {}))
    usual, watts = yard.picture(1 + 24 * 1001), [watts for watts, _, _ in studio.lights()]
    later = yard.picture(1 + 24 * 1001 + 4)
    scene.render.fps, scene.render.fps_base = fps, base
    error = studio.difference(yard.picture(1 + round(fps / base * 1001)), usual)
    assert error <= 0.05 * studio.difference(later, usual)
    assert [watts for watts, _, _ in studio.lights()] == pytest.approx(watts, rel=0.01)
    assert (studio.difference(later, usual) > 0) == (kind in MOVING)


@pytest.mark.slow
@pytest.mark.parametrize("kind", fm.types())
def test_with_motion_blur_at_a_negative_frame(kind, scene):
    yard.build()
    plain = yard.picture(-40, samples=8)
    yard.add(kind)
    sharp = yard.picture(samples=8)
    scene.render.use_motion_blur = True
    assert studio.difference(yard.picture(samples=8), sharp) < 0.3 * studio.difference(sharp, plain)


@pytest.mark.parametrize("kind", fm.types())
def test_a_transparent_film_laid_over_the_sky_gives_the_opaque_picture(kind):
    yard.build()
    bpy.data.objects["Ground"].hide_render = kind != "puddle"
    plain = yard.picture(samples=4)
    yard.add(kind)
    opaque, film = (yard.picture(samples=4, transparent=clear) for clear in (False, True))
    assert film[..., 3].min() == 0 and film[..., 3].max() <= 1.001
    laid = film[..., :3] + (1 - film[..., 3:]) * np.array((0.2, 0.25, 0.3))
    # A screen burn has nothing to burn where the film is clear.
    seen = np.abs(plain[..., 2] - 0.3) > 0.1 if kind == "screen_burn" else np.full(plain.shape[:2], True)
    assert studio.difference(laid[seen], opaque[seen, :3]) < 0.12 * studio.difference(opaque, plain)


@pytest.mark.parametrize("kind", fm.types())
def test_an_orthographic_camera_sees_what_a_very_long_lens_does(kind):
    yard.build()
    camera = studio.camera((0, 0, 0.4), span=2.8, elevation=30, distance=300, ortho=False)
    camera.data.clip_start, camera.data.clip_end = 290, 310
    plain = yard.picture(samples=32)
    yard.add(kind)
    distant = yard.picture(samples=32)
    camera.data.type = "ORTHO"
    error = studio.difference(yard.picture(samples=32), distant)
    assert error < 0.15 * studio.difference(distant, plain)
