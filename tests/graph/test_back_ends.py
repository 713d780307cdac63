"""Every back end gives the same answer for each operation. Blender's geometry nodes are the reference."""

import random

import bpy
import godot_stage
import numpy as np
import pytest
import studio

from fire_materials.graph import geometry as geo
from fire_materials.graph import maths, shading
from fire_materials.graph.dialects import number
from fire_materials.graph.dialects.godot import Godot
from fire_materials.graph.groups import Graph, Port
from fire_materials.graph.to_numpy import Surroundings, evaluate
from fire_materials.graph.to_shader_text import ShaderWriter
from fire_materials.graph.values import Geometry, Vector
from fire_materials.scene import drivers, parts

OF_NUMBERS = {
    "add": lambda a, b: a.x + b.x,
    "subtract": lambda a, b: a.x - b.x,
    "multiply": lambda a, b: a.x * b.x,
    "multiply_add": lambda a, b: a.x * b.x + a.y,
    "divide": lambda a, b: a.x / b.x,
    # Blender leaves zero to a negative power infinite.
    "power": lambda a, b: a.x ** (b.x * (abs(a.x) > 0)),
    "power of zero": lambda a, b: (a.x * 0) ** abs(b.x),
    "square": lambda a, b: a.x**2,
    "modulo": lambda a, b: a.x % b.x,
    "long modulo": lambda a, b: (a.x * b.y + a.y * b.z - a.z) % (b.x * a.y + b.y * a.z - b.z),
    "greater": lambda a, b: a.x > b.x,
    "less": lambda a, b: a.x < b.x,
    "absolute": lambda a, b: abs(a.x),
    "negative": lambda a, b: -a.x,
    "floor": lambda a, b: maths.floor(a.x),
    "fract": lambda a, b: maths.fract(a.x),
    "snap": lambda a, b: maths.snap(a.x, 0.5),
    "sin": lambda a, b: maths.sin(a.x),
    "sqrt": lambda a, b: maths.sqrt(a.x),
    "minimum": lambda a, b: maths.minimum(a.x, b.x),
    "maximum": lambda a, b: maths.maximum(a.x, b.x),
    "saturate": lambda a, b: maths.saturate(a.x * b.x),
    # Blender's own engines disagree on a range with no width.
    "remap": lambda a, b: maths.remap(a.x, a.y, a.z + 1 / 16, b.x, b.y),
    "smoothstep": lambda a, b: maths.smoothstep(a.y, a.z + 1 / 16, a.x, b.x, b.y),
    "mix": lambda a, b: maths.mix(a.x, a.y, b.x),
    "select": lambda a, b: maths.select(a.x, a.y, b.x > 0),
    "dot": maths.dot,
    "length": lambda a, b: maths.length(a),
}
OF_VECTORS = {
    "vector add": lambda a, b: a + b.x,
    "vector subtract": lambda a, b: a - b,
    "vector multiply_add": lambda a, b: a * b + a.y,
    "vector divide": lambda a, b: a / b,
    "vector absolute": lambda a, b: abs(a),
    "vector floor": lambda a, b: maths.floor(a),
    "vector fract": lambda a, b: maths.fract(a),
    "vector snap": lambda a, b: maths.snap(a, 0.5),
    "vector sin": lambda a, b: maths.sin(a),
    "vector minimum": maths.minimum,
    "vector maximum": lambda a, b: maths.maximum(a, 0.5),
    "mix_vector": lambda a, b: maths.mix_vector(a, b, b.x),
    "mix_color": lambda a, b: maths.mix_color(a, b, b.x) * 1.0,
    "cross": maths.cross,
    "normalize": lambda a, b: maths.normalize(a),
}
OPERATIONS = {name: lambda a, b, f=f: maths.vector(f(a, b)) for name, f in OF_NUMBERS.items()} | OF_VECTORS
GRAPHS = {
    name: Graph(name, "", [Port("a", "A", Vector), Port("b", "B", Vector)], lambda given, f=f: {"Result": f(**given)})
    for name, f in OPERATIONS.items()
}
TOLERANCE = 2e-4


def _cases(count=48):
    """Eighths, which every precision holds exactly, with many zeros, whole numbers and ties."""
    chance = random.Random(15)
    drawn = [
        [chance.choice([chance.randint(-2, 2), chance.randint(-24, 24) / 8]) for _ in range(6)] for _ in range(count)
    ]
    return np.array([[0] * 6, [-2, 0, 0, 2, 0, 0], [-2, 1, 1, 3, 1, 1], [-2, 1, 1, 0.5, 1, 1], *drawn], "f")


CASES = _cases()
A, B = CASES[:, :3], CASES[:, 3:]
each_operation = pytest.mark.parametrize("name", GRAPHS)


def row_of_cases():
    """A square for each case, along X, which holds the case in its attributes."""
    mesh = bpy.data.meshes.new("Cases")
    corners = [(n + x, y, 0) for n in range(len(CASES)) for x, y in ((0, -2), (1, -2), (1, 2), (0, 2))]
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    for name, values in (("a", A), ("b", B)):
        mesh.attributes.new(name, "FLOAT_VECTOR", "FACE").data.foreach_set("vector", values.ravel())
    return studio.link("Cases", mesh)


