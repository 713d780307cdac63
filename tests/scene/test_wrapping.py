"""Layers over the user's materials. Each test layer shows channels as emission, so a pixel tells what it was given."""

import itertools

import bpy
import numpy as np
import pytest
import studio
import yard
from materials import state

import fire_materials as fm
from fire_materials.graph import shading
from fire_materials.graph.groups import Graph
from fire_materials.scene import notes, parts
from fire_materials.scene.transaction import atomic
from fire_materials.scene.wrapping import Layer, kinds, layers_on, ports

RED, BLUE = (0.8, 0.1, 0.1, 1), (0.1, 0.2, 0.6, 1)
BODIES = {
    "char": lambda i: {"Shader": shading.emission(i["color"] * 0.5, 1.0), "Color": i["color"] * 0.5},
    "toon": lambda i: {"Shader": shading.emission(i["color"], 1.0), "EEVEE Shader": shading.emission(i["color"], 3.0)},
    "water": lambda i: {"Shader": shading.mix_shader(i["shader"], shading.emission((0.0, 1.0, 0.0), 1.0), 0.5)},
}


def wrap(kind, *objects):
    with atomic():
        layer = Layer.create(kinds.named(kind), kind, Graph(kind, "", ports("shader", "color", "normal"), BODIES[kind]))
        layer.wrap(objects)
    return layer


def remove(layer):
    with notes.collected() as told, atomic():
        layer.remove()
        parts.sweep()
    return told


def pixel(engine="cycles"):
    if bpy.context.scene.camera is None:
        studio.camera((0, 0, 0), span=0.5, elevation=90)
    return studio.render(engine=engine, size=4)[2, 2, :3]


def node(material, kind):
    return next(n for n in material.node_tree.nodes if n.type == kind)


def mixed(tree, factor):
    """Red Principled and blue Diffuse. Returns the Mix Shader."""
    red, blue, mix = map(tree.nodes.new, ("ShaderNodeBsdfPrincipled", "ShaderNodeBsdfDiffuse", "ShaderNodeMixShader"))
    red.inputs[0].default_value, blue.inputs[0].default_value, mix.inputs[0].default_value = RED, BLUE, factor
    tree.links.new(red.outputs[0], mix.inputs[1])
    tree.links.new(blue.outputs[0], mix.inputs[2])
    return mix


@pytest.mark.parametrize("order", list(itertools.permutations(BODIES)))
def test_the_stack_is_the_same_in_any_order_and_comes_off_in_any(order):
    material = studio.principled(base_color=RED)
    ground, other = studio.plane(1, material), studio.plane(1, material, location=(5, 0, 0))
    studio.camera((0, 0, 0), span=0.5, elevation=90)
    before = state()
    layers = [wrap(kind, *([ground, other] if kind == "toon" else [ground])) for kind in order]
    assert pixel() == pytest.approx(np.multiply(RED[:3], 0.25) + np.array([0, 0.5, 0]), abs=0.01)
    assert not layers_on(other, kinds.named("water")) and not layers_on(other, kinds.named("char"))
    for layer in layers:
        remove(layer)
    assert state() == before


def test_each_engine_gets_its_own_output():
    ground = studio.plane(1, studio.principled(base_color=RED))
    wrap("water", ground)
    wrap("toon", ground)
    assert (pixel()[0], pixel("eevee")[0]) == pytest.approx((0.4, 1.2), abs=0.02)


