"""Stacks on planes and surfaces, and their plain copies."""

import json
import math

import bpy
import numpy as np
import pytest
import recording_layout
import studio
from marks import in_both_engines

import fire_materials as fm
from fire_materials.ui import panels

MATTE = {"metallic": 0, "roughness": 1, "color": (0.8, 0.8, 0.8)}


def add(preset=None, **values):
    return fm.add("layered_planes", preset, **values)


def from_above(span=1.0, elevation=90):
    return studio.camera((0, 0, 0), span, elevation=elevation)


def sun(tilt=0, turn=0):
    """Shines from straight above, or tilted toward +X."""
    light = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.angle = math.pi, 0
    return studio.link("Sun", light, rotation_euler=(0, math.radians(tilt), math.radians(turn)))


def stripes():
    """Four bars along Y, each an eighth of the image wide, as a mask and as an image."""
    mask = np.tile(np.arange(64) % 16 >= 8, (64, 1))
    return mask, studio.image(mask)


def points(item):
    mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([item.matrix_world @ vertex.co for vertex in mesh.vertices])


def test_layer_count_and_thickness_are_live_and_take_keyframes(scene):
    stack = add(layers=5, thickness=0.4, frame=0, width=2, length=3)
    assert np.unique(points(stack.object)[:, 2].round(5)) == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert np.ptp(points(stack.object), axis=0) == pytest.approx([2, 3, 0.4])
    stack.keyframe("layers", 1)
    stack.keyframe("layers", 9, 3)
    stack["offset"] = -1
    scene.frame_set(9)
    assert np.unique(points(stack.object)[:, 2].round(5)) == pytest.approx([-0.4, -0.2, 0])


def test_the_frame_is_solid_and_as_wide_as_asked():
    add("chain_link", frame=0.25)
    from_above(2)
    seen = studio.covered(studio.render())
    assert seen[8:56, 8:16].all() and seen[8:16, 8:56].all()
    assert not seen[:, :8].any() and seen[16:48, 16:48].mean() < 0.4


def test_round_holes_have_the_open_area_of_their_geometry_and_cutoff_widens_them():
    stack = add("perforated_plate", pattern_size=1, frame=0, taper=0)
    from_above()
    assert 1 - studio.covered(studio.render(size=128)).mean() == pytest.approx(56 * math.pi * 0.048**2, abs=0.02)
    stack["cutoff"] = 0.7
    assert 1 - studio.covered(studio.render(size=128)).mean() == pytest.approx(56 * math.pi * 0.058**2, abs=0.02)


def test_presets_differ_in_shape():
    stack = add()
    from_above()
    masks = []
    for name in fm.presets("layered_planes"):
        stack.apply_preset(name)
        masks.append(studio.covered(studio.render()))
    assert all(studio.overlap(a, b) < 0.7 for index, a in enumerate(masks) for b in masks[:index])


def test_an_image_cuts_the_stack_and_thickness_narrows_holes_from_the_side():
    mask, image = stripes()
    add(image=image, thickness=1 / 16, offset=0, taper=0)
    camera = from_above()
    assert (studio.covered(studio.render()) == mask).all()
    camera.rotation_euler, camera.location = (0, math.pi / 4, 0), (5, 0, 5)
    camera.data.ortho_scale = 0.5 * 0.5**0.5
    assert studio.covered(studio.render()).mean() == pytest.approx(0.75, abs=0.04)


def test_layers_follow_a_height_image():
    stack = add(image=studio.image(np.tile((np.arange(64) + 0.5) / 64, (64, 1))), cutoff=0.01, layers=4, thickness=0.3)
    camera = from_above()
    for level in (1, 2):
        camera.data.clip_end = 8 - level * 0.1 + 0.05
        assert studio.covered(studio.render())[:, 2:-2].mean() == pytest.approx(1 - level / 3, abs=0.04)
    stack["taper"] = 0
    assert studio.covered(studio.render()).mean() > 0.95


def test_rounding_thins_the_outer_layers_only():
    stack = add(frame=0, taper=0, layers=5, thickness=0.4, pattern_size=1)
    camera = from_above()
    whole = studio.covered(studio.render()).sum()
    stack["rounding"] = 1
    assert studio.covered(studio.render()).sum() == whole
    camera.data.clip_end = 7.65
    assert 0 < studio.covered(studio.render()).sum() < 0.8 * whole


def test_an_image_with_alpha_keeps_its_colour_and_refresh_follows_a_repaint():
    mask, _ = stripes()
    image = studio.image(np.dstack([mask * 0, mask, mask * 0, mask]))
    stack = add(image=image, metallic=0, roughness=1)
    from_above(), sun()
    red, green, _ = studio.render()[mask, :3].mean(axis=0)
    assert green > 0.6 > 0.1 > red
    image.pixels.foreach_set(np.dstack([mask.T] * 4).astype("f").ravel())
    stack.refresh()
    assert (studio.covered(studio.render()) == mask.T).all()
    assert len(bpy.data.images) == len(["stripes", "user's", "color", "faces", "walls", "render"])


