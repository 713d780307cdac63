import tempfile
from pathlib import Path

import bpy

from fire_materials.batch import cli
from fire_materials.batch.rendering import Shot, configure

from . import common, dungeon


def presets() -> None:
    common.preset_sheet("toon_fire", Shot(size=(240, 260), samples=12, frame=20))


def motion() -> None:
    common.on_stage("toon_fire", "torch", Shot(size=(150, 230), samples=8))
    common.save_strip(range(57, 65), "toon-fire-motion")


def _light_the_dungeon() -> None:
    dungeon.build()
    with tempfile.TemporaryDirectory() as folder:
        scene, lit = str(Path(folder, "dungeon.blend")), str(Path(folder, "lit.blend"))
        bpy.ops.wm.save_as_mainfile(filepath=scene)
        assert cli.main(["build", str(common.ROOT / "examples" / "dungeon.toml"), "--into", scene, "-o", lit]) == 0
        bpy.ops.wm.open_mainfile(filepath=lit)
    bpy.context.scene.frame_set(20)


def hero() -> None:
    _light_the_dungeon()
    configure(bpy.context.scene, Shot(size=(1200, 620), samples=10))
    common.save(common.denoised(), "toon-fire-dungeon")


def engines() -> None:
    _light_the_dungeon()
    pictures = []
    for engine, view in (("cycles", "agx"), ("eevee", "agx"), ("eevee", "standard")):
        configure(bpy.context.scene, Shot(engine, (480, 270), 8, view))
        pictures.append(common.labelled(common.denoised(), f"{engine}, {view}"))
    common.save(common.grid(pictures, 3), "toon-fire-engines")


PICTURES = (presets, motion, hero, engines)
