"""A fire that is rooted on other objects, and crowds of fires."""

import bpy
import numpy as np
import pytest
import recording_layout
import studio
import watching
from fire_studio import glow, plain_fire, vertices
from studio import camera

import fire_materials as fm
from fire_materials.ui import panels


def strip():
    """3 m along X."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=24, y_subdivisions=2, size=1)
    made = bpy.context.object
    for vertex in made.data.vertices:
        vertex.co.xy = vertex.co.x * 3, vertex.co.y * 0.3
    return made


def burning_columns(frame=20):
    """Along X from -2 to 2 m, in sixteenths of a metre."""
    camera((0, 0, 1), span=4)
    return (glow(frame) > 0.1).any(axis=0)


def test_it_burns_all_along_a_mesh_and_only_in_a_vertex_group():
    target = strip()
    target.vertex_groups.new(name="Left").add([v.index for v in target.data.vertices if v.co.x < 0], 1, "REPLACE")
    fire = plain_fire("fireplace", target=target)
    columns = burning_columns()
    assert columns[12:52].mean() > 0.8 and not columns[:4].any() and not columns[60:].any()
    fire["vertex_group"] = "Left"
    columns = burning_columns()
    assert columns[12:28].mean() > 0.8 and not columns[37:].any()
    with pytest.raises(fm.FireMaterialsError, match="Did you mean 'Left'"):
        fire["vertex_group"] = "Lift"


def test_it_burns_along_a_curve():
    bpy.ops.curve.primitive_bezier_circle_add(radius=1.5)
    places = vertices(plain_fire("fireplace", target=bpy.context.object).object, 20)
    low = places[places[:, 2] < 0.1]
    assert np.abs(np.hypot(*low[:, :2].T) - 1.5).max() < 0.35
    assert len(set((np.arctan2(*low[:, :2].T) // 0.5).tolist())) >= 13


def lifted_at_one_end(target):
    target.shape_key_add()
    key = target.shape_key_add()
    for point in key.data:
        point.co.z = max(point.co.x, 0)
        point.co.y += point.co.z
    for frame, key.value in ((1, 0), (41, 1)):
        key.keyframe_insert("value", frame=frame)
    bpy.context.scene.frame_set(1)
    return target


def test_it_follows_deformation_without_popping():
    fire = plain_fire("fireplace", target=lifted_at_one_end(strip()), speed=0)
    frames = np.stack([vertices(fire.object, frame) for frame in range(1, 42)])
    assert np.abs(np.diff(frames, axis=0)).max() < 0.1
    moved = frames[-1, :, 2] - frames[0, :, 2]
    assert moved[frames[0, :, 0] > 1.2].mean() > 1.1 and abs(moved[frames[0, :, 0] < -0.5].mean()) < 0.1


def test_it_sticks_to_a_target_that_renders_with_more_subdivision():
    target = lifted_at_one_end(strip())
    subdivision = target.modifiers.new("Smooth", "SUBSURF")
    subdivision.levels, subdivision.render_levels = 1, 2
    plain_fire("fireplace", target=target)
    assert subdivision.levels == 1
    camera((0, 0, 1), span=4)
    finer = glow(41) > 0.1
    subdivision.render_levels = 1
    with watching.off():
        assert studio.overlap(finer, glow(41) > 0.1) > 0.9


def test_refit_takes_in_new_faces():
    target = strip()
    target.scale.x = 0.3
    fire = plain_fire("fireplace", target=target)
    target.modifiers.new("Longer", "ARRAY")
    with watching.off():
        assert not burning_columns()[46:].any()
        fire.refit()
        assert burning_columns()[46:].any()


def test_the_button_sets_the_selection_alight_and_otherwise_uses_the_cursor(addon, scene):
    logs = [strip(), strip()]
    studio.select(*logs)
    scene.cursor.location = (5, 0, 0)
    addon.add()
    assert "Vertex Group" in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    addon.add()
    on_logs, at_cursor = fm.effects()
    assert set(on_logs.built.whereabouts().target) == set(logs) and on_logs.type == "fire"
    assert at_cursor.object.location.x == 5 and not at_cursor.built.whereabouts().target


def test_what_cannot_burn_is_refused_and_an_empty_gets_a_fire_on_top():
    with pytest.raises(fm.FireMaterialsError, match="no faces"):
        fm.add("fire", target=studio.link("Bare", bpy.data.meshes.new("Bare")))
    with pytest.raises(fm.FireMaterialsError, match="with a target"):
        fm.add("fire", spread="surface")
    assert plain_fire(target=studio.link("Spot", location=(1, 0, 0)))["spread"] == "tops"
    assert abs(np.flatnonzero(burning_columns()).mean() - 48) < 3


def test_a_crowd_instances_a_few_fires_and_can_become_one_fire_again():
    fire = plain_fire(target=studio.plane(60), spread="surface", count=1000, light=True)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    shapes = [i.object.data.as_pointer() for i in instances if i.is_instance and i.object.type == "MESH"]
    assert (len(shapes), len(set(shapes)), len(studio.lights())) == (1000, 4, 4)
    camera((0, 0, 0), span=20, elevation=40)
    fire["light"] = False
    assert (glow(20) > 0.1).mean() > 0.03
    fire.update(spread="rooted", count=0)
    assert len(vertices(fire.object, 1)) > 1000


def test_deleting_the_target_puts_it_out_and_leaves_it_editable():
    fire = plain_fire(target=(target := strip()), light=True)
    studio.select(target)
    bpy.ops.object.delete()
    fire.apply_preset("torch")
    assert not burning_columns().any() and not studio.lights()
    assert fire.built.status() == ["Its target was deleted"]


def test_meshes_and_curves_burn_together_and_other_fires_are_no_fuel():
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.4, location=(1.3, 0, 0))
    ring, other = bpy.context.object, plain_fire(location=(0, 0, 5))
    fire = plain_fire("fireplace", target=[studio.plane(0.8, location=(-1.3, 0, 0)), ring, other.object])
    columns = burning_columns()
    assert columns[6:16].any() and columns[48:58].any() and vertices(fire.object, 20)[:, 2].max() < 1.5
    ring.data.bevel_depth = 0.05
    fire.refit()
    assert burning_columns()[48:58].any()


def test_it_can_be_added_where_it_is_hidden(scene):
    hidden = bpy.data.collections.new("Hidden")
    scene.collection.children.link(hidden)
    hidden.hide_viewport = True
    plain_fire("fireplace", target=strip(), collection=hidden)
    assert burning_columns()[12:52].mean() > 0.8 and len(bpy.data.scenes) == 1


def test_a_fire_and_its_duplicate_move_to_other_targets(scene):
    left, right = (studio.plane(0.6, location=(x, 0, 0)) for x in (-1.3, 1.3))
    fire = plain_fire("fireplace")
    fire.burn(left)
    scene.collection.objects.link(fire.object.copy())
    studio.select(right, fire.object)
    fire.burn_selected()
    columns = burning_columns()
    assert columns[6:16].any() and columns[48:58].any() and not columns[26:38].any()


def test_keys_given_when_adding_set_the_pace():
    assert plain_fire(keyframes={"height": [[1, 0.01], [10, 0.12]]})["pace_height"] == 0.12


@pytest.mark.parametrize(
    ("kind", "spread"), [("fire", "rooted"), ("fire", "tops"), ("flame", "tops"), ("toon_fire", "tops")]
)
def test_a_fire_on_a_candle_is_candle_sized(kind, spread):
    bpy.ops.mesh.primitive_cylinder_add(radius=0.01, depth=0.06, location=(0, 0, -0.03))
    candle = bpy.context.object
    fire = fm.add(kind, target=candle, spread=spread, embers=False)
    camera((0, 0, 0.2), span=0.64)
    for preset in (None, "campfire"):
        if preset:
            fire.apply_preset(preset)
        rows = np.flatnonzero((studio.render(9)[..., 0] > 0.3).any(axis=1))
        assert 0.01 <= (rows.max() - 12) / 100 < 0.12 and fire["light_power"] < 2
    assert fm.add(kind, target=candle, spread=spread, height=1)["height"] == 1
    candle.scale *= 100
    assert fm.add(kind, target=candle, spread=spread)["height"] == fm.add(kind)["height"]
