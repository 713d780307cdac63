import json

import bpy
import flipbook_player as player
import numpy as np
import pytest
import recording_layout
import studio

import fire_materials as fm
from fire_materials import export
from fire_materials.batch.cli import main
from fire_materials.ui import export_panel

SMALL = {"frames": 4, "size": 128}


def assert_matches_renders(fire, exported, cells=(0, 3)):
    sheet, found = player.describe(exported), player.light(exported)
    if sheet["loop"]:
        fire["loop_seconds"] = sheet["seconds"]
    for cell in cells:
        direct = player.direct_render(sheet, cell)
        assert studio.overlap(studio.covered(direct), studio.covered(found[cell])) > 0.93
        # The render has one sample for each pixel, so edges differ.
        assert np.percentile(np.abs(direct - found[cell])[studio.covered(direct)].max(axis=1), 60) < 0.02


def front(fire):
    return next(node for node in fire.material.node_tree.nodes if node.type == "GROUP")


@pytest.mark.parametrize(
    ("kind", "preset", "values"),
    [
        ("toon_fire", "torch", {"wind": (0.4, 0.2), "time_offset": 0.3}),
        ("toon_fire", "anime", {}),
        ("toon_fire", "pixel", {}),
        ("flame", "torch", {"detail": "hero", "amount": 0.7}),
    ],
)
def test_cells_match_direct_renders(kind, preset, values, tmp_path):
    fire = fm.add(kind, preset, light=False, **values)
    exported = export.flipbook(fire, tmp_path, frames=4, size=256, format="exr")
    assert not exported.notes
    assert_matches_renders(fire, exported)


def test_the_users_images_are_read(tmp_path):
    rows, columns = np.indices((16, 16))
    noise = studio.image(0.6 + 0.3 * np.sin(rows * np.pi / 4) * np.cos(columns * np.pi / 8))
    fire = fm.add("toon_fire", light=False, noise_1=noise, mask=studio.image(columns / 15))
    assert_matches_renders(fire, export.flipbook(fire, tmp_path, frames=4, size=256, format="exr"), cells=[1])


def test_the_loop_closes_with_no_repeated_frame(tmp_path):
    fire = fm.add("toon_fire", light=False)
    exported = export.flipbook(fire, tmp_path, frames=64, size=256)
    cells, sheet = player.light(exported), player.describe(exported)
    steps = np.abs(cells - np.roll(cells, -1, axis=0)).mean(axis=(1, 2, 3))
    assert steps[:-1].min() * 0.8 < steps[-1] < steps[:-1].max() * 1.2
    assert steps.min() > 0.003
    assert (sheet["format"], sheet["columns"], sheet["rows"], fire["loop_seconds"]) == (1, 8, 8, 0)
    # One turn of the first noise: its rise is 1.1 flames a second, at 0.42 turns for each flame.
    assert sheet["seconds"] == pytest.approx(1 / (1.1 * 0.42), abs=0.05)


def test_a_one_shot_runs_from_nothing_to_nothing(tmp_path):
    exported = export.flipbook(fm.add("flame"), tmp_path, frames=12, size=128, playback="once")
    areas = player.light(exported)[..., 3].sum(axis=(1, 2))
    assert areas[0] == areas[-1] == 0
    assert 0 < areas[1] < areas[4] > areas[-2] > 0
    assert not player.describe(exported)["loop"]


@pytest.mark.parametrize("layout", ["sheet", "sequence"])
def test_the_crop_is_tight_and_the_padding_empty(layout, tmp_path):
    exported = export.flipbook(fm.add("toon_fire"), tmp_path, frames=4, size=256, padding=5, layout=layout)
    shown = player.cells(exported)[..., 3].max(axis=0) > 0
    for line in (shown.any(axis=0), shown.any(axis=1)):
        assert 5 <= line.argmax() <= 7 and 5 <= line[::-1].argmax() <= 7


def test_straight_alpha_bleeds_colour_and_loses_no_glow(tmp_path):
    fire = fm.add("flame", glow=True, glow_strength=2)
    straight, premultiplied = (
        export.flipbook(fire, tmp_path / alpha, alpha=alpha, **SMALL) for alpha in ("straight", "premultiplied")
    )
    assert np.abs(player.light(straight) - player.light(premultiplied))[..., :3].max() < 0.015
    stored = player.cells(straight)
    assert stored[stored[..., 3] == 0][:, 0].min() > 0.15
    fire["glow"] = False
    bare = export.flipbook(fire, tmp_path, **SMALL)
    assert player.describe(straight)["size"][0] > player.describe(bare)["size"][0] * 1.3