@pytest.mark.parametrize("side", [1, -1])
def test_edges_that_face_the_light_are_brighter_from_either_side(side):
    stack = add(image=stripes()[1], layers=1, **MATTE)
    from_above(elevation=90 * side), sun(90 - 30 * side)
    lit = studio.render(size=128)[64, :, 0]
    assert lit[30] > 1.3 * lit[24] > 2 * lit[17]
    stack["edge_light"] = 0
    flat = studio.render(size=128)[64, :, 0]
    assert flat[30] == pytest.approx(flat[17], abs=0.01)


def test_inner_layers_darken():
    ramp = studio.image(np.tile((np.arange(64) + 0.5) / 64, (64, 1)))
    add(image=ramp, cutoff=0.01, layers=3, darkening=0.8, edge_light=0, **MATTE)
    from_above(), sun()
    bottom, middle = studio.render()[32, [12, 44], 0]
    assert bottom / middle == pytest.approx(0.2 / 0.6, abs=0.03)


@in_both_engines
def test_gap_light_lifts_the_shade_between_layers(engine):
    stack = add(image=stripes()[1], thickness=0.15, darkening=0, **MATTE)
    studio.camera((0, 0, 0.07), 0.5, azimuth=90, elevation=35), sun(30)
    free = studio.render(engine=engine, shadows=True)[..., 0].mean()
    stack["gap_light"] = 0
    assert studio.render(engine=engine, shadows=True)[..., 0].mean() < 0.9 * free


@in_both_engines
def test_shadows_have_the_holes_in_them(engine):
    mask, image = stripes()
    add(image=image, layers=3, thickness=0.01, location=(0, 0, 9))
    studio.plane(2, studio.principled(roughness=1))
    from_above(), sun()
    shadow = studio.render(engine=engine, shadows=True)[..., 0] < 0.3
    assert studio.overlap(shadow, mask) > 0.85


def test_a_layer_count_raised_later_never_turns_black(scene):
    stack = add(image=stripes()[1], layers=2)
    assert "transparent bounces" in stack.notes[0]
    stack.built.slot(stack.built.controls.layers).write(256)
    studio.sky((1, 1, 1)), from_above()
    assert studio.render(size=32, transparent=False)[:, 1::8, 0].min() == pytest.approx(1, abs=0.01)


def test_light_through_the_layers_is_no_grainier_than_without_them():
    studio.plane(2, studio.principled(roughness=1, base_color=(0.2, 0.2, 0.2, 1)))
    studio.sky((1, 1, 1)), from_above()
    bare = studio.render()[..., 0].std()
    add(image=studio.image(np.pad(np.zeros((62, 62)), 1, constant_values=1)), width=40, length=40, location=(0, 0, 1))
    assert studio.render()[..., 0].std() < 1.2 * bare + 0.01
    bpy.context.scene.cycles.min_transparent_bounces = 0
    assert studio.render()[..., 0].std() > 1.2 * bare + 0.01


@pytest.mark.slow
def test_eevee_sorts_crossing_stacks_as_cycles_does_and_keeps_distant_wires():
    add(image=stripes()[1], color=(1, 0, 0), metallic=0, rotation=(0.5, 0, 0), location=(-0.5, 0, 0), layers=6)
    add(image=stripes()[1], color=(0, 1, 0), metallic=0, rotation=(-0.5, 0, 1.57), location=(-0.5, 0, 0), layers=6)
    add("chain_link", location=(0.6, 0, 0), pattern_size=0.031, thickness=0.001, frame=0)
    sun(), from_above(2.2, 70)
    pictures = [studio.render(engine=engine, size=96, samples=2) for engine in ("cycles", "eevee")]
    assert studio.overlap(*(picture[..., 0] > 2 * picture[..., 1] for picture in pictures)) > 0.85
    cycles, eevee = (picture[32:64, 58:, 3].mean() for picture in pictures)
    assert eevee == pytest.approx(cycles, abs=0.05) and cycles > 0.1


