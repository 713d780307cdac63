"""Char, toon and water on whatever Blender renders."""

import bpy
import numpy as np
import pytest
import studio
from materials import state
from odd_materials import GREEN, Oddities, feed, group, like_mmd, like_mtoon, material_of, node, unlit_gltf

import fire_materials as fm

pytestmark = pytest.mark.slow

LAYERS = {"overlay_fire": {"char": True}, "puddle": {}, "toon_surface": {}}
FLOODED = {"water_level": 1, "wetness": 1, "murk": 0, "light_probe": False}
DRY = {"water_level": 0, "wetness": 0}
each_layer = pytest.mark.parametrize("kind", LAYERS)


def ball(material, radius=1, **placement):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius, segments=24, ring_count=12, **placement)
    bpy.ops.object.shade_smooth()
    # As a lamp, a layer that can glow would change the noise.
    material.cycles.emission_sampling = "NONE"
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


@pytest.fixture(autouse=True)
def stage():
    studio.sky((0.4, 0.4, 0.4))
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(0.7, 0.4, 0)).data.energy = 3
    studio.camera((0, 0, 0), span=2.6, elevation=40)


def picture(size=20, samples=8, **more):
    return studio.render(**{"size": size, "samples": samples, "transparent": False} | more)[..., :3]


def is_green(pixels):
    red, green, blue = np.median(pixels[7:13, 7:13], axis=(0, 1))
    return green > 1.4 * max(red, blue) and green > 0.03


def change(before, after):
    return np.abs(after - before)[4:16, 4:16].mean()


def charred(item):
    fire = fm.add("overlay_fire", target=item, char=True, char_amount=1, char_cracks=0)
    fire.object.hide_render = True
    return fire


def check_layers(item):
    before, plain = state(), picture()
    fire = charred(item)
    assert picture()[7:13, 7:13].mean() < 0.6 * plain[7:13, 7:13].mean()
    fire["char_amount"] = 0
    assert change(plain, picture()) < 0.001
    fire.remove()
    water = fm.add("puddle", target=item, **FLOODED)
    wet = picture()
    assert change(plain, wet) > 0.005 and is_green(wet)
    water.update(**DRY)
    assert change(plain, picture()) < 0.001
    toon = fm.add("toon_surface", target=item, outline=False)
    shaded = picture()
    assert change(plain, shaded) > 0.01 and is_green(shaded)
    water.remove()
    toon.remove()
    assert state() == before


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 30))])
def test_an_unusual_tree_takes_each_layer(seed):
    check_layers(ball(Oddities(seed).material()))


@pytest.mark.parametrize("make", [like_mmd, like_mtoon, unlit_gltf])
def test_an_importers_material_takes_each_layer(make):
    check_layers(ball(make()))


def ink_pixels():
    return (picture(size=48, samples=1).max(axis=2) < 0.03).sum()


@pytest.mark.parametrize("make", [like_mmd, like_mtoon])
@pytest.mark.parametrize("is_shared", [False, True])
def test_an_importers_material_gets_an_outline(make, is_shared):
    item = ball(make())
    if is_shared:
        ball(item.active_material, location=(20, 0, 0))
    before = state()
    toon = fm.add("toon_surface", target=item, outline=True, outline_width=0.15, outline_color=(0, 0, 0))
    ring = np.pi * (1.15**2 - 1) * (48 / 2.6) ** 2
    assert ink_pixels() == pytest.approx(ring, rel=0.25)
    toon.remove()
    assert state() == before


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("make", [lambda: like_mmd(alpha=0.0), lambda: studio.principled(transmission_weight=1)])
def test_no_ink_shows_through_a_hole_or_glass(make, is_shared):
    item = ball(make())
    if is_shared:
        ball(item.active_material, location=(20, 0, 0))
    fm.add("toon_surface", target=item, outline=True, outline_width=0.15, outline_color=(0, 0, 9))
    assert picture()[..., 2].max() < 2


@pytest.mark.parametrize("glass", ["BsdfPrincipled", "BsdfGlass"])
def test_wet_glass_stays_clear_and_toon_names_it(glass):
    def build(tree):
        made = node(tree, glass, (1, 1, 1, 1))
        made.inputs["Roughness"].default_value = 0
        if "Transmission Weight" in made.inputs:
            made.inputs["Transmission Weight"].default_value = 1
        return made.outputs[0]

    studio.plane(9, material_of(lambda tree: node(tree, "Emission", GREEN).outputs[0]), location=(0, 0, -1.5))
    pane = studio.plane(3, material_of(build))
    pane.modifiers.new("Thick", "SOLIDIFY").thickness = 0.05
    plain = picture()
    fm.add("puddle", target=pane, water_level=0, wetness=1)
    assert picture()[7:13, 7:13, 1].mean() == pytest.approx(plain[7:13, 7:13, 1].mean(), rel=0.15)
    assert repr(pane.active_material.name) in fm.add("toon_surface", target=pane).notes[0]
    assert is_green(picture())


