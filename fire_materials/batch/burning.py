"""Burns a still, a sequence or a movie in the compositor alone."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Image, Scene

from .. import compat
from ..core.controls import existing_file
from ..core.pictures import PictureType
from ..core.request import Request
from ..errors import FireMaterialsError
from ..scene import compositor, current, footage, views
from . import files, pixel_aspect, recipes, rendering
from .sequences import Pattern

SUFFIXES = (*rendering.PICTURE_FORMATS, *rendering.VIDEO_FORMATS)
_AUDIO_CODECS = {".mp4": "AAC", ".webm": "OPUS"}
_OPAQUE = (".mp4", ".jpg", ".jpeg")
_SMALLEST = 4


class Timing(NamedTuple):
    first: int | None = None
    last: int | None = None
    fps: float | None = None
    seconds: float | None = None


class _Source(NamedTuple):
    image: Image
    paths: list[Path]
    frames: range


def burn(given: Path, output: Path, request: Request, timing: Timing) -> list[str]:
    """Replaces the open file, and returns notes. Frames count from 1, or by a sequence's own numbers."""
    files.start_empty()
    scene = current.scene()
    source = _open(given)
    is_still, suffix = source.image.source == "FILE", output.suffix.lower()
    if source.image.source == "MOVIE":
        _follow_movie(scene, source.paths[0], suffix, timing.fps)
    elif timing.fps:
        _set_frame_rate(scene, timing.fps)
    frames, pattern = source.frames, None
    if is_still and (timing.seconds or suffix in rendering.VIDEO_FORMATS):
        seconds = timing.seconds or rendering.Shot().seconds
        frames = range(1, 1 + max(1, round(seconds * scene.render.fps / scene.render.fps_base)))
    elif timing.seconds:
        raise FireMaterialsError("--seconds is for a still. A movie or a sequence keeps its length.")
    if suffix not in rendering.VIDEO_FORMATS and (timing.seconds or not is_still):
        pattern = Pattern.of(output)
        if pattern is None:
            raise FireMaterialsError(f"Frames need a video, or a numbered name such as {output.stem}_####{suffix}.")
    outputs = [pattern.frame(number) for number in frames] if pattern else [output]
    files.spare_inputs(outputs, [*source.paths, *recipes.files_of(request)])

    scene.frame_start, scene.frame_end, scene.frame_current = frames[0], frames[-1], frames[0]
    effect = request.add().built
    assert isinstance(effect, PictureType)
    _feed(scene, effect.node, source)
    if "amount" in request.values:
        if (timing.first, timing.last) != (None, None):
            raise FireMaterialsError("Give either an amount, or --first and --last.")
    elif len(frames) > 1 or (timing.first, timing.last) != (None, None):
        effect.animate(timing.first, timing.last)
    # Depth counts the bits of all channels.
    has_alpha = effect.leaves_holes() or source.image.depth not in (8, 24, 48, 96)
    _keep_picture(scene, source.image, suffix, has_alpha=has_alpha)
    _keep_shape(scene, source)
    if pattern:
        rendering.write_frames(outputs)
    else:
        rendering.write(output, keep_alpha=has_alpha)
    loses_alpha = has_alpha and suffix in _OPAQUE
    return [f"A {suffix} file has no alpha, so what is transparent is black. Use .webm or .png."] * loses_alpha


def _open(given: Path) -> _Source:
    pattern = Pattern.of(given)
    if pattern is None or footage.is_movie(given) or given.is_file():
        path = existing_file(given, None, "input")
        image = footage.load(path)
        return _Source(image, [path], range(1, image.frame_duration + 1))
    if re.search("[0-9]$", pattern.head) or re.search("[0-9]", Path(f"x{pattern.tail}").stem):
        raise FireMaterialsError(f"Blender reads the last number in a name as the frame. Cover all of it in {given}.")
    frames = pattern.on_disk()
    paths = [pattern.frame(number).absolute() for number in frames]
    image = footage.load(paths[0])
    # Blender would pass over a broken frame in silence.
    for path in paths[1:]:
        other = footage.load(path)
        if compat.size_of(other) != compat.size_of(image):
            raise FireMaterialsError(f"{path} is not the same size as {paths[0].name}.")
        bpy.data.images.remove(other)
    image.source = "SEQUENCE"
    return _Source(image, paths, frames)


