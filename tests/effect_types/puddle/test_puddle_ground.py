"""Building a ground from maps, painting, and leaving the user's scene whole."""

import bpy
import numpy as np
import pytest
import recording_layout
import studio
from materials import state
from puddle_studio import GREEN, geometry_pass, grey, water

import fire_materials as fm
from fire_materials.effect_types.puddle.map_files import find_maps
from fire_materials.ui import panels

NAMES = {
    "ambientCG": {
        "Metal032_1K-JPG_Color.jpg": "color",
        "Metal032_1K-JPG_NormalGL.jpg": "normal",
        "Metal032_1K-JPG_NormalDX.jpg": None,
        "Metal032_1K-JPG_Roughness.jpg": "roughness",
        "Metal032_1K-JPG_Displacement.jpg": "height",
        "Metal032_1K-JPG_AmbientOcclusion.jpg": "occlusion",
        "Metal032_1K-JPG_Metalness.jpg": "metallic",
        "Metal032.png": None,
    },
    "Poly Haven": {
        "textures/rough_metal_farm_diff_4k.jpg": "color",
        "textures/rough_metal_farm_nor_dx_4k.exr": "normal_dx",
        "textures/rough_metal_farm_disp_4k.png": "height",
        "textures/rough_metal_farm_arm_4k.jpg": "packed",
        "textures/._rough_metal_farm_diff_4k.jpg": None,
        "rough_metal_farm.png": None,
    },
    "by hand": {
        "Old Road Base Color (1).png": "color",
        "OldRoadGlossiness.TIF": "gloss",
        "road-AO map.png": "occlusion",
    },
}


def write_maps(folder, **colors):
    folder.mkdir(exist_ok=True)
    for name, color in colors.items():
        image = bpy.data.images.new(name, 4, 4)
        image.pixels[:] = (*color, 1) * 16
        image.save(filepath=str(folder / f"{name}.png"))
        bpy.data.images.remove(image)
    return folder


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("source", NAMES)
def test_maps_are_recognised_in_any_letter_case(tmp_path, source, case):
    for name in NAMES[source]:
        (tmp_path / case(name)).parent.mkdir(exist_ok=True)
        (tmp_path / case(name)).touch()
    assert find_maps(tmp_path) == {role: tmp_path / case(name) for name, role in NAMES[source].items() if role}


def test_directx_and_gloss_maps_give_the_same_ground_as_opengl_and_roughness(tmp_path):
    gl = write_maps(tmp_path / "gl", color=(0.6,) * 3, normal_gl=(0.6, 0.8, 0.8), roughness=(0.2,) * 3)
    dx = write_maps(tmp_path / "dx", color=(0.6,) * 3, normal_dx=(0.6, 0.2, 0.8), gloss=(0.8,) * 3)
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(-1.3, 0.3, 0))
    puddle = fm.add("puddle", maps=gl, water_level=0, wetness=0)
    expected = studio.render(size=4, samples=16)
    puddle["maps"] = dx
    assert studio.render(size=4, samples=16) == pytest.approx(expected, rel=0.02)
    assert geometry_pass("Normal", 4)[2, 2] == pytest.approx(np.array([0.2, 0.6, 0.6]) / 0.872, abs=0.02)
    packed = {i.name.partition(".")[0]: i.colorspace_settings.is_data for i in bpy.data.images if ".png" in i.name}
    assert packed == {"color": False, "normal_dx": True, "gloss": True}


def test_a_built_ground_covers_the_users_material_until_it_is_taken_away(tmp_path):
    ground = studio.plane(8, grey())
    before, dry = state(), studio.render(size=4, samples=8)
    puddle = fm.add("puddle", target=ground, water_level=0, wetness=0, ground="mud")
    red, green, blue, _ = studio.render(size=16, samples=4).mean(axis=(0, 1))
    assert red > green > blue
    puddle["maps"] = write_maps(tmp_path, albedo=(0, 0, 1))
    assert studio.render(size=4, samples=8)[..., 2].mean() > 0.8
    puddle.update(maps=None, ground="own")
    assert studio.difference(studio.render(size=4, samples=8), dry) < 0.001
    puddle.update(ground="mud", displace=True, detail="low", mud_map="hollows")
    studio.reopen(tmp_path)
    fm.effects()[0].remove()
    assert state() == before and not bpy.data.objects["Plane"].modifiers and not bpy.data.lightprobes
    assert not bpy.context.scene.eevee.use_raytracing


