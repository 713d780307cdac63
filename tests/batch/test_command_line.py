import json

import bpy
import numpy as np
import pytest
import studio

import fire_materials as fm
from fire_materials.batch.cli import main

RECIPE = """[[effect]]
type = "toon_fire"
preset = "candle"
name = "Left"
location = [-1, 0, 2]
speed = 1.5
"""


def run(*arguments):
    return main([str(argument) for argument in arguments])


def built(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return [(e.name, tuple(e.object.location), e.preset, e["speed"]) for e in fm.effects()]


def test_list_and_describe(capsys):
    assert run("list", "--json") == 0
    assert "torch" in json.loads(capsys.readouterr().out)[0]["presets"]
    assert run("describe", "toon_fire", "--json") == 0
    assert json.loads(capsys.readouterr().out)["controls"][0]["name"] == "amount"
    assert run("describe", "toon_fire") == run("list") == 0
    assert "speed = 1  (0 to 20)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.toml", RECIPE),
        ("WINDOWS.TOML", "\ufeff" + RECIPE.replace("\n", "\r\n")),
        ("typed.toml", RECIPE.replace("toon_fire", "Toon Fire").replace("candle", " Candle").replace("speed", "Speed")),
        (
            "same.json",
            '{"format": 1, "effect": [{"type": "toon_fire", "preset": "candle", "name": "Left",'
            ' "location": [-1, 0, 2], "speed": 1.5}]}',
        ),
    ],
)
def test_build_reads_a_recipe_however_it_was_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert run("build", tmp_path / name, "-o", tmp_path / "out.blend") == 0
    assert built(tmp_path / "out.blend") == [("Left", (-1, 0, 2), "candle", 1.5)]


def test_build_into_keeps_the_scene_and_its_input(tmp_path, capsys):
    studio.link("Sconce")
    scene = tmp_path / "scene.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(scene))
    saved = scene.read_bytes()
    (tmp_path / "maps").mkdir()
    studio.image(np.ones((4, 4))).save(filepath=str(tmp_path / "maps" / "mask.exr"))
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(RECIPE + "parent = 'Sconce'\nmask = 'maps\\mask.exr'\n")
    assert run("build", recipe, "--into", scene, "-o", scene) == 1
    assert run("build", recipe, "--into", scene, "-o", tmp_path / "new" / "out.blend") == 0
    assert "Raised Cycles transparent bounces" in capsys.readouterr().out
    assert scene.read_bytes() == saved
    built(tmp_path / "new" / "out.blend")
    assert fm.effects()[0].object.parent.name == "Sconce"
    assert fm.effects()[0]["mask"].packed_file


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RECIPE + RECIPE.replace("speed", "sped"), "effect 2 ('Left'): Unknown toon_fire control 'sped'. Did you"),
        (RECIPE + 'parent = "Nobody"', "Unknown parent"),
        (RECIPE.replace("[[effect]]", "[[effects]]"), "Did you mean 'effect'?"),
        ("format = 99\n" + RECIPE, "Update Fire Materials"),
        (RECIPE + "speed == 2", "line 7"),
        ("", "at least one"),
    ],
)
def test_a_bad_recipe_is_explained_and_writes_nothing(tmp_path, capsys, text, message):
    (tmp_path / "bad.toml").write_text(text)
    assert run("build", tmp_path / "bad.toml", "-o", tmp_path / "out.blend") == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.toml"]


def test_render_writes_a_still_with_the_settings_given(tmp_path):
    output = tmp_path / "#1 {fire}.png"
    green = "colors=['#00ff00', '#00ff00']"
    assert run("render", "toon_fire/torch", "-o", output, "--size", "48x64", "--samples", 1, "--set", green) == 0
    picture = studio.read(output)
    assert picture.shape == (64, 48, 4)
    assert ((picture[..., 1] > 0.95) & (picture[..., 0] < 0.05)).mean() > 0.1


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_render_writes_a_clip(tmp_path, suffix):
    output = tmp_path / f"clip{suffix}"
    assert run("render", "toon_fire", "-o", output, "--size", 32, "--samples", 1, "--seconds", 0.25) == 0
    assert bpy.data.movieclips.load(str(output)).frame_duration == 6
    assert fm.effects()[0]["loop_seconds"] == 0.25


def test_a_mistake_exits_non_zero_with_no_traceback():
    result = studio.python("-m", "fire_materials", "render", "toon_fire/tourch", "-o", "never.png")
    assert result.returncode == 1
    assert result.stderr == "fire-materials: Unknown toon_fire preset 'tourch'. Did you mean 'torch'?\n"
