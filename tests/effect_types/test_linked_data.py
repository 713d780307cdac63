"""Effects that come from another file, and effects on data that does."""

import bpy
import pytest
import studio
import yard

import fire_materials as fm
from fire_materials.scene import stamps

pytestmark = pytest.mark.slow

# A screen burn belongs to a scene, so it travels only with one.
in_objects = pytest.mark.parametrize("kind", [kind for kind in fm.types() if kind != "screen_burn"])
# Haze and glow stay behind with the scene's compositor.
PORTABLE = {"flame": {"haze": False, "glow": False}, "fire": {"glow": False}}
LIVE = {"layered_planes": "darkening", "toon_surface": "lift", "puddle": "water_level"}


def save_library(folder):
    """Saves the scene, with all but its camera in the collection Yard, and leaves only a camera and the sky."""
    scene, collection = bpy.context.scene, bpy.data.collections.new("Yard")
    scene.collection.children.link(collection)
    for item in scene.collection.objects.values():
        if item != scene.camera:
            collection.objects.link(item)
            scene.collection.objects.unlink(item)
    scene.name = "Theirs"
    path = str(folder / "library.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    yard.start_again()
    yard.build()
    bpy.data.batch_remove([*(o for o in bpy.data.objects if o.type != "CAMERA"), *bpy.data.meshes, *bpy.data.materials])
    bpy.data.batch_remove(bpy.data.lights)
    return path


def bring(path, how):
    scene = bpy.context.scene
    load = bpy.ops.wm.append if how == "append" else bpy.ops.wm.link
    load(directory=f"{path}/Collection/", filename="Yard", instance_collections=False)
    if how == "override":
        [linked] = scene.collection.children
        linked.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
        scene.collection.children.unlink(linked)


def library_with(kind, folder):
    """The file's path, and its picture."""
    yard.build()
    yard.add(kind, **PORTABLE.get(kind, {}))
    picture = yard.picture(5)
    return save_library(folder), picture


@in_objects
@pytest.mark.parametrize("how", ["link", "override"])
def test_a_linked_effect_looks_the_same_and_no_edit_is_lost_in_silence(kind, how, tmp_path):
    path, theirs = library_with(kind, tmp_path)
    bring(path, how)
    cycles = bpy.context.scene.cycles
    cycles.transparent_max_bounces, cycles.min_transparent_bounces = (
        1024,
        {"layered_planes": 256, "fire": 12}.get(kind, 0),
    )
    assert studio.difference(yard.picture(5), theirs) < 1e-4
    [effect] = fm.effects()
    edits = [lambda: effect.apply_preset(fm.presets(kind)[-1]), effect.make_unique]
    for name, control in effect.built.controls.declared.items():
        if control.kind == "number" and effect.built.shows(control):
            edits.append(lambda name=name, control=control: effect.update(**{name: control.low}))
        elif control.kind == "switch":
            edits.append(lambda name=name: effect.update(**{name: not effect[name]}))
    for edit in edits:
        before = effect.values()
        try:
            edit()
        except fm.FireMaterialsError as error:
            assert "Make it local" in str(error)
            assert effect.values() == before
    values = effect.values()
    with pytest.raises(fm.FireMaterialsError, match="Make it local"):
        effect.remove()
    studio.reopen(tmp_path)
    assert fm.effects()[0].values() == values


@pytest.mark.parametrize("kind", fm.types())
def test_a_local_effect_comes_and_goes_beside_a_linked_one(kind, tmp_path):
    path, theirs = library_with(kind, tmp_path)
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.scenes = ["Theirs"]
    bpy.data.objects.remove(bpy.context.scene.camera)
    yard.build()
    before = yard.state()
    effect = yard.add(kind, **PORTABLE.get(kind, {}))
    assert studio.difference(yard.picture(5), theirs) < 1e-4
    effect.remove()
    assert yard.state() == before
    [linked] = fm.effects(bpy.data.scenes["Theirs"])
    with pytest.raises(fm.FireMaterialsError, match="linked"):
        linked.remove()


BOTH, OVERRIDES = ("link", "override"), ("override",)
ON_TARGETS = [
    ("toon_fire", {"target": "Crate"}, BOTH),
    ("fire", {"target": "Crate"}, BOTH),
    ("flame", {"target": "Crate", "spread": "skin"}, BOTH),
    ("overlay_fire", {"char": False, "spreading": True}, BOTH),
    ("overlay_fire", {"char": True}, OVERRIDES),
    ("puddle", {}, OVERRIDES),
    ("puddle", {"displace": True, "detail": "low", "ground": "mud"}, OVERRIDES),
    ("layered_planes", {"target": "Crate"}, ()),
    ("layered_planes", {"target": "Crate", "bake": "slices", "resolution": "128"}, OVERRIDES),
    ("toon_surface", {}, OVERRIDES),
]


@pytest.mark.parametrize(("kind", "arguments", "works_on"), ON_TARGETS, ids=str)
@pytest.mark.parametrize("how", ["link", "override"])
def test_on_a_linked_or_overridden_object(kind, arguments, works_on, how, tmp_path):
    yard.build()
    effect = yard.add(kind, **arguments)
    local = yard.picture()
    effect.remove()
    bring(save_library(tmp_path), how)
    studio.reopen(tmp_path)
    before, plain = yard.state(), yard.picture()
    if how not in works_on:
        with pytest.raises(fm.FireMaterialsError, match="Make it local"):
            yard.add(kind, **arguments)
        assert yard.state() == before
        return
    yard.add(kind, **arguments)
    assert studio.difference(yard.picture(), local) < 1e-4
    studio.reopen(tmp_path)
    assert studio.difference(yard.picture(), local) < 1e-4
    [effect] = fm.effects()
    effect.remove()
    assert yard.state() == before
    studio.reopen(tmp_path)
    assert yard.state() == before
    assert studio.difference(yard.picture(), plain) == 0


@in_objects
def test_appended_twice_then_edited_and_removed(kind, tmp_path):
    path, _ = library_with(kind, tmp_path)
    bring(path, "append")
    bring(path, "append")
    first, second = fm.effects()
    name, before = LIVE.get(kind, "amount"), second.values()
    first[name] = 0.125
    first.apply_preset(fm.presets(kind)[-1])
    assert second.values() == before != first.values()
    first.remove()
    second.remove()
    left = {kind: names for kind, names in studio.inventory().items() if names}
    assert left == {
        "objects": ["Camera", "Crate", "Crate.001", "Ground", "Ground.001", "Sun", "Sun.001"],
        "meshes": ["Crate", "Crate.001", "Plane", "Plane.001"],
        "materials": ["Test", "Test.001", "Test.002", "Test.003"],
        "lights": ["Sun", "Sun.001"],
        "collections": ["Yard", "Yard.001"],
    }


@pytest.mark.parametrize(("kind", "size"), [("toon_fire", "height"), ("layered_planes", "length")])
def test_an_override_keeps_a_new_size_and_its_keyframes(kind, size, tmp_path):
    bring(library_with(kind, tmp_path)[0], "override")
    [effect] = fm.effects()
    effect[size] = 2
    effect.keyframe("width", 1, 0.5)
    effect.keyframe("width", 9, 0.25)
    studio.reopen(tmp_path)
    bpy.context.scene.frame_set(1)
    assert (fm.effects()[0][size], fm.effects()[0]["width"]) == (2, 0.5)


def test_a_local_fire_with_a_linked_material_refuses_to_change_that(tmp_path):
    bring(library_with("toon_fire", tmp_path)[0], "link")
    [fire] = fm.effects()
    bpy.context.scene.collection.objects.link(fire.object.copy())
    [own] = set(fm.effects()) - {fire}
    for change in ({"speed": 2}, {"pixel_art": True}, {"colors": ["#ff0000"]}):
        with pytest.raises(fm.FireMaterialsError, match="linked"):
            own.update(**change)
    assert own.values() == fire.values()
    own.make_unique()
    own["speed"] = 2
    assert own["speed"] == 2 != fire["speed"]


@pytest.mark.parametrize("kind", yard.TARGETS)
def test_an_overridden_material_in_an_overridden_slot_comes_back(kind, tmp_path):
    yard.build()
    bring(save_library(tmp_path), "override")
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True, create_liboverrides=True) as (_, wanted):
        wanted.materials = ["Test"]
    [override] = [material for material in bpy.data.materials if material.override_library]
    for name in ("Ground", "Crate"):
        slot = bpy.data.objects[name].material_slots[0]
        slot.link = "OBJECT"
        slot.material = override
    studio.reopen(tmp_path)
    before = yard.state()
    yard.add(kind)
    picture = yard.picture()
    studio.reopen(tmp_path)
    assert studio.difference(yard.picture(), picture) < 1e-6
    fm.effects()[0].remove()
    assert yard.state() == before