@pytest.mark.parametrize("ground", ["own", "mud"])
def test_only_the_targets_get_wet_and_more_can_join_or_leave(ground):
    left = studio.plane(4, grey(), location=(-2, 0, 0))
    right = studio.link("Right", left.data, location=(2, 0, 0))
    before = state()
    puddle = fm.add("puddle", target=left, water_level=1, ground=ground, **GREEN)
    assert water(4)[2].tolist() == [True, True, False, False]
    puddle.include(right)
    assert water(4)[2].all() and fm.effects() == [puddle]
    puddle.exclude(left)
    assert water(4)[2].tolist() == [False, False, True, True]
    assert left.active_material == left.data.materials[0]
    puddle.exclude(right)
    assert state() == before


def test_a_failed_change_leaves_everything_as_it_was(tmp_path, monkeypatch):
    puddle = fm.add("puddle", target=studio.plane(8, grey()), ground="mud", displace=True, detail="low")
    before, values = state(), puddle.values()
    (tmp_path / "color.png").write_text("not an image")
    for change, message in (
        ({"maps": tmp_path, "displace": False}, "still image"),
        ({"maps": tmp_path / "missing"}, "no folder"),
        ({"ground": "own", "mud_map": "occlusion", "light_probe": False}, "no occlusion map"),
    ):
        with pytest.raises(fm.FireMaterialsError, match=message):
            puddle.update(**change)
        assert puddle.values() == values and state() == before and len(puddle.object.modifiers) == 1


def test_a_failed_extension_leaves_everything_as_it_was():
    puddle = fm.add("puddle", target=studio.plane(8, grey()), displace=True, detail="low")
    other = studio.plane(8, location=(9, 0, 0))
    bpy.ops.object.metaball_add()
    before = state()
    with pytest.raises(fm.FireMaterialsError, match="metaball"):
        puddle.include([other, bpy.context.object])
    assert state() == before and (len(puddle.object.modifiers), len(other.modifiers)) == (1, 0)


def test_bad_targets_are_refused():
    empty, ground = studio.link("Empty"), studio.plane(8, grey())
    before = state()
    for arguments, message in (
        ({"target": empty}, "no surface"),
        ({"target": ground, "mud_map": "height"}, "no height map"),
        ({"target": ground, "location": (0, 0, 1)}, "new ground"),
    ):
        with pytest.raises(fm.FireMaterialsError, match=message):
            fm.add("puddle", **arguments)
    assert state() == before


def test_strokes_show_survive_saving_and_stay_put_when_the_ground_grows(addon, tmp_path):
    ground = studio.plane(4, grey(), location=(-2, 0, 0))
    studio.plane(4, grey(), location=(2, 0, 0))
    before = state()
    studio.select(ground)
    addon.add(effect_type="puddle")
    [puddle] = fm.effects()
    puddle.update(mud_map="painted", **GREEN)
    addon.act(method="paint")
    assert bpy.context.mode == "PAINT_TEXTURE" and not water(8).any()
    assert "Finish Painting" in recording_layout.draw(panels.FIRE_MATERIALS_PT_effect).texts()
    [painting] = bpy.context.object.active_material.texture_paint_images
    pixels = np.full((*painting.size, 4), 0.5, "f")
    pixels[:, : painting.size[0] // 2], pixels[..., 3] = 1, 1
    painting.pixels.foreach_set(pixels.ravel())
    stroke = [True, True, False, False, False, False, False, False]
    assert water(8)[4].tolist() == stroke
    studio.reopen(tmp_path)
    assert water(8)[4].tolist() == stroke
    addon.act(method="stop_painting")
    assert (bpy.context.mode, bpy.context.object.name) == ("OBJECT", "Plane")
    fm.effects()[0].include("Plane.001")
    assert water(8)[4].tolist() == stroke
    addon.remove()
    assert state() == before


def test_remove_takes_a_new_ground_unless_it_was_modelled():
    before = state()
    fm.add("puddle", location=(0, 0, 1)).remove()
    assert state() == before
    puddle = fm.add("puddle")
    puddle.object.data.vertices.add(1)
    puddle.remove()
    assert "Ground" in bpy.data.objects and not bpy.data.node_groups


def test_the_add_button_undoes(addon):
    studio.select(studio.plane(8, grey()))
    bpy.ops.ed.undo_push()
    before = state()
    addon.add("EXEC_DEFAULT", True, effect_type="puddle", preset="flood")
    assert fm.effects()[0]["water_level"] == 0.8
    bpy.ops.ed.undo()
    assert state() == before
