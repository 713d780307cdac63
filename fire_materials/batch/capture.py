"""Writes a scene's effects out as a recipe that rebuilds them."""

import json
import os
import zlib
from array import array
from contextlib import ExitStack
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Image, Object, Scene
from mathutils import Matrix

from .. import compat, documents
from ..core import finding, keyframes, registry
from ..core.abilities import Whereabouts
from ..core.contract import EffectType
from ..core.controls import Objects
from ..errors import FireMaterialsError
from ..scene import current, migrations, notes
from ..scene.slots import plain
from ..scene.stamps import Carrier
from . import jobs, recipes

_NEUTRAL = {"location": (0, 0, 0), "rotation": (0, 0, 0), "scale": (1, 1, 1)}


def write(scene: Scene, path: Path) -> list[str]:
    """Returns what to tell the user."""
    effects = sorted(finding.in_scene(scene), key=lambda effect: effect.order)
    if not effects:
        raise FireMaterialsError("This scene has no effects to write.")
    if path.suffix.lower() not in recipes.SUFFIXES:
        raise FireMaterialsError("A recipe's name must end in .toml or .json.")
    capture = _Capture(scene, path.absolute())
    tables = []
    with current.as_scene(scene), notes.collected() as told:
        for effect in effects:
            with documents.located(repr(effect.name)):
                tables.append(capture.table(effect))
    tables = _parents_first(tables)
    if path.suffix.lower() == ".json":
        text = json.dumps({"format": migrations.FORMAT, "effect": tables}, indent=2, ensure_ascii=False) + "\n"
    else:
        text = f"format = {migrations.FORMAT}\n" + "".join(map(_toml, tables))
    with ExitStack() as stack:
        stack.enter_context(documents.replacing(path)).write_text(text, encoding="utf-8")
        for file, image in {file: image for image, file in capture.images.items()}.items():
            _save_image(image, stack.enter_context(documents.replacing(file)))
    return [f"Wrote {len(tables)} effect{'s' * (len(tables) != 1)} to {path.name}.", *told]


def _toml(table: dict[str, Any]) -> str:
    text = "\n[[effect]]\n" + documents.toml_table({k: v for k, v in table.items() if k != "keyframes"})
    return text + ("[effect.keyframes]\n" + documents.toml_table(table["keyframes"]) if "keyframes" in table else "")


