"""The Python API. The panel and the command line are built on it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from . import keyframes
from .effects import base, placement, registry
from .effects.base import Effect
from .errors import FireMaterialsError, slug, unknown
from .scene import parts, stamps
from .scene.transaction import atomic


class Request(NamedTuple):
    """A checked call of `add`. Objects and collections in it are looked up when it is carried out."""

    kind: type[Effect]
    preset: str
    values: dict[str, Any]
    """Those given, over the preset's. The preset's lengths wait until the scene, and so its unit scale, is known."""
    arguments: dict[str, Any]
    tracks: Mapping[str, list[keyframes.Key]] = {}
    is_bare: bool = False
    """A recipe asks for the material alone."""

    @classmethod
    def parse(cls, name: object, preset: object, given: Mapping[str, Any], folder: Path | None = None) -> "Request":
        kind = registry.named(name)
        preset = kind.default_preset if preset is None else preset
        values, arguments, tracks = {}, {}, {}
        for key, value in given.items():
            if slug(key) in kind.arguments:
                arguments[slug(key)] = value
            elif slug(key) in kind.controls.declared:
                values[key] = value
            elif slug(key) == "keyframes":
                tracks = {} if value is None else keyframes.parse(kind, value)
            elif slug(key) not in placement.ARGUMENTS:
                known = [*kind.controls.declared, *kind.arguments, "preset", "keyframes"]
                raise unknown(f"{kind.type} control", key, known)
            elif value is not None:
                raise FireMaterialsError(f"{kind.type} takes no {key}. It takes {', '.join(kind.arguments)}.")
        sized = kind.controls.sized()
        look = {key: value for key, value in kind.shelf().load(preset).values.items() if key not in sized}
        return cls(kind, slug(preset), look | kind.controls.parse(values, folder), arguments, tracks)

    def add(self) -> Effect:
        where = placement.resolve(self.arguments)
        with atomic():
            effect = self.kind.create(self._complete_values(), where)
            effect.remember_preset(self.preset)
            keyframes.write(self.tracks, partial(keyframes.slot_of, effect), where.scene.frame_current)
        return effect

    def check_bare(self) -> None:
        for key in sorted(self.arguments.keys() - {"name"} | self.tracks.keys() & keyframes.TRANSFORMS):
            raise FireMaterialsError(f"A bare material is placed nowhere, so it takes no {key}.")

    def material(self) -> Any:
        self.check_bare()
        name = placement.parse_name(self.arguments.get("name") or self.kind.label)
        with atomic():
            made = self.kind.create_material(self._complete_values(), name)
            stamps.stamp(made, type=self.kind.type, preset=self.preset)
            if self.tracks:
                from .effects.cards.material import FireMaterial

                slot, declared = FireMaterial(made).slot, self.kind.controls.declared
                frame = bpy.context.scene.frame_current  # type: ignore[union-attr]
                keyframes.write(self.tracks, lambda name: slot(declared[name]), frame)
        return made

    def _complete_values(self) -> dict[str, Any]:
        parts.retire_if_damaged()
        controls = self.kind.controls
        sized, look = controls.sized(), self.kind.shelf().load(self.preset).values
        values = controls.defaults() | {name: look[name] for name in sized & look.keys()}
        if "seed" in values and "seed" not in self.values:
            values["seed"] = self.kind.next_seed()
        return base.load_images(controls, values | self.values)


def add(type: str, preset: str | None = None, **arguments: Any) -> Effect:
    """Adds an effect to the current scene.

    `arguments` are controls, `keyframes` and, where the type takes them, `name`, `location`, `rotation`, `scale`,
    `parent`, `collection` and `target`.
    """
    return Request.parse(type, preset, arguments).add()


def material(type: str, preset: str | None = None, **arguments: Any) -> bpy.types.Material:
    """A bare material, placed nowhere. `arguments` are controls, `keyframes` and `name`."""
    return Request.parse(type, preset, arguments).material()


def effects(scene: bpy.types.Scene | None = None) -> list[Effect]:
    """The effects in a scene, the current one by default."""
    return list(base.in_scene(scene or bpy.context.scene))


def types() -> list[str]:
    return list(registry.types())


def presets(type: str) -> list[str]:
    """The built-in presets of a type, then the user's."""
    return registry.named(type).shelf().names()


def rename_preset(type: str, name: str, new_name: str) -> str:
    return registry.named(type).shelf().rename(name, new_name)


def delete_preset(type: str, name: str) -> None:
    registry.named(type).shelf().delete(name)


def describe(type: str) -> dict[str, Any]:
    """A type's presets, arguments and controls, as plain data."""
    kind = registry.named(type)
    return {
        "type": kind.type,
        "label": kind.label,
        "description": kind.description,
        "default_preset": kind.default_preset,
        "presets": kind.shelf().names(),
        "arguments": list(kind.arguments),
        "controls": [control.describe() for control in kind.controls.declared.values()],
    }
