"""The asset library: a .blend file for each preset, and the catalogue that sorts them."""

import shutil
import uuid
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from .. import documents
from ..api import Request
from ..effects import registry
from ..effects.base import Effect
from ..errors import FireMaterialsError
from ..graph.groups import label_of
from ..scene.stage import Stage, plain_material
from . import files, jobs, recipes, rendering, sheets

CATALOG = "blender_assets.cats.txt"
_ROOT = "Fire Materials"
_NAMESPACE = uuid.UUID("5c0e1d4e-7b0a-4f0c-9a57-0f19e3a7c6b2")
_THUMBNAIL = 256
_USUAL_BOUNCES = 8


def _as_object(request: Request, name: str) -> Any:
    return request._replace(arguments={"name": name}).add().object


def _as_few_layers(request: Request, name: str) -> Any:
    """An asset cannot raise the scene's limit on transparent bounces, past which Cycles draws the holes black."""
    layers = (request.kind.controls.defaults() | request.values)["layers"]
    return _as_object(request._replace(values=request.values | {"layers": min(layers, _USUAL_BOUNCES)}), name)


def _collected(name: str) -> Any:
    """All the scene's objects."""
    scene: Any = bpy.context.scene
    collection = bpy.data.collections.new(name)
    for item in list(scene.collection.objects):
        collection.objects.link(item)
        scene.collection.objects.unlink(item)
    scene.collection.children.link(collection)
    return collection


def _as_ground(request: Request, name: str) -> Any:
    _as_object(request, name)
    return _collected(name)


def _on_a_crate(request: Request, name: str) -> Any:
    crate = Stage(bpy.context.scene).add_crate()
    request._replace(arguments={"name": name, "target": crate}).add()
    return _collected(name)


def _as_material(request: Request, name: str) -> Any:
    crate = Stage(bpy.context.scene).add_crate()
    crate.data.materials[0] = plain_material("Paint", (0.75, 0.1, 0.07), 0.3)
    # An outline is a modifier, which a material cannot bring along.
    request._replace(arguments={"name": name, "target": crate}, values=request.values | {"outline": False}).add()
    crate.active_material.name = name
    return crate.active_material


def _as_node_group(request: Request, name: str) -> Any:
    return request._replace(arguments={"name": name}).add().carrier


class Form(NamedTuple):
    make: Callable[[Request, str], Any]
    use: str


_OBJECT = Form(_as_object, "Drag it into the 3D view.")
_FORMS = {
    "layered_planes": Form(_as_few_layers, _OBJECT.use),
    "overlay_fire": Form(
        _on_a_crate,
        "Drag it into the 3D view, then edit the crate or give it your own mesh. "
        "Without the add-on, give Cycles 64 transparent bounces.",
    ),
    "puddle": Form(_as_ground, "Drag it into the 3D view, for a muddy ground with puddles."),
    "screen_burn": Form(_as_node_group, "Drag it into the compositor, and link the picture through it."),
    "toon_surface": Form(_as_material, "Drag it onto an object."),
}


class Asset(NamedTuple):
    kind: type[Effect]
    preset: str
    job: jobs.Job

    @property
    def thumbnail(self) -> Path:
        return self.job.output.with_suffix(".png")


def use_of(kind: type[Effect]) -> str:
    return _FORMS.get(kind.type, _OBJECT).use


def description_of(kind: type[Effect], preset: str) -> str:
    return (kind.shelf().description(preset) or kind.description).rstrip(".") + "."


def plan(folder: Path, size: int | None) -> list[Asset]:
    """With a `size`, thumbnails are rendered. Otherwise only those that a preset lacks."""
    planned = []
    for kind in registry.types().values():
        presets = kind.shelf().names()
        outputs = jobs.outputs(folder / kind.type / f"{jobs.NAME}.blend", presets)
        for preset, output in zip(presets, outputs, strict=True):
            stock = kind.shelf().path(preset).with_suffix(".png")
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
    data = _FORMS.get(kind.type, _OBJECT).make(request, name)
    data.asset_mark()
    about = data.asset_data
    about.catalog_id = _catalog_id(f"{_ROOT}/{kind.label}")
    about.description = f"{description_of(kind, request.preset)} {use_of(kind)}"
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