def fog():
    material = material_of(lambda _: None)
    tree = material.node_tree
    feed(tree.nodes[0].inputs["Volume"], node(tree, "VolumeAbsorption", (1, 1, 1, 1), 0.05).outputs[0])
    return material


def output_in_a_group():
    def build(tree, _):
        shader = node(tree, "BsdfDiffuse", GREEN).outputs[0]
        node(tree, "OutputMaterial", shader)
        return shader

    return material_of(lambda tree: node(tree, "Group", node_tree=group(build)).outputs[0])


@each_layer
@pytest.mark.parametrize("make", [fog, output_in_a_group, lambda: material_of(lambda _: None)])
def test_what_can_take_no_layer_is_left_alone_and_named(kind, make):
    odd = ball(make(), radius=3, location=(0, 0, 0) if make is fog else (9, 0, 0))
    item, name = ball(studio.principled(base_color=GREEN)), repr(odd.active_material.name)
    before = state()
    effect = fm.add(kind, target=[item, odd], **LAYERS[kind] | ({"amount": 0} if kind == "overlay_fire" else {}))
    assert any(name in note for note in effect.notes)
    assert state()[1][odd.active_material.name] == before[1][odd.active_material.name] and is_green(picture())
    effect.remove()
    if kind == "overlay_fire":
        assert not fm.add(kind, target=odd, char=True)["char"]
    else:
        with pytest.raises(fm.FireMaterialsError, match=name):
            fm.add(kind, target=odd)
        assert state() == before


def test_a_volume_and_a_surface_for_one_engine_stay_as_they_are():
    material = material_of(lambda tree: node(tree, "BsdfTransparent").outputs[0])
    tree = material.node_tree
    output = tree.get_output_node("ALL")
    feed(output.inputs["Volume"], node(tree, "VolumeAbsorption", GREEN, 1.0).outputs[0])
    output.target = "CYCLES"
    item = ball(material)
    plain = picture()
    fm.add("puddle", target=item, **DRY)
    assert is_green(plain) and change(plain, picture()) < 0.001
    assert not tree.get_output_node("EEVEE").inputs["Surface"].is_linked


def test_a_node_put_after_a_layer_outlasts_it():
    item = ball(studio.principled(base_color=GREEN))
    tree = item.active_material.node_tree
    water = fm.add("puddle", target=item)
    socket = tree.get_output_node("CYCLES").inputs[0]
    glow = node(tree, "AddShader", socket.links[0].from_socket, node(tree, "Emission", (0, 0, 9, 1)).outputs[0])
    feed(socket, glow.outputs[0])
    water.remove()
    _, green, blue = picture()[10, 10]
    assert blue > 9 and green > 0.2


def generate(item, build):
    item.modifiers.new("Theirs", "NODES").node_group = group(build, "GeometryNodeTree", "Geometry", Geometry="Geometry")


def painted_sphere(tree, material):
    smooth = node(tree, "GeometryNodeSetShadeSmooth", node(tree, "GeometryNodeMeshUVSphere").outputs[0]).outputs[0]
    return node(tree, "GeometryNodeSetMaterial", smooth, None, material).outputs[0]


def instanced(tree, source):
    return node(tree, "GeometryNodeObjectInfo", source, True).outputs["Geometry"]


@pytest.mark.parametrize("way", ["in its slot", "in no slot", "shared", "instanced", "in renders only"])
def test_materials_from_geometry_nodes_take_each_layer(way):
    material = studio.principled(base_color=GREEN)
    material.cycles.emission_sampling = "NONE"
    item = ball(material if way == "in its slot" else studio.principled(base_color=(1, 0, 0, 1)))
    if way == "shared":
        ball(material, location=(20, 0, 0))

    def build(tree, _):
        sphere = painted_sphere(tree, material)
        return node(tree, "GeometryNodeGeometryToInstance", sphere).outputs[0] if way == "instanced" else sphere

    generate(item, build)
    item.modifiers[0].show_viewport = way != "in renders only"
    check_layers(item)
    toon = fm.add("toon_surface", target=item)
    assert toon.objects == [item] and fm.effects() == [toon]


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_outline_that_selects_by_material_survives(is_shared, tmp_path):
    material, ink = like_mtoon(), like_mtoon(is_outline=True)
    item = ball(material)
    if is_shared:
        ball(material, location=(20, 0, 0))

    def outlined(tree, given):
        chosen = node(tree, "GeometryNodeMaterialSelection", material).outputs[0]
        part = node(tree, "GeometryNodeSeparateGeometry", given[0], chosen, domain="FACE").outputs[0]
        moved = node(tree, "GeometryNodeTransform", part)
        moved.inputs["Translation"].default_value = (1, 0, 0.9)
        moved.inputs["Scale"].default_value = (0.35,) * 3
        inked = node(tree, "GeometryNodeSetMaterial", moved.outputs[0], None, ink).outputs[0]
        joined = node(tree, "GeometryNodeJoinGeometry", inked)
        feed(joined.inputs[0], given[0])
        return joined.outputs[0]

    def inked_pixels():
        return (picture(samples=1)[..., 2] > 0.95).sum()

    generate(item, outlined)
    before, line = state(), inked_pixels()
    fm.add("toon_surface", target=item, outline=False, highlight=0, rim=0)
    assert line > 10 and inked_pixels() == line and is_green(picture())
    studio.reopen(tmp_path)
    fm.effects()[0].remove()
    assert state() == before