@pytest.mark.parametrize("kind", ["toon_fire", "flame"])
def test_motion_vectors_halve_the_error_of_a_cross_fade(kind, tmp_path):
    fire = fm.add(kind)
    exported = export.flipbook(fire, tmp_path, frames=16, size=256, motion_vectors=True, alpha="premultiplied")
    sheet = player.describe(exported)
    fire.update(loop_seconds=sheet["seconds"], light=False)
    moments = ((0, 0.5), (5, 0.25), (10, 0.75), (15, 0.5))
    truth = {moment: player.direct_render(sheet, sum(moment), fineness=3) for moment in moments}
    with_vectors, cross_fade = player.playback_errors(exported, truth)
    assert with_vectors <= cross_fade / 2


def test_the_scene_neither_matters_nor_changes(scene, tmp_path):
    fire = fm.add("flame")
    plain = player.cells(export.flipbook(fire, tmp_path, **SMALL))
    scene.render.engine, scene.view_settings.exposure = "BLENDER_WORKBENCH", 3
    scene.render.image_settings.file_format, scene.frame_start, scene.frame_end = "JPEG", 40, 42
    scene.frame_set(41)
    before = studio.inventory(), fire.values()
    assert (player.cells(export.flipbook(fire, tmp_path, **SMALL)) == plain).all()
    assert (studio.inventory(), fire.values()) == before and scene.frame_current == 41


def test_edits_by_hand_are_rendered_and_refused_by_a_live_shader(tmp_path):
    fire = fm.add("toon_fire", light=False, wind=(0.2, 0))
    tree = fire.material.node_tree
    surface = next(node for node in tree.nodes if node.type == "GROUP" and node != front(fire))
    blue = tree.nodes.new("ShaderNodeRGB")
    blue.outputs[0].default_value = (0, 0, 1, 1)
    assert not export.godot(fire, tmp_path).notes
    tree.links.new(blue.outputs[0], surface.inputs["Color"])
    before = studio.inventory(), len(bpy.data.scenes), len(bpy.data.images), len(bpy.data.cameras)
    exported = export.flipbook(fire, tmp_path, frames=2, size=128, format="exr")
    assert (studio.inventory(), len(bpy.data.scenes), len(bpy.data.images), len(bpy.data.cameras)) == before
    assert "rendered" in exported.notes[0] and player.light(exported)[..., 0].max() == 0
    assert_matches_renders(fire, exported, cells=[1])
    with pytest.raises(fm.FireMaterialsError, match="edited by hand"):
        export.godot(fire, tmp_path)


def test_an_edit_deep_in_a_shared_group_is_noticed(tmp_path):
    fire = fm.add("toon_fire")
    next(node for node in bpy.data.node_groups["Fire Growth"].nodes if node.type == "MATH").operation = "SINE"
    with pytest.raises(fm.FireMaterialsError, match="edited by hand"):
        export.godot(fire, tmp_path)


@pytest.mark.parametrize("settings", [{"format": "exr"}, {"alpha": "premultiplied"}])
def test_a_card_plays_the_sheet(settings, tmp_path):
    fire = fm.add("flame", wind=(0.3, 0))
    exported = export.flipbook(fire, tmp_path, frames=8, size=256, **settings)
    fire.remove()
    export.card(exported.main)
    sheet, cells = player.describe(exported), player.light(exported)
    for played, cell in ((0, 0), (6.5, 6), (9.2, 1)):
        assert studio.difference(player.direct_render(sheet, played), cells[cell]) < 0.002
    studio.camera(azimuth=90)
    assert studio.covered(studio.render()).mean() > 0.03


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frames": 10**9}, "frames must be"),
        ({"size": 1000}, "power of two"),
        ({"size": 64}, "cells of 8 pixels"),
        ({"seconds": float("nan")}, "seconds must be"),
        ({"alpha": "strait"}, "'straight'"),
        ({"frame": 3}, "'frames'"),
    ],
)
def test_bad_settings_are_refused(settings, message, tmp_path):
    with pytest.raises(fm.FireMaterialsError, match=message):
        export.flipbook(fm.add("toon_fire"), tmp_path, **settings)


def test_a_failure_leaves_nothing(tmp_path):
    fire = fm.add("toon_fire", amount=0)
    before = studio.inventory()
    with pytest.raises(fm.FireMaterialsError, match="shows nothing"):
        export.flipbook(fire, tmp_path / "new", **SMALL)
    with pytest.raises(fm.FireMaterialsError, match="no flipbook"):
        export.flipbook(fm.add("screen_burn"), tmp_path)
    fm.effects()[0].remove()
    assert studio.inventory() == before and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("product", "name"), [("flipbook", "torch.json"), ("godot", "torch.gd")])
