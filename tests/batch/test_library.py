"""The asset library. One preset of each type stands for all here; test_release.py builds the whole of it."""

import json

import bpy
import pytest
import recording_layout
import studio

import fire_materials as fm
from fire_materials import compat
from fire_materials.batch import assets, files
from fire_materials.batch.cli import main
from fire_materials.core.presets import PresetStore
from fire_materials.ui import panels


def drop(path):
    """Appends the file's one asset, as a drag from the Asset Browser does."""
    with bpy.data.libraries.load(str(path), assets_only=True) as (source, _):
        found = [(kind, name) for kind in dir(source) for name in getattr(source, kind) if isinstance(name, str)]
    [(kind, name)] = [pair for pair in found if pair[0] != "libraries"]
    folder = {"node_groups": "NodeTree"}.get(kind, kind[:-1].title())
    bpy.ops.wm.append(directory=f"{path}/{folder}/", filename=name, instance_collections=False, clear_asset_data=False)
    return getattr(bpy.data, kind)[name]


@pytest.mark.parametrize("kind", fm.types())
def test_a_dropped_asset_renders_and_has_its_panel(kind, tmp_path, addon):
    preset = fm.describe(kind)["default_preset"]
    [asset] = [a for a in assets.plan(tmp_path, None) if (a.kind.type, a.preset) == (kind, preset)]
    assert asset.job.attempt().error is None
    files.start_empty()
    scene = bpy.context.scene
    studio.camera((0, 0, 0.4), span=2.5, elevation=30)
    studio.sky((0.5, 0.5, 0.5))
    subject = studio.plane(1, studio.principled()) if kind == "toon_surface" else None
    if kind == "screen_burn":
        # Leaves a compositor to drop into.
        fm.add("flame", glow=True, location=(0, 0, 50))
    before = studio.render(size=24, transparent=False)
    data = drop(asset.job.output)
    assert data.asset_data.catalog_id in assets.merged_catalog(tmp_path)
    assert data.asset_data.description and "Fire Materials" in data.asset_data.tags
    if subject:
        subject.data.materials[0] = data
    if kind == "screen_burn":
        tree = compat.compositor_tree(scene)
        output = next(node for node in tree.nodes if node.bl_idname == compat.COMPOSITOR_OUTPUT)
        node = tree.nodes.new("CompositorNodeGroup")
        node.node_tree = data
        tree.links.new(output.inputs[0].links[0].from_socket, node.inputs[0])
        tree.links.new(node.outputs[0], output.inputs[0])
        scene.render.compositor_device = "CPU"
    assert studio.difference(studio.render(size=24, transparent=False), before) > 0.005
    [effect] = [effect for effect in fm.effects() if effect.type == kind]
    assert effect.preset == preset
    if effect.object:
        studio.select(effect.object)
    assert any(effect.name in (text or "") for text in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts())
    bpy.ops.wm.open_mainfile(filepath=str(asset.job.output))
    [marked] = [data for data in bpy.data.user_map() if data.asset_data]
    assert marked.preview.image_size[:] == (128, 128) and len(set(marked.preview.image_pixels)) > 20


def test_own_presets_are_rendered_and_their_text_stays_text(tmp_path, monkeypatch):
    shelf = PresetStore("toon_fire", fm.api.registry.named("toon_fire").controls)
    shelf.save("mine", {"description": "<script>&"}, overwrite=False)
    shelf.save("broken", {"sped": 1}, overwrite=False)
    monkeypatch.setattr(PresetStore, "names", lambda self: list(self.own()))
    (tmp_path / assets.CATALOG).write_bytes(
        b"\xef\xbb\xbfVERSION 1\r\n11111111-1111-1111-1111-111111111111:Props:P\r\n"
    )
    command = ["library", "-o", str(tmp_path), "--size", "32", "--report", str(tmp_path / "r.json")]
    assert main(command) == main(command) == 3
    report = json.loads((tmp_path / "r.json").read_text())
    assert [item["status"] for item in report["items"]] == ["failed", "kept", "written"]
    page, catalog = (tmp_path / "index.html").read_text(), (tmp_path / assets.CATALOG).read_text()
    assert "&lt;script&gt;&amp;" in page and "<script" not in page and "broken" not in page
    assert catalog.count(":Props:") == catalog.count("VERSION") == catalog.count(":Fire Materials/Flame:") == 1
    assert studio.read(tmp_path / "toon_fire" / "mine.png")[..., 0].max() > 0.9


def test_an_edited_asset_is_kept_aside(tmp_path):
    job = assets.plan(tmp_path, None)[0].job
    assert not job.attempt().notes and not job.attempt().notes
    job.output.write_bytes(b"my edit")
    assert job.attempt().notes and job.is_done()
    assert [path.read_bytes() for path in job.output.parent.glob("*-edited*")] == [b"my edit"]


def test_someone_elses_page_is_spared(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert main(["library", "-o", str(tmp_path)]) == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("preset", ["inferno", "oil_pool"])
def test_a_dropped_fire_has_no_black_patches(preset, tmp_path, addon):
    [asset] = [asset for asset in assets.plan(tmp_path, None) if asset.preset == preset]
    asset.job.run()
    files.start_empty()
    drop(asset.job.output)
    studio.camera((0, 0, 0.9), span=2.6)
    dropped = studio.render(size=32)
    bpy.context.scene.cycles.transparent_max_bounces = 1024
    assert studio.difference(dropped, studio.render(size=32)) < 1e-4
    assert (bpy.context.scene.cycles.min_transparent_bounces > 0) == (asset.kind.type == "fire")


def test_a_drop_that_needs_no_more_bounces_leaves_them(tmp_path, addon):
    job = next(asset.job for asset in assets.plan(tmp_path, None) if asset.kind.type == "toon_fire")
    job.run()
    files.start_empty()
    drop(job.output)
    assert bpy.context.scene.cycles.transparent_max_bounces == 8


def test_a_dropped_grate_shows_the_sky_with_the_usual_bounces(tmp_path):
    [asset] = [asset for asset in assets.plan(tmp_path, None) if asset.preset == "catwalk"]
    asset.job.run()
    files.start_empty()
    drop(asset.job.output)
    studio.camera((0, 0, 0), span=0.6, elevation=90)
    assert studio.covered(studio.render(size=32)).mean() < 0.6
