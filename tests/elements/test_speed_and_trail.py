"""A keyframed speed adds up without a jump, and a moving fire leans by itself."""

import bpy
import pytest
import studio
import watching
import yard

import fire_materials as fm
from fire_materials.scene import animation

WITH_SPEED = [kind for kind in fm.types() if "speed" in {c["name"] for c in fm.describe(kind)["controls"]}]
# By frame 49 it has played 1 s at speed 1 and 1 s at a mean of 2. From there it plays at 3.
RAMP = [[25, 1, "linear"], [49, 3, "linear"]]


@pytest.mark.parametrize("kind", WITH_SPEED)
def test_a_ramped_speed_shows_the_seconds_that_it_adds_up_to(kind):
    yard.build()
    extras = {"embers": True, "smoke": True} if kind in ("fire", "toon_fire") else {}
    effect = yard.add(kind, **extras)
    steady = [yard.picture(1 + 24 * seconds) for seconds in (0.5, 1.75, 4.5)]
    effect.remove()
    yard.add(kind, keyframes={"speed": RAMP}, **extras)
    for frame, wanted in zip((13, 37, 61), steady, strict=True):
        assert studio.difference(yard.picture(frame), wanted) < 0.1 * studio.difference(*steady[:2])


def light_at(frame):
    bpy.context.scene.frame_set(frame)
    return studio.lights()[0][0]


def test_keys_made_in_the_panel_are_followed_and_so_is_their_deletion():
    fire = fm.add("toon_fire", flicker=1)
    steady = {frame: light_at(frame) for frame in (25, 40)}
    slot = fire.built.slot(fire.built.controls.speed)
    for frame, speed in ((1, 1.0), (25, 0.0)):
        slot.write(speed)
        slot.keyframe(frame)
        watching.pause()
    [curve] = animation.curves(slot.data)
    curve.keyframe_points[0].interpolation = "CONSTANT"
    watching.tick()
    assert light_at(40) == pytest.approx(steady[25], rel=1e-3) != steady[40]
    slot.data.animation_data.action = None
    fire["speed"] = 1
    watching.pause()
    assert light_at(40) == pytest.approx(steady[40])


def test_a_ramp_holds_its_drawings_and_plays_without_the_add_on(tmp_path):
    fm.add("toon_fire", flicker=1, hold_frames=3, keyframes={"speed": RAMP})
    wanted = [light_at(frame) for frame in (31, 32, 33, 34)]
    assert wanted[0] == wanted[1] == wanted[2] != wanted[3]
    with watching.off():
        studio.reopen(tmp_path)
        assert light_at(34) == wanted[3] and not bpy.app.autoexec_fail


def test_a_bare_material_follows_a_ramp_too():
    studio.camera((0, 0, 0), 2, elevation=90)
    card = studio.plane(2, fm.material("toon_fire", variation=False, seed=1))
    wanted = studio.render(43)
    card.data.materials[0] = fm.material("toon_fire", variation=False, seed=1, keyframes={"speed": RAMP})
    assert studio.overlap(studio.covered(studio.render(37)), studio.covered(wanted)) > 0.99


def moving_torch(**more):
    bpy.context.scene.frame_end = 20
    torch = fm.add("flame", light=False, keyframes={"location": [[1, (0, 0, 0), "linear"], [20, (4, 0, 0)]]}, **more)
    bpy.context.scene.frame_set(15)
    watching.pause()
    return torch


def reverse(torch):
    animation.curves(torch.object, ["location"])[0].keyframe_points[1].co.y = -4
    watching.pause()
    bpy.context.scene.frame_set(15)


@pytest.mark.parametrize("is_baked", [False, True])
def test_the_trail_follows_a_change_of_the_motion(is_baked):
    torch = moving_torch()
    if is_baked:
        torch.bake_trail()
    assert torch["trail"][0] < -0.5
    reverse(torch)
    assert torch["trail"][0] > 0.5


@pytest.mark.parametrize(
    ("take_over", "wanted"),
    [
        (lambda torch: torch.update(trail=(0, 0.5)), (0, 0.5)),
        (lambda torch: torch.keyframe("trail", 1, (0, 0)), (0, 0)),
        (lambda torch: torch.update(auto_trail=False), (0, 0)),
    ],
)
def test_a_trail_that_the_user_takes_over_is_theirs(take_over, wanted):
    torch = moving_torch()
    take_over(torch)
    reverse(torch)
    assert torch["trail"] == wanted


def test_the_trail_survives_a_change_of_options_and_ends_with_the_motion():
    torch = moving_torch()
    torch["embers"] = True
    bpy.context.scene.frame_set(14)
    assert torch["trail"][0] < -0.5
    torch.object.animation_data.action = None
    watching.pause()
    assert torch["trail"] == (0, 0)
