"""Pictures of the presets, loaded when first drawn."""

from pathlib import Path
from typing import Any

import bpy.utils.previews

_collections: list[Any] = []


def icon(preset_file: Path) -> int:
    """The icon id of the PNG beside a preset, or 0."""
    if bpy.app.background:
        return 0
    if not _collections:
        _collections.append(bpy.utils.previews.new())
    previews, picture = _collections[0], preset_file.with_suffix(".png")
    if str(picture) not in previews:
        if not picture.is_file():
            return 0
        # Asking for the size loads it now. An open menu would otherwise keep its placeholders.
        _ = previews.load(str(picture), str(picture), "IMAGE").icon_size[0]
    return previews[str(picture)].icon_id


def release() -> None:
    while _collections:
        bpy.utils.previews.remove(_collections.pop())
