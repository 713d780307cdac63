"""The list of lights: what it follows, and when it asks to be read again. Seen from above a floor."""

import bpy
import pytest
import studio

import fire_materials as fm


def floor():
    studio.camera((0, 0, 0), span=8, elevation=89)
    return fm.add("toon_surface", target=studio.plane(8, studio.principled()))


def lamp(collection=None):
    made = studio.link("Lamp", bpy.data.lights.new("Lamp", "POINT"), location=(-1.5, 0, 1))
    made.data.energy = 60
    if collection is not None:
        bpy.context.scene.collection.children.link(collection)
        bpy.context.scene.collection.objects.unlink(made)
        collection.objects.link(made)
    return made


def picture():
    return studio.render(size=32)[..., :3]


def change_from_reading_again(toon):
    before = picture()
    toon.read_lights()
    return studio.difference(picture(), before)


def test_rings_follow_a_fires_height():
    fire, toon = fm.add("toon_fire", light_power=200), floor()
    fire["height"] = 3
    assert change_from_reading_again(toon) < 1e-3


def test_rings_follow_the_target_of_a_scattered_fire():
    holder = studio.link("Holder")
    fm.add("toon_fire", target=holder, light_power=200)
    toon = floor()
    holder.location = (2, 1, 0.5)
    assert change_from_reading_again(toon) < 1e-3


def test_a_lamp_hidden_in_the_viewport_alone_stays_listed():
    hidden, toon = lamp(), floor()
    hidden.hide_set(True)
    assert change_from_reading_again(toon) == 0
    assert not toon.built.has_stale_lights()


@pytest.mark.parametrize("way", ["exclude", "hide_render"])
def test_a_lamp_that_no_longer_renders_is_noticed_and_dropped(way):
    lamp().location.x = 1
    toon = floor()
    alone = picture()
    lamp(bpy.data.collections.new("Lamps"))
    toon.read_lights()
    holder = bpy.context.view_layer.layer_collection.children[0]
    setattr(holder if way == "exclude" else holder.collection, way, True)
    bpy.context.view_layer.update()
    assert toon.built.has_stale_lights()
    toon.read_lights()
    assert not toon.built.has_stale_lights() and studio.difference(picture(), alone) < 1e-5


def test_a_rewired_sky_is_noticed(scene):
    studio.sky((0.3, 0.3, 0.3))
    toon, tree = floor(), scene.world.node_tree
    background = next(node for node in tree.nodes if node.type == "BACKGROUND")
    tree.links.new(tree.nodes.new("ShaderNodeRGB").outputs[0], background.inputs[0])
    assert toon.built.has_stale_lights()


def test_a_toon_surface_in_another_scene_leaves_this_ones_sky_alone(scene):
    studio.sky((0.3, 0.3, 0.3))
    floor()
    before = picture()
    bpy.context.window.scene = bpy.data.scenes.new("Without a world")
    floor()
    bpy.context.window.scene = scene
    assert studio.difference(picture(), before) == 0


def test_lights_that_read_the_scene_close_no_dependency_cycle(scene, capfd):
    scene["level"] = 30.0
    rigged = lamp()
    for curve in (rigged.data.driver_add("energy"), rigged.driver_add("location", 0)):
        curve.driver.type, variable = "SUM", curve.driver.variables.new()
        variable.type, variable.targets[0].data_path = "CONTEXT_PROP", '["level"]'
    fm.add("flame", embers=True, smoke=True)
    fm.add("overlay_fire", target=studio.plane(1), embers=True)
    floor()
    scene.frame_set(2)
    assert "cycle" not in "".join(capfd.readouterr()).lower()


def test_duplicating_a_fire_makes_the_list_of_lights_stale(scene):
    fire, toon = fm.add("toon_fire"), floor()
    assert not toon.built.has_stale_lights()
    scene.collection.objects.link(fire.object.copy())
    assert toon.built.has_stale_lights()
