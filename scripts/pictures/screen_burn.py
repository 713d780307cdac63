import tempfile
from functools import cache
from pathlib import Path

import bpy
from PIL import Image, ImageDraw

from fire_materials.batch import cli
from fire_materials.batch.rendering import Shot, configure
from fire_materials.scene.stage import Stage, plain_material

from . import common, dungeon

SIZE = (1200, 675)


def _finished_render(size: tuple[int, int]) -> Image.Image:
    configure(bpy.context.scene, Shot(size=size, samples=4))
    return common.denoised()


@cache
def _ship() -> Image.Image:
    stage = common.empty_stage()
    stage.set_sky((0.72, 0.76, 0.8))
    stage.add_sun(5)
    common.import_asset("ship/dutch_ship_medium_1k.gltf")
    stage.azimuth, stage.elevation, stage.margin = -0.45, 0.06, 1.3
    stage.frame(SIZE[0] / SIZE[1])
    stage.add_floor()
    stage.scenery[-1].data.materials[0] = plain_material("Sea", (0.01, 0.09, 0.13), 0.3)
    return _finished_render(SIZE)


@cache
def _dungeon() -> Image.Image:
    dungeon.build()
    stage = Stage(bpy.context.scene)
    stage.set_sky((0.25, 0.25, 0.3))
    stage.add_sun()
    return _finished_render((400, 225))


def _burnt(picture: Image.Image, *arguments: str, **values: object) -> list[Image.Image]:
    """Runs the `burn` command. A value that is a picture is passed as a file."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        picture.save(folder / "input.png")
        for key, value in values.items():
            if isinstance(value, Image.Image):
                value.save(folder / f"{key}.png")
                values[key] = folder / f"{key}.png"
        settings = [f"--set={key}={value}" for key, value in values.items()]
        assert (
            cli.main(["burn", str(folder / "input.png"), "-o", str(folder / "out_##.png"), *arguments, *settings]) == 0
        )
        return [Image.open(path).convert("RGB") for path in sorted(folder.glob("out_*"))]


def _still(picture: Image.Image, **values: object) -> Image.Image:
    return _burnt(picture, **values)[0]


def _small() -> Image.Image:
    return _ship().resize((400, 225), Image.LANCZOS)


def presets() -> None:
    common.preset_sheet("screen_burn", Shot(size=(400, 260), samples=8, frame=20), columns=3, amount=0.27)


def hero() -> None:
    common.save(_still(_ship(), amount=0.3, time_offset=0.8), "screen-burn-ship")


def amounts() -> None:
    steps = (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)
    pictures = [common.labelled(_still(_small(), amount=step, time_offset=step * 3), f"{step}") for step in steps]
    common.save(common.grid(pictures, 3), "screen-burn-amounts")


def starts() -> None:
    mask = Image.new("L", (800, 450))
    ImageDraw.Draw(mask).text((400, 225), "END", "white", anchor="mm", font_size=290, stroke_width=10)
    pictures = {
        "side": _still(_small(), start="side", direction=1.2, amount=0.3),
        "point": _still(_small(), start="point", origin="0.75,0.6", amount=0.15),
        "mask": _still(_small(), mask=mask, amount=0.19, flames=0.07),
    }
    common.save(common.grid([common.labelled(p, name) for name, p in pictures.items()], 3), "screen-burn-starts")


def transition() -> None:
    frames = _burnt(_small(), "--seconds=2.5", "--fps=18", start="point", reveal=_dungeon())
    common.save_clip(frames, "screen-burn-transition", fps=18)


PICTURES = (presets, hero, amounts, starts, transition)