def _set_frame_rate(scene: Scene, fps: float) -> None:
    """Blender writes a rate exactly only as a whole number over 1.001 or over another whole number."""
    broadcast = round(fps * 1.001)
    if abs(broadcast / 1.001 - fps) < fps * 1e-5:
        scene.render.fps, scene.render.fps_base = broadcast, 1.001
    else:
        largest = scene.render.bl_rna.properties["fps"].hard_max  # type: ignore[attr-defined]
        ratio = Fraction(fps).limit_denominator(max(1, int(largest / (fps + 1))))
        scene.render.fps, scene.render.fps_base = ratio.as_integer_ratio()


def _follow_movie(scene: Scene, path: Path, suffix: str, fps: float | None) -> None:
    """Takes its frame rate and its sound."""
    if fps:
        raise FireMaterialsError("--fps is for a still or a sequence. A movie keeps its frame rate.")
    _set_frame_rate(scene, bpy.data.movieclips.load(str(path)).fps)
    try:
        sound = scene.sequence_editor_create().strips.new_sound("Sound", str(path), 1, 1).sound  # type: ignore[attr-defined]
    except RuntimeError:
        return
    settings = scene.render.ffmpeg
    if suffix in _AUDIO_CODECS:
        # Choosing a container resets the codecs, so it comes first.
        settings.format = rendering.VIDEO_FORMATS[suffix][0]
        settings.audio_codec, settings.audio_bitrate = _AUDIO_CODECS[suffix], 256
        if sound.channels in settings.bl_rna.properties["audio_channels"].enum_items:
            settings.audio_channels = sound.channels
        # Opus has one rate.
        settings.audio_mixrate = sound.samplerate if suffix == ".mp4" else 48_000


def _feed(scene: Scene, burn_node: Any, source: _Source) -> None:
    tree = compat.compositor_tree(scene)
    tree.nodes.remove(compositor.render_layers(scene)[0])
    node = tree.nodes.new("CompositorNodeImage")
    footage.play(node, source.image, source.frames[0], len(source.frames))
    node.frame_offset = source.frames[0] - 1
    tree.links.new(node.outputs[0], burn_node.inputs[0])


def _keep_shape(scene: Scene, source: _Source) -> None:
    across, up = source.image.resolution.x, source.image.resolution.y
    is_movie = source.image.source == "MOVIE"
    aspect = pixel_aspect.of_movie(source.paths[0]) if is_movie else up / across if across and up else 1.0
    scene.render.pixel_aspect_x, scene.render.pixel_aspect_y = max(aspect, 1), max(1 / aspect, 1)


def _keep_picture(scene: Scene, image: Image, suffix: str, *, has_alpha: bool) -> None:
    """Sets the scene so that a pixel goes out as it came in."""
    if min(compat.size_of(image)) < _SMALLEST:
        raise FireMaterialsError(f"The picture must be at least {_SMALLEST} pixels each way.")
    render = scene.render
    render.resolution_x, render.resolution_y = compat.size_of(image)
    render.compositor_device, render.dither_intensity = "CPU", 0
    views.use(scene, "standard")
    # Blender 5 reads frames taken from a video with another curve than it writes, which would shift every value.
    if image.colorspace_settings.name == "Rec.1886":
        image.colorspace_settings.name = "sRGB"
    if suffix not in rendering.PICTURE_FORMATS:
        return
    settings = render.image_settings
    compat.set_file_format(settings, rendering.PICTURE_FORMATS[suffix])
    settings.quality = 95
    if settings.file_format != "JPEG":
        settings.color_mode = "RGBA" if has_alpha else "RGB"
        settings.color_depth = "32" if suffix == ".exr" else "16" if image.is_float else "8"