def test_instanced_objects_keep_their_own_settings_and_are_named():
    ground, prop = (
        ball(studio.principled(), radius=0.1),
        ball(studio.principled(base_color=(1, 0, 0, 1)), location=(20, 0, 0)),
    )
    shared = ball(ground.active_material, location=(30, 0, 0)).active_material
    name, slot = repr(prop.active_material.name), prop.material_slots[0]
    slot.link = "OBJECT"
    slot.material = studio.principled(base_color=GREEN)

    def build(tree, _):
        joined = node(tree, "GeometryNodeJoinGeometry", instanced(tree, prop))
        small = node(tree, "GeometryNodeSetMaterial", node(tree, "GeometryNodeMeshCube").outputs[0], None, shared)
        feed(joined.inputs[0], small.outputs[0])
        return joined.outputs[0]

    generate(ground, build)
    plain, water = picture(), fm.add("puddle", target=ground, **FLOODED)
    assert is_green(plain) and change(plain, picture()) < 0.001 and any(name in note for note in water.notes)


def test_refresh_layers_a_material_that_geometry_nodes_set_later():
    item = ball(studio.principled())
    toon = fm.add("toon_surface", target=item, outline=False)
    generate(item, lambda tree, _: painted_sphere(tree, studio.principled(base_color=GREEN)))
    plain = picture()
    toon.refresh()
    assert change(plain, picture()) > 0.01 and is_green(picture())


@pytest.mark.parametrize("method", ["refresh", "remove"])
def test_the_users_output_may_be_deleted_meanwhile(method):
    item = ball(studio.principled(base_color=GREEN))
    toon, tree = fm.add("toon_surface", target=item), item.active_material.node_tree
    tree.nodes.remove(next(n for n in tree.nodes if n.type == "OUTPUT_MATERIAL" and n.is_active_output))
    getattr(toon, method)()
    assert is_green(picture())


def test_a_modifier_that_leaves_materials_alone_gets_no_company():
    item = ball(studio.principled())
    ball(item.active_material, location=(20, 0, 0))
    generate(item, lambda tree, given: node(tree, "GeometryNodeSubdivideMesh", given[0]).outputs[0])
    fm.add("puddle", target=item)
    assert item.modifiers.keys() == ["Theirs"] and item.material_slots[0].link == "OBJECT"


@pytest.fixture
def instance():
    item, collection = ball(studio.principled(), radius=0.3), bpy.data.collections.new("Prop")
    bpy.context.scene.collection.objects.unlink(item)
    collection.objects.link(item)
    return studio.link("Copy", instance_type="COLLECTION", instance_collection=collection, location=(0.7, 0, -0.5))


@pytest.mark.parametrize("kind", ["overlay_fire", "fire"])
def test_a_collection_instance_burns_where_it_stands(kind, instance):
    fm.add(kind, target=instance, light=False, embers=False)
    seen = picture(size=32, frame=40)
    flames = seen[..., 0] > 2 * seen[..., 2]
    assert flames.sum() > 10 and np.nonzero(flames)[1].mean() == pytest.approx(16 + 0.7 / 2.6 * 32, abs=3)


@pytest.mark.parametrize("kind", ["puddle", "toon_surface"])
def test_shading_a_collection_instance_says_what_to_do(kind, instance):
    with pytest.raises(fm.FireMaterialsError, match=r"instance.*Choose its collection 'Prop'"):
        fm.add(kind, target=instance)
    plain = picture()
    fm.add(kind, target="Prop", **(FLOODED if kind == "puddle" else {}))
    assert np.abs(picture() - plain).max() > 0.05
