"""What each released format stored opens whole."""

import json

import bpy
import pytest
import studio

import fire_materials as fm
from fire_materials import export
from fire_materials.scene import stamps

FIXTURES = studio.ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("version", range(1, stamps.FORMAT + 1))
def test_a_saved_file_keeps_its_values_and_picture_and_can_be_edited_and_emptied(version):
    folder = FIXTURES / f"format-{version}"
    bpy.ops.wm.open_mainfile(filepath=str(folder / "every-effect.blend"), use_scripts=False)
    found = {effect.type: effect.values() for effect in fm.effects()}
    stored = json.loads((folder / "expected.json").read_text())["values"]
    found = json.loads(json.dumps(found, default=lambda data: data.name))
    assert {kind: {name: found[kind][name] for name in values} for kind, values in stored.items()} == stored
    picture = studio.render(7, size=(96, 64), samples=8, transparent=False, view="Standard")
    assert studio.difference(picture, studio.read(folder / "expected.png")) < 0.012
    for effect in fm.effects():
        effect.apply_preset(fm.presets(effect.type)[0])
    for effect in fm.effects():
        effect.remove()
    assert sorted(item.name for item in bpy.data.objects) == ["Camera", "Cube", "Plane", "Sun"]
    assert not [tree.name for tree in bpy.data.node_groups if stamps.field(tree, "part")]


def test_a_saved_fire_and_toon_surface_look_the_same_once_their_groups_are_rebuilt():
    folder = FIXTURES / "format-1"
    bpy.ops.wm.open_mainfile(filepath=str(folder / "every-effect.blend"), use_scripts=False)
    effects = {effect.type: effect for effect in fm.effects()}
    for kind in ("toon_fire", "flame"):
        effects[kind]["smoke"] = True
        effects[kind]["smoke"] = False
    assert effects["toon_surface"].status()
    effects["toon_surface"].read_lights()
    assert not effects["toon_surface"].status()
    picture = studio.render(7, size=(96, 64), samples=8, transparent=False, view="Standard")
    assert studio.difference(picture, studio.read(folder / "expected.png")) < 0.012


def test_saved_effects_can_be_exported_unless_they_were_rewired(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-1" / "every-effect.blend"), use_scripts=False)
    effects = {effect.type: effect for effect in fm.effects()}
    for kind in ("toon_fire", "flame", "overlay_fire", "screen_burn"):
        export.godot(effects[kind], tmp_path / kind)
        assert list((tmp_path / kind).glob("*.gdshader"))
    links = bpy.data.node_groups["Fire Gradient"].links
    links.remove(links[0])
    with pytest.raises(fm.FireMaterialsError, match="edited by hand"):
        export.godot(effects["toon_fire"], tmp_path / "edited")
