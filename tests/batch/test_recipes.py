"""What a recipe can say, what is refused, and writing a scene out as one."""

import json
import shutil

import bpy
import numpy as np
import pytest
import studio
from hypothesis import given, settings
from hypothesis import strategies as st

import fire_materials as fm
from fire_materials.batch import files, recipes
from fire_materials.batch.cli import main
from fire_materials.core import keyframes
from fire_materials.elements.fires.material import FireMaterial


@pytest.fixture
def load(tmp_path):
    def call(text):
        (tmp_path / "recipe.toml").write_text(text, encoding="utf-8")
        return recipes.load(tmp_path / "recipe.toml")

    return call


FIRE = '[[effect]]\ntype = "toon_fire"\n'


def test_lists_combine_and_ranges_are_seeded(load):
    text = FIRE + 'name = "F"\nvariations = 2\n[effect.vary]\npreset = ["torch", "candle"]\n'
    text += "width = {from = 1, to = 2, steps = 3}\nspeed = {from = 3, to = 1}\n"
    entries = load(text)
    assert [entry.name for entry in entries] == [f"F {n:02}" for n in range(1, 13)]
    combinations = [(preset, width) for preset in ("torch", "candle") for width in (1, 1.5, 2)]
    assert [(r.preset, r.values["width"]) for _, r in entries[::2]] == combinations

    def speeds(text):
        return [request.values["speed"] for _, request in load(text)]

    assert len(set(speeds(text))) == 12 and all(1 <= speed <= 3 for speed in speeds(text))
    assert speeds(text) == speeds(text + "flicker = {from = 0, to = 1}")
    assert speeds(text) != speeds(text.replace("variations", "variation_seed = 1\nvariations"))


def test_ranges_of_whole_numbers_colours_and_places(load):
    entries = load(
        FIRE + "variations = 60\n[effect.vary]\nseed = {from = 1, to = 3}\nscale = {from = 1, to = 2}\n"
        "ember_color = {from = '#000000', to = '#ffffff'}\nlocation = {from = [0, 0, 0], to = [1, 1, 0]}"
    )
    assert {request.values["seed"] for _, request in entries} == {1, 2, 3}
    request = entries[0].request
    assert len(set(request.values["ember_color"][:3])) == len(set(request.arguments["scale"])) == 1
    assert len(set(request.arguments["location"])) == 3


@pytest.mark.parametrize("kind", ["toon_fire", "flame"])
def test_bare_materials_are_saved_with_their_own_values(load, tmp_path, kind):
    recipes.build(
        load(
            f'[[material]]\ntype = "{kind}"\nname = "M"\nkeyframes.amount = [[1, 0], [11, 1, "linear"]]\n'
            "[material.vary]\nseed = [7, 99999]\ncolors = [['#ff0000', '#00ff00', '#0000ff'], ['#000000', '#ffffff']]"
        )
    )
    studio.reopen(tmp_path)
    declared = fm.api.registry.named(kind).controls.declared
    held = [FireMaterial(material) for material in bpy.data.materials]
    found = [(m.data.name, m.slot(declared["seed"]).read(), m.slot(declared["colors"]).read()["stops"]) for m in held]
    assert [(name, seed, len(stops)) for name, seed, stops in found] == [
        ("M 1", 7, 3), ("M 2", 99999, 3), ("M 3", 7, 2), ("M 4", 99999, 2),
    ]  # fmt: skip
    assert [color for _, color in found[0][2]] == [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)]
    assert keyframes.read(held[3].slot(declared["amount"])) == [(1, 0, "bezier"), (11, 1, "linear")]
    assert not bpy.data.objects


def test_keyframes_animate_controls_ramps_and_places(load, scene):
    [fire] = recipes.build(
        load(
            FIRE + "[effect.keyframes]\namount = [[1, 0, 'Linear'], [11, 1]]\nheight = {1 = 1, 5 = 2}\n"
            "location = [[1, [0, 0, 0]], [11, [2, 0, 0]]]\nscale = [[1, 0], [3, 1]]\n"
            "colors = [[1, ['#000000', '#000000']], [11, ['#ffffff', '#ffffff']]]"
        )
    )
    assert (fire["amount"], fire["height"]) == (0, 1)
    scene.frame_set(3)
    assert fire["amount"] == pytest.approx(0.2)
    scene.frame_set(6)
    assert (fire["height"], fire.object.location.x) == pytest.approx((2, 1))
    assert fire["colors"]["stops"][0][1][0] == pytest.approx(0.5)


