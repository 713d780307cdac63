"""Burning footage on the command line."""

import wave

import aud
import bpy
import numpy as np
import pytest
import studio

from fire_materials.batch import cli, rendering

HOLE = ("--preset", "cigarette_hole", "--set", "origin=0,0")
PLAIN = ("--preset", "classic")


def run(*arguments):
    return cli.main(["burn", *map(str, arguments)])


def save_bytes(path, codes):
    image = bpy.data.images.new("Bytes", codes.shape[1], codes.shape[0], alpha=True)
    image.pixels.foreach_set((codes / 255).astype("f").ravel())
    image.file_format = "PNG"
    image.save(filepath=str(path))
    return path


def flat(code, size=(32, 48)):
    return np.full((*size, 4), (code, 255 - code, 60, 255))


def movie_frame(path, frame):
    """Decoded by the sequencer, which the command does not use for pictures."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    strip = bpy.context.scene.sequence_editor_create().strips.new_movie("Movie", str(path), 1, 1)
    size = (strip.elements[0].orig_width, strip.elements[0].orig_height)
    return studio.render(frame, size=size, view="Standard") * 255


@pytest.fixture
def movie(scene, tmp_path):
    """Twelve frames at 23.976 a second that grow redder, with a 440 Hz tone."""
    with wave.open(str(tmp_path / "tone.wav"), "w") as tone:
        tone.setparams((1, 2, 44100, 0, "NONE", ""))
        tone.writeframes((np.sin(np.arange(44100) * 2 * np.pi * 440 / 44100) * 16384).astype("<i2").tobytes())
    strips = scene.sequence_editor_create().strips
    for frame in range(1, 13):
        strips.new_image("Frame", str(save_bytes(tmp_path / f"in_{frame + 100:04}.png", flat(frame * 20))), 2, frame)
    render = scene.render
    render.resolution_x, render.resolution_y, render.fps, render.fps_base, scene.frame_end = 48, 32, 24, 1.001, 12
    strips.new_sound("Tone", str(tmp_path / "tone.wav"), 1, 1)
    scene.view_settings.view_transform = "Standard"
    render.ffmpeg.format, render.ffmpeg.audio_codec, render.ffmpeg.audio_channels = "MPEG4", "AAC", "MONO"
    rendering.write(tmp_path / "in.mp4")
    return tmp_path / "in.mp4"


def test_unburnt_pixels_of_a_still_come_back(tmp_path):
    codes = np.random.default_rng(0).integers(0, 256, (61, 97, 4))
    codes[..., 3] = 255
    codes[-8:, :, 3] = 128
    output = tmp_path / "ö {frame} #1.png"
    assert run(save_bytes(tmp_path / "take #2.png", codes), "-o", output, *HOLE, "--set", "amount=0.1") == 0
    result = studio.read(output) * 255
    assert np.abs(result - codes)[:, 60:].max() <= 1
    assert result[:5, :5, :3].max() == 0


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_movie_keeps_its_size_rate_colours_and_sound(movie, suffix, tmp_path):
    output = tmp_path / f"out{suffix}"
    assert run(movie, "-o", output, "--first", 6, *PLAIN) == 0
    clip = bpy.data.movieclips.load(str(output))
    assert (clip.size[:], round(clip.fps, 3)) == ((48, 32), 23.976)
    # Blender reckons a WebM's length from its longest stream, and Opus pads the sound.
    assert clip.frame_duration in ((12,) if suffix == ".mp4" else (12, 13))
    assert np.abs(movie_frame(output, 4) - movie_frame(movie, 4)).mean() < 1.5
    assert movie_frame(output, 12)[..., :3].max() < 6
    sound = aud.Sound(str(output))
    samples = sound.data()[2000:14000]
    pitch = np.abs(np.fft.rfft(samples[:, 0])).argmax() * sound.specs[0] / len(samples)
    assert (samples.shape[1], pitch, samples.max()) == (1, pytest.approx(440, abs=4), pytest.approx(0.5, abs=0.05))


def test_a_sequence_keeps_its_numbers_and_can_reveal_a_movie(movie, tmp_path):
    output = tmp_path / "out" / "burnt_###.png"
    assert (
        run(tmp_path / "in_####.png", "-o", output, "--first", 103, "--last", 106, "--set", f"reveal={movie}", *PLAIN)
        == 0
    )
    assert sorted(path.name for path in output.parent.iterdir()) == [f"burnt_{n}.png" for n in range(101, 113)]
    assert np.abs(studio.read(output.parent / "burnt_102.png") * 255 - flat(40)).max() <= 1
    assert np.abs(studio.read(output.parent / "burnt_109.png") * 255 - movie_frame(movie, 7)).max() <= 2


def test_a_still_becomes_a_silent_clip_that_can_be_burnt_again(tmp_path):
    still = save_bytes(tmp_path / "still.png", flat(200))
    assert run(still, "-o", tmp_path / "a.mp4", "--seconds", 0.4, "--fps", 12.5, *PLAIN) == 0
    assert run(tmp_path / "a.mp4", "-o", tmp_path / "b.mp4", *PLAIN) == 0
    clip = bpy.data.movieclips.load(str(tmp_path / "b.mp4"))
    assert (clip.frame_duration, clip.fps) == (5, 12.5)


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("absent.png", "out.png", "no file"),
        ("text.png", "out.png", "not a picture"),
        ("text.mp4", "out.mp4", "text.mp4"),
        ("absent_##.png", "out.mp4", "no frames"),
        ("gap_#.png", "out.mp4", "gap_2.png is missing"),
        ("bad_#.png", "out.mp4", "bad_2.png is not a picture"),
        ("odd_#.png", "out.mp4", "not the same size"),
        ("odd_2.png", "out.mp4", "even width"),
        ("good_#.png", "out.png", "numbered name"),
        ("good_#.png", "good_#.png", "is an input"),
        ("good_1.png", "good_1.png", "is an input"),
    ],
)
def test_bad_footage_is_refused_and_nothing_is_written(source, output, message, tmp_path, capsys):
    for name in ("gap_1", "gap_3", "bad_1", "odd_1", "good_1", "good_2"):
        save_bytes(tmp_path / f"{name}.png", flat(9))
    save_bytes(tmp_path / "odd_2.png", flat(9, (9, 9)))
    for name in ("text.png", "text.mp4", "bad_2.png"):
        (tmp_path / name).write_text("not a picture")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(tmp_path / source, "-o", tmp_path / output, *PLAIN) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_preview_clip_burns_a_lit_stage_away(tmp_path):
    clip = tmp_path / "preview.mp4"
    assert cli.main(["render", "screen_burn", "-o", str(clip), "--size=32", "--samples=1", "--seconds=0.125"]) == 0
    first, middle, last = (movie_frame(clip, frame)[..., :3].mean() for frame in (1, 2, 3))
    assert first > middle > 20 and last < 3
