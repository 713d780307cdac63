"""Renders effects on the preview stage, as a still or a clip."""

import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy
from bpy.types import Scene

from .. import compat, documents
from ..core.effect import Effect
from ..core.pictures import PictureType, is_picture_type
from ..core.request import Request
from ..errors import FireMaterialsError
from ..scene import current, views
from ..scene.stage import Stage
from . import files, recipes

ENGINES = {"cycles": "CYCLES", "eevee": compat.EEVEE}
VIDEO_FORMATS = {".mp4": ("MPEG4", "H264"), ".webm": ("WEBM", "WEBM")}
PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".tiff": "TIFF", ".exr": "OPEN_EXR"}
SUFFIXES = (".png", *VIDEO_FORMATS)
LARGEST_PICTURE = 16_384


class Shot(NamedTuple):
    engine: str = "cycles"
    size: tuple[int, int] = (640, 640)
    samples: int = 16
    view: str = "standard"
    frame: int = 1
    seconds: float = 2.0


def stage(entries: list[recipes.Entry], shot: Shot, *, looping: bool = False) -> list[Effect[Any]]:
    """Replaces the open file with a lit stage that holds the effects."""
    files.start_empty()
    # Copies, since the stage fills them in. A bare material is shown as its effect.
    entries = [recipes.Entry(place, _staged_copy(request)) for place, request in entries]
    recipes.add_collections(entries)
    scene = current.scene()
    scene.render.resolution_x, scene.render.resolution_y = shot.size
    scene.frame_start = scene.frame_current = shot.frame
    frames = max(1, round(shot.seconds * scene.render.fps))
    scene.frame_end = shot.frame + frames - 1
    dressed = Stage(scene)
    among_objects = [request for _, request in entries if not is_picture_type(request.kind)]
    # An effect on the picture brings a subject of its own only where there is no other.
    for request in among_objects or [request for _, request in entries]:
        request.kind.dress_stage(dressed, request.arguments)
        give_stand_in(request, dressed)
    for _, request in entries:
        if looping and "loop_seconds" in request.kind.controls.declared:
            request.values.setdefault("loop_seconds", frames / scene.render.fps)
    effects = recipes.build(entries)
    for (_, request), effect in zip(entries, effects, strict=True):
        is_still = "amount" not in {*request.values, *request.tracks}
        if looping and frames > 1 and is_still and isinstance(effect.built, PictureType):
            effect.built.animate()
    dressed.frame(shot.size[0] / shot.size[1])
    configure(scene, shot)
    return effects


def give_stand_in(request: Request, stage: Stage) -> None:
    """Adds a crate, if the request needs a target and has none."""
    if "target" not in request.arguments and request.kind.stand_in_values(request.values, had_target=False) is not None:
        request.arguments["target"] = stage.add_crate()


def _staged_copy(request: Request) -> Request:
    return request._replace(values=dict(request.values), arguments=dict(request.arguments), is_bare=False)


def alone(entry: recipes.Entry) -> recipes.Entry:
    """Without its place in a scene, for a stage of its own."""
    place, request = entry
    arguments = {key: value for key, value in request.arguments.items() if key in ("name", "rotation", "scale")}
    values = {
        key: value for key, value in request.values.items() if not request.kind.controls.declared[key].is_of_scene
    }
    if request.arguments.get("target") is not None:
        arguments = {key: value for key, value in arguments.items() if key == "name"}
        values |= request.kind.stand_in_values(values, had_target=True) or {}
    tracks = {key: track for key, track in request.tracks.items() if key != "location"}
    return recipes.Entry(place, request._replace(arguments=arguments, values=values, tracks=tracks))


