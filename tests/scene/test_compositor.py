"""Graphs as compositor groups, and their place in the user's tree."""

import itertools

import bpy
import compositor_studio as comp
import numpy as np
import pytest
import studio

from fire_materials import compat
from fire_materials.elements.burn_edge import burn_front
from fire_materials.graph import compositing
from fire_materials.graph.groups import Graph, Port
from fire_materials.graph.maths import vector
from fire_materials.graph.sources import UserImage, sample
from fire_materials.graph.values import Color
from fire_materials.scene import compositor, parts
from fire_materials.scene.transaction import atomic


def add_stage(stage, body=lambda image: image, **images):
    graph = Graph(stage, "", [Port("image", "Image", Color)], lambda given: {"Image": body(given["image"])})
    group = parts.Builder(images).group(graph, "CompositorNodeTree")
    return compositor.insert(bpy.context.scene, stage, group)


def switched_off(scene):
    comp.graded_tree(scene)
    scene.render.use_compositing = False


def without_output(scene):
    tree = comp.graded_tree(scene)
    tree.nodes.remove(next(node for node in tree.nodes if node.bl_idname == compat.COMPOSITOR_OUTPUT))
    tree.interface.clear()


TREES = [lambda scene: None, comp.graded_tree, comp.own_tree, switched_off, without_output]


@pytest.mark.parametrize("make", TREES)
def test_removal_after_renaming_and_reopening_restores_the_scene(make, scene, tmp_path):
    make(scene)
    before = comp.snapshot(scene), studio.inventory()
    for stage in ("burn", "haze"):
        add_stage(stage)
        compositor.find(scene, stage).name = f"My {stage}"
    assert scene.render.use_compositing and compositor.render_layers(scene)[0].scene == scene
    studio.reopen(tmp_path)
    for stage in ("burn", "haze"):
        compositor.remove(bpy.context.scene, stage)
    parts.sweep()
    assert (comp.snapshot(bpy.context.scene), studio.inventory()) == before


@pytest.mark.parametrize("make", TREES)
def test_a_failure_changes_nothing(make, scene):
    make(scene)
    before = comp.snapshot(scene), studio.inventory()
    with pytest.raises(ZeroDivisionError), atomic():
        add_stage("glow")
        add_stage("haze")
        compositor.add_helper(scene, "haze", "CompositorNodeImage")
        raise ZeroDivisionError
    assert (comp.snapshot(scene), studio.inventory()) == before


@pytest.mark.parametrize("order", list(itertools.permutations(compositor.STEPS)))
def test_stages_run_in_one_order(order):
    comp.show(np.full((4, 4), 0.25))
    steps = {"haze": lambda x: x + 1.0, "glow": lambda x: x * 3.0, "burn": lambda x: x * x}
    for stage in order:
        add_stage(stage, lambda image, step=steps[stage]: compositing.with_alpha(step(image), 1.0))
    assert comp.render()[..., :3] == pytest.approx(((0.25 + 1) * 3) ** 2)


def test_a_tree_that_the_user_built_on_stays(scene):
    add_stage("burn")
    compat.compositor_tree(scene).nodes.new("CompositorNodeViewer")
    compositor.remove(scene, "burn")
    assert len(comp.snapshot(scene)["nodes"]) == 3
    assert compositor.render_layers(scene)


def test_a_sample_is_bilinear_and_repeats():
    texture = np.random.default_rng(1).random((5, 7, 4))
    comp.show(np.zeros((24, 32)))

    def body(image):
        return sample(UserImage("own"), compositing.coordinates(image).normalized * 2.3 - (0.7, 0.7, 0)).color

    add_stage("burn", body, own=studio.image(texture))
    u, v = comp.uv(32, 24)
    assert np.abs(comp.render() - comp.bilinear(texture, u * 2.3 - 0.7, v * 2.3 - 0.7)).max() < 1e-4


def test_the_front_lays_its_bands_in_order():
    comp.show(np.zeros((4, 100)))

    def body(image):
        front = burn_front(compositing.coordinates(image).normalized.x - 0.2, 0.3, 0.2, 0.1, 0.0)
        return compositing.with_alpha(vector(front.scorch, front.char, front.edge), front.gone)

    add_stage("burn", body)
    assert [int(np.count_nonzero(mask)) for mask in comp.render()[0].T] == [80, 50, 30, 20]
