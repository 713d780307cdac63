"""How a toon surface looks. Balls of radius 1 stand in a row before a wall, seen along +Y without perspective."""

import math

import bpy
import numpy as np
import pytest
import studio

import fire_materials as fm

SIZE, SPAN = 100, 2.5
"""Each ball's cell, in pixels and metres."""
GREY, SHADOW, SKY = 0.5, np.array((0.1, 0.15, 0.3)), 0.04
TERMINATOR, BAND = math.radians(75), math.radians(25)
LOOK = {"bands": 3, "terminator": TERMINATOR, "band_width": BAND, "midtone": 0.5, "brightness": 1, "lift": 0, "rim": 0}
LOOK |= {"shadow_color": tuple(SHADOW), "darkness": 0, "detail": 1, "highlight_hatching": 0}
INPUTS = {"Base Color": (GREY,) * 3, "Roughness": 1.0, "Metallic": 0.0, "Emission Color": (0.0,) * 3, "Alpha": 1.0}
INPUTS |= {"Bent": (0.5, 0.5, 1.0)}
BALLS = {
    "plain": {},
    "red": {"Base Color": (0.6, 0.1, 0.05)},
    "smooth": {"Roughness": 0.1},
    "satin": {"Roughness": 0.5},
    "metal": {"Metallic": 1.0},
    "bent": {"Bent": (0.8, 0.5, 0.9)},
    "glowing": {"Emission Color": (0.0, 0.7, 0.0)},
    "gone": {"Alpha": 0.0},
}
OFF = 1e-5
"""Not 0, for which EEVEE would compile another shader."""
ENGINES = pytest.mark.parametrize("engine", ["cycles", "eevee", "listed"])
"""The last is EEVEE with `eevee_light = "listed"`."""

Z, X = (np.indices((SIZE, SIZE)) + 0.5 - SIZE / 2) * SPAN / SIZE
BALL = np.hypot(X, Z) < 0.95
NORMALS = np.dstack([X, -np.sqrt(np.maximum(1 - X**2 - Z**2, 0)), Z])


def ball(material=None, x=0):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32, location=(x, 0, 0))
    made = bpy.context.object
    made.data.shade_smooth()
    made.data.materials.append(material or studio.principled(base_color=(GREY,) * 3 + (1,), roughness=1))
    return made


def toward(degrees):
    """A direction in the level plane: 0 is to the camera, and 90 to the right."""
    return np.array((math.sin(math.radians(degrees)), -math.cos(math.radians(degrees)), 0))


def light(kind, energy, degrees=0, **properties):
    made = studio.link(kind, bpy.data.lights.new(kind, kind), **properties)
    made.data.energy, made.rotation_euler = energy, (math.pi / 2, 0, math.radians(degrees))
    return made


def angles(degrees):
    return np.arccos(np.clip(NORMALS @ toward(degrees), -1, 1))


def shot(samples=8, **options):
    if bpy.context.scene.camera is None:
        studio.camera((0, 0, 0), SPAN)
    return studio.render(size=SIZE, samples=samples, **options)


def by_object():
    """One material whose inputs come from each object, because EEVEE takes long to compile each."""
    material = studio.principled(emission_strength=1)
    material.cycles.emission_sampling = "NONE"
    tree = material.node_tree
    shader, bend = next(n for n in tree.nodes if n.type == "BSDF_PRINCIPLED"), tree.nodes.new("ShaderNodeNormalMap")
    tree.links.new(bend.outputs[0], shader.inputs["Normal"])
    for name in INPUTS:
        node = tree.nodes.new("ShaderNodeAttribute")
        node.attribute_type, node.attribute_name = "OBJECT", name
        tree.links.new(node.outputs["Color"], shader.inputs.get(name, bend.inputs["Color"]))
    return material


