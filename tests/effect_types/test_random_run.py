"""A long, seeded run of everyday steps with all the effects ends with the scene as it began."""

import random

import bpy
import pytest
import studio
import yard

import fire_materials as fm


class Steps:
    """Each takes one of the scene's effects."""

    def __init__(self, chance, folder):
        self.chance, self.folder = chance, folder

    def edit(self, effect):
        controls = [
            c
            for c in effect.built.controls.declared.values()
            if effect.built.shows(c) and c.kind in ("switch", "number")
        ]
        control = self.chance.choice(controls)
        is_switch = control.kind == "switch"
        effect[control.name] = not effect[control.name] if is_switch else max(control.low, effect[control.name] * 0.9)

    def restyle(self, effect):
        effect.apply_preset(self.chance.choice(fm.presets(effect.type)))

    def keyframe(self, effect):
        controls = [c for c in effect.built.controls.declared.values() if effect.built.shows(c) and c.takes_keyframes]
        effect.keyframe(self.chance.choice(controls).name, self.chance.randint(1, 50))

    def duplicate(self, effect):
        """Shift-D on whatever shows it. A copy of the user's own object is marked, to be deleted at the end."""
        if effect.object is not None:
            original = effect.object
            original.hide_select, was_locked = False, original.hide_select
            studio.select(original)
            bpy.ops.object.duplicate(linked=self.chance.random() < 0.5)
            original.hide_select = was_locked
            bpy.context.object["copy"] = True

    def make_unique(self, effect):
        effect.make_unique()

    def undo(self, effect):
        bpy.ops.ed.undo_push()
        before = yard.state()
        self.chance.choice([self.restyle, self.remove])(effect)
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
        assert yard.state() == before

    def reopen(self, _):
        before = {(effect.type, effect.name) for effect in fm.effects()}
        studio.reopen(self.folder)
        assert {(effect.type, effect.name) for effect in fm.effects()} == before

    def switch_the_add_on_off_and_on(self, effect):
        before = effect.values()
        fm.unregister()
        fm.register()
        assert effect.values() == before

    def remove(self, effect):
        effect.remove()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_it_ends_where_it_began(seed, addon, tmp_path):
    chance = random.Random(seed)
    yard.build()
    before, plain = yard.state(), yard.picture()
    steps = Steps(chance, tmp_path)
    names = [name for name in vars(Steps) if not name.startswith("_")]
    plan = [(kind, name) for kind in fm.types() for name in names]
    chance.shuffle(plan)
    for kind, name in plan:
        present = [effect for effect in fm.effects() if effect.type == kind] or [yard.add(kind)]
        getattr(steps, name)(chance.choice(present))
    while effects := fm.effects():
        chance.choice(effects).remove()
    copies = [item for item in bpy.data.objects if "copy" in item]
    bpy.data.batch_remove(
        [*copies, *({item.data for item in copies} - {o.data for o in bpy.data.objects if o not in copies})]
    )
    assert yard.state() == before
    assert studio.difference(yard.picture(), plain) < 1e-6