def test_a_curved_surface_is_stacked_along_its_normals_and_restored(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add()
    ball = bpy.context.object
    ball.scale = (2, 2, 2)
    ball.data.materials.append(studio.principled())
    before = studio.inventory()
    stack = add("perforated_plate", target=ball, layers=3, thickness=0.2, pattern_size=3)
    stack.keyframe("cutoff", 1)
    assert np.unique(np.linalg.norm(points(ball), axis=1).round(2)) == pytest.approx([2, 2.1, 2.2])
    assert stack.report()[:2] == (960, 2880)
    studio.camera((0, 0, 0), 2)
    assert 0.5 < studio.covered(studio.render()).mean() < 0.97
    bpy.data.objects.remove(bpy.context.scene.camera)
    studio.reopen(tmp_path)
    [stack] = fm.effects()
    ball = stack.object
    stack.remove()
    assert studio.inventory() == before and not ball.modifiers
    assert "fire_materials" not in ball and len(points(ball)) == 482
    with pytest.raises(fm.FireMaterialsError, match="removed"):
        stack["layers"]


@pytest.mark.parametrize("has_uvs", [True, False])
def test_a_pattern_keeps_its_size_on_a_stretched_surface(has_uvs):
    surface = studio.plane(1, scale=(1, 2, 1))
    if not has_uvs:
        surface.data.uv_layers.remove(surface.data.uv_layers[0])
    add(target=surface, pattern_size=0.25)
    from_above()
    seen = studio.covered(studio.render(size=256)).astype(int)
    assert [(np.diff(seen.min(axis=axis)) == 1).sum() for axis in (1, 0)] == [16, 8]


def test_a_duplicate_changes_alone():
    first = add()
    studio.select(first.object)
    bpy.ops.object.duplicate()
    [second] = [effect for effect in fm.effects() if effect != first]
    second.object.hide_render = True
    from_above(), sun()
    before = studio.render()
    second.apply_preset("lattice")
    assert first.preset == "catwalk" and studio.difference(studio.render(), before) == 0


def test_the_reported_angle_is_where_gaps_open(addon):
    stack = add(image=stripes()[1], layers=2, thickness=1 / 16, offset=0)
    assert stack.report() == pytest.approx((2, 4, math.degrees(math.atan(0.5))), abs=1)
    studio.select(stack.object)
    texts = recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    assert {"Triangles: 2 to 4", "Layers show below 27°"} <= set(texts)


def test_buttons_stack_on_each_selected_surface_and_undo(addon):
    studio.select(studio.plane(), studio.plane())
    bpy.ops.ed.undo_push()
    addon.add("EXEC_DEFAULT", True, effect_type="layered_planes", button=1, preset="lattice")
    assert [(effect.preset, effect["pattern"]) for effect in fm.effects()] == [("lattice", "lattice")] * 2
    bpy.ops.ed.undo()
    assert not fm.effects() and not any(item.modifiers for item in bpy.data.objects)


def test_bad_input_is_refused_and_changes_nothing():
    surface, black = studio.plane(), studio.image(np.zeros((4, 4)))
    stack = add(target=studio.plane())
    empty = studio.link("Empty")
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=200, y_subdivisions=200)
    before = studio.inventory()
    for values, message in (
        ({"target": empty}, "not a mesh"),
        ({"target": [surface, stack.object]}, "is a stack"),
        ({"target": surface, "location": (1, 0, 0)}, "takes no location"),
        ({"target": surface, "image": black}, "all black"),
        ({"bake": "slices"}, "needs a target"),
        ({"target": bpy.context.object, "layers": 256}, "10,000,000 faces"),
        ({"layers": 257}, "1 to 256"),
    ):
        with pytest.raises(fm.FireMaterialsError, match=message):
            add(**values)
    for values, message in (({"bake": "slices"}, "cannot start"), ({"image": black}, "all black")):
        with pytest.raises(fm.FireMaterialsError, match=message):
            stack.update(**values)
    assert studio.inventory() == before and not surface.modifiers and "fire_materials" not in surface
    assert (stack["image"], stack["bake"]) == (None, "off")


def _knot():
    bpy.ops.mesh.primitive_torus_add(major_radius=0.35, minor_radius=0.08)
    bpy.context.object.data.materials.append(studio.principled(base_color=(0.8, 0.2, 0.1, 1)))
    return {"target": bpy.context.object, "bake": "slices", "resolution": 128}


@pytest.mark.parametrize("case", ["perforated_plate", "ornamental_plate", "model"])
def test_a_gltf_round_trip_renders_the_same_from_both_sides(case, tmp_path, scene):
    stack = add(**_knot()) if case == "model" else add(case, pattern_size=1, thickness=0.03)
    stack.update(gap_light=0, metallic=0, roughness=0.8)
    cameras = [from_above(1.2, elevation) for elevation in (60, -60)]
    light = sun(35, -60)

    def views():
        pictures = []
        for scene.camera, tilt in zip(cameras, (0.6, 2.5), strict=True):
            light.rotation_euler.y = tilt
            pictures.append(studio.render(samples=2))
        return np.array(pictures)

    live = views()
    made = stack.make_plain()
    stack.remove()
    for other in scene.objects:
        other.hide_render = other.type == "MESH" and other != made
    assert not made.modifiers and not fm.effects() and not bpy.data.node_groups
    plain = views()
    studio.select(made)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "out.gltf"), export_format="GLTF_SEPARATE", use_selection=True)
    layers = [m for m in json.loads((tmp_path / "out.gltf").read_text())["materials"] if "Frame" not in m["name"]]
    assert layers and all(m["alphaMode"] == "MASK" and "normalTexture" in m for m in layers)
    bpy.data.objects.remove(made)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "out.gltf"))
    brightness = live[..., :3].mean()
    assert studio.difference(views()[..., :3], plain[..., :3]) < 0.02 * brightness
    assert studio.difference(live[..., :3], plain[..., :3]) < 0.1 * brightness
    assert studio.overlap(studio.covered(live), studio.covered(views())) > 0.98
