"""Blender's own duplicate, rename, delete, append and link."""

import bpy
import pytest
import studio
from studio import camera, covered, render

import fire_materials as fm


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_burns_and_lights_after_the_original_is_deleted(linked, tmp_path):
    original = fm.add("toon_fire", flicker=0, light_power=40).object
    studio.select(original)
    bpy.ops.object.duplicate(linked=linked)
    bpy.context.object.name = 'Ünï "copy"/1'
    assert len(studio.lights()) == 2
    studio.select(original)
    bpy.ops.object.delete()
    studio.reopen(tmp_path)
    [copy] = fm.effects()
    copy["amount"] = 0.5
    assert [watts for watts, _, _ in studio.lights()] == pytest.approx([20])
    camera()
    assert covered(render()).mean() > 0.05


def test_deleting_with_x_takes_the_light():
    studio.select(fm.add("toon_fire").object)
    bpy.ops.object.delete()
    assert not studio.lights() and not fm.effects()


def test_make_unique_parts_the_look_the_keyframes_and_the_light(scene):
    first = fm.add("toon_fire", flicker=0, light_power=40)
    first.keyframe("amount", 1)
    studio.select(first.object)
    bpy.ops.object.duplicate()
    [second] = set(fm.effects()) - {first}
    assert second.built.sharers() == 1
    second.make_unique()
    second.keyframe("amount", 1, value=0.25)
    scene.frame_set(2)
    assert (first["amount"], second["amount"], first.built.sharers()) == (1, 0.25, 0)
    assert sorted(watts for watts, _, _ in studio.lights()) == pytest.approx([10, 40])


def test_renamed_nodes_still_hold_the_controls_and_drive_the_light():
    fire = fm.add("toon_fire", flicker=0, light_power=40)
    for index, node in enumerate(fire.material.node_tree.nodes):
        node.name = f"ノード {index}"
    fire.update(amount=0.5, colors=["#0000ff", "#0000ff"])
    [(watts, color, _)] = studio.lights()
    assert watts == pytest.approx(20) and color[2] > color[0]


@pytest.mark.parametrize("link", [False, True])
def test_appended_or_linked_into_another_file(link, tmp_path):
    fm.add("toon_fire", name="Torch", flicker=1)
    path = tmp_path / "source.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    (bpy.ops.wm.link if link else bpy.ops.wm.append)(directory=f"{path}/Object/", filename="Torch")
    [fire] = fm.effects()
    camera()
    first = render(1), studio.lights()
    assert studio.difference(render(6), first[0]) > 0.005
    assert len(first[1]) == 1 and studio.lights()[0][0] != first[1][0][0]
    if link:
        with pytest.raises(fm.FireMaterialsError, match="linked"):
            fire["speed"] = 2
    else:
        fire["speed"] = 2
        fire.remove()
        assert [item.type for item in bpy.data.objects] == ["CAMERA"]


def test_a_keyed_stack_leaves_no_action_on_its_surface():
    stack = fm.add("layered_planes", target=studio.plane(1))
    stack.keyframe("thickness")
    stack.remove()
    assert not bpy.data.actions
