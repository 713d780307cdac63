"""A call that fails changes nothing, whichever of its steps it fails at."""

import bpy
import pytest
import snapshot
import studio
import yard

import fire_materials as fm
from fire_materials.core import registry
from fire_materials.core.effect import Effect
from fire_materials.scene import parts, transaction

pytestmark = pytest.mark.slow

# Between them, the two sets of an effect turn each of its options both ways.
OPTIONS = {
    "fire": [{"detail": "auto", "bed": "ring", "smoke": True, "embers": False, "light": False}, {"light": True}],
    "toon_fire": [{"embers": False, "smoke": True, "pixel_art": True, "light": False}, {"embers": True, "light": True}],
    "flame": [{"detail": "auto", "haze": False, "embers": True}, {"detail": "hero", "haze": True, "glow": False}],
    "overlay_fire": [{"char": False, "spreading": True, "embers": True}, {"char": True, "spreading": False}],
    "screen_burn": [{"start": "point", "layers": False}, {"even_pace": False, "layers": True}],
    "puddle": [
        {"ground": "mud", "mud_map": "hollows", "light_probe": False},
        {"ground": "own", "mud_map": "noise", "displace": True, "detail": "low", "light_probe": True},
        {"displace": False},
    ],
    "layered_planes": [{"pattern": "chain"}],
    "toon_surface": [{"outline": False, "hard_firelight": False}, {"outline": True, "hard_firelight": True}],
}
ACTIONS = [(kind, name) for kind in fm.types() for name in (registry.named(kind).handle or Effect).actions]


class Failure(Exception):
    pass


@pytest.fixture
def fail_each_step(monkeypatch):
    """Makes a call fail after its first recorded step, then after its second, and so on until it gets through."""
    left = [0]

    def step():
        left[0] -= 1
        if left[0] == 0:
            raise Failure

    class Steps(list):
        def append(self, undo):
            super().append(undo)
            step()

    class Journal(transaction._Journal):
        def __init__(self):
            super().__init__(Steps())

        def wait(self, *arguments):
            super().wait(*arguments)
            step()

    def finish(journal, finish=transaction._finish):
        left[0] = 0
        finish(journal)

    monkeypatch.setattr(transaction, "_Journal", Journal)
    monkeypatch.setattr(transaction, "_finish", finish)

    def run(call):
        before = snapshot.take()
        number = 0
        while True:
            left[0] = number = number + 1
            try:
                result = call()
            except Failure as failure:
                assert not getattr(failure, "__notes__", None), f"at step {number}"
                assert not snapshot.differences(before, snapshot.take()), f"at step {number}"
            else:
                left[0] = 0
                assert number > 1
                return result

    yard.build()
    bpy.context.scene.frame_end = 4
    return run


@pytest.mark.parametrize("kind", fm.types())
def test_adding(kind, fail_each_step):
    if kind != "toon_fire":
        # Making shared groups is the same for every type, and takes most of the time.
        first = yard.add(kind)
        for data in (*bpy.data.node_groups, *bpy.data.images):
            data.use_fake_user = parts.Part(data).key is not None
        first.remove()
    keyed = next(control for control in fm.describe(kind)["controls"] if control["keyframes"])
    fail_each_step(lambda: yard.add(kind, keyframes={keyed["name"]: [[1, keyed["default"]]]}))
    assert [effect.type for effect in fm.effects()] == [kind]


@pytest.mark.parametrize("kind", fm.types())
def test_changing_options_keying_and_removing(kind, fail_each_step):
    fm.add("toon_fire", name="Neighbour")
    effect = yard.add(kind)
    keyed = next(control["name"] for control in fm.describe(kind)["controls"] if control["keyframes"])
    for frame in (1, 3):
        fail_each_step(lambda frame=frame: effect.keyframe(keyed, frame))
    for options in OPTIONS[kind]:
        fail_each_step(lambda options=options: effect.update(**options))
        assert {name: effect[name] for name in options} == options
    fail_each_step(lambda: effect.apply_preset(fm.presets(kind)[1]))
    fail_each_step(effect.remove)
    assert [effect.name for effect in fm.effects()] == ["Neighbour"]


@pytest.mark.parametrize(("kind", "action"), ACTIONS)
def test_each_button(kind, action, fail_each_step):
    effect = yard.add(kind, **{"flame": {"detail": "auto"}, "fire": {"target": "Crate"}}.get(kind, {}))
    studio.select(studio.plane(1, studio.principled(), location=(2, 0, 0)))
    if action == "exclude_selected":
        effect.include_selected()
    if action == "stop_painting":
        effect.paint()
        bpy.ops.object.mode_set(mode="OBJECT")
    fail_each_step(getattr(effect, action))


@pytest.mark.parametrize("kind", ["flame", "overlay_fire"])
def test_making_a_duplicate_unique(kind, fail_each_step):
    original = yard.add(kind, embers=True)
    original.keyframe("amount")
    bpy.context.scene.collection.objects.link(original.object.copy())
    fail_each_step(original.make_unique)
    assert not original.built.sharers()


def test_a_second_toon_surface(fail_each_step):
    yard.add("toon_surface")
    fail_each_step(lambda: fm.add("toon_surface", target="Ground"))


def test_a_bake(fail_each_step):
    model = studio.link("Model", bpy.data.objects["Crate"].data)
    stack = fail_each_step(lambda: fm.add("layered_planes", target=model, bake="slices", layers=2, resolution="128"))
    fail_each_step(stack.remove)


def test_recording_a_path_and_choosing_obstacles(fail_each_step):
    keyframes = {"location": [[1, (0, 0, 0)], [9, (2, 0, 0)]], "amount": [[1, 0], [4, 1]]}
    bpy.context.scene.frame_end = 10
    fire = yard.add("fire", jet=True, keyframes=keyframes)
    for _ in range(2):
        fail_each_step(fire.bake_trail)
    for obstacles in ("Crate", "Ground", None):
        fail_each_step(lambda obstacles=obstacles: fire.update(obstacles=obstacles))
    assert fire["obstacles"] == ()