@pytest.mark.parametrize("kind", fm.types())
def test_a_linked_scene_is_refused(kind, tmp_path):
    yard.build()
    path = save_library(tmp_path)
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.scenes = ["Theirs"]
    bpy.context.window.scene = wanted.scenes[0]
    before = yard.state()
    with pytest.raises(fm.FireMaterialsError, match="linked"):
        yard.add(kind)
    assert yard.state() == before


@pytest.mark.parametrize("kind", fm.types())
def test_its_scene_appended_twice(kind, tmp_path):
    theirs = yard.build_knowing(kind)
    plain = yard.picture()
    yard.add(kind)
    path = save_library(tmp_path)
    for _ in range(2):
        bpy.ops.wm.append(directory=f"{path}/Scene/", filename="Theirs")
    for name in ("Theirs", "Theirs.001"):
        bpy.context.window.scene = bpy.data.scenes[name]
        assert studio.difference(yard.picture(), theirs) < 1e-4
        [effect] = fm.effects()
        effect.apply_preset(fm.presets(kind)[-1])
        effect.remove()
        assert studio.difference(yard.picture(), plain) < 1e-6
    assert not stamped()


@in_objects
def test_its_object_alone_appended_twice(kind, tmp_path):
    yard.build()
    name = yard.add(kind).object.name
    path = save_library(tmp_path)
    for _ in range(2):
        bpy.ops.wm.append(directory=f"{path}/Object/", filename=name)
    first, second = fm.effects()
    first.apply_preset(fm.presets(kind)[-1])
    first.remove()
    second.remove()
    assert not stamped()


def stamped():
    return [data.name for data in bpy.data.user_map() if stamps.KEY in data]
