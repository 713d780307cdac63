"""Many outputs: names, resuming, failures, shards, workers, sheets and reports."""

import json
import signal
import subprocess
import sys
import time

import bpy
import numpy as np
import pytest
import studio
from hypothesis import given
from hypothesis import strategies as st

import fire_materials as fm
from fire_materials import documents
from fire_materials.batch import jobs, progress, workers
from fire_materials.batch.cli import main

TINY = ("--size", "24", "--samples", "1")


@pytest.fixture
def recipe(tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_text('[[effect]]\ntype = "toon_fire"\nname = "F"\nlight = false\nvary.seed = [1, 2, 3]\n')
    return path


@pytest.fixture
def run(tmp_path):
    """Gives the exit code, and each item's status from the report."""

    def call(*arguments):
        code = main([*map(str, arguments), "--report", str(tmp_path / "report.json")])
        return code, [item["status"] for item in json.loads((tmp_path / "report.json").read_text())["items"]]

    return call


def pixels(folder):
    return {path.name: studio.read(path).tobytes() for path in folder.iterdir() if path.is_file()}


@given(
    names=st.lists(
        st.text(st.characters(max_codepoint=0x2FF))
        | st.sampled_from(["../x", "/etc", "C:\\x", "NUL", "a", "A", "a-2", "é" * 300])
    )
)
def test_names_stay_names(tmp_path, names):
    paths = jobs.outputs(tmp_path / "{name}.png", names)
    assert len({path.name.casefold() for path in paths}) == len(names)
    for path in paths:
        assert path.resolve().parent == tmp_path and len(path.name.encode()) < 120
        assert path.stem.lower() != "nul" and not set(path.stem) & set('<>:"/\\|?*. ')


def test_a_second_run_makes_only_what_is_missing_or_changed(recipe, run, tmp_path):
    command = ("render", recipe, "-o", tmp_path / "out" / "{name}.png", *TINY)
    assert run(*command, "--shard", "2/2") == (0, ["written"])
    assert run(*command) == (0, ["written", "kept", "written"])
    first = pixels(tmp_path / "out")
    assert len(set(first.values())) == 3
    (tmp_path / "out" / "F_1.png").write_bytes(b"damaged")
    (tmp_path / "out" / f"{documents.draft_mark('F_3.png')}-1.png").touch()
    assert run(*command) == (0, ["written", "kept", "kept"])
    assert pixels(tmp_path / "out") == first
    recipe.write_text(recipe.read_text().replace("3]", "4]"))
    assert run(*command) == (0, ["kept", "kept", "written"])


def test_one_failure_spares_the_rest_and_a_mended_image_is_noticed(recipe, run, tmp_path, capsys):
    recipe.write_text("[[effect]]\ntype = 'toon_fire'\nmask = 'm.exr'\n" + recipe.read_text())
    (tmp_path / "m.exr").write_text("no image")
    command = ("build", recipe, "-o", tmp_path / "out" / "{name}.blend")
    assert run(*command) == (3, ["failed", "written", "written", "written"])
    assert "m.exr" in capsys.readouterr().err
    for shade in (0.5, 1):
        studio.image(np.full((4, 4), shade)).save(filepath=str(tmp_path / "m.exr"))
        assert run(*command) == (0, ["written", "kept", "kept", "kept"])
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out" / "F_2.blend"))
    assert [effect["seed"] for effect in fm.effects()] == [2]


@pytest.mark.release
def test_a_killed_batch_resumes_with_workers_to_the_same_pixels(recipe, run, tmp_path):
    recipe.write_text(recipe.read_text().replace("3]", "3, 4, 5, 6]"))
    assert run("render", recipe, "-o", tmp_path / "whole" / "{name}.png", *TINY)[0] == 0
    command = ["render", str(recipe), "-o", str(tmp_path / "cut" / "{name}.png"), *TINY]
    with subprocess.Popen([sys.executable, "-m", "fire_materials", *command], cwd=studio.ROOT) as process:
        while process.poll() is None and not (tmp_path / "cut" / "F_2.png").exists():
            time.sleep(0.005)
        process.kill()
    result = studio.python("-m", "fire_materials", *command, "--workers", 2, "-q", "--report", tmp_path / "r.json")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    statuses = [item["status"] for item in json.loads((tmp_path / "r.json").read_text())["items"]]
    assert (statuses[0], statuses[-1]) == ("kept", "written")
    assert pixels(tmp_path / "cut") == pixels(tmp_path / "whole")


def test_a_crashed_worker_fails_its_job(recipe, run, tmp_path, monkeypatch):
    monkeypatch.setattr(workers.processes, "command", lambda *_: [sys.executable, "-c", "import os; os._exit(9)"])
    assert run("render", recipe, "-o", tmp_path / "{name}.png", "--workers", 2) == (3, ["failed"] * 3)


def test_an_interrupt_inside_a_render_stops_the_batch(recipe, run, tmp_path):
    handler = bpy.app.handlers.persistent(lambda *_: signal.raise_signal(signal.SIGINT))
    bpy.app.handlers.render_pre.append(handler)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert run("render", recipe, "-o", tmp_path / "out" / "{name}.png", *TINY) == (130, [])
    finally:
        bpy.app.handlers.render_pre.remove(handler)
        signal.signal(signal.SIGINT, before)
    assert not list((tmp_path / "out").iterdir())


def test_a_contact_sheet_runs_in_rows_from_the_top_left(run, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text("[[material]]\ntype = 'toon_fire'\nvary.colors = [['#ff0000'], ['#00ff00'], ['#0000ff']]")
    assert run("render", recipe, "--sheet", "-o", tmp_path / "out" / "sheet.png", "--size", 48, "--samples", 1)[0] == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["sheet.png"]
    sheet = studio.read(tmp_path / "out" / "sheet.png")[::-1, :, :3]
    cells = [sheet[row : row + 48, column : column + 48].mean(axis=(0, 1)) for row in (0, 48) for column in (0, 48)]
    assert [cell.argmax() for cell in cells[:3]] == [0, 1, 2] and not cells[3].any()


def test_no_input_is_overwritten(recipe, tmp_path):
    mask, as_json, part, scene = (tmp_path / name for name in ("F_1.png", "r.json", "part.blend", "scene.blend"))
    mask.write_bytes((studio.ROOT / "presets" / "flame" / "jet.png").read_bytes())
    as_json.write_text('{"effect": {"type": "flame"}}')
    recipe.write_text(recipe.read_text() + "mask = 'F_1.png'")
    bpy.data.libraries.write(str(part), {studio.principled()}, fake_user=True)
    with bpy.data.libraries.load(str(part), link=True) as (source, wanted):
        wanted.materials = source.materials
    studio.plane(material=wanted.materials[0])
    bpy.ops.wm.save_as_mainfile(filepath=str(scene))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments in (
        ("render", recipe, "-o", mask),
        ("render", recipe, "-o", tmp_path / "{name}.png"),
        ("build", as_json, "-o", tmp_path / "out.blend", "--report", as_json),
        ("build", as_json, "--into", scene, "-o", part, "--in-place"),
        ("render", recipe, "-o", tmp_path / "one.png", "--shard", "1/2"),
        ("render", recipe, "-o", tmp_path / "sheet.png", "--sheet", "--size", 9000),
    ):
        assert main(list(map(str, arguments))) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_into_runs_no_script_and_keeps_relative_textures(recipe, run, tmp_path):
    scene, texture = tmp_path / "scene.blend", tmp_path / "wood.exr"
    studio.image(np.ones((4, 4))).save(filepath=str(texture))
    bpy.ops.wm.save_as_mainfile(filepath=str(scene))
    image, script = bpy.data.images.load(str(texture)), bpy.data.texts.new("script.py")
    image.filepath, image.use_fake_user, script.use_module = "//wood.exr", True, True
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    bpy.ops.wm.save_mainfile()
    assert run("build", recipe, "--into", scene, "-o", tmp_path / "a" / "b" / "out.blend")[0] == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a" / "b" / "out.blend"), use_scripts=False)
    image = bpy.data.images["wood.exr"]
    assert image.filepath.startswith("//") and image.size[:] == (4, 4)
    assert not (tmp_path / "ran").exists()


def test_progress_tells_the_time_left(monkeypatch, capsys):
    clock = iter([0, 30, 30.1])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    counter = progress.Progress(4, silent=False)
    counter.step()
    counter.step()
    assert capsys.readouterr().err == "1 of 4, 1:30 left\n"


def test_a_name_with_accents_is_written_in_an_ascii_locale(tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "fires.toml").write_text('[[material]]\ntype = "flame"\nname = "Zoë"\n', encoding="utf-8")
    result = studio.python("-m", "fire_materials", "build", tmp_path / "fires.toml", "-o", tmp_path / "{name}.blend")
    assert result.returncode == 0 and len(list(tmp_path.glob("Zo*.blend"))) == 1
