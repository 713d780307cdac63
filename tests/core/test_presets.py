import numpy as np
import pytest
import studio

import fire_materials as fm


def test_own_preset_is_saved_renamed_and_deleted_with_its_ramp_and_image(tmp_path):
    studio.image(np.ones((4, 4))).save(filepath=str(tmp_path / "mäsk.exr"))
    fire = fm.add("toon_fire", "anime", warp=1.1, wind=(0.2, 0), mask=tmp_path / "mäsk.exr")
    fire["colors"] = {"interpolation": "ease", "stops": [(0.1, "#102030"), (0.4, (2, 1, 0)), (0.9, "#ffffff80")]}
    assert fire.save_preset("Mein Feuer") == "mein_feuer"
    fm.rename_preset("toon_fire", "Mein Feuer", "Grün")
    assert fm.add("toon_fire", "grün", seed=fire["seed"]).values() == fire.values()
    fm.delete_preset("toon_fire", "grün")
    assert "grün" not in fm.presets("toon_fire")


@pytest.mark.parametrize("name", ["torch", "mine", "../escape", "", "con", "x" * 200])
def test_names_that_are_taken_or_unsafe_are_refused(name):
    fire = fm.add("toon_fire")
    fire.save_preset("mine")
    before = fm.presets("toon_fire")
    with pytest.raises(fm.FireMaterialsError):
        fire.save_preset(name)
    assert fm.presets("toon_fire") == before


def test_built_in_presets_cannot_be_deleted():
    with pytest.raises(fm.FireMaterialsError, match="built in"):
        fm.delete_preset("toon_fire", "torch")


def test_applying_a_preset_resets_the_look_and_keeps_the_shot():
    fire = fm.add("toon_fire", "pixel", amount=0.4, seed=9, loop_seconds=2, light=False)
    fire.apply_preset("torch")
    assert fire.values() == fm.add("toon_fire", amount=0.4, seed=9, loop_seconds=2, light=False).values()
