import math

import bpy
import ornament

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure

from . import common

KIND = "layered_planes"


def presets() -> None:
    def move_close(_) -> None:
        common.look_at((0.18, -0.2, 0.17), 1.0, 28, 42)
        bpy.context.scene.cycles.use_denoising = True

    common.preset_sheet(KIND, Shot(size=(400, 280), samples=8), 3, move_close)


def _daylight():
    stage = common.empty_stage()
    stage.add_sun(4)
    stage.set_sky((0.3, 0.35, 0.44))
    return stage


def _beside_its_stack(engine: str) -> None:
    _daylight()
    [grate] = common.import_asset("dungeon/floor_tile_big_grate.glb", (-6.3, 0, 0.3))
    medallion = ornament.build(120_000)
    medallion.scale, medallion.location = (3.8,) * 3, (2.1, 0, 0)
    for model in (grate, medallion):
        fm.add(KIND, target=model, bake="slices", location=(model.location.x + 4.2, 0, model.location.z))
    configure(bpy.context.scene, Shot(engine, (1200, 290), 8))
    common.look_at((0, 0, -0.1), 72, 0, 45, lens=150)
    picture = common.labelled(common.denoised(), f"{engine}: each model, then its stack of 32 triangles")
    common.save(picture, f"layered-planes-baked-{engine}")


def baked_cycles() -> None:
    _beside_its_stack("cycles")


def baked_eevee() -> None:
    _beside_its_stack("eevee")


def surfaces() -> None:
    stage = _daylight()
    stage.add_floor()
    bpy.ops.mesh.primitive_cylinder_add(radius=0.3, depth=0.9, end_fill_type="NOTHING", location=(-0.95, 0, 0.45))
    bpy.ops.object.shade_smooth()
    fm.add(KIND, "ornamental_plate", target=bpy.context.object, pattern_size=0.47)
    bpy.ops.mesh.primitive_torus_add(
        major_radius=0.33, minor_radius=0.14, location=(0, 0, 0.48), rotation=(math.radians(75), 0, 0.4)
    )
    bpy.ops.object.shade_smooth()
    fm.add(KIND, "perforated_plate", target=bpy.context.object, pattern_size=0.35)
    if common.assets is None:
        raise SystemExit("This picture needs --assets.")
    rock = common.assets / "rock" / "displacement.jpg"
    place = {"location": (1.05, 0, 0.42), "rotation": (math.radians(65), 0, -0.35), "scale": 0.85}
    fm.add(KIND, image=rock, layers=24, thickness=0.12, cutoff=0.3, color="#6a5c50", metallic=0, **place)
    configure(bpy.context.scene, Shot(size=(1000, 400), samples=8))
    common.look_at((0.1, 0, 0.44), 4.4, 0, 16)
    common.save(common.denoised(), "layered-planes-surfaces")


PICTURES = (presets, baked_cycles, baked_eevee, surfaces)
