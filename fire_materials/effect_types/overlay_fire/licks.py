"""Where separate flames stand on a mesh. Each keeps its place on its triangle, and grows instead of appearing."""

from ...elements.cards.hull import PHASE_ATTRIBUTE
from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import floor, fract, minimum, mix, saturate, smoothstep
from ...graph.values import Float, Geometry, Scalar, Vector, native, section
from .shell import WEIGHT_ATTRIBUTE

SIZE_ATTRIBUTE = "fire_size"

_PER_SQUARE_FLAME = 2.6
_ON_SIDES, _EVERYWHERE = 0.16, 0.5
_MOST_LICKS = 2500
# Multiples of these fill a square evenly. Random places leave a big face with clumps and bare corners.
_EVEN_STEPS = (0.754878, 0.56984, 0.0)
_FACE, _SHARE, _SPARE = "fire_face", "fire_share", "fire_spare"


def _named(name: str) -> Float:
    return geo.named(name).output(Float)


@group("Fire Licks")
def places(mesh: Geometry, height: Float, density: Float, everywhere: Scalar, off: Scalar, seed: Float) -> Geometry:
    """Points mostly on the triangles that face up, or evenly on all but the undersides.

    Those on the sides stand `off` them, in flame heights.
    """
    with section("Each triangle's share of the flames"):
        total = geo.statistics(mesh, geo.face_area(), "FACE").output(Float, "Sum")
        share = geo.face_area() * minimum(density * _PER_SQUARE_FLAME / (height * height), _MOST_LICKS / total)
        # A few on the sides break up the shell's outline.
        up = geo.normal().z
        share = share * mix(smoothstep(0.2, 0.7, up, _ON_SIDES, 1.0), _EVERYWHERE, everywhere)
        spare = share - geo.random_vector(geo.index(), seed).x
        chosen = geo.store(mesh, _FACE, geo.index(), "FACE")
        for name, value in ((_SHARE, share), (_SPARE, spare), (SIZE_ATTRIBUTE, smoothstep(-0.7, 0.3, up))):
            chosen = geo.store(chosen, name, value, "FACE")
        wanted = _named(_SPARE) > 0
        points = Geometry(native("GeometryNodeMeshToPoints", {"Mesh": chosen, "Selection": wanted}, mode="FACES"))
    with section("A fixed spot on the triangle for each"):
        points, number = geo.duplicate(points, floor(_named(_SPARE)) + 1)
        luck = geo.random_vector(_named(_FACE), number * 0.37 + seed + 0.5)
        even = fract(number * _EVEN_STEPS + geo.random_vector(_named(_FACE), seed + 0.5))
        # The far half of the unit square folds back onto the triangle.
        even = abs((even.x + even.y > 1) * (1.0, 1.0, 0.0) - even)
        blend = (1 - even.x - even.y, even.x, even.y)
        corners = [_named(_FACE) * 3 + corner for corner in range(3)]
        spots: list[Vector] = [
            geo.sample_index(mesh, geo.position(), at, "CORNER") * w for at, w in zip(corners, blend, strict=True)
        ]
        weights = [
            geo.sample_index(mesh, _named(WEIGHT_ATTRIBUTE), at, "CORNER") * w
            for at, w in zip(corners, blend, strict=True)
        ]
    with section("Size and phase"):
        grown = saturate((_named(_SPARE) - number) / (minimum(_named(_SHARE), 1.0) * 0.25))
        weight = weights[0] + weights[1] + weights[2]
        points = geo.store(points, SIZE_ATTRIBUTE, _named(SIZE_ATTRIBUTE) * grown * weight * (luck.z * 0.5 + 0.7))
        points = geo.store(points, PHASE_ATTRIBUTE, luck.x * 0.5 + luck.z * 0.5)
        aside = geo.sample_index(mesh, geo.normal(), _named(_FACE), "FACE") * (height * off * (1.0, 1.0, 0.0))
        points = geo.set_position(points, spots[0] + spots[1] + spots[2] + aside)
    return geo.delete(points, _named(SIZE_ATTRIBUTE) < 0.01)
