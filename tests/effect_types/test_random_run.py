"""A long, seeded run of everyday steps with all the effects ends with the scene as it began."""

import random

import bpy
import pytest
import studio
import user_edits
import watching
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


_EDITS = [name for name in vars(user_edits) if name[0] != "_" and callable(getattr(user_edits, name))]
_ARGUMENTS = {
    "fire": {"target": "Crate", "height": 0.6},
    "toon_fire": {"parent": "Crate"},
    "flame": {"detail": "auto"},
    "overlay_fire": {"body_size": 0.6},
    "puddle": {"mud_map": "hollows"},
    "toon_surface": {"eevee_light": "listed"},
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_after_any_edit_the_picture_is_that_of_fresh_effects(seed, tmp_path):
    chance = random.Random(seed)
    kinds, edits = chance.sample(sorted(_ARGUMENTS), 3), chance.sample(_EDITS, 5)
    kinds.sort(key=list(_ARGUMENTS).index)

    def add_effects():
        for kind in kinds:
            # The order of a file's lamps decides Cycles' noise, so fires shine only where something lists them.
            is_dark = kind not in ("puddle", "toon_surface") and "toon_surface" not in kinds
            yard.add(kind, **_ARGUMENTS[kind] | ({"light": False} if is_dark else {}))

    yard.build()
    add_effects()
    pictures = []
    for edit in edits:
        watching.pause()
        bpy.ops.ed.undo_push()
        getattr(user_edits, edit)()
        bpy.ops.ed.undo_push()
        watching.pause()
        if (detour := chance.choice(["none", "undo", "reopen"])) == "undo":
            bpy.ops.ed.undo()
            watching.pause()
            bpy.ops.ed.redo()
            watching.pause()
        elif detour == "reopen":
            studio.reopen(tmp_path)
        with watching.off():
            pictures.append(yard.picture(6))
        bpy.context.scene.frame_set(1)
    for count, picture in enumerate(pictures, 1):
        yard.start_again()
        yard.build()
        for edit in edits[:count]:
            getattr(user_edits, edit)()
        add_effects()
        assert studio.difference(yard.picture(6), picture) < 5e-4, (kinds, edits[:count])
