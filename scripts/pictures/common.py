"""Rendering and arranging pictures for the docs."""

import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Vector
from PIL import Image, ImageDraw, ImageOps

from fire_materials.batch import files, recipes, rendering
from fire_materials.core import registry
from fire_materials.core.request import Request
from fire_materials.scene.stage import Stage

ROOT = Path(__file__).resolve().parents[2]
THUMBNAIL = 128
assets: Path | None = None


def snap() -> Image.Image:
    """Renders the current frame."""
    with tempfile.TemporaryDirectory() as folder:
        rendering.write(Path(folder, "snap.png"))
        return Image.open(Path(folder, "snap.png")).convert("RGB")


def denoised() -> Image.Image:
    bpy.context.scene.cycles.use_denoising = True
    return snap()


def on_stage(kind: str, preset: str | None, shot: rendering.Shot, **values: object):
    """Puts one effect on the preview stage, and returns it."""
    return rendering.stage([recipes.Entry(kind, Request.parse(kind, preset, values))], shot)[0]


def empty_stage() -> Stage:
    files.start_empty()
    return Stage(bpy.context.scene)


def frame_again() -> None:
    """Aims a new camera at what now stands on the stage."""
    stage = Stage(bpy.context.scene)
    stage.scenery, stage.margin = [bpy.data.objects["Floor"]], 1.03
    stage.frame(1)


def import_asset(name: str, location=(0, 0, 0), turn: float = 0) -> list:
    """Imports a glTF file from the assets folder, and returns its objects. `turn` is in degrees."""
    if assets is None:
        raise SystemExit("This picture needs --assets.")
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(assets / name))
    imported = [item for item in bpy.data.objects if item not in before]
    for item in imported:
        if item.parent is None:
            item.location, item.rotation_mode = location, "XYZ"
            item.rotation_euler.z += math.radians(turn)
    return imported


def courtyard(*, by_day: bool) -> None:
    """A new file with rocky ground and a wall."""
    stage = empty_stage()
    stage.set_sky((0.4, 0.52, 0.75) if by_day else (0.012, 0.018, 0.04))
    if by_day:
        stage.add_sun(3)
    for x in (-4, 0, 4):
        import_asset("dungeon/wall.glb", (x, 3.5, 0))
        for y in (-2, 2):
            import_asset("dungeon/floor_dirt_large_rocky.glb", (x, y, -0.08))


def look_at(centre, distance: float, azimuth: float = 0, elevation: float = 10, lens: float = 50) -> None:
    """Aims the scene's camera, making one if need be. Angles are in degrees."""
    scene = bpy.context.scene
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.collection.objects.link(scene.camera)
    turn = Euler((math.radians(90 - elevation), 0, math.radians(azimuth)))
    scene.camera.rotation_euler, scene.camera.data.lens = turn, lens
    scene.camera.location = Vector(centre) + turn.to_matrix() @ Vector((0, 0, distance))


def labelled(picture: Image.Image, text: str) -> Image.Image:
    ImageDraw.Draw(picture).text((8, 6), text, "white", font_size=14, stroke_width=1, stroke_fill="black")
    return picture


def grid(pictures: list[Image.Image], columns: int) -> Image.Image:
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width * columns, height * math.ceil(len(pictures) / columns)))
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index % columns * width, index // columns * height))
    return sheet


def save(picture: Image.Image, name: str) -> None:
    picture.save(ROOT / "docs" / "images" / f"{name}.webp", quality=86)


def save_strip(frames: range, name: str) -> None:
    """Renders these frames side by side."""
    pictures = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        pictures.append(snap())
    save(grid(pictures, len(pictures)), name)


def save_clip(frames: list[Image.Image], name: str, fps: float = 24) -> None:
    path = ROOT / "docs" / "images" / f"{name}.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=round(1000 / fps), quality=75)


def preset_sheet(
    kind: str, shot: rendering.Shot, columns: int = 6, adjust: Callable[[Any], None] | None = None, **values: object
) -> None:
    """Writes docs/images/<kind>-presets.webp, and each preset's thumbnail from the same render.

    `adjust` receives each effect once it is on its stage.
    """
    pictures = []
    for name, path in registry.named(kind).presets().built_in().items():
        effect = on_stage(kind, name, shot, **values)
        if adjust:
            adjust(effect)
        picture = snap()
        ImageOps.fit(picture, (THUMBNAIL, THUMBNAIL), Image.LANCZOS).save(path.with_suffix(".png"))
        pictures.append(labelled(picture, name))
    save(grid(pictures, columns), f"{kind.replace('_', '-')}-presets")