def test_only_an_earlier_export_is_replaced(product, name, tmp_path):
    fire, settings = fm.add("toon_fire", name="Torch"), SMALL if product == "flipbook" else {}
    (tmp_path / name).write_text("{}")
    with pytest.raises(fm.FireMaterialsError, match="not from an earlier export"):
        getattr(export, product)(fire, tmp_path, **settings)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]
    (tmp_path / name).unlink()
    first, second = (getattr(export, product)(fire, tmp_path, **settings) for _ in range(2))
    assert first == second


def test_a_file_of_the_users_beside_an_earlier_export_is_spared(tmp_path):
    fire = fm.add("toon_fire", name="Torch")
    for file_format in ("png", "exr", "png", "exr"):
        export.flipbook(fire, tmp_path, format=file_format, **SMALL)
    (tmp_path / "torch_motion.png").write_text("mine")
    with pytest.raises(fm.FireMaterialsError, match="not from an earlier export"):
        export.flipbook(fire, tmp_path, motion_vectors=True, **SMALL)
    assert (tmp_path / "torch_motion.png").read_text() == "mine"


def test_exports_are_in_metres_at_any_unit_scale(scene, tmp_path):
    texts = []
    for scale in (1, 0.01):
        scene.unit_settings.scale_length = scale
        fire, folder = fm.add("flame", seed=1, variation=False), tmp_path / str(scale)
        sheet, godot = export.flipbook(fire, folder, **SMALL), export.godot(fire, folder)
        texts.append((sheet.main.read_text(), godot.main.read_text()))
        fire.remove()
    assert texts[0] == texts[1]
    export.card(sheet.main)
    studio.camera((0, 0, 100), span=200, distance=800).data.clip_end = 2000
    assert 8 < studio.covered(studio.render(size=32)).any(axis=1).sum() < 24


def test_the_command_exports_a_recipe_written_for_a_scene(tmp_path):
    placed = {"type": "flame", "name": "Left", "parent": "Sconce", "collection": "Hall"}
    scattered = {"type": "toon_fire", "name": "Row", "target": ["Candles"], "spread": "tops"}
    (tmp_path / "hall.json").write_text(json.dumps({"effect": [placed, scattered]}))
    assert main(["export", str(tmp_path / "hall.json"), "--as", "godot", "-o", str(tmp_path)]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.tscn")) == ["left.tscn", "row.tscn"]


def test_a_shorter_sequence_leaves_no_old_frames_and_a_name_is_no_path(tmp_path):
    fire = fm.add("toon_fire", name='../"Tor#ch"')
    for frames in (4, 2):
        exported = export.flipbook(fire, tmp_path, frames=frames, size=64, layout="sequence")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["tor_ch.json", "tor_ch_0001.png", "tor_ch_0002.png"]
    assert player.describe(exported)["name"] == '../"Tor#ch"'


def test_the_command_writes_all_of_a_recipe_or_nothing(tmp_path):
    out, recipe = tmp_path / "out", tmp_path / "recipe.json"
    small = ["--as", "flipbook", "-o", str(out), "--frames", "2", "--size", "64"]
    recipe.write_text(json.dumps({"effect": [{"type": "flame"}, {"type": "toon_fire", "amount": 0}]}))
    assert main(["export", str(recipe), *small]) == 1
    assert list(tmp_path.iterdir()) == [recipe]
    assert main(["export", str(recipe), *small, "--set", "amount=1"]) == 0
    assert main(["export", "overlay_fire/cartoon", "--as", "godot", "-o", str(out)]) == 0
    assert {"flame.png", "toon_fire.json", "overlay_fire_cartoon.tres"} <= {path.name for path in out.iterdir()}


def test_the_panel_exports_and_brings_a_sheet_back(addon, scene, tmp_path):
    addon.add(effect_type="flame")
    assert recording_layout.draw(export_panel.FIRE_MATERIALS_PT_export).drawn.count(("operator", None)) == 3
    addon.export_flipbook(directory=str(tmp_path), frames=16, size="256", playback="once")
    addon.export_godot(directory=str(tmp_path))
    assert studio.read(tmp_path / "flame.png").shape == (256, 256, 4) and (tmp_path / "flame.tscn").exists()
    scene.cursor.location = (1, 2, 3)
    addon.add_flipbook_card(filepath=str(tmp_path / "flame.json"))
    assert (bpy.context.object.name, tuple(bpy.context.object.location)) == ("flame card", (1, 2, 3))
