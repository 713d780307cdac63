import bpy
import numpy as np
import pytest
import studio
import watching
from marks import in_both_engines
from studio import camera, covered, difference, render

import fire_materials as fm
from fire_materials.effect_types.overlay_fire import shell


def made(operator, **arguments):
    operator(**arguments)
    return bpy.context.object


def sphere(**arguments):
    return made(bpy.ops.mesh.primitive_uv_sphere_add, radius=0.5, **arguments)


def cube(**arguments):
    return made(bpy.ops.mesh.primitive_cube_add, size=1, **arguments)


def ignite(target, **controls):
    return fm.add("overlay_fire", target=target, **{"light": False, "embers": False} | controls)


def points(item):
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices]).reshape(-1, 3)


def lick_places():
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array([i.matrix_world.translation.copy() for i in instances if i.is_instance and i.object.type == "MESH"])


def farthest_from(expected, found):
    return np.linalg.norm(expected[:, None] - found, axis=2).min(axis=1).max()


def fire_in(picture):
    return picture[..., 0] > 0.15


def rigged_column():
    column = made(bpy.ops.mesh.primitive_cylinder_add, radius=0.2, depth=1, location=(0, 0, 0.5))
    rig = made(bpy.ops.object.armature_add)
    column.vertex_groups.new(name=rig.data.bones[0].name).add(range(len(column.data.vertices)), 1, "REPLACE")
    column.modifiers.new("Rig", "ARMATURE").object = column.parent = rig
    rig.pose.bones[0].rotation_mode = "XYZ"
    return rig, column


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_push_is_up_and_a_little_out_by_the_upward_part_of_the_normal(mirror):
    ball = sphere(location=(3, 1, 2))
    ball.scale.x = mirror
    fire = ignite(ball, body_size=1, flame_size=0.5, push=1.2, outward=0.2)
    surface = points(ball)
    normal = (surface - (3, 1, 2)) / 0.5
    up = normal[:, 2:].clip(0, 1)
    expected = surface + 0.5 * (up * (0, 0, 1.2) + normal * 0.2 * (up + shell.GAP))
    assert farthest_from(expected, points(fire.object)) < 0.01


def test_the_shell_follows_a_posed_rig_a_shape_key_and_later_edits():
    rig, column = rigged_column()
    column.shape_key_add()
    key = column.shape_key_add()
    key.value = 0
    for point in key.data:
        point.co.x *= 3
    original = [tuple(vertex.co) for vertex in column.data.vertices]
    fire = ignite(rig, push=0, outward=0)
    rig.pose.bones[0].rotation_euler.x, key.value = 1.2, 1
    assert np.ptp(points(column)[:, 0]) > 1
    assert farthest_from(points(column), points(fire.object)) < 1e-5
    column.modifiers.new("Smooth", "SUBSURF")
    assert farthest_from(points(column), points(fire.object)) < 1e-4
    fire.refit()
    assert len(fire.object.data.vertices) == len(points(column))
    assert farthest_from(points(column), points(fire.object)) < 1e-5
    assert [tuple(vertex.co) for vertex in column.data.vertices] == original


@pytest.mark.parametrize("edited_later", [False, True])
def test_split_faces_do_not_tear(edited_later):
    box = cube()
    if not edited_later:
        box.modifiers.new("Split", "EDGE_SPLIT")
    fire = ignite(box)
    if edited_later:
        box.modifiers.new("Split", "EDGE_SPLIT")
    mesh = fire.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    # Euler's formula for one closed surface. Six loose sides would give 6.
    assert len(points(box)) == 24 and len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == 2


def test_a_dense_source_gets_a_lighter_shell():
    ball = sphere(segments=256, ring_count=128)
    light = points(ignite(ball, push=0, outward=0).object)
    assert 1500 < len(light) <= shell.MOST_VERTICES
    assert np.linalg.norm(light, axis=1) == pytest.approx(0.5, abs=1e-4)


def test_flames_keep_their_size_on_a_stretched_object():
    def crossings_per_metre(stretch):
        box = cube()
        box.scale.x = stretch
        fire = ignite(box, licks=0, coverage=0.5, fresnel=0, style="toon")
        camera((0, 0, 0), span=0.8)
        flames = np.array([fire_in(render(frame)) for frame in range(1, 200, 25)])
        fire.remove()
        bpy.data.objects.remove(box)
        return np.diff(flames, axis=2).mean() / min(flames.mean(), 1 - flames.mean())

    assert crossings_per_metre(5) == pytest.approx(crossings_per_metre(1), rel=0.3)


def test_a_centimetre_and_a_hundred_metres_burn_alike():
    pictures = []
    for size in (0.01, 100):
        box = cube()
        box.scale = (size,) * 3
        fire = ignite(box, seed=1)
        view = camera((0, 0, 0.4 * size), span=2.4 * size, distance=5 * size, azimuth=20)
        view.data.clip_start, view.data.clip_end = size, 10 * size
        pictures.append(fire_in(render(5)))
        fire.remove()
        bpy.data.objects.remove(box)
    assert pictures[0].mean() > 0.04 and studio.overlap(*pictures) > 0.9


