import math

import bpy
import numpy as np
import pytest
import studio
from marks import in_both_engines
from mathutils import Vector
from odd_materials import material_of, node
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


@pytest.mark.parametrize("elevation", [12, 45, 55])
def test_shows_in_a_mirror_floor(elevation):
    steady()
    studio.plane(20, studio.principled(metallic=1, roughness=0, base_color=(1, 1, 1, 1)))
    camera((0, 0, 0), span=3, elevation=elevation)
    lit = render(samples=2, size=96, transparent=False)[..., 0] > 0.3
    assert lit.mean() > 0.02 and overlap(lit[:48][::-1], lit[48:]) > 0.8


def test_it_follows_an_uneven_scale():
    fire, areas = steady(), []
    for fire.object.scale in ((1, 1, 1), (1, 2, 1), (2, 1, 1)):
        camera(azimuth=90, span=2)
        areas.append(covered(render(size=96)).sum())
    assert np.divide(areas, areas[0]) == pytest.approx((1, 2, 1), rel=0.05)


@pytest.mark.parametrize("odd", [0, 1])
def test_an_instance_of_no_size_leaves_the_others_burning_in_cycles(odd):
    source = bpy.data.collections.new("Source")
    steady(collection=source)
    copies = [studio.link("Instance", instance_type="COLLECTION", instance_collection=source) for _ in range(2)]
    camera()
    both = covered(render())
    copies[odd].scale = (0, 0, 0)
    assert both.mean() > 0.1 and overlap(covered(render()), both) > 0.95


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
def test_the_card_hugs_the_flame_and_never_cuts_it(preset):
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
    tree = fire.material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeEmission").outputs[0], tree.get_output_node("CYCLES").inputs[0])
    assert 0.5 < covered(render(size=96)).mean() * 1.6**2 / (1.2 * 0.8) < 0.8


@pytest.mark.parametrize("kind", ["toon_fire", "flame"])
def test_it_lights_bare_metal_unless_told_not_to(kind):
    fire = fm.add(kind)
    fire.update(embers=True)
    studio.plane(10, studio.principled(metallic=1, roughness=0.5))
    camera((0, -1, 0), span=0.8, elevation=30)
    lit = render(samples=4)[..., 0].mean()
    fire["light_highlights"] = False
    assert lit > 5 * render(samples=4)[..., 0].mean()


@in_both_engines
@pytest.mark.parametrize("kind", ["toon_fire", "flame"])
def test_what_is_in_front_of_its_axis_hides_it_from_any_side(kind, engine):
    fm.add(kind, "campfire", width=0.9, light=False, embers=False, smoke=False)
    blue = material_of(lambda tree: node(tree, "Emission", (0, 0, 1, 1)).outputs[0])
    bar = studio.plane(1, blue, scale=(2, 0.1, 1))
    for azimuth, elevation in ((0, 0), (45, 20), (200, 10)):
        eye = camera(azimuth=azimuth, elevation=elevation, ortho=False).location
        toward = Vector((eye.x, eye.y, 0)).normalized()
        bar.rotation_euler = toward.to_track_quat("Z", "Y").to_euler()
        shares = []
        for distance in (0.2, -0.2):
            bar.location = toward * distance + Vector((0, 0, 0.3))
            seen = render(engine=engine, size=32, samples=2)
            rows = seen[:, 1, 2] > 0.9
            shares.append((seen[rows, 12:20, 0] > 0.2).mean())
        assert shares[0] == 0 and shares[1] > 0.5, azimuth


@in_both_engines
def test_it_shows_however_near_the_camera_comes(engine):
    steady()
    for distance in (0.3, 0.05, 0.001, -0.1):
        eye = camera((0, 0, 0.3), distance=1, span=1, ortho=False)
        eye.location.y, eye.data.clip_start = -distance, 0.1
        assert covered(render(engine=engine, size=16)).mean() > 0.9, distance


