"""What each release stored opens whole, and all that is stored is declared."""

import json
import runpy

import bpy
import pytest
import studio
import yard

import fire_materials as fm
from fire_materials import documents, export
from fire_materials.scene import migrations, parts, stamps

pytestmark = pytest.mark.slow


def _is_readable(folder):
    return tuple(map(int, folder.name.rpartition("-")[2].split("."))) <= bpy.app.version[:2]


FIXTURES = sorted(filter(_is_readable, (studio.ROOT / "tests" / "fixtures").iterdir()))


@pytest.fixture(params=FIXTURES, ids=lambda folder: folder.name)
def folder(request):
    bpy.ops.wm.open_mainfile(filepath=str(request.param / "every-effect.blend"), use_scripts=False)
    return request.param


def looks_as_saved(folder):
    picture = studio.render(7, size=(96, 64), samples=8, transparent=False, view="Standard")
    return studio.difference(picture, studio.read(folder / "expected.png")) < 0.012


def by_type():
    return {effect.type: effect for effect in reversed(fm.effects())}


def test_a_saved_file_keeps_its_values_and_picture_and_can_be_edited_and_emptied(folder):
    found = {key: effect.values() for effect in fm.effects() for key in (effect.type, effect.name)}
    stored = json.loads((folder / "expected.json").read_text())["values"]
    found = json.loads(json.dumps(found, default=lambda data: data.name))
    assert {key: {name: found[key][name] for name in values} for key, values in stored.items()} == stored
    assert looks_as_saved(folder)

    for effect in fm.effects():
        effect.apply_preset(fm.presets(effect.type)[0])
    for effect in fm.effects():
        effect.remove()
    assert sorted(item.name for item in bpy.data.objects) == ["Camera", "Cube", "Plane", "Sun"]
    assert not [tree.name for tree in bpy.data.node_groups if parts.Part(tree).part]
    # Across versions of Blender, nothing can tell whether the stand-in for an empty slot was edited, so it stays.
    kept = {"Test"} if folder.name.endswith("{}.{}".format(*bpy.app.version)) else {"Test", "Surface"}
    assert {material.name for material in bpy.data.materials if material.users} <= kept


def test_a_saved_fire_and_toon_surface_look_the_same_once_their_groups_are_rebuilt(folder):
    effects = by_type()
    for kind in ("toon_fire", "flame"):
        for _ in range(2):
            effects[kind]["smoke"] = not effects[kind]["smoke"]
    puddle = effects["puddle"].values()
    for _ in range(2):
        effects["puddle"]["light_probe"] = not effects["puddle"]["light_probe"]
    assert effects["puddle"].values() == puddle
    assert effects["toon_surface"].built.has_stale_lights() == folder.name.startswith("0.1.")
    effects["toon_surface"].read_lights()
    assert not effects["toon_surface"].built.has_stale_lights()
    assert looks_as_saved(folder)


def test_a_saved_fire_keeps_its_nodes_through_edits_that_rebuild_none(folder):
    flame = by_type()["flame"]
    studio.select(flame.object)
    bpy.ops.object.duplicate()
    [copy] = [effect for effect in fm.effects() if effect.object == bpy.context.object]
    groups = [node.node_tree for node in flame.material.node_tree.nodes if node.type == "GROUP"]
    copy.make_unique()
    for value in (False, True):
        copy.update(light=value, glow=value)
    assert [node.node_tree for node in copy.material.node_tree.nodes if node.type == "GROUP"] == groups
    flame.remove()
    copy["far_distance"] = 0.5
    far = studio.render(7, size=(96, 64), samples=2)
    copy.refresh()
    assert studio.difference(studio.render(7, size=(96, 64), samples=2), far) < 1e-3


def test_saved_effects_can_be_exported_unless_they_were_rewired(folder, tmp_path):
    effects = by_type()
    for kind in ("toon_fire", "flame", "overlay_fire", "screen_burn"):
        export.godot(effects[kind], tmp_path / kind)
        assert list((tmp_path / kind).glob("*.gdshader"))
    links = bpy.data.node_groups["Fire Gradient"].links
    links.remove(links[0])
    with pytest.raises(fm.FireMaterialsError, match="edited by hand"):
        export.godot(effects["toon_fire"], tmp_path / "edited")


def undeclared_keys():
    fm.types()
    declared = {field.key for record in stamps.Record.__subclasses__() for field in record.fields.values()}
    blocks = list(bpy.data.user_map())
    trees = filter(None, (getattr(data, "node_tree", data if data.id_type == "NODETREE" else None) for data in blocks))
    everything = [*blocks, *(node for tree in trees for node in tree.nodes)]
    in_stamps = {key for data in everything if stamps.is_stamped(data) for key in data[stamps.KEY].to_dict()}
    beside = {key for data in everything for key, _ in data.items() if key.startswith(f"{stamps.KEY}_")}
    assert len(in_stamps) > 20
    return (in_stamps - declared) | (beside - stamps.BESIDE.keys())


def test_all_that_a_release_stored_is_declared(folder):
    assert not undeclared_keys()


def test_all_that_is_stored_now_is_declared():
    yard.build()
    for kind in fm.types():
        yard.add(kind)
    assert not undeclared_keys()


def test_a_migration_applies_on_reading_and_is_kept_by_an_edit(monkeypatch, tmp_path):
    fire = fm.add("toon_fire", "candle")
    (tmp_path / "old.toml").write_text("format = 1\nsize = 2\n")
    monkeypatch.setattr(migrations, "FORMAT", 2)
    monkeypatch.setitem(migrations.STAMP_STEPS, 1, lambda old: old | ({"preset": "wick"} if "preset" in old else {}))
    monkeypatch.setitem(migrations.DOCUMENT_STEPS, 1, lambda old: {"height": old["size"]})
    assert documents.read(tmp_path / "old.toml") == {"height": 2}
    assert (fire.preset, fire.object[stamps.KEY]["format"]) == ("wick", 1)
    stamps.Carrier(fire.object).type = "toon_fire"
    assert fire.object[stamps.KEY].to_dict() == {"format": 2, "type": "toon_fire", "preset": "wick", "states": {}}


def test_the_docs_list_all_that_is_declared():
    pages = runpy.run_path(studio.ROOT / "scripts" / "update_docs.py")["pages"]()
    assert "`radius_before_toon`" in pages[studio.ROOT / "docs" / "stored-data.md"]
    assert [page.name for page, text in pages.items() if page.read_text(encoding="utf-8") != text] == []
