"""The asset library: a .blend file for each preset, and the catalogue that sorts them."""

import shutil
import uuid
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Collection

from .. import documents
from ..core import registry
from ..core.contract import EffectType
from ..core.request import Request
from ..errors import FireMaterialsError
from ..graph.groups import label_of
from ..scene import current
from ..scene.stage import Stage, plain_material
from . import files, jobs, recipes, rendering, sheets

CATALOG = "blender_assets.cats.txt"
_ROOT = "Fire Materials"
_NAMESPACE = uuid.UUID("5c0e1d4e-7b0a-4f0c-9a57-0f19e3a7c6b2")
_THUMBNAIL = 256


def _collected(name: str) -> Collection:
    """All the scene's objects."""
    scene = current.scene()
    collection = bpy.data.collections.new(name)
    for item in list(scene.collection.objects):
        collection.objects.link(item)
        scene.collection.objects.unlink(item)
    scene.collection.children.link(collection)
    return collection


def _asset_data(request: Request, name: str) -> ID:
    """Adds the effect to an empty file, and returns the data-block to mark."""
    form, arguments = request.kind.asset, {"name": name}
    crate: Any = Stage(current.scene()).add_crate() if form.on_crate else None
    if form.data == "material":
        crate.data.materials[0] = plain_material("Paint", (0.75, 0.1, 0.07), 0.3)
    values = request.values | form.adjust(request.kind.controls.defaults() | request.values)
    built = request._replace(arguments=arguments | ({"target": crate} if crate else {}), values=values).add().built
    if form.data == "material":
        crate.active_material.name = name
        return crate.active_material
    return _collected(name) if form.data == "collection" else built.carrier


class Asset(NamedTuple):
    kind: type[EffectType]
    preset: str
    job: jobs.Job

    @property
    def thumbnail(self) -> Path:
        return self.job.output.with_suffix(".png")


def description_of(kind: type[EffectType], preset: str) -> str:
    return (kind.presets().description(preset) or kind.description).rstrip(".") + "."


def plan(folder: Path, size: int | None) -> list[Asset]:
    """With a `size`, thumbnails are rendered. Otherwise only those that a preset lacks."""
    planned = []
    for kind in registry.types().values():
        presets = kind.presets().names()
        outputs = jobs.outputs(folder / kind.type / f"{jobs.NAME}.blend", presets)
        for preset, output in zip(presets, outputs, strict=True):
            stock = kind.presets().path(preset).with_suffix(".png")
            try:
                entry = recipes.Entry(preset, Request.parse(kind.type, preset, {}))
                files.spare_inputs([output, output.with_suffix(".png")], [stock, *recipes.files_of(entry.request)])
                [digest] = jobs.digests([entry], size, description_of(kind, preset), reading=[stock])
                make = partial(_write, entry, None if size or not stock.is_file() else stock, size or _THUMBNAIL)
            except FireMaterialsError as error:
                digest, make = "", partial(_refuse, error)
            name = f"{kind.label} {label_of(preset)}"
            job = jobs.Job(name, output, digest, partial(make, name), (output.with_suffix(".png"),))
            planned.append(Asset(kind, preset, job))
    return planned


def _refuse(error: FireMaterialsError, *_: object) -> list[str]:
    """A broken preset fails as one job, and the others go on."""
    raise error


def _write(entry: recipes.Entry, stock: Path | None, size: int, name: str, path: Path) -> list[str]:
    request, thumbnail = entry.request, path.with_suffix(".png")
    kind = request.kind
    if stock:
        with documents.replacing(thumbnail) as draft:
            shutil.copyfile(stock, draft)
    else:
        rendering.stage([entry], rendering.Shot(size=(size, size), frame=12))
        rendering.write(thumbnail)
    files.start_empty()
    data = _asset_data(request, name)
    data.asset_mark()
    about = data.asset_data
    about.catalog_id = _catalog_id(f"{_ROOT}/{kind.label}")
    about.description = f"{description_of(kind, request.preset)} {kind.asset.use}"
    for tag in (_ROOT, kind.label, label_of(request.preset), *(["Animated"] * ("speed" in kind.controls.declared))):
        about.tags.new(tag, skip_if_exists=True)
    pixels, preview = sheets.read(thumbnail), data.preview_ensure()
    preview.image_size = pixels.shape[1::-1]
    preview.image_pixels_float.foreach_set(pixels.ravel())
    notes = [_keep_aside(path)] if jobs.was_edited(path) else []
    files.save_blend(path)
    return notes


def _keep_aside(path: Path) -> str:
    names = (path.with_stem(f"{path.stem}-edited{number or ''}") for number in count())
    aside = path.rename(next(name for name in names if not name.exists()))
    return f"Kept your edited {path.name} as {aside.name}."


def _catalog_id(path: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, path))


def merged_catalog(folder: Path) -> str:
    """The folder's catalogue with ours added. Those that the user has, moved or renamed stay."""
    path = folder / CATALOG
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except FileNotFoundError:
        lines = []
    except (OSError, UnicodeDecodeError) as error:
        raise FireMaterialsError(f"Cannot read {path}: {error}.") from error
    if not any(line.strip().startswith("VERSION") for line in lines):
        lines.insert(0, "VERSION 1")
    present = {line.partition(":")[0].strip().lower() for line in lines}
    for name in (_ROOT, *(f"{_ROOT}/{kind.label}" for kind in registry.types().values())):
        if _catalog_id(name) not in present:
            lines.append(f"{_catalog_id(name)}:{name}:{name.replace('/', '-')}")
    return "\n".join(lines) + "\n"
