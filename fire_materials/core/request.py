"""A checked call of `add` or `material`, from the API, the panel or a recipe."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bpy.types import Material, Object

from ..errors import FireMaterialsError, slug, unknown
from ..scene import current, parts
from ..scene.stamps import Carrier
from . import catching_up, derived, edits, keyframes, placement, registry
from .contract import EffectType
from .controls import load_images
from .effect import Effect, handle_on
from .names import parse_name


class Request(NamedTuple):
    """Objects and collections in it are looked up when it is carried out."""

    kind: type[EffectType]
    preset: str
    values: dict[str, Any]
    """Those given, over the preset's. The preset's lengths wait until the scene, and so its unit scale, is known."""
    arguments: dict[str, Any]
    tracks: Mapping[str, list[keyframes.Key]] = {}
    named: tuple[str, ...] = ()
    """The controls that the caller gave."""
    is_bare: bool = False
    """It asks for the material alone."""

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
        look = {key: value for key, value in kind.presets().load(preset).values.items() if key not in sized}
        return cls(
            kind, slug(preset), look | kind.controls.parse(values, folder), arguments, tracks, tuple(map(slug, values))
        )

    def add(self) -> Effect[Any]:
        where = placement.resolve(self.arguments, self.kind.reach)
        with edits.edit(where.scene, tidy=False) as told:
            built = self.kind.create(self._complete_values(where.target), where)
            built.remember_preset(self.preset)
            for name, keys in self.tracks.items():
                built.before_keying(name, [key.value for key in keys])
            keyframes.write(self.tracks, partial(keyframes.slot_of, built), where.scene.frame_current)
            derived.start(built)
        catching_up.expect(built)
        effect = handle_on(built)
        effect.notes = told
        return effect

    def bare(self) -> "Request":
        """The same call for a material alone. Refuses whatever that could not use."""
        kind = self.kind
        if not kind.material_controls:
            raise FireMaterialsError(f"{kind.type} has no bare material. Use add, or [[effect]] in a recipe.")
        for key in sorted(self.arguments.keys() - {"name"} | self.tracks.keys() & keyframes.TRANSFORMS):
            raise FireMaterialsError(f"A bare material is placed nowhere, so it takes no {key}.")
        for key in sorted({*self.named, *self.tracks}.difference(kind.material_controls)):
            raise FireMaterialsError(f"{key} belongs to the fire's object, so a bare material takes none.")
        return self._replace(is_bare=True)

    def material(self) -> Material:
        """For a request that `bare` returned."""
        name, scene = parse_name(self.arguments.get("name") or self.kind.label), current.scene()
        with edits.edit(scene, tidy=False):
            made, slots = self.kind.create_material(self._complete_values(), name)
            # It is the user's from here on, so no longer a part.
            Carrier(made).start(type=self.kind.type, preset=self.preset)
            keyframes.write(self.tracks, slots, scene.frame_current)
            derived.start(self.kind.bare(made))
        return made

    def _complete_values(self, target: Sequence[Object] = ()) -> dict[str, Any]:
        parts.retire_if_rewired()
        controls = self.kind.controls
        sized, look = controls.sized(), self.kind.presets().load(self.preset).values
        values = controls.defaults() | {name: look[name] for name in sized & look.keys()}
        if "seed" in values and "seed" not in self.values:
            values["seed"] = self.kind.next_seed()
        if target and {"height", "width"}.isdisjoint((*self.named, *self.tracks)):
            values |= self.kind.suited(values | self.values, target)
        return load_images(controls, values | self.values)
