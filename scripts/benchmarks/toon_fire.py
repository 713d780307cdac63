import bpy

import fire_materials as fm

from . import common, ports
from .common import ms


def start_up():
    yield "enable the add-on", ms(common.in_new_process("", "import fire_materials as fm; fm.register()"))
    enabled = "import fire_materials as fm; fm.register()"
    yield "first fire, API", ms(common.in_new_process(enabled, "fm.add('toon_fire')"))
    yield (
        "first fire, operator",
        ms(common.in_new_process(enabled, "bpy.ops.fire_materials.add(effect_type='toon_fire')")),
    )


def _crowd(add, count: int) -> list[float]:
    scene = common.fresh_scene()

    def build_and_step() -> None:
        for index in range(count):
            add((index % 40, index // 40, 0))
        scene.frame_set(2)

    total = common.timed(build_and_step)
    return [total, common.frame_change(), common.file_size(compress=False), common.file_size(compress=True)]


def _copies(*, with_material: bool):
    """Blender's own cost: one fire, then plain copies of it."""

    def add(place) -> None:
        first = bpy.data.objects.get("Toon Fire")
        if first is None:
            fm.add("toon_fire", light=False)
            return
        bpy.context.scene.collection.objects.link(copy := first.copy())
        copy.location = place
        if with_material:
            copy.material_slots[0].material = first.material_slots[0].material.copy()

    return add


def thousand_fires():
    ways = {
        "ports": lambda place: ports.add_card(ports.toon_material("noise"), place),
        "added one by one": lambda place: fm.add("toon_fire", location=place, light=False),
        "copies, a material each": _copies(with_material=True),
        "copies that share it": _copies(with_material=False),
    }
    for label, add in ways.items():
        total, frame, size, compressed = _crowd(add, 1000)
        yield label, f"build and first frame {ms(total)}, later {ms(frame)}, {size:.1f} MB, compressed {compressed:.1f}"


def fifty_with_lights():
    total, frame, size, _ = _crowd(lambda place: fm.add("toon_fire", location=place), 50)
    yield "build and first frame", ms(total)
    yield "each later frame", ms(frame)
    yield "file", f"{size:.1f} MB"


def eevee_compile():
    """Turn off the driver's shader cache for this: MESA_SHADER_CACHE_DISABLE=1 or __GL_SHADER_DISK_CACHE=0."""
    common.fresh_scene().eevee.use_shadows = False
    ports.add_card(ports.toon_material("constant"), (5, 0, 0))
    common.render_times("eevee", (128, 128), 1, runs=1)
    fire = fm.add("toon_fire", light=False)
    first, warm = common.render_times("eevee", (128, 128), 1)
    yield "compile", ms(first - warm)
    fire.update(speed=2, warp=0, outline=0.3, height=2, amount=0.5, hold_frames=2, loop_seconds=2)
    yield "after changing seven values", ms(common.timed(bpy.ops.render.render) - warm)
    fm.add("toon_fire", "campfire", light=False)
    yield "after adding another preset", ms(common.timed(bpy.ops.render.render) - warm)
    ports.add_card(ports.toon_material("noise"), (1, 0, 0))
    first, warm = common.render_times("eevee", (128, 128), 1)
    yield "compile, port", ms(first - warm)


CASES = (start_up, thousand_fires, fifty_with_lights, eevee_compile)
