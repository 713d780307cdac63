import bpy
import numpy as np
import pytest
import studio
from studio import camera, covered, overlap, render

import fire_materials as fm


def flames():
    """The place and height of each hull."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array(
        [
            (*i.matrix_world.translation, i.matrix_world.to_scale().z)
            for i in instances
            if i.is_instance and i.object.type == "MESH"
        ]
    ).reshape(-1, 4)


def line(length):
    curve = bpy.data.curves.new("Line", "CURVE")
    points = curve.splines.new("POLY").points
    points.add(1)
    points[1].co = (length, 0, 0, 1)
    return studio.link("Line", curve)


def test_a_wall_follows_its_curve_with_varied_flames_and_few_lights():
    curve = line(10)
    wall = fm.add("flame", target=curve, most_lights=3)
    placed = flames()
    assert wall["spread"] == "curve" and 30 < len(placed) < 60
    assert np.diff(np.sort(placed[:, 0])).max() < wall["width"]
    assert np.ptp(placed[:, 3]) > 0.3
    assert sorted(place.x for _, _, place in studio.lights()) == pytest.approx([10 / 6, 5, 50 / 6], abs=0.4)
    curve.location.y = 4
    wall["count"] = 7
    assert flames()[:, 1] == pytest.approx([4] * 7)


def test_instances_burn_out_of_step():
    fm.add("toon_fire", target=[studio.link("Spot", location=(x, 0, 0)) for x in (-1, 0, 1)], size_variation=0)
    camera(span=3)
    a, b, c = np.split(covered(render(size=(144, 72))), 3, axis=1)
    assert a.any() and max(overlap(a, b), overlap(b, c), overlap(a, c)) < 0.9


def test_a_surface_gets_exactly_the_count_inside_its_vertex_group():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=20, y_subdivisions=20, size=10)
    ground = bpy.context.object
    ground.vertex_groups.new(name="Oil").add([v.index for v in ground.data.vertices if v.co.x > 2], 1, "REPLACE")
    fire = fm.add("flame", target=ground, count=300)
    assert len(flames()) == 300 and flames()[:, 0].min() < -4
    fire["vertex_group"] = "Oil"
    assert len(flames()) == 300 and flames()[:, 0].min() >= 2
    assert len(studio.lights()) == 4
    with pytest.raises(fm.FireMaterialsError, match="Did you mean 'Oil'"):
        fire["vertex_group"] = "oyl"


def test_each_of_many_objects_gets_a_flame_on_top(addon):
    cube = bpy.data.meshes.new("Post")
    cube.from_pydata([(-0.1, -0.1, 0), (0.1, 0.1, 0), (0, 0, 2)], [], [(0, 1, 2)])
    studio.select(*(studio.link("Post", cube, location=(index, 0, 1)) for index in range(50)))
    addon.add(effect_type="flame", button=2)
    assert np.sort(flames()[:, :3], axis=0) == pytest.approx(np.array([(x, 0, 3) for x in range(50)]), abs=1e-4)
    fm.effects()[0].remove()
    assert len(bpy.data.objects) == 50 and not bpy.data.node_groups


def test_deleting_the_target_puts_its_flames_out():
    curve = line(3)
    fm.add("flame", target=curve)
    studio.select(curve)
    bpy.ops.object.delete()
    assert len(flames()) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"count": 5}, "with a target"), ({"target": "Line", "spread": "surface"}, "needs a target with faces")],
)
def test_scattering_that_would_place_nothing_is_refused(arguments, message):
    line(1)
    with pytest.raises(fm.FireMaterialsError, match=message):
        fm.add("flame", **arguments)
