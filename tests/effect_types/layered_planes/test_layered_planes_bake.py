"""Stacks baked from models."""

import math

import bpy
import numpy as np
import pytest
import studio
from hypothesis import given
from hypothesis import strategies as st

import fire_materials as fm
from fire_materials.effect_types.layered_planes.bake import colors, raster


def bake(target, **values):
    return fm.add("layered_planes", target=target, **{"bake": "slices", "resolution": 128} | values)


def torus(radius=0.4, tube=0.08, **more):
    bpy.ops.mesh.primitive_torus_add(major_radius=radius, minor_radius=tube, **more)
    return bpy.context.object


def box(material=None):
    bpy.ops.mesh.primitive_cube_add(size=1)
    made = bpy.context.object
    made.scale.z = 0.3
    made.data.materials.append(material)
    return made


def pictures(stack, **options):
    """The model alone, and its stack alone."""
    made, sources = [], stack.sources
    for shown in (sources, [stack.object]):
        for item in (*sources, stack.object):
            item.hide_render = item not in shown
        made.append(studio.render(**options))
    return made


def likeness(stack):
    return studio.overlap(*map(studio.covered, pictures(stack, size=96)))


def holes(solid):
    """Empty pixels with something on all four sides."""
    walled = [np.flip(np.maximum.accumulate(np.flip(solid, axis), axis), axis) for axis in (0, 1)]
    return ~solid & np.all([*walled, *(np.maximum.accumulate(solid, axis) for axis in (0, 1))], axis=0)


def positional_material():
    """Red toward +X, green toward +Y and blue toward +Z, inside a node group."""
    tree = bpy.data.node_groups.new("Paint", "ShaderNodeTree")
    tree.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    where, paint, out = map(tree.nodes.new, ("ShaderNodeTexCoord", "ShaderNodeBsdfPrincipled", "NodeGroupOutput"))
    paint.inputs["Roughness"].default_value = 0.9
    tree.links.new(where.outputs["Generated"], paint.inputs["Base Color"])
    tree.links.new(paint.outputs[0], out.inputs[0])
    material = studio.principled()
    group = material.node_tree.nodes.new("ShaderNodeGroup")
    group.node_tree = tree
    material.node_tree.links.new(group.outputs[0], material.node_tree.get_output_node("ALL").inputs[0])
    return material


def test_a_dense_ornament_keeps_its_silhouette_and_holes():
    dense = {"major_segments": 160, "minor_segments": 48}
    rings = [torus(0.18, 0.025, location=(0.3 * math.cos(a), 0.3 * math.sin(a), 0), **dense) for a in range(6)]
    stack = bake([torus(0.5, 0.04, **dense), *rings], resolution=256)
    before, after, _ = stack.report()
    assert before == 7 * 160 * 48 * 2 > 100_000 and after == 32
    for elevation in (90, 60, 30):
        studio.camera((0, 0, 0), 1.2, 20, elevation)
        masks = [studio.covered(picture) for picture in pictures(stack, size=160)]
        assert studio.overlap(*masks) > 0.9 and studio.overlap(*map(holes, masks)) > 0.8


def test_slices_keep_a_profile_that_a_silhouette_loses():
    bpy.ops.mesh.primitive_cone_add(radius1=0.5, depth=0.7)
    stack = bake(bpy.context.object)
    studio.camera((0, 0, 0), 1.4, elevation=30)
    assert likeness(stack) > 0.9
    stack["bake"] = "silhouette"
    assert likeness(stack) < 0.7
    studio.camera((0, 0, 0), 1.4, elevation=90)
    assert likeness(stack) > 0.96


def test_more_layers_are_live_and_refresh_bakes_a_slice_for_each():
    stack = bake(torus(), layers=3)
    studio.camera((0, 0, 0), 1.1, elevation=20)
    few = likeness(stack)
    stack["layers"] = 20
    assert stack.report().triangles_after == 40 and stack.built.stack.get("atlas")[2] == 3
    before = studio.inventory()
    stack.refresh()
    assert likeness(stack) > max(few, 0.95) and stack.built.stack.get("atlas")[2] == 20
    assert [len(names) for names in studio.inventory().values()] == [len(names) for names in before.values()]