def label(text: str) -> None:
    """Writes it in the corner of the current scene's pictures."""
    render: Any = bpy.context.scene.render
    for name in dir(render):
        if name.startswith("use_stamp_"):
            setattr(render, name, name == "use_stamp_note")
    render.use_stamp, render.stamp_note_text = True, text
    render.stamp_font_size = min(64, max(9, render.resolution_x // 20))
    render.stamp_foreground, render.stamp_background = (1, 1, 1, 1), (0, 0, 0, 0.6)


def configure(scene: Scene, shot: Shot) -> None:
    scene.render.engine = ENGINES[shot.engine]  # type: ignore[assignment]
    scene.render.resolution_x, scene.render.resolution_y = shot.size
    scene.render.use_persistent_data = True
    scene.cycles.samples = scene.eevee.taa_render_samples = shot.samples  # type: ignore[attr-defined]
    # Direct light on a plain stage is clean already, and the denoiser costs more than the render.
    scene.cycles.use_denoising = False  # type: ignore[attr-defined]
    # A machine with no display may have no GPU for it.
    scene.render.compositor_device = "CPU"
    views.use(scene, shot.view)


def write(path: Path, *, keep_alpha: bool = False) -> None:
    """Renders the current scene: one frame to a picture, or its frame range to a video. WebM can `keep_alpha`."""
    with (
        documents.replacing(path) as draft,
        _rendered(path.suffix.lower(), numbered=False, keep_alpha=keep_alpha) as [result],
    ):
        shutil.copyfile(result, draft)


@contextmanager
def after_each_frame(step: Callable[[], object]) -> Iterator[None]:
    handler: Any = bpy.app.handlers.persistent(lambda *_: step())
    bpy.app.handlers.render_post.append(handler)
    try:
        yield
    finally:
        bpy.app.handlers.render_post.remove(handler)


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Blender would swallow a KeyboardInterrupt raised inside a render, so it is raised afterwards."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def hold(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        print("Stopping after this render. Interrupt again to stop now.", file=sys.stderr)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        if signal.signal(signal.SIGINT, signal.default_int_handler) is not hold:
            raise KeyboardInterrupt


def check_video_size(size: tuple[int, int]) -> None:
    if size[0] % 2 or size[1] % 2:
        raise FireMaterialsError("A video needs an even width and height.")


def write_frames(paths: list[Path]) -> None:
    """Renders the frame range to one picture each. None appears until all are made."""
    with ExitStack() as stack:
        # Entered first, so that a folder that cannot be written is found before the render.
        first = stack.enter_context(documents.replacing(paths[0]))
        results = stack.enter_context(_rendered(paths[0].suffix.lower(), numbered=True))
        if len(results) != len(paths):
            raise FireMaterialsError("The render stopped before its last frame.")
        beside = stack.enter_context(documents.draft_folder(first.parent, paths[0].name))
        drafts = [Path(shutil.copyfile(result, beside / result.name)) for result in results]
        for draft, path in zip(drafts, [first, *paths[1:]], strict=True):
            draft.replace(path)


@contextmanager
def _rendered(suffix: str, *, numbered: bool, keep_alpha: bool = False) -> Iterator[list[Path]]:
    render: Any = bpy.context.scene.render
    video = VIDEO_FORMATS.get(suffix)
    compat.set_file_format(render.image_settings, "FFMPEG" if video else PICTURE_FORMATS[suffix])
    if video:
        check_video_size((render.resolution_x, render.resolution_y))
        render.ffmpeg.format, render.ffmpeg.codec = video
        render.ffmpeg.constant_rate_factor = "HIGH"
        render.image_settings.color_mode = "RGBA" if keep_alpha and suffix == ".webm" else "RGB"
    # Blender reads # and {} in an output path as patterns, so it gets a plain name elsewhere.
    with TemporaryDirectory() as folder:
        render.filepath = str(Path(folder, f"render{'#' * 7 * numbered}{suffix}"))
        try:
            with _interrupt_held():
                bpy.ops.render.render(animation=numbered or bool(video), write_still=True)
        except RuntimeError as error:
            raise FireMaterialsError(f"The render failed. {str(error).strip()}") from error
        yield sorted(Path(folder).iterdir())