def test_every_fault_is_reported_at_once(load):
    with pytest.raises(fm.FireMaterialsError) as error:
        load(FIRE + 'name = "A"\nsped = 1\nlocation = [1]\n' + FIRE + 'preset = "tourch"\n[[material]]\ntype = "flam"')
    lines = sorted(line.partition("recipe.toml: ")[2] for line in str(error.value).splitlines())
    assert lines == [
        "effect 1 ('A'): Unknown toon_fire control 'sped'. Did you mean 'speed'?",
        "effect 1 ('A'): location must be three numbers, not [1].",
        "effect 2: Unknown toon_fire preset 'tourch'. Did you mean 'torch'?",
        "material 1: Unknown effect type 'flam'. Did you mean 'flame'?",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIRE + "variatons = 3", "Did you mean 'variations'"),
        (FIRE + "variations = 20001", "from 1 to 20,000"),
        (FIRE + "variations = 20000\nvary.seed = [1, 2]", "at most 20,000"),
        (FIRE + "vary.speed = [1, 99]", "vary: speed must be a number from 0 to 20"),
        (FIRE + "vary.speed = {from = 1, too = 2}", "Did you mean 'to'"),
        (FIRE + "vary.light = {from = false, to = true}", "no values in between"),
        (FIRE + "speed = 1\nvary.speed = [2]", "both set and varied"),
        (FIRE + "keyframes.light = [[1, true]]", "light takes no keyframes"),
        (FIRE + "keyframes.amont = [[1, 1]]", "Did you mean 'amount'"),
        (FIRE + "keyframes.amount = [[1, 1], [1, 0]]", "two keys on one frame"),
        (FIRE + "parent = 3", "parent must be a line of text"),
        ('[[material]]\ntype = "flame"\nlocation = [0, 0, 0]', "takes no location"),
        ('[[material]]\ntype = "flame"\nvary.height = [1, 2]', "height belongs to the fire's object"),
        ('[[material]]\ntype = "puddle"', "no bare material"),
        (FIRE + f"variations = 20000\nkeyframes.amount = {[[n, 1] for n in range(11)]}", "at most 200,000 keys"),
    ],
)
def test_refusals(load, text, message):
    with pytest.raises(fm.FireMaterialsError, match=message):
        load(text)


def test_json_may_not_repeat_a_key(tmp_path):
    (tmp_path / "r.json").write_text('{"effect": {"type": "flame", "speed": 1, "speed": 2}}')
    with pytest.raises(fm.FireMaterialsError, match="'speed' is given twice"):
        recipes.load(tmp_path / "r.json")


def test_names_are_checked_before_anything_is_added(load):
    steps = []
    with pytest.raises(fm.FireMaterialsError, match=r"effect 2: Unknown parent 'Frist'\. Did you mean 'First'"):
        recipes.build(load(FIRE + 'name = "First"\n' + FIRE + 'parent = "Frist"'), lambda: steps.append(1))
    with pytest.raises(fm.FireMaterialsError, match="either of two objects"):
        recipes.build(load((FIRE + 'name = "Twin"\n') * 2 + FIRE + 'parent = "Twin"'), lambda: steps.append(1))
    with pytest.raises(fm.FireMaterialsError, match="effect 2: toon_surface needs a target"):
        recipes.build(load(FIRE + "[[effect]]\ntype = 'toon_surface'"), lambda: steps.append(1))
    assert not steps


def test_a_late_failure_takes_back_the_whole_recipe(load):
    studio.link("Nothing")
    before = studio.inventory()
    with pytest.raises(fm.FireMaterialsError, match="effect 2"):
        recipes.build(load(FIRE + "keyframes.amount = [[1, 0]]\n[[effect]]\ntype = 'overlay_fire'\ntarget = 'Nothing'"))
    assert studio.inventory() == before and not bpy.data.actions


