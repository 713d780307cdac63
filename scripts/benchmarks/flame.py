import random
import tempfile
from pathlib import Path

import bpy
import numpy as np

import fire_materials as fm
from fire_materials.batch import rendering
from fire_materials.scene.stage import Stage, plain_material

from . import common, ports
from .common import ms

WIDTH, HEIGHT, FIRES = 0.58, 1.3, 120
RUNS = 3


def _ours(kind: str, **controls):
    return lambda place: fm.add(kind, location=place, light=False, width=WIDTH, height=HEIGHT, **controls)


def _port(material, source: str):
    return lambda place: ports.add_card(material(source), place, WIDTH, HEIGHT)


def _constant_colour(place) -> None:
    common.paint_constant(_ours("flame")(place).material)


def _on_the_ports_quad(place) -> None:
    ports.add_card(fm.material("flame"), place, WIDTH, HEIGHT)


def _on_a_real_card(material):
    """A trimmed card that a constraint turns: the best that a drawing of any design could do."""

    def add(place) -> None:
        ports.add_card(material(), place, WIDTH, HEIGHT, ports.TRIMMED).visible_shadow = False

    return add


CONTENDERS = {
    "port": _port(ports.flame_material, "noise"),
    "port with images": _port(ports.flame_material, "image"),
    "port in a constant colour": _port(ports.flame_material, "constant"),
    "our card in a constant colour": _constant_colour,
    "our look on the port's quad": _on_the_ports_quad,
    "our look on a real card": _on_a_real_card(lambda: fm.material("flame")),
    "its texture reads alone on a real card": _on_a_real_card(ports.reads_only_material),
    "hero": _ours("flame", detail="hero"),
    "standard": _ours("flame"),
    "background": _ours("flame", detail="background"),
    "toon port": _port(ports.toon_material, "noise"),
    "toon fire": _ours("toon_fire"),
    "its look on a real card": _on_a_real_card(lambda: fm.material("toon_fire")),
}


def _fill_frame(add) -> None:
    """Overlapping fires across the whole frame."""
    scene, chance = common.fresh_scene(), random.Random(1)
    scene.camera.data.lens = 90
    scene.cycles.transparent_max_bounces = 256
    for _ in range(FIRES):
        add((chance.uniform(-1.9, 1.9), chance.uniform(0, 2), chance.uniform(-1.4, 2.6)))


def _light_the_set() -> None:
    stage = Stage(bpy.context.scene)
    stage.add_sun()
    wall = bpy.data.meshes.new("Wall")
    wall.from_pydata([(-9, 3, -9), (9, 3, -9), (9, 3, 9), (-9, 3, 9)], [], [(0, 1, 2, 3)])
    wall.materials.append(plain_material("Wall", (0.4, 0.4, 0.4), 0.8))
    stage.add_object("Wall", wall)


def _coverage() -> float:
    scene = bpy.context.scene
    rendering.configure(scene, rendering.Shot("cycles", (96, 96), 2))
    scene.render.film_transparent = True
    with tempfile.TemporaryDirectory() as folder:
        rendering.write(Path(folder, "alpha.png"))
        pixels = np.array(bpy.data.images.load(str(Path(folder, "alpha.png"))).pixels)
    scene.render.film_transparent = False
    return pixels[3::4].mean()


def _costs(engine: str, side: int, samples: int) -> np.ndarray:
    """A sample's cost and the set-up, for each run. The first is the slope between a short render and a long one."""
    common.render_times(engine, (side, side), 2, runs=1)
    runs = [
        [common.render_times(engine, (side, side), count, runs=1) for count in (2, 2 + samples)] for _ in range(RUNS)
    ]
    short, long = np.min(runs, axis=2).T
    each = (long - short) / samples
    return np.stack([each, short - 2 * each])


def _race(engine: str, side: int, samples: int):
    """What the fires add to the frame without them."""
    _fill_frame(lambda place: None)
    _light_the_set()
    bare, peer = np.median(_costs(engine, side, samples), axis=1), (1.0, 1.0)
    yield "no fire", f"{ms(bare[0])} a sample, set-up {ms(bare[1])}"
    for name, add in CONTENDERS.items():
        _fill_frame(add)
        coverage = _coverage()
        _light_the_set()
        each, set_up = _costs(engine, side, samples)
        added, set_up = each - bare[0], np.median(set_up)
        peer = (np.median(added), set_up) if name in ("port", "toon port") else peer
        spread = f"{ms(np.median(added))} a sample ({ms(added.min())} to {ms(added.max())})"
        against = f"speed {peer[0] / np.median(added):.2f}x, set-up {ms(set_up)} or {set_up / peer[1]:.1f}x"
        yield name, f"adds {spread}, {against}, covers {coverage:.0%}"


def cycles_full_frame():
    return _race("cycles", 384, 32)


def eevee_full_frame():
    """Meaningful only on a GPU: software OpenGL hides the cost of shaders."""
    return _race("eevee", 1440, 24)


def scattered():
    for kind, count in (("toon_fire", 1000), ("flame", 10_000), ("flame", 100_000)):
        scene = common.fresh_scene()
        bpy.ops.mesh.primitive_grid_add(size=100)
        ground = bpy.context.object

        def add_and_step(kind=kind, count=count, ground=ground, scene=scene) -> None:
            fm.add(kind, target=ground, count=count)
            scene.frame_set(2)

        total = common.timed(add_and_step)
        size = common.file_size(compress=False)
        yield (
            f"{count:,} of {kind}",
            f"add and first frame {ms(total)}, later {ms(common.frame_change())}, {size:.1f} MB",
        )


CASES = (cycles_full_frame, eevee_full_frame, scattered)
