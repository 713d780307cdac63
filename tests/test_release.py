"""The wheel, a git install and the extension zip, each used from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import bpy
import pytest
import studio

import fire_materials as fm

pytestmark = pytest.mark.release

SMALL = ("--size", "48", "--samples", "1")


def run(*command, cwd, check=True, **environment):
    result = subprocess.run(
        [*map(str, command)], cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=600
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def shows_fire(path):
    picture = studio.read(path)
    return ((picture[..., 0] > 0.7) & (picture[..., 2] < 0.45)).mean() > 0.03


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, studio.ROOT / "scripts" / "build_packages.py", folder, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def blender(packages, tmp_path_factory):
    """Runs the executable named by BLENDER, with the zip installed and enabled."""
    home = tmp_path_factory.mktemp("home")

    def call(*arguments, check=True):
        return run(os.environ["BLENDER"], *arguments, cwd=home, check=check, BLENDER_USER_RESOURCES=str(home))

    call("--command", "extension", "install-file", "--repo", "user_default", "--enable", *packages.glob("*.zip"))
    return call


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_render_works_once_installed(source, packages, tmp_path):
    requirement = next(packages.glob("*.whl")) if source == "wheel" else f"git+{studio.ROOT.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", requirement, cwd=tmp_path)
    site = {"PYTHONPATH": str(tmp_path / "site")}
    found = run(sys.executable, "-c", "import fire_materials as fm; print(fm.__file__)", cwd=tmp_path, **site)
    assert str(tmp_path) in found.stdout
    run(tmp_path / "site/bin/fire-materials", "render", "toon_fire", "-o", "fire.png", *SMALL, cwd=tmp_path, **site)
    assert shows_fire(tmp_path / "fire.png")


def scene_in(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    effects = [(e.name, e.object and e.object.matrix_basis.copy(), e.values()) for e in fm.effects()]
    return effects, studio.inventory()


def test_a_recipe_gives_the_same_scene_and_pixels_through_both_doors(blender, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(
        "[[effect]]\ntype = 'flame'\nvariations = 2\nvary.speed = {from = 1, to = 2}\n"
        "vary.location = {from = [0, 0, 0], to = [3, 3, 0]}\n[[material]]\ntype = 'toon_fire'\n"
    )
    pictures = ("render", recipe, *SMALL, "-o")
    for folder, call in (
        (tmp_path / "module", lambda *rest: run(sys.executable, "-m", "fire_materials", *rest, cwd=studio.ROOT)),
        (tmp_path / "executable", lambda *rest: blender("--background", "--command", "fire_materials", *rest)),
    ):
        call("build", recipe, "-o", folder / "out.blend")
        call(*pictures, folder / "{name}.png", "--workers", 1)
    assert scene_in(tmp_path / "module" / "out.blend") == scene_in(tmp_path / "executable" / "out.blend")
    first, second = (studio.read(tmp_path / door / "Flame_2.png") for door in ("module", "executable"))
    assert studio.difference(first, second) < 0.002


def test_the_button_builds_and_registers_the_whole_library(blender, tmp_path):
    press = (
        f"import bpy; bpy.ops.fire_materials.build_library(directory={str(tmp_path)!r}); "
        "print('Registered', *(item.path for item in bpy.context.preferences.filepaths.asset_libraries))"
    )
    assert str(tmp_path) in blender("--background", "--python-exit-code", 1, "--python-expr", press).stdout
    written = {(path.parent.name, path.stem) for path in tmp_path.glob("*/*.blend")}
    assert written == {(kind, preset) for kind in fm.types() for preset in fm.presets(kind)}
    assert (tmp_path / "index.html").read_text().count("<img") == len(written)
    # With factory settings, there is no add-on.
    drop = (
        f"import bpy; bpy.data.objects.remove(bpy.data.objects['Cube']); "
        f"bpy.ops.wm.append(directory={str(tmp_path / 'toon_fire/campfire.blend/Object')!r}, "
        "filename='Toon Fire Campfire'); s = bpy.context.scene; "
        "s.render.resolution_percentage = 4; s.cycles.samples, s.cycles.use_denoising = 1, False; "
        "s.view_settings.view_transform = 'Standard'; "
        "bpy.data.objects['Toon Fire Campfire'].scale = (3, 3, 3)"
    )
    picture = ("--engine", "CYCLES", "--render-output", tmp_path / "drop#", "--render-frame", 1)
    blender("--background", "--factory-startup", "--disable-autoexec", "--python-expr", drop, *picture)
    assert shows_fire(tmp_path / "drop1.png")


def test_every_effect_works_with_a_translated_interface(blender, tmp_path):
    for name in ("in_executable.py", "studio.py", "yard.py"):
        shutil.copy(studio.ROOT / "tests" / "helpers" / name, tmp_path)
    result = blender("--background", "--python-exit-code", 1, "--python", tmp_path / "in_executable.py")
    assert "Every effect works in Japanese" in result.stdout


def test_the_command_works_in_the_executable(blender, tmp_path):
    listed = blender("--command", "fire_materials", "list", "--json").stdout
    assert [entry["type"] for entry in json.loads(listed[listed.index("[\n") :])] == fm.types()
    blender("--command", "fire_materials", "render", "toon_fire/anime", "-o", tmp_path / "fire.png", *SMALL)
    assert shows_fire(tmp_path / "fire.png")
    (tmp_path / "recipe.toml").write_text('[[effect]]\ntype = "toon_fire"\nspeed = 3\n')
    blender("--command", "fire_materials", "build", tmp_path / "recipe.toml", "-o", tmp_path / "out.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    assert fm.effects()[0]["speed"] == 3
    mistake = blender("--command", "fire_materials", "describe", "ton_fire", check=False)
    assert mistake.returncode == 1
    assert "Did you mean 'toon_fire'?" in mistake.stderr and "Traceback" not in mistake.stderr


@pytest.mark.parametrize("kind", fm.types())
def test_every_effect_renders_in_the_executable(blender, kind, tmp_path):
    blender("--command", "fire_materials", "render", kind, "-o", tmp_path / "effect.png", *SMALL)
    assert studio.read(tmp_path / "effect.png")[..., :3].std() > 0.02
