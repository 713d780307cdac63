"""Files and colour configurations that are not our own."""

import shutil
import stat
from pathlib import Path

import bpy
import numpy as np
import pytest
import studio

import fire_materials as fm
from fire_materials import export
from fire_materials.batch import cli, files, pixel_aspect, rendering
from fire_materials.export import images


@pytest.fixture
def build_in_place(tmp_path):
    (tmp_path / "fire.toml").write_text('[[effect]]\ntype = "toon_fire"\n')
    return lambda path: cli.main(
        ["build", str(tmp_path / "fire.toml"), "--into", str(path), "-o", str(path), "--in-place"]
    )


def test_building_in_place_keeps_a_backup_and_the_permissions(build_in_place, tmp_path):
    path = tmp_path / "scene.blend"
    files.save_blend(path)
    path.chmod(0o640)
    before = path.read_bytes()
    assert build_in_place(path) == 0
    assert (tmp_path / "scene.blend1").read_bytes() == before != path.read_bytes()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.skipif(bpy.app.version >= (5, 2), reason="No fixture is from a newer Blender")
def test_a_file_from_a_newer_blender_is_refused(build_in_place, tmp_path, capfd):
    fixture = studio.ROOT / "tests/fixtures/0.2.0-blender-5.2/every-effect.blend"
    path = Path(shutil.copy(fixture, tmp_path))
    assert build_in_place(path) == 1
    assert "saved by Blender 5.2" in capfd.readouterr().err and path.read_bytes() == fixture.read_bytes()


@pytest.mark.parametrize("step", ["rename", "replace"])
def test_an_export_that_meets_a_locked_file_leaves_the_earlier_one_whole(step, tmp_path, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def locked(path, target, move=getattr(Path, step)):  # noqa: B008
        if path.suffix == ".tscn":
            raise PermissionError(13, "Permission denied")
        return move(path, target)

    fire = fm.add("toon_fire")
    export.godot(fire, tmp_path)
    before = contents()
    fire.update(speed=3, pixel_art=True)
    monkeypatch.setattr(Path, step, locked)
    with pytest.raises(fm.FireMaterialsError, match="Permission denied"):
        export.godot(fire, tmp_path)
    assert contents() == before


@pytest.mark.slow
def test_render_and_burn_work_under_an_aces_configuration(tmp_path, monkeypatch):
    picture = np.dstack([np.tile(np.linspace(0.1, 0.9, 32), (32, 1))] * 3 + [np.ones((32, 32))])
    images.save(picture, tmp_path / "in.png")
    monkeypatch.setenv("OCIO", "ocio://studio-config-latest")
    runs = [["render", kind, "-o", f"{kind}.png", "--size", "24", "--samples", "1"] for kind in fm.types()]
    runs.append(["burn", "in.png", "-o", "out.png", "--set", "amount=0"])
    script = f"import sys; from fire_materials.batch.cli import main; sys.exit(max(map(main, {runs})))"
    result = studio.python("-c", script, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert studio.read(tmp_path / "fire.png")[..., 0].max() > 0.8
    assert studio.difference(studio.read(tmp_path / "out.png"), picture) < 2 / 255


def movie(path, aspect, alpha=1.0):
    """Three grey frames, written by Blender."""
    scene = bpy.context.scene
    studio.camera()
    studio.sky((0.5, 0.5, 0.5))
    rendering.configure(scene, rendering.Shot("cycles", (32, 16), 1))
    scene.frame_end, scene.render.film_transparent = 3, alpha == 0
    scene.render.pixel_aspect_x, scene.render.pixel_aspect_y = aspect
    rendering.write(path, keep_alpha=True)
    return str(path)


@pytest.mark.parametrize("aspect", [(1, 1), (2, 1), (10, 11)])
@pytest.mark.parametrize(("given", "made"), [("a.mp4", "b.webm"), ("a.webm", "b.mp4")])
def test_burn_keeps_a_movies_pixel_aspect(aspect, given, made, tmp_path):
    assert cli.main(["burn", movie(tmp_path / given, aspect), "-o", str(tmp_path / made)]) == 0
    for name in (given, made):
        assert pixel_aspect.of_movie(tmp_path / name) == pytest.approx(aspect[0] / aspect[1], rel=0.02)


def test_burn_keeps_a_stills_pixel_aspect(tmp_path):
    assert cli.main(["burn", movie(tmp_path / "a.png", (2, 1)), "-o", str(tmp_path / "b.png")]) == 0
    header = (tmp_path / "b.png").read_bytes().partition(b"pHYs")[2]
    assert int.from_bytes(header[4:8]) / int.from_bytes(header[:4]) == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize("cut", [0, 5, 40, 300])
@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_movie_that_is_cut_short_has_some_pixel_aspect(name, cut, tmp_path):
    path = Path(movie(tmp_path / name, (2, 1)))
    path.write_bytes(path.read_bytes()[:cut])
    assert pixel_aspect.of_movie(path) in (1, 2)


@pytest.mark.parametrize(
    ("alpha", "options"), [(0, ["--set", "amount=0"]), (1, ["--set", "amount=1", "--set", "transparent=on"])]
)
def test_burn_keeps_alpha_in_webm_and_says_that_mp4_has_none(alpha, options, tmp_path, capfd):
    given = movie(tmp_path / "a.webm", (1, 1), alpha)
    assert cli.main(["burn", given, "-o", str(tmp_path / "b.webm"), *options]) == 0
    assert "alpha" not in capfd.readouterr().out.replace(str(tmp_path), "")
    assert max(bpy.data.images.load(str(tmp_path / "b.webm")).pixels[:][3::4]) < 0.02
    assert cli.main(["burn", given, "-o", str(tmp_path / "b.mp4"), *options]) == 0
    assert "has no alpha" in capfd.readouterr().out


KILLED = """
import os, pathlib, sys
from fire_materials.batch.cli import main
pathlib.Path.replace = lambda *_: os._exit(9)
main(sys.argv[1:])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "export toon_fire --as godot -o out/deep",
        "burn in.png -o out.png",
        "burn in.png -o out_##.png --seconds 0.1",
        "build fire.toml -o out.blend",
    ],
)
def test_the_next_run_clears_the_drafts_of_a_killed_one(command, tmp_path, monkeypatch):
    images.save(np.ones((8, 8, 4)), tmp_path / "in.png")
    (tmp_path / "fire.toml").write_text('[[effect]]\ntype = "toon_fire"\n')
    other = tmp_path / ".draft-00000000-1.png"
    other.touch()
    assert studio.python("-c", KILLED, *command.split(), cwd=tmp_path).returncode == 9
    assert len(list(tmp_path.rglob(".draft-*"))) > 1
    monkeypatch.chdir(tmp_path)
    assert cli.main(command.split()) == 0
    assert list(tmp_path.rglob(".draft-*")) == [other]