@pytest.fixture(scope="module")
def shots():
    """By engine and light, then by ball. The last cell is bare wall, with the shadow of a ball above it."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    material, count = by_object(), len(BALLS) + 1
    right = (count - 1) * SPAN * 2
    items = {ball(material, index * SPAN): values for index, values in enumerate(BALLS.values())}
    wall = studio.plane(SPAN, material, location=(right / 2, 1, 0), rotation_euler=(math.pi / 2, 0, 0))
    post = studio.plane(1, material, location=np.add(wall.location, toward(35) * 4), rotation_euler=wall.rotation_euler)
    for item, values in (items | {wall: {}, post: {}}).items():
        for name, value in (INPUTS | values).items():
            item[name] = value
    studio.camera((right / 4, 0, 0), SPAN * count, distance=12)
    studio.sky((SKY,) * 3)
    sun = light("SUN", math.pi)
    sun.data.color, sun.data.angle = (1, 0.8, 0.6), 0
    fill = light("SUN", 0, 55)
    fill.data.color, fill.data.angle = (0, 0, 1), 0
    torch = fm.add("toon_fire", location=(right / 2 - 0.9, 0.3, -0.045), scale=0.1, light_power=12, flicker=0)
    toon = fm.add("toon_surface", target=[*items, wall, post], **LOOK)
    pictures = {}
    for name, degrees in (("right", 35), ("left", -50), ("torch", None)):
        sun.rotation_euler.z, sun.data.energy = math.radians(degrees or 0), math.pi if degrees else OFF
        fill.data.energy = 2 if name == "left" else OFF
        torch["amount"] = OFF if degrees else 1
        for way, samples in (("cycles", 32 if name == "left" else 8), ("eevee", 1), ("listed", 1)):
            toon["eevee_light"], engine = ("listed", "eevee") if way == "listed" else ("measured", way)
            picture = studio.render(engine=engine, size=(SIZE * count, SIZE), samples=samples, shadows=True)
            pictures[way, name] = dict(zip([*BALLS, "wall"], np.hsplit(picture, count), strict=True))
    return pictures


def bands(picture, degrees):
    """The pixels well inside each band, from the shadow up."""
    limits, away = (math.pi, TERMINATOR, TERMINATOR - BAND, -1), angles(degrees)
    return [picture[BALL & (away < limits[i] - 0.06) & (away > limits[i + 1] + 0.06), :3] for i in range(3)]


@ENGINES
@pytest.mark.slow
def test_bands_are_flat_and_have_the_colours_of_the_sun_and_the_shadow(shots, engine):
    for share, pixels in zip((0, 0.5, 1), bands(shots[engine, "right"]["plain"], 35), strict=True):
        wanted = GREY * (SHADOW + 1.4 * SKY + share * np.array((1, 0.8, 0.6)))
        assert np.median(pixels, axis=0) == pytest.approx(wanted, rel=0.04)
        assert (pixels.std(axis=0) < 0.04 * wanted).all()


@pytest.mark.parametrize("way", ["eevee", "listed"])
@pytest.mark.parametrize("name", ["plain", "red", "metal", "glowing"])
@pytest.mark.slow
def test_band_colours_agree_between_the_engines(shots, name, way):
    cycles, eevee = (bands(shots[engine, "right"][name], 35) for engine in ("cycles", way))
    for a, b in zip(cycles, eevee, strict=True):
        assert a.mean(axis=0) == pytest.approx(b.mean(axis=0), rel=0.05)


@ENGINES
@pytest.mark.parametrize(("name", "degrees"), [("right", 35), ("left", -50)])
@pytest.mark.slow
def test_the_terminator_follows_the_sun(shots, engine, name, degrees):
    is_lit = shots[engine, name]["plain"][..., 0] > GREY * 0.4
    misplaced = ((is_lit != (angles(degrees) < TERMINATOR)) & BALL).sum(axis=1)
    assert misplaced[SIZE // 4 : -SIZE // 4].max() * SPAN / SIZE < 0.02 * 2


@ENGINES
@pytest.mark.slow
def test_two_lights_each_have_their_own_bands(shots, engine):
    key, fill = ((angles(d) < TERMINATOR) * 0.5 + (angles(d) < TERMINATOR - BAND) * 0.5 for d in (-50, 55))
    wanted = GREY * (SHADOW[2] + 1.4 * SKY + key * 0.6 + fill * 2 / math.pi)
    error = np.abs(shots[engine, "left"]["plain"][..., 2] / wanted - 1)
    assert np.percentile(error[BALL & (key > 0) & (fill > 0)], 85) < 0.08


@ENGINES
@pytest.mark.slow
def test_a_cast_shadow_has_the_shadow_colour_and_a_hard_edge(shots, engine):
    wall, reach = shots[engine, "right"]["wall"][..., :3], np.maximum(abs(X), abs(Z))
    assert np.median(wall[reach < 0.45], axis=0) == pytest.approx(GREY * (SHADOW + 1.4 * SKY), rel=0.05)
    assert wall[(reach > 0.55) & (reach < 1.2), 0].min() > GREY * 0.9


@ENGINES
@pytest.mark.slow
def test_each_input_of_the_material_shows(shots, engine):
    cells = shots[engine, "right"]
    plain = cells["plain"]
    ratio = cells["red"][BALL, :3].mean(axis=0) / plain[BALL, :3].mean(axis=0)
    assert ratio == pytest.approx(np.divide(BALLS["red"]["Base Color"], GREY), rel=0.03)
    assert (cells["glowing"] - plain)[BALL, :3].mean(axis=0) == pytest.approx((0, 0.7, 0), abs=0.02)
    assert cells["gone"][..., 3].max() == 0 and plain[BALL, 3].min() == 1
    small, large = ((cells[name][..., 0] > plain[BALL, 0].max() + 0.1) & BALL for name in ("smooth", "satin"))
    assert 0 < small.sum() < large.sum() / 3
    # Where the normal lies halfway between the sun and the camera.
    assert studio.centroid(small) == pytest.approx((49.5 + toward(17.5)[0] * SIZE / SPAN, 49.5), abs=1)
    assert bands(cells["metal"], 35)[2].std(axis=0).min() > 0.08
    # The map tilts normals by 37 degrees to the right, which takes the light further left.
    assert ((cells["bent"][..., 0] > GREY * 0.4) & BALL & (angles(35) > TERMINATOR + 0.1)).sum() > 100


@ENGINES
@pytest.mark.slow
def test_torchlight_falls_in_flat_rings_of_its_own_colour(shots, engine):
    row = shots[engine, "torch"]["wall"][SIZE // 2, 25:95]
    lit = row[:, :3] - GREY * (SHADOW + 1.4 * SKY)
    steps = np.abs(np.diff(lit[:, 0])) / lit[:, 0].max()
    assert (steps > 0.04).sum() >= 2 and np.median(steps) < 0.004
    assert lit[0, 0] > 1.5 * lit[0, 1] > 3 * lit[0, 2]


def test_torchlight_has_a_hard_terminator_and_flickers(scene):
    fm.add("toon_fire", location=(2.5, -1, -0.45), light_power=200)
    fm.add("toon_surface", target=ball(), **LOOK | {"bands": 2, "shadow_color": (0, 0, 0)})
    scene.render.use_persistent_data = True
    pictures = [shot(frame=frame)[..., 0] * BALL for frame in (1, 5, 9, 13)]
    for picture in pictures:
        row = picture[SIZE // 2]
        first = np.flatnonzero(row > 1e-3)[0]
        assert row[first + 1] == pytest.approx(row[first + 2], rel=0.05)
    assert np.ptp([picture.sum() for picture in pictures]) > 0.05 * pictures[0].sum()


def test_a_light_added_later_gives_bands_at_once():
    toon = fm.add("toon_surface", target=ball(), **LOOK)
    light("SUN", math.pi, 35)
    assert [np.median(pixels[:, 0]) for pixels in bands(shot(), 35)] == pytest.approx([0.05, 0.3, 0.55], rel=0.04)
    assert not toon.built.has_stale_lights()


def flatness(picture):
    """The share of neighbouring pixels that are alike."""
    return (np.abs(np.diff(picture[..., 0])) < 0.002 * picture[:, 1:, 0]).mean()


def test_rings_follow_a_lamp_in_a_saved_file_and_go_with_it(tmp_path):
    wall = studio.plane(3, studio.principled(roughness=1), rotation_euler=(math.pi / 2, 0, 0))
    lamp = light("POINT", 10, location=(-0.8, -0.6, 0), parent=studio.link("Hand"))
    lamp.parent.keyframe_insert("location", frame=1)
    lamp.parent.location = (1.3, 0, 0.4)
    lamp.parent.keyframe_insert("location", frame=9)
    fm.add("toon_surface", target=wall, **LOOK | {"bands": 2})
    studio.reopen(tmp_path)
    assert min(flatness(shot(1, frame=frame)) for frame in (1, 9)) > 0.9
    assert not bpy.app.autoexec_fail
    scene = bpy.context.scene
    scene.render.use_persistent_data, scene.render.filepath = True, str(tmp_path / "frame")
    scene.frame_end, scene.frame_step = 9, 8
    bpy.ops.render.render(animation=True)
    assert flatness(studio.read(tmp_path / "frame0009.exr")) > 0.9
    fm.effects()[0]["rings"] = 0
    assert flatness(shot(1)) < 0.4
    fm.effects()[0]["rings"] = 1
    bpy.data.objects.remove(bpy.data.objects["POINT"])
    light("SUN", math.pi)
    assert np.ptp(shot(1)[..., 0]) < 0.01


def test_every_listed_lamp_gets_its_rings():
    """Those after the third reach the shader by another way."""
    wall = studio.plane(3, studio.principled(roughness=1), rotation_euler=(math.pi / 2, 0, 0))
    lamps = [light("POINT", 0, location=(0.2 * index - 1, -0.6, 0)) for index in range(12)]
    fm.add("toon_surface", target=wall, **LOOK | {"bands": 2})
    for lamp in lamps:
        lamp.data.energy = 10
        assert flatness(shot(1)) > 0.9
        lamp.data.energy = 0


CHANGES = {"bands": 4, "shadow_color": "#ff0000", "softness": 0.5, "brightness": 0.4, "terminator": 1.0}
CHANGES |= {"band_width": 0.6, "midtone": 0.1, "darkness": 0, "lift": 1, "highlight": 0, "highlight_size": 2}
CHANGES |= {"highlight_color": "#0000ff", "highlight_hatching": 0, "shadow_hatching": 0, "hatch_lines": 9}
CHANGES |= {"hatch_angle": -0.5, "rim": 0, "rim_width": 0.7, "rim_color": "#0000ff", "rim_in_shadow": 1, "metal": 1}
CHANGES |= {"matcap": "chrome"}


def test_each_control_changes_the_picture():
    light("SUN", 1.5, 50)
    target = ball(studio.principled(base_color=(0.2, 0.1, 0.1, 1), roughness=0.4, metallic=0.3))
    toon = fm.add("toon_surface", target=target, shadow_hatching=0.3, highlight_hatching=0.6, hatch_lines=20)
    start, before = shot(1), toon.values()
    for name, value in CHANGES.items():
        toon[name] = value
        assert (np.abs(shot(1) - start).max(axis=2) > 0.004).sum() > 30, name
        toon[name] = before[name]


def test_a_hatched_highlight_is_several_strokes_at_the_chosen_slant():
    light("SUN", math.pi)
    target = ball(studio.principled(roughness=0.4))
    toon = fm.add("toon_surface", target=target, **LOOK | {"highlight_size": 2, "hatch_lines": 16, "hatch_angle": 0})

    def crossings():
        picture = shot(1)[..., 0]
        bright = picture > np.median(picture[np.hypot(X, Z) < 0.6]) + 0.1
        return np.diff(bright[:, 54]).sum() // 2, np.diff(bright, axis=1).sum(axis=1).max() // 2

    assert crossings() == (1, 1)
    toon["highlight_hatching"] = 1
    upright, level = crossings()
    assert upright >= 3 > level


def test_the_users_matcap_lies_upright_on_a_metal_ball():
    quarters = studio.image([[(1, 0, 0, 1)] * 8 + [(0, 1, 0, 1)] * 8] * 8 + [[(0, 0, 1, 1)] * 16] * 8)
    target = ball(studio.principled(base_color=(1, 1, 1, 1), metallic=1))
    fm.add("toon_surface", target=target, matcap_image=quarters, **LOOK | {"shadow_color": (1, 1, 1)})
    studio.camera((0, 0, 0), SPAN, azimuth=120, elevation=30)
    assert shot(1)[(35, 35, 65), (35, 65, 50), :3] == pytest.approx(np.eye(3), abs=0.02)


def test_the_rim_lights_a_balls_edge_and_leaves_a_floor_alone():
    floor = studio.plane(1000, studio.principled(roughness=1), location=(0, 0, -1))
    toon = fm.add("toon_surface", target=[ball(), floor], **LOOK | {"rim_width": 0.5, "rim_in_shadow": 1})
    studio.camera((0, 0, 0), SPAN, elevation=10)
    without = shot(1)
    toon["rim"] = 1
    gained = (shot(1) - without)[..., 2] > 0.02
    assert studio.overlap(gained, (np.hypot(X, Z) > math.sqrt(0.75)) & (np.hypot(X, Z) < 1)) > 0.8


def test_the_outline_has_its_width_and_colour_on_a_scaled_object_and_casts_no_shadow():
    light("SUN", math.pi, 35)
    target = ball()
    target.data.transform(target.matrix_world.Diagonal((4, 2, 0.5, 1)))
    target.scale = (0.25, 0.5, 2)
    toon = fm.add("toon_surface", target=target, **LOOK)
    without = shot()
    toon.update(outline=True, outline_color=(0, 1, 0), outline_width=0.05)
    toon.keyframe("outline_width", 1)
    toon.keyframe("outline_width", 5, 0.15)
    inked = shot(frame=5)
    is_ink = (inked[..., 1] > 0.9) & (inked[..., 0] < 0.05)
    assert studio.overlap(is_ink, (np.hypot(X, Z) > 1) & (np.hypot(X, Z) < 1.15)) > 0.85
    assert studio.difference(inked[BALL], without[BALL]) < 0.005


def test_glass_and_cut_outs_stay_clear_under_an_outline():
    glass = studio.principled()
    tree = glass.node_tree
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
    tree.links.new(tree.nodes.new("ShaderNodeBsdfGlass").outputs[0], output.inputs[0])
    studio.sky((0, 1, 0))
    for material in (glass, studio.principled(alpha=0)):
        target = ball(material)
        fm.add("toon_surface", target=target, outline=True)
        assert shot(transparent=False)[50, 50, :3] == pytest.approx((0, 1, 0), abs=0.1)
        bpy.data.objects.remove(target)