def _parents_first(tables: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Otherwise the order stays, but for effects that read the others when they are added."""
    numbers = {table.get("name"): number for number, table in enumerate(tables)}
    needs = {
        number: {numbers[name] for name in (table.get("parent", ""), *table.get("target", ())) if name in numbers}
        - {number}
        for number, table in enumerate(tables)
    }
    levels: dict[int, int] = {}
    try:
        for number in TopologicalSorter(needs).static_order():
            levels[number] = max((levels[other] + 1 for other in needs[number]), default=0)
    except CycleError as error:
        raise FireMaterialsError("Two effects depend on each other, so no recipe can add them in turn.") from error
    is_last = [registry.named(table["type"]).follows_other_effects for table in tables]
    return [tables[number] for number in sorted(needs, key=lambda number: (is_last[number], levels[number]))]


class _Capture:
    def __init__(self, scene: Scene, path: Path) -> None:
        self.scene, self.path = scene, path
        self.images: dict[Any, Path] = {}
        """Those to save beside the recipe, because no file holds them as they are."""

    def table(self, effect: EffectType) -> dict[str, Any]:
        # The user's own preset may be missing where the recipe is built.
        preset = Carrier(effect.carrier).preset or ""
        preset = preset if preset in effect.presets().built_in() else effect.default_preset
        where = effect.whereabouts()
        table = {"type": effect.type, "preset": preset, **self._placement(effect, where)}
        values, names_all = effect.values(), where.names_all_controls
        stock = effect.controls.defaults() | effect.presets().load(preset).values
        # Naming a size keeps the rebuilt effect from being fitted to its target again.
        fitted = effect.suited(values | {name: stock[name] for name in effect.controls.sized()}, where.target)
        tracks = {}
        for name in keyframes.keyable(type(effect)):
            is_placed = name not in _NEUTRAL or "target" not in table
            if is_placed and (slot := keyframes.slot_of(effect, name)) and (keys := keyframes.read(slot)):
                tracks[name] = [key if key.interpolation != "bezier" else key[:2] for key in keys]
        for name, value in values.items():
            if value is None or name in tracks or keyframes.is_worked_out(effect, name):
                continue
            if isinstance(value, bpy.types.ID | Path):
                table[name] = self._reference(value)
            elif isinstance(effect.controls.declared[name], Objects):
                table |= {name: [item.name for item in value]} if value else {}
            elif (
                (value := effect.controls.declared[name].parse(value)) != stock[name]
                or name in ("seed", *fitted)
                or names_all
            ):
                table[name] = value
        return table | ({"keyframes": tracks} if tracks else {})

    def _placement(self, effect: EffectType, where: Whereabouts) -> dict[str, Any]:
        followed, placed = list(where.target), where.placed
        table: dict[str, Any] = {"name": placed.name if placed else effect.name}
        if followed:
            table["target"] = [item.name for item in followed]
        if followed == [effect.carrier]:
            del table["name"]
        if placed is None:
            return table
        collections = (item.name for item in placed.users_collection if item != self.scene.collection)
        found = {"collection": next(collections, None), "parent": placed.parent and placed.parent.name}
        if placed.constraints or placed.parent_type != "OBJECT":
            notes.tell(f"{placed.name!r} has a constraint or a bone or vertex parent, which a recipe lacks.")
        found |= {key: value for key, value in self._transform(placed).items() if value != _NEUTRAL[key]}
        if where.is_placed_by_target:
            found["location"] = None
        return table | {key: value for key, value in found.items() if value and key in effect.arguments}

    def _transform(self, item: Object) -> dict[str, Any]:
        is_offset = item.parent and (item.matrix_parent_inverse != Matrix() or item.parent_type != "OBJECT")
        parts = (item.location, item.rotation_euler, item.scale)
        if is_offset or item.rotation_mode != "XYZ":
            current.view_layer().update()
            local = item.parent.matrix_world.inverted_safe() @ item.matrix_world if is_offset else item.matrix_basis
            location, turn, scale = local.decompose()
            parts = (location, turn.to_euler(), scale)
            if item.animation_data and item.animation_data.action:
                notes.tell(f"Check the motion of {item.name!r}: it has a parent inverse or no XYZ rotation.")
        # A keyed scale may stand at zero, which cannot be added.
        return {key: plain(part) for key, part in zip(_NEUTRAL, parts, strict=True) if key != "scale" or all(part)}  # type: ignore[arg-type]

    def _reference(self, value: Any) -> Any:
        if isinstance(value, bpy.types.Scene):
            return {"scene": value.name}
        path = value if isinstance(value, Path) else self._file_of(value)
        try:
            return Path(os.path.relpath(path.resolve(), self.path.parent.resolve())).as_posix()
        except ValueError:  # On another drive.
            return path.as_posix()

    def _file_of(self, image: Image) -> Path:
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        packed = image.packed_file
        if path.is_file() and not image.is_dirty and (not packed or packed.data == path.read_bytes()):
            return path
        if not compat.size_of(image)[0]:
            raise FireMaterialsError(f"The file of the image {image.name!r} is missing.")
        if image not in self.images:
            suffix = path.suffix if _is_packed_file(image) else ".exr" if image.is_float else ".png"
            # Named by its content, so that it never replaces another picture that something reads.
            content = packed.data if _is_packed_file(image) else _pixels(image).tobytes()
            name = f"{jobs.NAME}-{zlib.crc32(content):08x}{suffix}"
            pattern = self.path.with_name(f"{self.path.stem}_images") / name
            [self.images[image]] = jobs.outputs(pattern, [Path(image.name).stem])
        return self.images[image]


def _is_packed_file(image: Image) -> bool:
    return bool(image.packed_file and not image.is_dirty and Path(image.filepath).suffix)


def _pixels(image: Image) -> "array[float]":
    pixels = array("f", [0]) * len(image.pixels)  # type: ignore[arg-type]
    image.pixels.foreach_get(pixels)
    return pixels


def _save_image(image: Image, path: Path) -> None:
    if _is_packed_file(image):
        path.write_bytes(image.packed_file.data)
        return
    # Saving the image itself would mark unsaved painting as saved.
    copy: Any = bpy.data.images.new("Copy", *compat.size_of(image), alpha=True, float_buffer=image.is_float)
    try:
        copy.colorspace_settings.name = image.colorspace_settings.name
        copy.pixels.foreach_set(_pixels(image))
        copy.file_format = "OPEN_EXR" if image.is_float else "PNG"
        copy.save(filepath=str(path))
    except RuntimeError as error:
        raise FireMaterialsError(f"Cannot write the image {image.name!r}. {str(error).strip()}") from error
    finally:
        bpy.data.images.remove(copy)
