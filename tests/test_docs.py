"""Runs the examples of the README and the manual, and follows their links."""

import json
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import bpy
import compositor_studio
import numpy as np
import pytest
import studio

import fire_materials as fm
from fire_materials import compat
from fire_materials.batch import cli, files, recipes, rendering
from fire_materials.export import images
from fire_materials.scene.stage import Stage

PAGES = [studio.ROOT / "README.md", *sorted((studio.ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
# They come after a command's own options, and so replace them.
_CHEAPLY = {
    "render": ["--size", "16", "--samples", "1", "--seconds", "0.1"],
    "flipbook": ["--size", "128"],
    "library": ["--shard", "1/50"],
}
_SLOW_IN_PYTHON = ("export", "layered-planes")
_SHORTER = {"--seconds": "0.1", "--first": "2", "--last": "4"}


def blocks(page, language):
    return [text for name, text in _BLOCK.findall(page.read_text(encoding="utf-8")) if name == language]


def commands(page):
    """Those of `fire-materials`, without the ones that only show its form."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").replace("$SLURM_ARRAY_TASK_ID", "1")
    calls = (shlex.split(call, comments=True) for call in re.split("\n|&&", lines))
    return [words[1:] for words in calls if words and Path(words[0]).name == "fire-materials" and "..." not in words]


def pages_with(language, slow=()):
    pages = [page for page in PAGES if blocks(page, language)]
    cases = [pytest.param(page, id=page.stem, marks=[pytest.mark.slow] * (page.stem in slow)) for page in pages]
    return pytest.mark.parametrize("page", cases)


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """The files that the examples take the reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    shutil.copytree(studio.ROOT / "examples", folder / "examples")
    for name in ("effects.toml", "fires.toml"):
        (folder / name).write_text('[[effect]]\ntype = "flame"\n')
    pictures = ("next_shot.png", "masks/skull.png", "textures/Rock058/Color.png", "textures/Rock058/Displacement.png")
    for name in (*pictures, "in/shot_0001.exr", "in/shot_0002.exr"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        images.save(np.full((16, 16, 4), 0.5), folder / name)
    files.start_empty()
    compositor_studio.show(np.full((16, 16), 0.5))
    bpy.context.scene.frame_end = 4
    for name in ("photo.jpg", "next.mp4"):
        rendering.write(folder / name)
    for name in ("next_shot.mp4", "shot.mov"):
        shutil.copy(folder / "next.mp4", folder / name)
    files.start_empty()
    for name in ("Left torch", "Right torch", "Candles"):
        studio.link(name)
    files.save_blend(folder / "dungeon.blend")
    files.start_empty()
    return folder


@pytest.fixture
def folder(readers_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(readers_files, tmp_path / "reader"))
    return Path.cwd()


@pytest.fixture
def readers_scene(folder):
    """The objects, collections, scenes and strips that the examples name."""
    scene = bpy.context.scene
    scene.frame_end = 4

    def crate(name):
        made = Stage(scene).add_crate()
        made.name = name
        return made

    for name in ("Barrel", "Gate", "Horse", "Sconce"):
        crate(name)
    crate("Body").parent = studio.link("Rig")
    for name in ("Ground", "Shade"):
        studio.plane(2).name = name
    scene.objects["Ground"].vertex_groups.new(name="Oil").add(range(4), 1, "REPLACE")
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.name = "Curve"
    for name, member in {"Floor": studio.plane(2), "Knight": crate("Helmet")}.items():
        scene.collection.children.link(bpy.data.collections.new(name))
        bpy.data.collections[name].objects.link(member)
    bpy.data.scenes.new("Castle").camera = studio.camera()
    scene.sequence_editor_create().strips.new_movie("Shot 12", str(folder / "next.mp4"), 1, 1)


@pages_with("python", _SLOW_IN_PYTHON)
def test_python_examples_run(page, readers_scene):
    names = {"bpy": bpy, "fm": fm}
    for text in blocks(page, "python"):
        if compat.STRIP_MODIFIERS or "strip=" not in text:
            # test_release.py imports the extension by that name.
            exec(compile(re.sub("from bl_ext.*", "", text), str(page), "exec"), names)
    assert fm.effects() or "fm.add" not in "".join(blocks(page, "python"))


@pages_with("toml")
def test_recipe_examples_build(page, folder, readers_scene):
    for text in blocks(page, "toml"):
        (folder / "example.toml").write_text(text, encoding="utf-8")
        entries = recipes.load(folder / "example.toml")[:3]
        before = len(fm.effects()) + sum(material.use_fake_user for material in bpy.data.materials)
        recipes.build(entries)
        assert len(fm.effects()) + sum(m.use_fake_user for m in bpy.data.materials) == before + len(entries)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_commands_write_their_output(page, folder):
    for words in commands(page):
        cheaply = [word for key, more in _CHEAPLY.items() if key in words for word in more]
        shorter = [_SHORTER.get(before, word) for before, word in zip(["", *words], words, strict=False)]
        assert cli.main(shorter + cheaply) == 0, words
        if "-o" in words:
            assert list(folder.glob(re.sub(r"\{name\}|#+", "*", words[words.index("-o") + 1]))), words


def test_the_example_report_has_the_keys_of_a_real_one(folder):
    [example] = map(json.loads, blocks(studio.ROOT / "docs" / "command-line.md", "json"))
    cli.main(["build", "effects.toml", "-o", "out.blend", "--report", "report.json"])
    real = json.loads((folder / "report.json").read_text())
    assert (example.keys(), example["items"][0].keys()) == (real.keys(), real["items"][0].keys())


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """Each as a file and an anchor."""
    addresses = (unquote(address) for address in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in address)
    for name, _, anchor in (address.partition("#") for address in addresses):
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_pictures_resolve(page):
    assert [link for link in links(page) if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))] == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()
    assert set((studio.ROOT / "docs" / "images").iterdir()) - {file for p in PAGES for file, _ in links(p)} == set()
