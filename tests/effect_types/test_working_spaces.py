"""Blender 5's other working spaces, against the same thing in Rec.709."""

import re

import bpy
import numpy as np
import pytest
import studio
import yard

import fire_materials as fm
from fire_materials import export

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bpy.app.version < (5, 0), reason="Blender 4.5 has one working space"),
]
SPACES = ("ACEScg", "Linear Rec.2020")


def use(space):
    bpy.ops.wm.set_working_color_space(working_space=space, convert_colors=True)


@pytest.fixture(autouse=True)
def back_to_rec709():
    yield
    yard.start_again()


def in_each(make, spaces=("ACEScg",)):
    """What `make` returns in Rec.709, and in each other space."""
    made = []
    for space in ("Linear Rec.709", *spaces):
        yard.start_again()
        made.append(make(lambda space=space: use(space) if space != "Linear Rec.709" else None))
    return made


def every_preset():
    for kind in fm.types():
        default = fm.describe(kind)["default_preset"]
        for name in fm.presets(kind):
            yield pytest.param(kind, name, marks=() if name == default else pytest.mark.slow)


@pytest.mark.parametrize(("kind", "preset"), list(every_preset()))
def test_a_preset_looks_the_same(kind, preset):
    def picture(switch):
        yard.build()
        switch()
        effect = yard.add(kind, preset=preset)
        # Coloured light on a coloured floor differs between spaces with any lamp.
        effect.update(**{"light": False} if "light" in effect.values() else {})
        return yard.picture(30, view="Standard", samples=2)[..., :3]

    usual, other = in_each(picture)
    assert np.abs(usual - other).mean() < 2.5 / 255


@pytest.mark.parametrize("space", SPACES)
def test_a_hex_colour_renders_as_itself_and_reads_back(space):
    use(space)
    studio.camera()
    fire = fm.add("toon_fire", colors=["#c06020"], embers=True, ember_count=0, ember_color=(0.5, 0.25, 0))
    seen = studio.render(10, view="Standard")
    assert np.median(seen[seen[..., 3] == 1], axis=0)[:3] * 255 == pytest.approx((0xC0, 0x60, 0x20), abs=1.5)
    assert fire["ember_color"] == (0.5, 0.25, 0, 1)
    assert fire["colors"]["stops"][0][1] == pytest.approx((0.52712, 0.11697, 0.01444, 1), abs=1e-5)


def test_the_light_has_the_same_colour():
    def lit_floor(switch):
        studio.plane(6, studio.principled(base_color=(0.5, 0.5, 0.5, 1)))
        studio.camera((1.2, 0, 0), span=0.2, elevation=90)
        switch()
        fm.add("flame")
        return studio.render(10, size=4, view="Standard", samples=4)

    usual, *others = in_each(lit_floor, SPACES)
    assert usual[..., 0].mean() > 0.2 and all(studio.difference(usual, other) < 1 / 255 for other in others)


def test_a_colour_outside_rec709_survives_a_preset():
    use("ACEScg")
    fire = fm.add("toon_fire")
    stop = next(node for node in fire.material.node_tree.nodes if node.type == "VALTORGB").color_ramp.elements[0]
    stop.color = (0, 1, 0, 1)
    fire.save_preset("Purest")
    ramp = next(node for node in fm.add("toon_fire", "purest").material.node_tree.nodes if node.type == "VALTORGB")
    assert ramp.color_ramp.elements[0].color[:] == pytest.approx((0, 1, 0, 1), abs=1e-4)


@pytest.mark.parametrize("is_converted_later", [False, True])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_flipbook_is_the_same(is_edited, is_converted_later, tmp_path):
    def sheet(switch):
        is_converted_later or switch()
        fire = fm.add("toon_fire")
        is_converted_later and switch()
        if is_edited:
            tree = fire.material.node_tree
            ramp, gamma = tree.nodes["colors"], tree.nodes.new("ShaderNodeGamma")
            tree.links.new(gamma.outputs[0], ramp.outputs[0].links[0].to_socket)
            tree.links.new(ramp.outputs[0], gamma.inputs[0])
        done = export.flipbook(fire, tmp_path, frames=4, size=64)
        assert any("render" in note for note in done.notes) == is_edited
        return studio.read(next(path for path in done.files if path.suffix == ".png"))

    usual, other = in_each(sheet)
    assert usual[..., 3].mean() > 0.1 and np.abs(usual - other).max() < 3 / 255


@pytest.mark.parametrize("kind", ["flame", "screen_burn"])
def test_a_godot_export_is_the_same(kind, tmp_path):
    def numbers(switch):
        switch()
        done = export.godot(fm.add(kind), tmp_path)
        text = "".join(path.read_text() for path in done.files if path.suffix in (".tscn", ".tres", ".gdshader"))
        return np.array(re.findall(r"-?\d+\.\d+(?:e-\d+)?", text), float)

    usual, other = in_each(numbers)
    assert len(usual) > 100 and other == pytest.approx(usual, abs=1e-3)


def test_a_baked_stack_keeps_its_models_colour():
    def picture(switch):
        yard.build()
        switch()
        fm.add("layered_planes", target="Crate", bake="slices", resolution="128")
        return yard.picture(view="Standard", samples=2)

    usual, other = in_each(picture)
    assert np.percentile(np.abs(usual - other), 99) < 4 / 255