@in_both_engines
def test_a_cube_burns_from_above_with_no_floating_lid(engine):
    fire = ignite(cube())
    fire.sources[0].is_holdout = True
    camera((0, 0, 0), span=0.9, elevation=90)
    assert fire_in(render(engine=engine, samples=2)).mean() > 0.1
    fire["licks"] = 0
    assert not fire_in(render(engine=engine)).any()


@pytest.mark.parametrize("preset", ["blaze", "cartoon"])
def test_flames_stand_along_the_whole_foot_of_a_cubes_side(preset):
    box = cube()
    box.is_holdout = True
    ignite(box, preset=preset, licks=0)
    camera((0, 0, 0), span=1)
    for frame in (1, 30, 70):
        flames = fire_in(render(frame))
        assert flames[:16, 8:56].any(axis=0).mean() > 0.9 and flames[:16].mean() > flames[48:].mean()


def test_toon_flames_stand_behind_the_body():
    ball = sphere()
    ball.is_holdout = True
    ignite(ball, preset="cartoon", coverage=0, licks=5)
    camera((0, 0, 0.5), span=2)
    flames = fire_in(render())
    assert flames[34:48].mean() > 0.1 and flames[16:28, 26:38].mean() < 0.1


def test_nothing_is_drawn_before_the_lead_in_or_after_the_lead_out(scene):
    box = cube()
    box.visible_camera = False
    fire = ignite(box, light=True, embers=True, lead_in=10, lead_out=10, flicker=0)
    scene.frame_set(20)
    fire.ignite_here()
    scene.frame_set(50)
    fire.extinguish_here()
    camera((0, 0, 0.4), span=2.4)
    burning, watts = {}, {}
    for frame in (60, 40, 20, 24, 5, 56):
        burning[frame], watts[frame] = render(frame)[..., 3].sum(), studio.lights()[0][0]
    for measure in (burning, watts):
        assert measure[5] == measure[20] == measure[60] == 0
        assert 0 < measure[24] < 0.7 * measure[40] and 0 < measure[56] < 0.7 * measure[40]


def test_the_loop_is_exact():
    ignite(sphere(), loop_seconds=1, embers=True)
    camera((0, 0, 0.4), span=2.4)
    first = render(1)
    assert difference(render(25), first) < 1e-4 < difference(render(12), first)


def test_a_vertex_group_or_a_moving_origin_limits_the_fire():
    ball = sphere()
    ball.vertex_groups.new(name="Left").add([v.index for v in ball.data.vertices if v.co.x < -0.15], 1, "REPLACE")
    fire = ignite(ball, vertex_group="Left", coverage=1)
    camera((0, 0, 0.3), span=2)

    def halves():
        flames = fire_in(render())
        return flames[:, :30].any(), flames[:, 34:].any()

    assert halves() == (True, False)
    fire.update(vertex_group="", spreading=True, spread_radius=0.45)
    fire.origin.location = (0.5, 0, 0)
    assert halves() == (False, True)
    fire["spread_radius"] = 3
    assert halves() == (True, True)
    fire["spreading"] = False
    assert len(bpy.data.objects) == 3


def test_it_follows_the_sources_visibility_and_deletion():
    ball = sphere()
    fire = ignite(ball)
    camera((0, 0, 0.4), span=2.4)
    ball.hide_render = True
    assert not covered(render()).any() and len(points(fire.object))
    studio.select(ball)
    bpy.ops.object.delete()
    assert not len(points(fire.object))


def test_text_and_curves_in_a_collection_are_one_effect():
    group = bpy.data.collections.new("Sign")
    bpy.context.scene.collection.children.link(group)
    text, hoop = made(bpy.ops.object.text_add), made(bpy.ops.curve.primitive_bezier_circle_add, location=(5, 0, 0))
    with pytest.raises(fm.FireMaterialsError, match="no faces"):
        ignite(hoop)
    hoop.data.bevel_depth = text.data.extrude = 0.1
    for item in (text, hoop):
        group.objects.link(item)
    fire = ignite(group)
    assert fm.effects() == [fire]
    assert points(fire.object)[:, 0].min() < 0.2 and points(fire.object)[:, 0].max() > 6


def test_flames_ride_with_the_body_and_trail_behind_it(scene):
    scene.frame_end = 12
    ball = sphere()
    fire, torch = ignite(ball, speed=0, auto_trail=False), fm.add("flame", parent=ball, light=False, amount=0)
    view = camera((0, 0, 0.4), span=2.4)
    standing = render()
    view.parent = ball
    ball.driver_add("location", 0).driver.expression = "frame * 0.15"
    assert difference(render(7), standing) < 0.002
    fire.bake_trail()
    torch.bake_trail()
    assert scene.frame_current == 7
    assert studio.centroid(fire_in(render(12))[40:])[0] < studio.centroid(fire_in(standing)[40:])[0] - 4
    assert torch["trail"][0] < -0.5 and torch["trail"][1] == 0


