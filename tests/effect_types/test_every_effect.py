"""What holds for every effect type, each on its own preview stage."""

import itertools
import re

import bpy
import pytest
import recording_layout
import studio

import fire_materials as fm
from fire_materials.core import registry
from fire_materials.core.contract import EffectType
from fire_materials.scene import migrations, stamps
from fire_materials.scene.stage import Stage
from fire_materials.ui import panels

pytestmark = pytest.mark.parametrize("kind", fm.types())


def staged(kind):
    arguments = {}
    registry.named(kind).dress_stage(Stage(bpy.context.scene), arguments)
    return arguments


def mine(kind):
    [effect] = [effect for effect in fm.effects() if effect.type == kind]
    return effect


def test_presets_apply_and_have_thumbnails(kind):
    effect = fm.add(kind, **staged(kind))
    for name in fm.presets(kind):
        effect.apply_preset(name)
        preset = effect.built.presets().load(name)
        assert preset.description
        assert {key: effect[key] for key in preset.values} == preset.values
        assert effect.built.presets().path(name).with_suffix(".png").is_file()


def test_reopens_whole_and_remove_then_leaves_nothing(kind, tmp_path):
    arguments = staged(kind)
    before = studio.inventory()
    effect = fm.add(kind, **arguments)
    values = effect.values()
    assert values.keys() >= {
        name for name, control in effect.built.controls.declared.items() if effect.built.shows(control)
    }
    studio.reopen(tmp_path)
    assert mine(kind).values() == values
    mine(kind).remove()
    assert studio.inventory() == before
    assert stamps.KEY not in bpy.context.scene
    assert bpy.context.scene.cycles.transparent_max_bounces == 8


def test_a_failure_at_the_last_step_changes_nothing(kind, monkeypatch):
    arguments = staged(kind)
    before = studio.inventory()
    monkeypatch.setattr(EffectType, "remember_preset", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        fm.add(kind, **arguments)
    assert studio.inventory() == before
    assert not fm.effects()
    assert stamps.KEY not in bpy.context.scene


def test_panel_draws_every_control_that_applies(kind, addon):
    effect = fm.add(kind, **staged(kind))
    if effect.object:
        studio.select(effect.object)
    texts = recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    assert {c.label for c in effect.built.controls.declared.values() if effect.built.shows(c)} <= set(texts)


def test_controls_have_tooltips_and_the_docs_list_them(kind):
    page = (studio.ROOT / "docs" / f"{kind.replace('_', '-')}.md").read_text(encoding="utf-8")
    for control in fm.describe(kind)["controls"]:
        assert len(control["description"]) > 10
        assert re.search(rf"\| `{control['name']}` \|.*{re.escape(control['description'])}", page), control["name"]


def test_generated_trees_are_small_and_run_left_to_right(kind):
    fm.add(kind, **staged(kind))
    for tree in bpy.data.node_groups:
        assert stamps.Stamp(tree).format == migrations.FORMAT
        nodes = [node for node in tree.nodes if node.type != "FRAME"]
        assert len(nodes) <= 110, tree.name
        assert all(link.from_node.location_absolute.x < link.to_node.location_absolute.x for link in tree.links)
        for a, b in itertools.combinations(nodes, 2):
            gap = a.location_absolute - b.location_absolute
            assert abs(gap.x) >= 140 or abs(gap.y) >= 60, tree.name
