"""The library's gallery: one static page, with no scripts and nothing from the network."""

from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from .. import documents
from ..errors import FireMaterialsError
from ..graph.groups import label_of
from .assets import Asset, description_of

PAGE = "index.html"
_MARK = '<meta name="generator" content="Fire Materials">'
_HEAD = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
{_MARK}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fire Materials</title>
<style>
body {{ max-width: 72rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.4 system-ui, sans-serif;
  background: #15161b; color: #c4c6cf }}
h1, h2, b {{ color: #fff }}
h2 {{ margin: 2.5rem 0 0 }}
a {{ color: inherit; text-decoration: none }}
a:hover b {{ color: #ffa030 }}
div {{ display: grid; grid-template-columns: repeat(auto-fill, minmax(9rem, 1fr)); gap: 1rem }}
img {{ width: 100%; border-radius: 6px }}
b, small {{ display: block }}
</style>
<h1>Fire Materials</h1>
<p>In Blender, add this folder under Preferences &gt; File Paths &gt; Asset Libraries.</p>
"""


def check(folder: Path) -> None:
    """Refuses a folder with a page that is someone else's."""
    try:
        is_foreign = _MARK.encode() not in (folder / PAGE).read_bytes()
    except FileNotFoundError:
        return
    except OSError as error:
        raise FireMaterialsError(f"Cannot use {folder}: {error.strerror}.") from error
    if is_foreign:
        raise FireMaterialsError(f"{folder / PAGE} is not the gallery, and would be replaced. Choose another folder.")


def write(assets: Sequence[Asset], path: Path) -> None:
    def link(file: Path) -> str:
        return quote(file.relative_to(path.parent).as_posix())

    parts = [_HEAD]
    for kind, group in groupby(assets, lambda asset: asset.kind):
        parts.append(
            f"<h2>{escape(kind.label)}</h2>\n<p>{escape(f'{kind.description}. {kind.asset.use}')}</p>\n<div>\n"
        )
        parts += [
            f'<a href="{link(asset.job.output)}"><img src="{link(asset.thumbnail)}" alt="{escape(asset.job.name)}">'
            f"<b>{escape(label_of(asset.preset))}</b><small>{escape(description_of(kind, asset.preset))}</small></a>\n"
            for asset in group
        ]
        parts.append("</div>\n")
    documents.write_text(path, "".join(parts) + "</html>\n")
