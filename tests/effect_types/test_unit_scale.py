"""A scene in centimetres gets the same picture as one in metres."""

import tomllib

import bpy
import pytest
import studio
import yard

import fire_materials as fm
from fire_materials.batch import cli


def in_both(make, **more):
    """The yard without and with what `make` adds, in metres, and with it in centimetres."""
    yard.build()
    plain = yard.picture(**more)
    make()
    metres = yard.picture(**more)
    yard.start_again()
    yard.build(100)
    make()
    return plain, metres, yard.picture(**more)


def assert_alike(plain, metres, centimetres, share=0.03):
    assert studio.difference(metres, centimetres) < share * studio.difference(metres, plain)


@pytest.mark.parametrize("kind", fm.types())
def test_each_effect_looks_the_same(kind):
    assert_alike(*in_both(lambda: yard.add(kind), size=48))


@pytest.mark.slow
@pytest.mark.parametrize("kind", fm.types())
def test_each_preset_looks_the_same_when_applied(kind):
    pictures = {}
    for metre in (1, 100):
        yard.start_again()
        yard.build(metre)
        plain, effect = yard.picture(), yard.add(kind)
        for preset in fm.presets(kind):
            effect.apply_preset(preset)
            pictures.setdefault(preset, []).append(yard.picture())
    for metres, centimetres in pictures.values():
        assert_alike(plain, metres, centimetres)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("flame", {"target": "Crate", "detail": "auto"}),
        ("flame", {"target": "Crate", "spread": "skin"}),
        ("overlay_fire", {"target": "Crate", "embers": True, "spreading": True, "char_burn_away": 0.3}),
        ("puddle", {"location": (0, 0, 0)}),
        ("puddle", {"target": "Ground", "displace": True, "detail": "low", "ground": "mud"}),
        ("layered_planes", {"target": "Crate"}),
        ("layered_planes", {"target": "Crate", "bake": "slices", "resolution": "128"}),
    ],
    ids=str,
)
def test_the_other_forms_look_the_same(kind, arguments):
    def make():
        bpy.data.objects["Ground"].hide_render = "location" in arguments
        fm.add(kind, **arguments)

    # A bake looks so like its model that rounding is a larger share of the difference.
    assert_alike(*in_both(make, size=48), share=0.06 if "bake" in arguments else 0.03)


def test_a_groove_in_a_floor_fills_the_same():
    def make():
        ground = bpy.data.objects["Ground"].data
        metre = ground.vertices[2].co.x / 1.5
        profile = [(-1.5, 0), (-0.3, 0), (-0.2, -0.06), (0, -0.06), (0.1, 0), (1.5, 0)]
        points = [(x * metre, y * metre, z * metre) for x, z in profile for y in (-1.5, 1.5)]
        ground.clear_geometry()
        ground.from_pydata(points, [], [(n, n + 2, n + 3, n + 1) for n in range(0, 10, 2)])
        fm.add("puddle", target="Ground", water_level=0.2)
        [probe] = [item for item in bpy.data.objects if item.type == "LIGHT_PROBE"]
        probes.append((probe.location.z / metre, probe.data.influence_distance / metre))

    probes = []
    assert_alike(*in_both(make))
    assert probes[1] == pytest.approx(probes[0], rel=1e-3)


@pytest.mark.parametrize("metre", [1000, 100, 0.01])
def test_the_button_adds_a_fire_of_its_size_in_metres(addon, scene, metre):
    usual = fm.add("toon_fire", "campfire").values()
    scene.unit_settings.scale_length = 1 / metre
    addon.add(effect_type="toon_fire", preset="campfire")
    fire = next(effect for effect in fm.effects() if effect.object == bpy.context.object)
    assert fire["height"] == pytest.approx(usual["height"] * metre)
    assert fire["light_power"] == pytest.approx(usual["light_power"] * metre**2)


def test_given_numbers_are_blender_units_with_room_for_the_scale(scene):
    scene.unit_settings.scale_length = 0.01
    fire = fm.add("toon_fire", height=3000, width=0.5, keyframes={"light_power": [[1, 5e6]]})
    assert (fire["height"], fire["width"], fire["light_power"]) == (3000, 0.5, 5e6)
    with pytest.raises(fm.FireMaterialsError, match=r"from 0\.001 to 100000,"):
        fire["height"] = 1e6


def test_with_no_unit_system_the_scale_is_ignored(scene):
    usual = fm.add("toon_fire")["height"]
    scene.unit_settings.scale_length, scene.unit_settings.system = 0.01, "NONE"
    assert fm.add("toon_fire")["height"] == usual


def test_a_look_keeps_its_size_between_scenes_of_different_scales(scene):
    scene.unit_settings.scale_length = 0.01
    small = fm.add("toon_fire", height=30, light_power=2e5)
    bpy.context.window.scene = bpy.data.scenes.new("Metres")
    saved = tomllib.loads(small.built.presets().path(small.save_preset("Small")).read_text())
    assert (saved["height"], saved["light_power"]) == (0.3, 20)
    copy = fm.add("toon_fire")
    copy.copy_from(small)
    assert (copy["height"], copy["light_power"]) == pytest.approx((0.3, 20))
    small["height"] = 2000
    small.apply_preset("small")
    assert small["height"] == pytest.approx(30)


def test_a_recipe_built_into_a_file_takes_its_scale(scene, tmp_path):
    usual = fm.add("flame", "candle")["height"]
    yard.start_again()
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"))
    yard.start_again()
    (tmp_path / "r.toml").write_text("[[effect]]\ntype = 'flame'\npreset = 'candle'\nwidth = 4\nlight_power = 5e6\n")
    assert (
        cli.main(["build", f"{tmp_path}/r.toml", "--into", f"{tmp_path}/in.blend", "-o", f"{tmp_path}/out.blend"]) == 0
    )
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    [fire] = fm.effects()
    assert (fire["height"], fire["width"]) == pytest.approx((usual * 100, 4))
