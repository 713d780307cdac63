"""Puts a sprite sheet back in the scene: a flame for one texture read."""

from functools import cache
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Material

from ... import documents
from ...core import placement
from ...core.controls import existing_file
from ...elements.cards import billboard
from ...elements.cards import card as planes
from ...elements.cards.drawing import ON_CARD
from ...elements.fires.surface import unless_skipped
from ...elements.modifiers import EffectModifier
from ...errors import FireMaterialsError, brief, unknown
from ...graph import shading
from ...graph.groups import Graph, Port, label_of
from ...graph.maths import floor, maximum, minimum, select, vector
from ...graph.sources import UserImage, frame, frame_rate, sample
from ...graph.values import Float, Geometry, Shader, Vector, native, section
from ...scene import parts, settings, units
from ...scene.transaction import atomic

_NUMBERS = ("columns", "rows", "frames", "rate", "loop", "start_frame", "premultiplied")
# Keeps rounding from showing the cell before.
_NUDGE = 1e-3


def card(description: str | Path, **arguments: Any) -> bpy.types.Object:
    """Adds an object that plays the sheet which this JSON file describes, and faces whoever looks.

    `arguments` are `name`, `location`, `rotation`, `scale`, `parent` and `collection`.
    """
    for name in arguments.keys() - set(placement.OBJECT_ARGUMENTS):
        raise unknown("argument", name, placement.OBJECT_ARGUMENTS)
    if not isinstance(description, str | Path):
        raise FireMaterialsError(f"A card needs the path of a flipbook's JSON file, not {brief(description)}.")
    path, where = Path(description), placement.resolve(arguments)
    sheet = _read(path)
    width, height = (side * units.metre(where.scene) for side in sheet["size"])
    across, up = sheet["pivot"]
    # The card turns about the foot, which need not be the middle of the cell.
    span = 2 * max(across, 1 - across)
    with atomic():
        material = _material(path, sheet, scale=(span, 1, 0), shift=(across, 0, 0))
        carrier = where.new_object(f"{path.stem} card", parts.carrier_mesh())
        carrier.visible_shadow, carrier.lineart.usage = False, "EXCLUDE"
        carrier.material_slots[0].link = "OBJECT"
        carrier.material_slots[0].material = material
        modifier = EffectModifier(carrier)
        modifier.use(_body(), layers=planes.PLANES)
        modifier.set("size", (width * span, 0, height))
        modifier.set("sunk", up * height)
        settings.ENOUGH_BOUNCES.meet(where.scene)
    # The card is no effect, and stays when the last one is removed.
    settings.keep(where.scene, settings.TRANSPARENT_BOUNCES)
    return carrier


def _read(path: Path) -> dict[str, Any]:
    sheet = documents.read(path)
    try:
        [name], (width, height), (across, up) = sheet["images"], sheet["size"], sheet["pivot"]
        positive = [width, height, *(sheet[key] for key in ("columns", "rows", "frames", "rate"))]
        is_sound = all(abs(number) < 1e9 for number in (*positive, across, up)) and min(positive) > 0
        sheet |= {"image": Path(name).name, "loop": bool(sheet["loop"]), "alpha": sheet["alpha"]}
    except (KeyError, TypeError, ValueError):
        is_sound = False
    if not is_sound:
        raise FireMaterialsError(f"{path} does not describe a sprite sheet. Export one with the layout 'sheet'.")
    return sheet


def _material(path: Path, sheet: dict[str, Any], **placing: Any) -> Material:
    image = parts.load_image(existing_file(sheet["image"], path.parent, "sheet"), is_data=False)
    # Blender must hand the colour on as it is stored.
    image.alpha_mode = "CHANNEL_PACKED"
    material = parts.unlit(parts.Builder({"sheet": image}).material(_wiring(), path.stem))
    player = next(node for node in material.node_tree.nodes if node.type == "GROUP")
    values = sheet | placing | {"start_frame": 1, "premultiplied": sheet["alpha"] == "premultiplied"}
    for port in _player().ports:
        player.inputs[port.label].default_value = values[port.name]
    return billboard.dress(material)


def _play(given: dict[str, Any]) -> dict[str, Shader]:
    with section("Which cell"):
        played = floor((frame() - given["start_frame"]) * given["rate"] / frame_rate() + _NUDGE)
        once = minimum(maximum(played, 0.0), given["frames"] - 1)
        cell = select(once, played % given["frames"], given["loop"])
        row = floor((cell + 0.5) / given["columns"])
        corner = vector(cell - row * given["columns"], given["rows"] - 1 - row)
    with section("Read it"):
        uv = ON_CARD.card_point(None).uv * given["scale"] + given["shift"]
        inside = maximum(abs(uv.x - 0.5), abs(uv.y - 0.5)) < 0.5
        color, alpha = sample(UserImage("sheet"), (corner + uv) / vector(given["columns"], given["rows"]))
    with section("Light over what shows through"):
        light = shading.emission(color, maximum(alpha, given["premultiplied"]) * inside)
        behind = Shader(native("ShaderNodeBsdfTransparent", {0: (1 - alpha * inside) * (1.0, 1.0, 1.0)}))
        return {"Surface": unless_skipped(Shader(native("ShaderNodeAddShader", {0: light, 1: behind})), "sheet")}


@cache
def _player() -> Graph:
    ports = [Port(name, label_of(name), Float) for name in _NUMBERS]
    ports += [Port(name, label_of(name), Vector) for name in ("scale", "shift")]
    return Graph("Flipbook Player", "Plays a sprite sheet on a card", ports, _play)


@cache
def _wiring() -> Graph:
    return Graph("Flipbook", "", (), lambda _: _player()())


@cache
def _body() -> Graph:
    def body(given: dict[str, Any]) -> dict[str, Geometry]:
        size, calm = given["size"], vector()
        shape = (size, 0.5, 0.0, 1.0)
        return {"Geometry": planes.mesh(*shape, 0.0, 1.0, calm, planes.UNTURNED, calm, -given["sunk"] / size.z, 1.0)}

    ports = [Port("geometry", "Geometry", Geometry), Port("size", "Size", Vector), Port("sunk", "Sunk", Float)]
    return Graph("Flipbook Card", "The mesh that a sprite sheet is drawn on", ports, body)