def test_separate_flames_keep_their_places_while_the_surface_deforms():
    ball = sphere()
    ignite(ball, method="points", body_size=0.5)
    before = lick_places()
    ball.scale = (1.01, 1.01, 1.01)
    assert len(before) > 20 and farthest_from(before, lick_places()) < 0.01


def test_flames_can_stand_on_bones():
    rig, _ = rigged_column()
    fire = ignite(rig, method="bones")
    rig.pose.bones[0].rotation_euler.z = np.pi / 2
    [place] = lick_places()
    assert place[:2] == pytest.approx((-0.5, 0), abs=1e-4)
    assert (ignite(cube(location=(9, 0, 0)))["method"], fire["method"]) == ("shell", "bones")
    fire["method"] = "shell"
    assert np.ptp(points(fire.object)[:, 0]) > 1


def test_own_images_replace_the_noises():
    fire = ignite(sphere(), fire_image=studio.image(np.zeros((4, 4))), licks=0)
    camera((0, 0, 0.4), span=2.4)
    assert not fire_in(render()).any()
    fire["fire_image"] = studio.image(np.tile([0.0, 1], (2, 1)), "Stripes")
    wavy = render()
    fire["noise_image"] = studio.image(np.full((4, 4), 0.5))
    assert fire["fire_image"].name == "Stripes" and difference(render(), wavy) > 0.002


def test_char_and_burning_away_stick_to_the_surface_spare_others_and_come_off(tmp_path):
    rig, column = rigged_column()
    column.data.materials.append(studio.principled(base_color=(0, 1, 0, 1)))
    studio.link("Twin", column.data, location=(0.8, 0, 0.5))
    studio.sky((1, 1, 1))
    camera((0.4, 0, 0.5), span=1.6)
    before, untouched = studio.inventory(), render(samples=4)
    fire = ignite(rig, char=True, char_amount=1, char_cracks=0)
    fire.object.hide_render = True
    charred = render(samples=4)
    assert charred[:, :30, 1].sum() < 0.25 * untouched[:, :30, 1].sum()
    assert difference(charred[:, 40:], untouched[:, 40:]) < 0.005
    fire["char_burn_away"] = 0.55
    holed = render()[:, :32]
    assert 0.2 < covered(holed).sum() / covered(untouched[:, :32]).sum() < 0.95 and holed[..., 0].max() > 1
    rig.pose.bones[0].location.y = 0.2
    assert studio.overlap(covered(render()[8:, :32]), covered(holed[:-8])) > 0.97
    fire["char_burn_away"] = 1
    assert not covered(render()[:, :32]).any()
    studio.reopen(tmp_path)
    fm.effects()[0].remove()
    assert studio.inventory() == before


def green_ball_in_white_light():
    ball = sphere()
    ball.data.materials.append(studio.principled(base_color=(0, 1, 0, 1)))
    studio.sky((1, 1, 1))
    camera((0, 0, 0), span=1.2)
    return ball


def test_char_keeps_to_the_vertex_group():
    ball = green_ball_in_white_light()
    for name, side in (("Left", -1), ("Right", 1)):
        ball.vertex_groups.new(name=name).add([v.index for v in ball.data.vertices if v.co.x * side > 0], 1, "REPLACE")
    fire = ignite(ball, char=True, char_amount=1, char_cracks=0, vertex_group="Left")
    fire.object.hide_render = True

    def charred_halves():
        green = render()[24:40, :, 1]
        return green[:, 12:24].mean() < 0.3, green[:, 40:52].mean() < 0.3

    assert charred_halves() == (True, False)
    fire["vertex_group"] = ""
    assert charred_halves() == (True, True)
    fire.built.slot(fire.built.controls.named("vertex_group")).write("Right")
    assert charred_halves() == (False, True)
    fire.built.slot(fire.built.controls.named("vertex_group")).write("Left")
    fire.update_char()
    with watching.off():
        assert charred_halves() == (True, False)


def test_char_goes_with_a_fire_that_is_deleted(tmp_path):
    ball = green_ball_in_white_light()
    untouched = render()
    fire = ignite(ball, char=True, char_burn_away=0.5, light=True)
    assert difference(render(), untouched) > 0.05
    fire.object.hide_select = False
    studio.select(fire.object)
    bpy.ops.object.delete()
    assert difference(render(), untouched) < 0.002
    for _ in range(2):
        studio.reopen(tmp_path)
        assert difference(render(), untouched) < 0.002


def test_ignite_works_on_the_selection_and_its_panel_shows_there(addon):
    rig, column = rigged_column()
    studio.select(rig)
    addon.add(effect_type="overlay_fire")
    assert fm.effects()[0].sources == [column] and bpy.context.selected_objects == [rig]
    addon.act(method="ignite_here")
    addon.remove()
    assert set(bpy.data.objects) == {rig, column}
