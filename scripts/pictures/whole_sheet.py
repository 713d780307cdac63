"""Every preset on one sheet. It is made from the thumbnails, so this module's name comes last."""

from PIL import Image, ImageDraw

from fire_materials.core import registry

from . import common

_CELL, _CAPTION, _GAP = common.THUMBNAIL, 22, 6
_MOST_ACROSS = 8
_PAPER, _INK = "#16181d", "#d8dae0"


def presets() -> None:
    shelves = {kind.label: list(kind.presets().built_in().items()) for kind in registry.types().values()}
    rows = [
        (label, shelf[start : start + _MOST_ACROSS])
        for label, shelf in shelves.items()
        for start in range(0, len(shelf), _MOST_ACROSS)
    ]
    across, down = _CELL + _GAP, _CELL + _CAPTION + _GAP
    sheet = Image.new("RGB", (across * (1 + _MOST_ACROSS), down * len(rows) + _GAP), _PAPER)
    draw = ImageDraw.Draw(sheet)
    for row, (label, shelf) in enumerate(rows):
        top = row * down + _GAP
        draw.text((across / 2, top + _CELL / 2), label, _INK, anchor="mm", font_size=16)
        for column, (name, path) in enumerate(shelf, 1):
            sheet.paste(Image.open(path.with_suffix(".png")), (column * across, top))
            draw.text((column * across + _CELL / 2, top + _CELL + _CAPTION / 2), name, _INK, anchor="mm", font_size=13)
    common.save(sheet, "presets")


PICTURES = (presets,)