@pytest.mark.parametrize("pose", ["object", "applied", "mirrored", "instance", "text"])
def test_the_stack_fits_however_the_model_lies(pose):
    model = torus(location=(3, 1, 2), rotation=(1.1, 0.3, 0.5))
    model.scale = (-1.2 if pose == "mirrored" else 1.2, 0.8, 1)
    if pose == "applied":
        bpy.ops.object.transform_apply()
    elif pose == "instance":
        group = bpy.data.collections.new("Group")
        group.objects.link(model)
        bpy.context.scene.collection.objects.unlink(model)
        model = studio.link("Instance", instance_type="COLLECTION", instance_collection=group)
    elif pose == "text":
        bpy.data.objects.remove(model)
        text = bpy.data.curves.new("Text", "FONT")
        text.body, text.extrude, text.size, text.align_x, text.align_y = "B", 0.08, 1.5, "CENTER", "CENTER"
        model = studio.link("Text", text, location=(3, 1, 2), rotation_euler=(1.1, 0.3, 0.5))
    stack = bake(model)
    assert stack["thickness"] == pytest.approx(0.16, abs=0.003)
    studio.camera((3, 1, 2), 1.4)
    assert likeness(stack) > 0.92


def test_a_pit_with_thin_walls_shows_no_slits():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40, size=1)
    tile = bpy.context.object
    for vertex in tile.data.vertices:
        vertex.co.z = -0.2 * (max(abs(vertex.co.x), abs(vertex.co.y)) < 0.3)
    bake(tile, layers=8)
    studio.camera((0, 0.05, 0), 0.25, elevation=30)
    assert studio.covered(studio.render(size=96)).all()


def test_an_open_relief_is_closed_from_a_low_angle():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40, size=1)
    relief = bpy.context.object
    for vertex in relief.data.vertices:
        vertex.co.z = 0.25 * (max(abs(vertex.co.x), abs(vertex.co.y)) < 0.2)
    stack = bake(relief)
    studio.camera((0, 0.2, 0), 1.2, elevation=30)
    assert likeness(stack) > 0.96


@pytest.mark.parametrize("elevation", [90, 35, -60])
def test_tops_walls_and_undersides_keep_the_models_colour(elevation):
    stack = bake(box(positional_material()), darkening=0)
    assert (stack["metallic"], stack["roughness"]) == pytest.approx((0, 0.9), abs=0.01)
    studio.camera((0, 0, 0), 1.5, 25, elevation)
    light = bpy.data.lights.new("Lamp", "SUN")
    light.energy = 3
    studio.link("Lamp", light, rotation_euler=bpy.context.scene.camera.rotation_euler)
    model, baked = pictures(stack)
    both = studio.covered(model) & studio.covered(baked)
    assert studio.difference(model[both, :3], baked[both, :3]) < 0.04 < model[both, :3].std()


def test_given_values_win_over_the_models_and_a_preset_keeps_the_fit():
    model = box(studio.principled(metallic=1, roughness=0.2))
    stack = bake(model, preset="lattice", roughness=0.42)
    assert [stack[name] for name in ("thickness", "metallic", "roughness")] == pytest.approx([0.3, 1, 0.42])
    assert stack.preset == ""
    stack.apply_preset("chain_link")
    assert [stack[name] for name in ("thickness", "rounding", "roughness")] == pytest.approx([0.3, 0, 0.36])


