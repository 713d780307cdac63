"""Adding each effect by the API, by the operator and by the command line, in a new process each time.

The size is a number of effects or, for an effect that takes a target, of objects with a material and 1,280 faces each.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

from fire_materials.core import registry
from fire_materials.scene.stage import plain_material

from . import common
from .common import ms

_SIZES = (20, 200)


def _save_props(path: Path, count: int) -> None:
    scene = common.fresh_scene()
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=0.4)
    ball = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    props = bpy.data.collections.new("Props")
    scene.collection.children.link(props)
    for index in range(count):
        item = bpy.data.objects.new("Prop", ball.copy())
        item.location = (index % 15, index // 15, 0)
        item.data.materials.append(plain_material("Prop", (0.3, 0.3, 0.3), 0.6))
        props.objects.link(item)
        item.select_set(True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def _three_ways(kind, size: int, folder: Path) -> str:
    takes_target = kind.buttons[0].on_selection
    scene, recipe, calls = folder / "scene.blend", folder / "recipe.toml", 1 if takes_target else size
    _save_props(scene, size if takes_target else 0)
    recipe.write_text((f"[[effect]]\ntype = '{kind.type}'\n" + "target = 'Props'\n" * takes_target) * calls)
    setup = f"import fire_materials as fm; fm.register(); bpy.ops.wm.open_mainfile(filepath={str(scene)!r})"
    arguments = {"target": "Props"} if takes_target else {}
    times = [
        common.in_new_process(setup, f"for _ in range({calls}): {call}\nbpy.context.view_layer.update()", runs=1)
        for call in (f"fm.add({kind.type!r}, **{arguments})", f"bpy.ops.fire_materials.add(effect_type={kind.type!r})")
    ]
    command = [sys.executable, "-m", "fire_materials", "build", recipe, "--into", scene, "-o", folder / "out.blend"]
    times.append(common.timed(lambda: subprocess.run(command, cwd=common.ROOT, check=True, capture_output=True)))
    return "API {}, operator {}, command line {}".format(*map(ms, times))


def add():
    for kind in registry.types().values():
        # A scene has one screen burn.
        for size in (1,) if kind.type == "screen_burn" else _SIZES:
            with tempfile.TemporaryDirectory() as folder:
                yield f"{kind.type}, {size}", _three_ways(kind, size, Path(folder))


CASES = (add,)
