"""The fire's light, and its embers."""

import bpy
import numpy as np
import pytest
import studio
from fire_studio import glow, plain_fire
from marks import in_both_engines
from studio import camera, render

import fire_materials as fm


def test_the_light_flickers_with_the_flames_size():
    plain_fire(light=True)
    camera(span=1.8)
    sizes, watts = zip(
        *[((glow(f, size=32) > 0.1).sum(), max(studio.lights())[0]) for f in range(1, 90, 3)], strict=True
    )
    assert np.corrcoef(sizes, watts)[0, 1] > 0.6 and max(watts) > 1.3 * min(watts)


@in_both_engines
def test_it_lights_bare_metal(engine):
    fire = plain_fire(light=True, brightness=0, blue_root=0)
    studio.plane(6, studio.principled(base_color=(0.8, 0.8, 0.8, 1), metallic=1, roughness=0.4))
    camera((0, -1, 0), span=1, elevation=25)
    lit = render(20, engine, 16, samples=8)[..., 0].mean()
    fire["light_highlights"] = False
    assert lit > 0.2 and render(20, engine, 16, samples=8)[..., 0].mean() < lit / 20


def test_a_mirror_shows_the_flame_and_no_ball():
    fire = plain_fire(light=True)
    studio.plane(6, studio.principled(base_color=(1, 1, 1, 1), metallic=1, roughness=0))
    camera((0, 0, -0.7), span=1.2, elevation=30)
    with_light = glow(20)
    fire["light"] = False
    assert (with_light > 0.2).mean() > 0.05 and np.abs(with_light - glow(20)).mean() < 0.02 * with_light.mean()


def test_logs_inside_are_not_blown_out():
    plain_fire(light=True, brightness=0, soot=0, blue_root=0)
    bpy.ops.mesh.primitive_cylinder_add(radius=0.06, depth=0.6, location=(0, 0, 0.25), rotation=(0, 1.2, 0))
    bpy.context.object.data.materials.append(studio.principled(base_color=(0.15, 0.1, 0.06, 1), roughness=0.9))
    camera((0, 0, 0.25), span=0.7, elevation=50)
    assert 0.1 < np.percentile(glow(20), 99) < 1.5


def test_a_long_target_has_several_lights_and_a_small_one_has_one():
    def lamps(size, **more):
        fire = plain_fire(light=True, target=studio.plane(size), **more)
        found = len(studio.lights())
        fire.remove()
        return found

    assert [lamps(1), lamps(12), lamps(12, most_lights=2), lamps(12, most_lights=0)] == [1, 4, 2, 0]


@pytest.mark.parametrize("kind", ["fire", "flame"])
def test_embers_are_fine_streaks_along_their_way(kind, scene):
    fm.add(kind, "campfire", embers=True, smoke=False, light=False, ember_count=40)

    def embers(frame):
        scene.frame_set(frame)
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        return [i.matrix_world.copy() for i in instances if i.is_instance and len(i.object.data.vertices) < 20]

    pairs = [(a, b) for a, b in zip(embers(30), embers(31), strict=True) if min(*a.to_scale(), *b.to_scale()) > 1e-4]
    slenderness = [a.to_scale().z / a.to_scale().x for a, _ in pairs]
    alignment = [(b.translation - a.translation).normalized().dot(a.col[2].xyz.normalized()) for a, b in pairs]
    assert len(pairs) > 15 and np.median(slenderness) > 6 and np.median(alignment) > 0.9


@in_both_engines
def test_it_is_bright_in_a_puddle_and_shows_through_glass(engine):
    plain_fire()
    camera((0, 0, 0), span=2.4, elevation=6, ortho=False)
    fm.add("puddle", target=studio.plane(20, studio.principled(base_color=(0, 0, 0, 1))), water_level=1, wind=0)
    picture = np.minimum(glow(20, engine), 2)
    assert picture[:31].sum() > 0.25 * picture[33:].sum() > 10
    if engine == "cycles":
        glass = studio.principled(base_color=(1, 1, 1, 1), transmission_weight=1, roughness=0)
        studio.plane(3, glass, location=(0, -1, 0), rotation_euler=(np.pi / 2, 0, 0))
        assert np.minimum(glow(20), 2)[33:].sum() > 0.8 * picture[33:].sum()


def test_fog_dims_it_and_gets_no_fireflies():
    plain_fire()
    camera(span=3, ortho=False)
    clear = glow(20)
    bpy.ops.mesh.primitive_cube_add(size=6)
    fog = studio.principled()
    tree, output = fog.node_tree, fog.node_tree.get_output_node("ALL")
    tree.links.remove(output.inputs["Surface"].links[0])
    scatter = tree.nodes.new("ShaderNodeVolumeScatter")
    scatter.inputs["Density"].default_value = 0.2
    tree.links.new(scatter.outputs[0], output.inputs["Volume"])
    bpy.context.object.data.materials.append(fog)
    foggy = glow(20)
    assert foggy.sum() / clear.sum() == pytest.approx(np.exp(-0.2 * 3), abs=0.12)
    assert foggy[:, :16].max() == 0
