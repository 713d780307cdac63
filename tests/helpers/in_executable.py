"""Run by test_release.py inside the Blender executable, with the extension installed.

New data and nodes get translated names there, and nothing may depend on those. So each effect has to give the same
picture in Japanese as in English, also once the add-on has been off, and leave nothing behind.
"""

import importlib
import sys
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.fire_materials"
# The tests' helpers import the package by its name in a checkout.
sys.modules["fire_materials"] = importlib.import_module(MODULE)
for part in ("compat", "scene", "scene.stamps"):
    sys.modules[f"fire_materials.{part}"] = importlib.import_module(f"{MODULE}.{part}")
sys.path.insert(0, str(Path(__file__).parent))

import studio  # noqa: E402
import yard  # noqa: E402

import fire_materials as fm  # noqa: E402

FORMS = [
    *((kind, 0, yard.EXTRAS[kind]) for kind in fm.types()),
    ("flame", 3, {}),
    ("puddle", 1, {"displace": True, "detail": "low"}),
    ("layered_planes", 2, {"resolution": "128"}),
]
"""A type, the number of one of its add buttons, and controls to change."""


def use(kind, button, changes):
    """Adds, edits and removes an effect, and returns its picture."""
    yard.start_again()
    yard.build()
    bpy.data.objects["Ground"].data.materials.clear()
    before, plain = yard.state(), yard.picture()
    studio.select(bpy.data.objects[yard.TARGETS.get(kind, "Crate")])
    assert bpy.ops.fire_materials.add(effect_type=kind, button=button) == {"FINISHED"}
    bpy.ops.preferences.addon_disable(module=MODULE)
    assert not hasattr(bpy.types, "FIRE_MATERIALS_PT_add")
    bpy.ops.preferences.addon_enable(module=MODULE)
    [effect] = fm.effects()
    effect.apply_preset(fm.presets(kind)[0])
    effect.update(**changes)
    assert effect.save_preset("Mine", overwrite=True) in fm.presets(kind)
    picture = yard.picture()
    assert studio.difference(picture, plain) > 1e-3, kind
    effect.remove()
    assert yard.state() == before, kind
    return picture


view = bpy.context.preferences.view
english = [use(*form) for form in FORMS]
view.language, view.use_translate_new_dataname = "ja_JP", True
assert "Material Output" not in studio.principled().node_tree.nodes
for form, expected in zip(FORMS, english, strict=True):
    assert studio.difference(use(*form), expected) < 1e-4, form
print("Every effect works in Japanese")
