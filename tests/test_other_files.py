"""Every effect in the kinds of file that other people make."""

import random

import bpy
import pytest
import studio

import fire_materials as fm
from fire_materials.scene import stamps

every_type = pytest.mark.parametrize("kind", fm.types())
NEEDS_TARGET = ("overlay_fire", "puddle", "toon_surface")


def subject(name="Subject"):
    made = studio.plane(2, studio.principled(base_color=(0.3, 0.2, 0.1, 1)))
    made.name = name
    return made


def add(kind, target=None, **more):
    if kind in NEEDS_TARGET:
        more["target"] = target or bpy.data.objects["Subject"]
    return fm.add(kind, **more)


def picture():
    bpy.context.scene.render.compositor_device = "CPU"
    return studio.render(size=32, transparent=False)


@pytest.fixture
def stage():
    subject()
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(0.6, 0.3, 0))
    studio.sky((0.2, 0.25, 0.3))
    studio.camera((0, 0, 0.3), span=2.5, elevation=35, ortho=False)


@every_type
def test_awkward_names_and_renamed_nodes(kind, stage, tmp_path):
    name = 'Ü "q"/\\[0].' + "é" * 200
    target = bpy.data.objects["Subject"]
    target.name = target.active_material.name = name
    before = studio.inventory()
    effect = add(kind, target, **({"name": name} if "name" in fm.describe(kind)["arguments"] else {}))
    values, first = effect.values(), picture()
    for material in bpy.data.materials:
        for index, node in enumerate(material.node_tree.nodes):
            node.name = f'"{index}"'
    for tree in bpy.data.node_groups:
        tree.name = "Renamed"
    studio.reopen(tmp_path)
    [effect] = fm.effects()
    assert effect.values() == values
    assert studio.difference(picture(), first) < 1e-4
    effect.remove()
    assert studio.inventory() == before


@every_type
def test_in_edit_mode_with_the_active_collection_excluded(kind, stage, scene):
    hidden = bpy.data.collections.new("Hidden")
    scene.collection.children.link(hidden)
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children[0]
    layer.layer_collection.children[0].exclude = True
    plain = picture()
    studio.select(bpy.data.objects["Subject"])
    bpy.ops.object.mode_set(mode="EDIT")
    add(kind)
    assert bpy.context.mode == "EDIT_MESH"
    bpy.ops.object.mode_set(mode="OBJECT")
    assert studio.difference(picture(), plain) > 1e-3


@every_type
def test_another_scene_is_left_alone(kind, stage, scene):
    other = bpy.data.scenes.new("Other")
    add(kind)
    assert not fm.effects(other)
    assert stamps.KEY not in other and other.cycles.transparent_max_bounces == 8


@every_type
def test_with_motion_blur_at_a_negative_frame_and_a_broadcast_rate(kind, stage, scene):
    scene.render.use_motion_blur, scene.render.fps_base = True, 1.001
    scene.frame_set(-40)
    plain = picture()
    add(kind)
    assert studio.difference(picture(), plain) > 1e-3


@pytest.mark.parametrize(("kind", "name"), [("images", "Fire Tongues"), ("node_groups", "Fire Envelope")])
def test_a_fire_added_beside_a_damaged_one_is_whole(kind, name):
    studio.camera()
    damaged = fm.add("flame", variation=False, seed=1, light=False)
    whole = studio.render()
    bpy.data.batch_remove([getattr(bpy.data, kind)[name]])
    damaged.object.hide_render = True
    fm.add("flame", variation=False, seed=1, light=False)
    assert studio.difference(studio.render(), whole) == 0


@pytest.mark.parametrize("kind", ["overlay_fire", "flame"])
def test_a_linked_object_can_burn(kind, tmp_path):
    subject()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.link(directory=f"{tmp_path}/library.blend/Object/", filename="Subject")
    fm.add(kind, target="Subject")
    studio.camera((0, 0, 0.5), span=2.5, elevation=5)
    assert (studio.render()[25:, :, 0] > 0.3).any()


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_run_of_edits_ends_where_it_began(seed, stage, tmp_path):
    chance = random.Random(seed)
    before, plain = studio.inventory(), picture()
    bpy.ops.ed.undo_push()

    def edit(effect):
        control = chance.choice([c for c in effect.controls.declared.values() if effect.shows(c)])
        if control.kind == "switch":
            effect[control.name] = not effect[control.name]
        else:
            effect.apply_preset(chance.choice(fm.presets(effect.type)))

    def duplicate(effect):
        if effect.type in ("toon_fire", "flame"):
            studio.select(effect.object)
            bpy.ops.object.duplicate()

    def undo(_):
        bpy.ops.ed.undo_push()
        add("toon_fire")
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()

    def reopen(_):
        studio.reopen(tmp_path)
        bpy.ops.ed.undo_push()

    steps = [edit, edit, edit, duplicate, undo, reopen, fm.Effect.remove, lambda effect: effect.make_unique()]
    for kind in chance.sample(fm.types(), len(fm.types())):
        add(kind)
        for _ in range(3):
            if effects := fm.effects():
                chance.choice(steps)(chance.choice(effects))
    while effects := fm.effects():
        chance.choice(effects).remove()
    assert studio.inventory() == before
    assert stamps.KEY not in bpy.context.scene and not bpy.context.view_layer.aovs
    assert studio.difference(picture(), plain) < 1e-5


def test_a_fire_lights_a_toon_surface_the_same_whichever_came_first(stage):
    pictures = []
    for order in (("toon_fire", "toon_surface"), ("toon_surface", "toon_fire")):
        for kind in order:
            add(kind, **({"seed": 1, "variation": False} if kind == "toon_fire" else {}))
        pictures.append(picture())
        for effect in fm.effects():
            effect.remove()
    assert studio.difference(*pictures) < 1e-5