def in_geometry_nodes(graph):
    def body(given):
        a, b = (geo.named_vector(name) for name in "ab")
        return {"Geometry": geo.store(given["mesh"], "result", graph(a=a, b=b)["Result"], "FACE")}

    item = row_of_cases()
    tree = parts.Builder().group(Graph("Test", "", [Port("mesh", "Geometry", Geometry)], body), "GeometryNodeTree")
    item.modifiers.new("Test", "NODES").node_group = tree
    found = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.attributes["result"].data
    result = np.array([value.vector for value in found])
    bpy.data.objects.remove(item)
    return result


def assert_agree(found, name):
    wrong = ~np.isclose(found, expected := in_geometry_nodes(GRAPHS[name]), TOLERANCE, TOLERANCE).all(axis=1)
    assert not wrong.any(), list(
        zip(CASES[wrong].tolist(), found[wrong].tolist(), expected[wrong].tolist(), strict=True)
    )


def test_the_reference_is_blenders_safe_arithmetic():
    assert in_geometry_nodes(GRAPHS["power"])[:4, 0].tolist() == [1, 4, -8, 0]
    assert in_geometry_nodes(GRAPHS["divide"])[:2, 0].tolist() == [0, -1]


@each_operation
def test_numpy_on_arrays_and_on_single_numbers(name):
    lanes = evaluate(GRAPHS[name], {"a": tuple(A.T), "b": tuple(B.T)}, Surroundings({}))["Result"]
    assert_agree(np.stack([np.broadcast_to(lane, len(CASES)) for lane in lanes], axis=1), name)
    singly = [evaluate(GRAPHS[name], {"a": (*row[:3],), "b": (*row[3:],)}, Surroundings({})) for row in CASES.tolist()]
    assert_agree(np.array([found["Result"] for found in singly]), name)


@each_operation
def test_drivers(name):
    source, driven = studio.link("Source"), studio.link("Driven")
    paths = {"a": "location", "b": "scale"}
    inputs = {key: tuple(drivers.Source(source, f"{path}[{i}]") for i in range(3)) for key, path in paths.items()}
    drivers.drive_from_graph(driven, GRAPHS[name], inputs, {"Result": "location"})
    found = []
    for source.location, source.scale in zip(A, B, strict=True):
        bpy.context.view_layer.update()
        found.append(driven.location[:])
    assert all(curve.driver.is_simple_expression and curve.driver.is_valid for curve in driven.animation_data.drivers)
    assert_agree(np.array(found), name)


@each_operation
def test_shader_nodes_in_cycles(name):
    def body(_):
        a, b = (shading.vector_attribute(name) for name in "ab")
        # Light cannot be negative.
        return {"Surface": shading.emission(GRAPHS[name](a=a, b=b)["Result"] + 64.0, 1.0)}

    item = row_of_cases()
    item.data.materials.append(parts.Builder().material(Graph("Test", "", (), body), "Test"))
    studio.camera((len(CASES) / 2, 0, 0), span=len(CASES), elevation=90)
    found = studio.render(size=(len(CASES), 4))[2, :, :3] - 64
    bpy.data.objects.remove(item)
    assert_agree(found, name)


@pytest.mark.release
def test_shader_text_in_godot(tmp_path):
    """A pixel for each case of each operation, white where Godot agrees."""
    writer, checks = ShaderWriter(Godot(), {}, {}), []

    def table(name, rows):
        listed = ", ".join(f"vec3({', '.join(map(number, row))})" for row in rows.tolist())
        return f"const vec3 {name}[{len(rows)}] = {{{listed}}};"

    tables = [table("all_a", A), table("all_b", B)]
    for row, graph in enumerate(GRAPHS.values()):
        tables.append(table(f"expected_{row}", in_geometry_nodes(graph)))
        lines, found = writer.statements(graph, {"a": "a", "b": "b"})
        checks.append(f"if (row == {row}) {{ {lines}\nfound = {found['Result']}; expected = expected_{row}[column]; }}")
    fragment = f"""void fragment() {{
        int column = int(UV.x * {len(CASES)}.0); int row = int(UV.y * {len(GRAPHS)}.0);
        vec3 a = all_a[column]; vec3 b = all_b[column]; vec3 found = vec3(0.0); vec3 expected = vec3(1.0);
        {" ".join(checks)}
        COLOR = vec4(vec3(float(distance(found, expected) <= {TOLERANCE} * (1.0 + length(expected)))), 1.0);
    }}"""
    shader = writer.source("\n".join(["shader_type canvas_item;", *tables]), fragment)
    agrees = godot_stage.paint(tmp_path, shader, (len(CASES), len(GRAPHS)))[::-1, :, 0] > 0.5
    assert {name: CASES[~row].tolist() for name, row in zip(GRAPHS, agrees, strict=True) if not row.all()} == {}
