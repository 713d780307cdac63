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
from fire_materials.batch import cli, files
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
