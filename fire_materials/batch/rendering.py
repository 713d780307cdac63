"""Renders effects on the preview stage, as a still or a clip."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy

from .. import compat, documents
from ..effects.base import Effect
from ..errors import FireMaterialsError
from ..scene.stage import Stage
from . import files, recipes

ENGINES = {"cycles": "CYCLES", "eevee": compat.EEVEE}
VIEWS = {"standard": "Standard", "agx": "AgX"}
VIDEO_FORMATS = {".mp4": ("MPEG4", "H264"), ".webm": ("WEBM", "WEBM")}
SUFFIXES = (".png", *VIDEO_FORMATS)


class Shot(NamedTuple):
    engine: str = "cycles"
    size: tuple[int, int] = (640, 640)
    samples: int = 16
    view: str = "standard"
    frame: int = 1
    seconds: float = 2.0


def stage(entries: list[recipes.Entry], shot: Shot, *, looping: bool = False) -> list[Effect]:
    """Replaces the open file with a lit stage that holds the effects."""
    files.start_empty()
    scene: Any = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = shot.size
    scene.frame_start = scene.frame_current = shot.frame
    frames = max(1, round(shot.seconds * scene.render.fps))
    scene.frame_end = shot.frame + frames - 1
    dressed = Stage(scene)
    for _, request in entries:
        request.kind.dress_stage(dressed, request.arguments)
        if looping and "loop_seconds" in request.kind.controls.declared:
            request.values.setdefault("loop_seconds", frames / scene.render.fps)
    effects = recipes.build(entries)
    dressed.frame(shot.size[0] / shot.size[1])
    configure(scene, shot)
    return effects


def configure(scene: Any, shot: Shot) -> None:
    scene.render.engine = ENGINES[shot.engine]
    scene.render.resolution_x, scene.render.resolution_y = shot.size
    scene.render.use_persistent_data = True
    scene.cycles.samples = scene.eevee.taa_render_samples = shot.samples
    # Direct light on a plain stage is clean already, and the denoiser costs more than the render.
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = VIEWS[shot.view]


def write(path: Path) -> None:
    """Renders the current scene: one frame to a PNG, or its frame range to a video."""
    render: Any = bpy.context.scene.render  # type: ignore[union-attr]
    video = VIDEO_FORMATS.get(path.suffix.lower())
    compat.set_file_format(render.image_settings, "FFMPEG" if video else "PNG")
    if video:
        if render.resolution_x % 2 or render.resolution_y % 2:
            raise FireMaterialsError("A video needs an even width and height.")
        render.ffmpeg.format, render.ffmpeg.codec = video
        render.ffmpeg.constant_rate_factor = "HIGH"
    # Blender reads # and {} in an output path as patterns, so it gets a plain name elsewhere.
    with documents.replacing(path) as draft, TemporaryDirectory() as folder:
        rendered = Path(folder, f"render{path.suffix.lower()}")
        render.filepath = str(rendered)
        try:
            bpy.ops.render.render(animation=bool(video), write_still=True)
        except RuntimeError as error:
            raise FireMaterialsError(f"The render failed. {str(error).strip()}") from error
        draft.write_bytes(rendered.read_bytes())