@pytest.mark.parametrize("path", sorted((studio.ROOT / "examples").glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_load(path):
    assert recipes.load(path)


_WORDS = ["from", "to", "steps", "stops", "torch", "#ff8000", "linear", "", "..", "a\0b", "\ud800", "x" * 5000]
_ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats() | st.just(10**400) | st.sampled_from(_WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_WORDS), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def _documents(draw):
    described = fm.describe(draw(st.sampled_from(fm.types())))
    keys = st.sampled_from([c["name"] for c in described["controls"]]) | st.sampled_from(
        [*described["arguments"], "preset", "variations", "variation_seed", "vary", "keyframes"]
    )
    key, value, other = draw(keys), draw(_ANYTHING), draw(_ANYTHING)
    shapes = [
        {key: value},
        {"vary": {key: [value]}},
        {"vary": {key: {"from": value, "to": other}}},
        {"keyframes": {key: [[1, value]]}},
        {"keyframes": {key: [[other, value]]}},
        {"keyframes": {key: value}},
    ]
    section = draw(st.sampled_from(["effect", "effect", "material"]))
    return {section: [{"type": described["type"], **draw(st.sampled_from(shapes))}]}


@settings(max_examples=120)
@given(document=_documents())
def test_any_recipe_gives_a_whole_file_or_a_message(tmp_path, document):
    folder = tmp_path / "case"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "r.json").write_text(json.dumps(document))
    code = main(["build", str(folder / "r.json"), "-o", str(folder / "out.blend"), "-q"])
    assert (code, sorted(path.name for path in folder.iterdir())) in ((0, ["out.blend", "r.json"]), (1, ["r.json"]))


@given(place=st.integers(0, 300), noise=st.binary(max_size=4), cut=st.integers(0, 8))
def test_a_damaged_file_loads_or_is_named(tmp_path, place, noise, cut):
    text = (studio.ROOT / "examples" / "variations.toml").read_bytes().partition(b"format")[2]
    (tmp_path / "r.toml").write_bytes(b"format" + text[:place] + noise + text[place + cut :])
    try:
        assert recipes.load(tmp_path / "r.toml")
    except fm.FireMaterialsError as error:
        assert "r.toml" in str(error)


def _set():
    for name, x in (("Barrel", 0), ("Wall", 3), ("Road", 6), ("Grate", 9), ("Hearth", 12)):
        studio.plane(1, studio.principled(), location=(x, 0, 0)).name = name


def _state():
    bpy.context.scene.frame_set(6)
    state = {}
    for effect in fm.effects():
        values = {
            name: round(float(np.mean(value.pixels[:])), 3) if isinstance(value, bpy.types.Image) else value
            for name, value in effect.values().items()
        }
        item = effect.object
        place = item and (item.name, np.round(item.matrix_world, 4).tolist(), item.users_collection[0].name)
        state[effect.type, effect.name] = (values, place)
    return state


@pytest.mark.parametrize("name", ["scene.toml", "scene.json"])
def test_the_panel_writes_a_recipe_that_rebuilds_the_scene(addon, scene, tmp_path, name):
    _set()
    child = fm.add("toon_fire", "spirit", name='A "child"', mask=studio.image(np.full((4, 4), 0.25)), speed=3)
    parent = fm.add(
        "flame", "candle", name="Zed", location=(1, 2, 3), rotation=(0, 0, 1), colors=["#102030", "#ff0000"]
    )
    bpy.context.view_layer.update()
    child.object.parent, child.object.matrix_parent_inverse = parent.object, parent.object.matrix_world.inverted()
    child.keyframe("amount", 1, 0)
    child.keyframe("amount", 21, 1)
    parent.keyframe("wind", 1, (0, 0))
    parent.keyframe("wind", 11, (1, 0.5))
    fm.add("overlay_fire", target="Barrel", char=True)
    fm.add("screen_burn", "magic").animate(1, 11)
    if name.endswith(".toml"):
        fm.add("toon_fire", target="Hearth", count=3)
        fm.add("puddle", target="Road", water_level=0.7, ground="own")
        fm.add("layered_planes", "honeycomb", target="Grate")
        fm.add("layered_planes", location=(0, 5, 0), layers=5)
        fm.add("toon_surface", target="Wall", outline=False)
    before = _state()
    assert addon.write_recipe(filepath=str(tmp_path / name)) == {"FINISHED"}
    files.start_empty()
    _set()
    recipes.build(recipes.load(tmp_path / name))
    assert _state() == before


def test_a_written_recipe_bakes_in_place_and_keeps_unsaved_painting(addon, tmp_path):
    bpy.ops.mesh.primitive_cube_add(location=(0, 9, 0))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "before.blend"))
    fm.add("layered_planes", target="Cube", bake="slices", layers=2, resolution="256")
    painting = bpy.data.images.new("Painting", 4, 4)
    painting.pixels[:] = [1.0] * 64
    fm.add("toon_fire", mask=painting)
    addon.write_recipe(filepath=str(tmp_path / "scene.toml"))
    assert painting.is_dirty
    files.open_blend(tmp_path / "before.blend")
    fire, stack = recipes.build(recipes.load(tmp_path / "scene.toml"))
    assert bpy.data.objects["Cube"].hide_render and stack.object.location.y == pytest.approx(9)
    assert set(fire["mask"].pixels) == {1}
