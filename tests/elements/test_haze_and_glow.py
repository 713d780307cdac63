"""Haze, glow, the fire's own layer and the overdraw view."""

import bpy
import numpy as np
import pytest
import studio
from marks import in_both_engines
from studio import camera, covered, difference, render

import fire_materials as fm
from fire_materials import compat
from fire_materials.elements.fires import overdraw

SIZE = 128


def checker_wall(y=2, size=8, **properties):
    material = studio.principled()
    nodes = material.node_tree.nodes
    checker = nodes.new("ShaderNodeTexChecker")
    checker.inputs["Scale"].default_value = size * 9
    checker.inputs["Color1"].default_value, checker.inputs["Color2"].default_value = (0, 0, 1, 1), (0, 0, 0, 1)
    material.node_tree.links.new(checker.outputs[0], next(n for n in nodes if n.type == "OUTPUT_MATERIAL").inputs[0])
    return studio.plane(size, material, rotation_euler=(np.pi / 2, 0, 0), location=(0, y, 1), **properties)


@pytest.fixture(autouse=True)
def framed(scene):
    scene.render.compositor_device = "CPU"
    camera((0, 0, 1), span=2.4)


@in_both_engines
def test_haze_bends_only_what_is_behind_the_heat_and_stops_when_off(engine):
    checker_wall()
    checker_wall(y=-2, size=0.3, scale=(0.5, 10, 1)).location.x = 0.2
    flame = fm.add("flame", light=False, haze_strength=1, alpha_max=0.3, root_fade=0)
    plain = render(engine=engine, size=SIZE)
    flame["haze"] = True
    changed = np.abs(render(engine=engine, size=SIZE) - plain).max(axis=2) > 0.1
    assert changed[70:110, 44:68].mean() > 0.05
    assert not changed[:, 72:78].any()
    assert not changed[plain[..., 0] > 0.2].any()
    assert not changed[:, :16].any()
    if engine == "cycles":
        for name, value in (("detail", "background"), ("haze", False)):
            flame.update(**{"detail": "standard", name: value})
            assert difference(render(size=SIZE)[..., 2].round(), plain[..., 2].round()) < 0.002


def test_haze_loops_moves_and_leaves_a_clear_film_clear():
    flame = fm.add("flame", light=False, loop_seconds=1, haze_strength=1)
    plain = render(size=SIZE)
    flame["haze"] = True
    assert difference(render(size=SIZE)[..., 3], plain[..., 3]) < 0.001
    checker_wall()
    first = render(1, size=SIZE)
    assert difference(render(25, size=SIZE), first) < 1e-4
    assert difference(render(3, size=SIZE)[90:], first[90:]) > 0.001


def test_glow_is_the_flames_colour_and_carries_alpha():
    flame = fm.add("flame", light=False, colors=["#00c000", "#80ff00"])
    plain = render(size=SIZE)
    flame["glow"] = True
    glowing = render(size=SIZE)
    halo = glowing[plain[..., 3] == 0]
    assert (halo[:, 1] > 0.005).mean() > 0.05
    assert halo[:, 1].sum() > 5 * halo[:, 0].sum() and halo[:, 2].max() < 1e-4
    assert (halo[:, 3] >= halo[:, 1] - 1e-4).all()
    assert difference(glowing[covered(plain)], plain[covered(plain)]) < 0.05


def test_the_compositor_and_passes_go_with_the_last_flame_that_uses_them(scene, tmp_path):
    layer = scene.view_layers[0]
    layer.use_pass_z = False
    first = fm.add("flame", haze=True, glow=True)
    fm.add("flame", haze=True)
    assert "Turned on the depth pass." in first.notes
    first.remove()
    assert [aov.name for aov in layer.aovs] == ["Fire Haze"]
    studio.reopen(tmp_path)
    fm.effects()[0].remove()
    scene, layer = bpy.context.scene, bpy.context.view_layer
    assert not layer.aovs and not layer.use_pass_z and not bpy.data.node_groups
    assert compat.compositor_tree(scene) is None or not scene.use_nodes


def test_own_layer_shows_fire_alone_and_the_other_keeps_its_light(scene):
    setting = bpy.data.collections.new("Set")
    scene.collection.children.link(setting)
    for wall in (studio.plane(8, rotation_euler=(np.pi / 2, 0, 0), location=(0, 1, 1)), checker_wall(-2, 0.3)):
        scene.collection.objects.unlink(wall)
        setting.objects.link(wall)
    wall.location.z = 0.4
    flame = fm.add("flame", light_power=15, variation=False)
    flame.move_to_own_layer()
    main, own = scene.view_layers
    own.use = False
    lit = render(samples=2)
    assert lit[40:, :, 0].mean() > 0.02 and np.percentile(lit[..., 0], 99) < 0.5
    main.use, own.use = False, True
    alone = render(samples=2)
    assert 0.02 < covered(alone).mean() < 0.15 and alone[13:19, 29:35, 3].max() == 0
    flame.remove()
    assert len(scene.view_layers) == 1 and list(bpy.data.collections) == [setting]


def test_overdraw_view_counts_hulls_and_stays_out_of_renders():
    flames = [fm.add("flame", light=False, location=(0, y, 0)) for y in range(3)]
    before, plain = studio.inventory(), render(transparent=False)
    flames[0].toggle_overdraw()
    assert difference(render(transparent=False), plain) == 0
    for flame in flames:
        flame.object.modifiers[-1].show_render = True
    assert render(transparent=False)[16, 32, :3] == pytest.approx(3 * np.array(overdraw.STEP), rel=0.01)
    flames[1].toggle_overdraw()
    assert studio.inventory() == before
