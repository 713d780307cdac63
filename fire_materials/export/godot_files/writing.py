"""Writes an effect's shader, textures and scene into a folder."""

from pathlib import Path
from typing import Any

import bpy

from ...effects.base import Effect
from ...effects.screen_burn import graphs
from ...errors import FireMaterialsError
from .. import edits, output, standing
from . import burn, card, overlay

_MARK = "Written by Fire Materials from the effect's own graph. Exporting again replaces this file."
_COMMENTS = {".gdshader": "//", ".gd": "#", ".tscn": ";", ".tres": ";"}

_Files = tuple[dict[str, str], str, list[str]]
"""Texts by path, the main one's path, and notes."""


def godot(effect: Effect, folder: str | Path) -> output.Exported:
    """Writes a live shader for Godot 4, with its textures and a scene. The folder may be anywhere in a project."""
    effect, folder = standing.parse_effect(effect, tuple(_WRITERS), "Godot shader"), output.parse_folder(folder)
    files, main, notes = _WRITERS[effect.type](effect)
    earlier_passes = list(folder.glob(f"{Path(main).stem}_passes/pass_[0-9][0-9]_*.gdshader"))
    with output.drafting(folder, _is_ours, stale=filter(_is_ours, earlier_passes)) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(_marked(name, text), encoding="utf-8", newline="\n")
    return output.Exported(folder / main, sorted(folder / name for name in files), notes)


def _marked(name: str, text: str) -> str:
    """On the second line, since Godot knows a scene by its first."""
    first, _, rest = text.partition("\n")
    return f"{first}\n{_COMMENTS[Path(name).suffix]} {_MARK}\n{rest}"


def _is_ours(path: Path) -> bool:
    """Godot drops the mark from a scene that it saves, which protects the user's changes to that."""
    with path.open("rb") as file:
        return _MARK.encode() in file.read(1024)


def _unedited(effect: Effect, verdict: edits.Verdict, advice: str = "") -> list[str]:
    """Returns what to tell the user."""
    if verdict.is_edited:
        raise FireMaterialsError(
            f"The nodes of {effect.name!r} were edited by hand, and a live shader cannot show that. {advice}".strip()
        )
    return list(verdict.notes)


def _card(fire: Any) -> _Files:
    values = standing.controls_of(fire)
    notes = _unedited(fire, edits.of_fire(fire, "hull"), "A flipbook can.")
    bundle = card.gather(fire, values)
    main = f"{bundle.stem}.tscn"
    return bundle.files | {main: bundle.document.as_scene()}, main, notes + standing.left_out(values, "glow")


def _overlay(fire: Any) -> _Files:
    values = standing.in_metres(fire)
    notes = _unedited(fire, edits.of_fire(fire, "sheet") if "push" in values else edits.Verdict(is_edited=True))
    bundle, material = overlay.gather(fire, values)
    main = f"{bundle.stem}.tres"
    notes += standing.left_out(values, "licks", "light", "char", "vertex_group")
    return bundle.files | {main: bundle.document.as_resource("ShaderMaterial", material)}, main, notes


def _burn(effect: Any) -> _Files:
    notes = _unedited(effect, edits.of_burn(effect))
    values, node = effect.values(), effect.node
    if node and node.inputs["Mask Input"].is_linked and values["start"] == "mask" and not values["mask"]:
        raise FireMaterialsError("A live shader cannot follow a link into Mask Input. Give the burn a mask image.")
    moving = [name for name in graphs.IMAGES if values[name] and not _is_still(values[name])]
    for name in set(moving) - {"reveal"}:
        raise FireMaterialsError(f"A live shader needs a still image for {name}.")
    is_left_out = moving or (node and node.inputs["Reveal Input"].is_linked)
    notes += ["Not exported: the revealed movie, scene or link. The background shows instead."] if is_left_out else []
    bundle = burn.gather(effect, values | dict.fromkeys(moving))
    main = f"{bundle.stem}.tscn"
    return bundle.files | {main: bundle.document.as_scene()}, main, notes


def _is_still(source: Any) -> bool:
    return isinstance(source, bpy.types.Image) and source.source not in ("MOVIE", "SEQUENCE")


_WRITERS = {"toon_fire": _card, "flame": _card, "screen_burn": _burn, "overlay_fire": _overlay}