@in_both_engines
def test_it_stays_upright_in_a_tilted_collection_instance(engine):
    source = bpy.data.collections.new("Source")
    steady(collection=source, wind=(0.2, 0))
    instance = studio.link("Instance", instance_type="COLLECTION", instance_collection=source)
    camera()
    straight = covered(render(engine=engine))
    instance.rotation_euler = (0.5, 0.8, 0.7)
    assert straight.mean() > 0.1 and overlap(covered(render(engine=engine)), straight) > 0.98


@pytest.mark.parametrize("turn", [45, 60, 90])
def test_a_second_instance_that_is_turned_another_way_still_shows_in_cycles(turn):
    source = bpy.data.collections.new("Source")
    steady(collection=source)
    for x, angle in ((-0.5, 0), (0.5, math.radians(turn))):
        placed = {"location": (x, 0, 0), "rotation_euler": (0, 0, angle)}
        studio.link("Instance", instance_type="COLLECTION", instance_collection=source, **placed)
    camera(span=2)
    areas = sorted(half.sum() for half in np.hsplit(render(size=96, samples=4)[..., 3], 2))
    assert areas[0] > 0.95 * math.cos(math.pi / 4) * areas[1] > 100


def test_cycles_follows_a_moving_camera_with_persistent_data(scene):
    steady(speed=0)
    pivot, eye = studio.link("Pivot"), camera(ortho=False)
    eye.parent, scene.render.use_persistent_data = pivot, True
    for frame, pivot.rotation_euler.z in ((1, 0), (2, 0.7)):
        pivot.keyframe_insert("rotation_euler", frame=frame)
    first = render(1)
    assert covered(first).mean() > 0.1 and difference(render(2), first) < 0.002


def hits(x, z):
    """Whether a click there, from the front, meets any face."""
    return bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), (x, -5, z), (0, 1, 0))[0]


@pytest.mark.parametrize("kind", ["toon_fire", "flame"])
def test_only_the_flames_core_takes_a_click(kind):
    fm.add(kind, "campfire", smoke=True, embers=False, light=False, width=1, height=1)
    assert hits(0.05, 0.2) and hits(-0.05, 0.4)
    assert not any(hits(x, z) for x, z in ((0.3, 0.25), (0.2, 0.6), (0.01, 0.85), (0.01, 1.3), (0.2, 1.3)))


@pytest.mark.parametrize("options", [{}, {"embers": True, "detail": "auto"}])
def test_converted_to_a_mesh_it_goes_on_burning(options):
    flame = fm.add("flame", light=False, ember_count=0, **options)
    camera()
    before = render(9)
    studio.select(flame.object)
    bpy.ops.object.convert(target="MESH")
    assert not bpy.context.object.modifiers and len(bpy.context.object.data.polygons)
    assert covered(before).mean() > 0.05 and difference(render(9), before) < 0.002 < difference(render(14), before)


def test_line_renderers_draw_nothing_round_it(scene):
    fire = steady(smoke=True, smoke_density=0)
    studio.sky((1, 1, 1))
    camera(span=2.5)
    before = render(transparent=False)
    scene.render.use_freestyle = True
    settings = bpy.context.view_layer.freestyle_settings
    (settings.linesets[0] if settings.linesets else settings.linesets.new("Lines")).linestyle = bpy.data.linestyles.new(
        "Ink"
    )
    assert np.abs(render(transparent=False) - before).max() < 0.05 and fire.object.lineart.usage == "EXCLUDE"


@pytest.mark.skipif(bpy.app.version < (5, 0), reason="There, reading the time touches the material on each frame")
def test_a_moving_camera_does_not_make_a_fire_evaluate(scene):
    fire, eye, updated = steady(), camera(), []
    for frame, eye.location.x in ((1, 0), (9, 3)):
        eye.keyframe_insert("location", frame=frame)
    scene.frame_set(2)
    bpy.app.handlers.frame_change_post.append(lambda _, graph: updated.extend(u.id.original for u in graph.updates))
    scene.frame_set(3)
    bpy.app.handlers.frame_change_post.pop()
    assert eye in updated and fire.object not in updated and fire.material not in updated
