import tempfile
from pathlib import Path

from PIL import Image

from fire_materials.batch import cli

from . import common


def contact_sheet() -> None:
    with tempfile.TemporaryDirectory() as folder:
        recipe, sheet = common.ROOT / "examples" / "variations.toml", Path(folder, "sheet.png")
        assert cli.main(["render", str(recipe), "--sheet", "-o", str(sheet), "--size", "200", "--quiet"]) == 0
        common.save(Image.open(sheet), "contact-sheet")


PICTURES = (contact_sheet,)
