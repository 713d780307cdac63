"""What puddles put on the user's objects: the plane of a floor, and a modifier that subdivides."""

import math
from collections.abc import Collection
from functools import cache
from typing import Any

import bpy
from bpy.types import Object

from ...errors import FireMaterialsError
from ...graph import geometry as geo
from ...graph.groups import Graph, Port
from ...graph.values import Geometry, Int, native
from ...scene import linking, modifiers, parts
from ...scene.slots import modifier_slot
from ...scene.stamps import Stamp
from ...scene.transaction import assign_custom
from ...scene.wrapping import layers_on
from .depth import FLOOR_PROPERTY, REST_NORMAL, REST_POSITION
from .helpers import WATER
from .survey import Patch

FACES = {"low": 20_000, "medium": 150_000, "high": 1_200_000}
"""About how many faces all the objects get between them."""

_ROLE = "puddle subdivision"
_LEVEL = "Level"
_MOST_LEVELS = 10


@cache
def _subdivision() -> Graph:
    def body(given: dict[str, Any]) -> dict[str, Geometry]:
        mesh = Geometry(native("GeometryNodeSubdivideMesh", {"Mesh": given["mesh"], "Level": given["level"]}))
        mesh = geo.store(mesh, REST_POSITION, geo.position())
        mesh = geo.store(mesh, REST_NORMAL, geo.normal(), "CORNER")
        # Flat shading would show each displaced face.
        return {"Geometry": Geometry(native("GeometryNodeSetShadeSmooth", {0: mesh}))}

    limits = (("min_value", 0), ("max_value", _MOST_LEVELS))
    ports = [Port("mesh", "Geometry", Geometry), Port("level", _LEVEL, Int, settings=limits)]
    return Graph("Puddle Subdivision", "Faces for displacement to move, and where they were before", ports, body)


def clear(objects: Collection[Object]) -> None:
    """Takes our additions off these objects, and off any that no longer has puddles."""
    for item in bpy.data.objects:
        added = modifiers.with_role(item, _ROLE)
        if (added or item.get(FLOOR_PROPERTY)) and item.is_editable and (item in objects or not layers_on(item, WATER)):
            _set_floor(item, None)
            for modifier in added:
                modifiers.remove(modifier)


def _set_floor(item: Object, plane: tuple[float, ...] | None) -> None:
    assign_custom(item, FLOOR_PROPERTY, plane)
    item.update_tag()


def mark_floors(ground: list[Patch]) -> None:
    for patch in ground:
        # An override would lose the property on reopening, and its puddles would change.
        if patch.is_floor and linking.is_own(patch.item):
            *up, height = patch.item.matrix_world[2][:]
            _set_floor(patch.item, (*up, patch.level - height))


def subdivide(ground: list[Patch], faces: int) -> None:
    tree = parts.Builder().group(_subdivision(), "GeometryNodeTree")
    Stamp(tree).role = _ROLE
    total = sum(patch.size for patch in ground) or 1
    for patch in ground:
        if patch.item.type == "META":
            raise FireMaterialsError(f"{patch.item.name!r} is a metaball, which cannot be subdivided to displace.")
        # The first level makes a face of each corner, and each further one makes four of each face.
        growth = max(faces * patch.size / total / patch.corners, 1e-9)
        slot = modifier_slot(modifiers.add(patch.item, "Puddle Subdivision", tree), _LEVEL)
        assert slot is not None
        slot.write(min(max(round(math.log(growth, 4)) + 1, 0), _MOST_LEVELS))
