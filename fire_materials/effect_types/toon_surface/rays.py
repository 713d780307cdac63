"""The listed lights as the shader sees them: their places, strengths and colours, and the sky's.

A driver inside a node tree makes EEVEE prepare every material that uses the tree again, which would slow
playback to a crawl beside a flickering torch. So what changes from frame to frame is read from a record, through
View Layer attributes. There can be few of those, as the time that Mesa takes to compile a shader doubles with
each. They hold every strength, and the places of the first few lights. `records` keeps the record.
"""

from typing import NamedTuple

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import dot, normalize
from ...graph.values import Float, Vector, native
from ...scene import stamps

RECORDS = stamps.beside(
    "lights", "On a scene: for each list of a toon surface's lights, the group that has its drivers"
)
PLACES_RECORDED = 3
ROW = 4
PRESENT = 1e-12
"""Added to each strength, since a missing attribute reads 0."""


class Listing(NamedTuple):
    """All that a graph needs to know of the listed lights."""

    key: str
    kinds: tuple[str, ...]
    metre: float

    def path(self, row: int) -> str:
        return f'["{RECORDS}"]["{self.key}"]["record"]["{row}"]'


def strength_cell(number: int) -> tuple[int, int]:
    """The row and column of the record. The first rows begin with a place."""
    if number < PLACES_RECORDED:
        return number, ROW - 1
    row, column = divmod(number - PLACES_RECORDED, ROW)
    return PLACES_RECORDED + row, column


class Ray(NamedTuple):
    kind: str
    direction: Vector
    level: Float
    """How bright it makes a white surface that faces it."""
    strength: Float
    """The same from 1 m away."""
    tint: Vector


class Arrival(NamedTuple):
    direction: Vector
    level: Float


@group("Toon Lamp")
def _arrival(place: Vector, strength: Float, position: Vector) -> Arrival:
    """A lamp's light where it reaches a point."""
    path = place - position
    return Arrival(normalize(path), strength / dot(path, path))


def _triple(name: str, label: str = "") -> Vector:
    return Vector(native("ShaderNodeCombineXYZ", name=name, label=label or name))


def _value(name: str) -> Float:
    return Float(native("ShaderNodeValue", name=name, label=name))


def sky(listing: Listing) -> Vector:
    """The key in its label keeps groups with other drivers apart, also where no light is listed."""
    return _triple("Sky", f"Sky {listing.key}")


def of(listing: Listing) -> list[Ray]:
    """Records the nodes that `feed.follow` drives. Without the record, the lights stay as they were listed."""
    cells = [strength_cell(number) for number in range(len(listing.kinds))]
    nodes = {row: shading.attribute(listing.path(row), "VIEW_LAYER") for row, _ in cells}
    rows = {row: (Vector(node, "Vector"), Float(node, "Alpha")) for row, node in nodes.items()}
    if not rows:
        return []
    found, position, is_missing = [], shading.surface("Position"), rows[0][1] < PRESENT / 2
    for number, (kind, (row, column)) in enumerate(zip(listing.kinds, cells, strict=True)):
        three, last = rows[row]
        strength = _value(f"Strength {number + 1}") * is_missing + (three.x, three.y, three.z, last)[column]
        place = _triple(f"Place {number + 1}")
        place = place * is_missing + three if number < PLACES_RECORDED else place
        direction, level = (normalize(place), strength) if kind == "SUN" else _arrival(place, strength, position)
        at_a_metre = strength if listing.metre == 1 else strength / listing.metre**2
        found.append(Ray(kind, direction, level, at_a_metre, _triple(f"Tint {number + 1}")))
    return found