def test_one_click_hides_the_model_and_remove_brings_it_back_after_reopening(addon, tmp_path):
    model = box(positional_material())
    model.scale = (1, 0.1, 0.03)
    before = studio.inventory()
    addon.add(effect_type="layered_planes", button=2)
    assert model.hide_render and model.hide_get() and bpy.context.object == fm.effects()[0].object
    studio.camera((0, 0, 0), 1.2, elevation=50)
    shown = studio.render()
    studio.reopen(tmp_path)
    assert studio.covered(shown).any() and studio.difference(studio.render(), shown) == 0
    bpy.data.objects.remove(bpy.context.scene.camera)
    fm.effects()[0].remove()
    [model] = bpy.data.objects
    assert not model.hide_render and not model.hide_get() and studio.inventory() == before


def test_a_stack_placed_elsewhere_leaves_the_model_showing_and_outlives_it():
    model = torus()
    stack = bake(model, location=(2, 0, 0))
    assert not model.hide_render and not model.hide_get()
    model.name = "Renamed"
    assert stack.sources == [model]
    studio.select(model)
    bpy.ops.object.delete()
    assert "Renamed" not in bpy.data.objects
    with pytest.raises(fm.FireMaterialsError, match="has been deleted"):
        stack.refresh()
    studio.camera((2, 0, 0), 1, elevation=90)
    assert studio.covered(studio.render()).mean() == pytest.approx(math.pi * (0.48**2 - 0.32**2), abs=0.02)
    stack.remove()


def scene_state():
    scene = bpy.context.scene
    owners = (scene, scene.render, scene.render.image_settings, scene.cycles, scene.view_settings, *bpy.data.objects)
    simple = [
        getattr(owner, p.identifier)
        for owner in owners
        for p in owner.bl_rna.properties
        if p.identifier != "use_nodes"
        and p.type in ("BOOLEAN", "INT", "FLOAT", "ENUM", "STRING")
        and not getattr(p, "is_array", False)
    ]
    return simple, studio.inventory(), bpy.data.scenes.keys(), bpy.data.cameras.keys()


@pytest.mark.parametrize("fails", [False, True])
def test_the_bake_leaves_the_scene_as_it_was(fails, monkeypatch, scene):
    model = box(positional_material())
    model.hide_viewport = True
    scene.render.resolution_x, scene.frame_current = 123, 7
    before = scene_state()
    if fails:
        render = colors._render
        monkeypatch.setattr(colors, "_render", lambda *arguments: render(*arguments)[0, 0, 0])
        with pytest.raises(IndexError):
            bake(model)
    else:
        bake(model).remove()
    assert scene_state() == before


def test_the_bake_keeps_the_users_last_render(tmp_path):
    model = box(positional_material())
    studio.camera((0, 0, 0))
    before = studio.render()
    bake(model)
    bpy.data.images["Render Result"].save_render(str(tmp_path / "last.exr"))
    assert (studio.read(tmp_path / "last.exr") == before).all()


def test_empty_and_flat_sources_get_a_clear_message():
    sources = {
        studio.link("Empty"): "no faces",
        studio.link("Bare", bpy.data.meshes.new("Bare")): "no faces",
        studio.plane(rotation_euler=(1, 2, 3), location=(50, 0, 0)): "is flat",
        fm.add("layered_planes").object: "is a stack",
    }
    before = studio.inventory()
    for source, message in sources.items():
        with pytest.raises(fm.FireMaterialsError, match=message):
            bake(source)
    assert studio.inventory() == before


@given(st.lists(st.tuples(st.integers(2, 28), st.integers(2, 28)), min_size=4, max_size=4))
def test_every_ray_leaves_a_closed_mesh_as_often_as_it_enters(plan):
    """Corners on texel centres and halfway between them are where rays would slip through."""
    points = np.array([(x / 2, y / 2, index / 4) for index, (x, y) in enumerate(plan)], "f")
    corners = points[[(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)]]
    signs = np.sign(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2])
    winding = np.zeros(16 * 16)
    for texels, triangles, _ in raster.crossings(corners, 16):
        np.add.at(winding, texels, signs[triangles])
    assert not winding.any()