def test_colour_is_read_from_textures_mixes_and_groups():
    material = studio.principled()
    tree, output = material.node_tree, node(material, "OUTPUT_MATERIAL")
    group = bpy.data.node_groups.new("Theirs", "ShaderNodeTree")
    group.interface.new_socket("Blend", socket_type="NodeSocketFloat")
    group.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketShader")
    mix = mixed(group, 0)
    group.links.new(group.nodes.new("NodeGroupInput").outputs[0], mix.inputs[0])
    group.links.new(mix.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    user, texture, outer = map(tree.nodes.new, ("ShaderNodeGroup", "ShaderNodeTexImage", "ShaderNodeMixShader"))
    user.node_tree, texture.image = group, studio.image(np.full((2, 2), 0.4))
    user.inputs[0].default_value = 0.25
    tree.links.new(texture.outputs[0], node(material, "BSDF_PRINCIPLED").inputs[0])
    tree.links.new(user.outputs[0], outer.inputs[1])
    tree.links.new(node(material, "BSDF_PRINCIPLED").outputs[0], outer.inputs[2])
    tree.links.new(outer.outputs[0], output.inputs[0])
    ground = studio.plane(1, material)
    studio.camera((0, 0, 0), span=0.5, elevation=90)
    before = state(), len(group.nodes)
    layer = wrap("toon", ground)
    assert pixel() == pytest.approx((np.multiply(RED, 0.75) + np.multiply(BLUE, 0.25))[:3] / 2 + 0.2, abs=0.01)
    remove(layer)
    assert (state(), len(group.nodes)) == before


def test_later_edits_show_and_outlast_remove():
    material = studio.principled(base_color=RED)
    ground = studio.plane(1, material)
    layer = wrap("toon", ground)
    shader = node(material, "BSDF_PRINCIPLED")
    shader.inputs[0].links[0].from_socket.default_value = BLUE
    assert pixel() == pytest.approx(BLUE[:3], abs=0.01)
    assert not layer.rewired()
    layer.refresh()
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = studio.image(np.full((2, 2), 0.4))
    material.node_tree.links.new(texture.outputs[0], shader.inputs[0])
    assert layer.rewired()
    layer.refresh()
    assert pixel() == pytest.approx([0.4] * 3, abs=0.01)
    remove(layer)
    assert shader.inputs[0].default_value[:] == pytest.approx(BLUE)
    assert ground.active_material == material and shader.inputs[0].links[0].from_node == texture
    assert node(material, "OUTPUT_MATERIAL").inputs[0].links[0].from_node == shader


def test_an_animated_value_is_followed(scene):
    material = studio.principled()
    socket = node(material, "BSDF_PRINCIPLED").inputs[0]
    for frame, socket.default_value in ((1, RED), (9, BLUE)):
        socket.keyframe_insert("default_value", frame=frame)
    wrap("toon", studio.plane(1, material))
    for frame, color in ((9, BLUE), (1, RED)):
        scene.frame_set(frame)
        assert pixel() == pytest.approx(color[:3], abs=0.01)


def test_an_edited_copy_is_kept():
    material = studio.principled(base_color=RED)
    ground, other = studio.plane(1, material), studio.plane(1, material)
    layer = wrap("water", ground)
    node(ground.active_material, "BSDF_PRINCIPLED").inputs[0].default_value = BLUE
    assert "edited" in remove(layer)[0]
    assert node(ground.active_material, "BSDF_PRINCIPLED").inputs[0].default_value[:] == pytest.approx(BLUE)
    assert other.active_material == material and len(ground.active_material.node_tree.nodes) == 2


def awkward_objects():
    """Targets, and objects that share with them."""
    material = studio.principled(base_color=RED)
    bare, several, by_object = studio.plane(1), studio.plane(1, material), studio.plane(1, material)
    several.data.materials.append(None)
    several.data.materials.append(studio.principled())
    by_object.material_slots[0].link = "OBJECT"
    by_object.material_slots[0].material = material
    text = studio.link("Text", bpy.data.curves.new("Text", "FONT"))
    return [bare, several, by_object, text], [studio.link("Twin", item.data) for item in (bare, several)]


def test_empty_slots_and_shared_meshes_are_restored_after_reopening(tmp_path):
    targets, others = awkward_objects()
    before = state()
    wrap("char", *targets)
    wrap("water", *targets[:2])
    assert all(slot.material for slot in targets[1].material_slots)
    assert all(layers_on(item, kinds.named("char")) for item in targets) and not any(
        layers_on(item, kinds.named("char")) for item in others
    )
    studio.reopen(tmp_path)
    for kind in ("char", "water"):
        remove(layers_on(bpy.data.objects["Plane"], kinds.named(kind))[0])
    assert state() == before


def test_a_failure_changes_nothing():
    targets, _ = awkward_objects()
    wrap("toon", *targets[:2])
    before = state()
    with pytest.raises(ZeroDivisionError), atomic():
        wrap("char", *targets)
        raise ZeroDivisionError
    with pytest.raises(fm.FireMaterialsError, match="already has"):
        wrap("toon", targets[0])
    assert state() == before


def test_a_linked_material_is_copied_and_a_linked_object_refused(tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {studio.plane(1, studio.principled(base_color=RED))})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.objects = ["Plane"]
    [linked] = wanted.objects
    with pytest.raises(fm.FireMaterialsError, match="linked"):
        wrap("toon", linked)
    ground = studio.link("Ground", linked.data)
    layer = wrap("toon", ground)
    assert pixel() == pytest.approx(RED[:3], abs=0.01)
    remove(layer)
    assert ground.active_material.library and len(bpy.data.materials) == 1


def stack_pictures(kind, **placement):
    """The yard with a stack, before and after a layer goes on that alone."""
    yard.build()
    stack = fm.add("layered_planes", **placement)
    for item in bpy.data.objects:
        item.hide_render = item.type == "MESH" and item != stack.object
    before = yard.picture(transparent=True, size=48)
    effect = fm.add(kind, target=stack.object, **({"water_level": 1, "ground": "mud"} if kind == "puddle" else {}))
    return stack, effect, before, yard.picture(transparent=True, size=48)


@pytest.mark.parametrize("kind", ["puddle", "toon_surface"])
@pytest.mark.parametrize("placement", [{"scale": 2}, {"target": "Ground"}], ids=["plane", "surface"])
def test_a_layer_shades_a_stack_and_keeps_its_holes(kind, placement, tmp_path):
    stack, _, before, after = stack_pictures(kind, **placement)
    solid = studio.covered(before)
    assert studio.overlap(studio.covered(after), solid) > 0.99
    assert studio.difference(after[solid], before[solid]) > 0.1 * before[solid, :3].mean()
    stack["pattern"] = "holes"
    stack["pattern"] = "bars"
    assert studio.difference(yard.picture(transparent=True, size=48), after) < 1e-5
    studio.reopen(tmp_path)
    next(effect for effect in fm.effects() if effect.type == kind).remove()
    assert studio.difference(yard.picture(transparent=True, size=48), before) < 1e-6


def test_a_duplicate_of_a_stack_is_left_unshaded():
    yard.build()
    empty = yard.state()
    stack = fm.add("layered_planes")
    studio.select(stack.object)
    bpy.ops.object.duplicate()
    before = yard.state()
    toon = fm.add("toon_surface", target=stack.object, outline=False)
    assert toon.objects == [stack.object]
    toon.remove()
    assert yard.state() == before
    fm.add("toon_surface", target=stack.object, outline=False)
    while effects := fm.effects():
        min(effects, key=lambda effect: effect.type).remove()
    assert yard.state() == empty


def test_a_fire_lights_a_toon_surface_the_same_whichever_came_first():
    yard.build()
    pictures = []
    for order in (("toon_fire", "toon_surface"), ("toon_surface", "toon_fire")):
        for kind in order:
            yard.add(kind)
        pictures.append(yard.picture())
        for effect in fm.effects():
            effect.remove()
    assert studio.difference(*pictures) < 1e-5


def test_a_stack_gets_no_outline():
    stack = fm.add("layered_planes")
    fm.add("toon_surface", target=stack.object, outline=True)
    assert len(stack.object.modifiers) == 1
