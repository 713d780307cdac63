"""The mesh of a card fire: three planes in the shape of its envelope, drawn in to a small core.

The material spreads them out and turns them (see `billboard`). So Solid shading and clicks meet only
the core, and nothing here depends on the camera.
"""

from math import pi
from typing import Any

from ...graph import geometry as geo
from ...graph.groups import group
from ...graph.maths import mix, mix_vector, sin, vector
from ...graph.values import Float, Geometry, Rotation, Scalar, Vector, native, section
from . import hull

POINT = "fire_card"
"""X is 0 on the axis and Y runs from the foot to the tip. Z is 1 more than how squarely a ray must meet this plane."""
OUTLINE = "fire_outline"
"""Belly, taper, and height over width."""
SIDE, RISE = "fire_side", "fire_rise"
"""Its width and its height, as directions in the object."""
WIND = "fire_wind"
"""In the world, in its heights. Z is how far its foot is lifted, in the same."""
STANCE = "fire_stance"
"""Whether it is upright, whether it faces, and the plane: 0 for the viewer, 1 for the side and 2 for the top."""
REST = "fire_rest"
"""Where the vertex is until it is spread."""

PLANES = 3
UNTURNED: Any = (0.0, 0.0, 0.0)
"""A rotation's socket takes Euler angles as its constant."""
ROWS = 17
_CORE_WIDTH, _CORE_HEIGHT = 0.6, 0.72


def on_outline(flat: Vector, belly: Scalar, taper: Scalar, slack: Scalar) -> Vector:
    """Shapes a strip, 2 wide and pi long, as the envelope in the XZ plane."""
    return hull.on_hull(vector(sin(flat.y + pi / 2) * flat.x, z=sin(flat.y)), belly, taper, slack, vector())


@group("Fire Planes Mesh")
def _planes(belly: Scalar, taper: Scalar, slack: Scalar, upright: Scalar, facing: Scalar) -> Geometry:
    with section("One strip for each plane"):
        strip = native("GeometryNodeMeshGrid", {"Size X": 2.0, "Size Y": pi, "Vertices X": 2, "Vertices Y": ROWS})
        # Only a viewport moves overhead without turning the card again.
        count = mix(1.0, geo.is_viewport() + (PLANES - 1), facing)
        places = Geometry(native("GeometryNodePoints", {"Count": count}))
        places = geo.store(places, STANCE, vector(upright, facing, geo.index()))
        planes = geo.realize(geo.instance_on(places, geo.wear_first_slot(Geometry(strip))))
    with section("Shaped as the envelope"):
        flat, plane = geo.position(), geo.named_vector(STANCE).z
        point = on_outline(flat, belly, taper, slack)
    return geo.store(planes, POINT, vector(point.x, point.z, (plane > 0.5) * (plane * 0.18 + 1.44)))


@group("Fire Card at Rest")
def _resting(width: Float, height: Float, wind: Vector, is_spread: Scalar) -> Vector:
    """The core in a viewport. In a render the whole flame, for when Cycles cannot displace it."""
    point, plane = geo.named_vector(POINT), geo.named_vector(STANCE).z
    in_viewport = geo.is_viewport()
    level = point.y * mix(1.0, _CORE_HEIGHT, in_viewport)
    narrowing = mix(1.0, (1 - level) * _CORE_WIDTH, in_viewport)
    across = mix_vector((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), plane) * (point.x * width * narrowing)
    return ((wind * (level * level) + vector(z=level)) * height + across) * ((plane < 1.5) * is_spread)


@group("Fire Bounds")
def _bounds(belly: Scalar, lean: Vector) -> Geometry:
    """Loose vertices, which let Blender frame the whole flame."""
    corner = geo.position()
    ball = Geometry(native("GeometryNodeMeshUVSphere", {"Segments": 4, "Rings": 2}))
    ball = geo.set_position(ball, hull.on_hull(corner, belly, 0.0, 0.0, lean))
    return Geometry(
        native("GeometryNodePointsToVertices", {0: Geometry(native("GeometryNodeMeshToPoints", {0: ball}))})
    )


@group("Fire Card Mesh")
def mesh(
    size: Vector, belly: Scalar, taper: Scalar, slack: Scalar, upright: Scalar, facing: Scalar, wind: Vector,
    turn: Rotation, local_wind: Vector, lift: Scalar, is_spread: Scalar,
) -> Geometry:  # fmt: skip
    """Of this width (X) and height (Z). `turn` and `local_wind` are its `hull.stance`.

    Unless it `is_spread` it rests in a point, which takes no clicks and gets no lines from Freestyle.
    """
    width, height = size.x, size.z
    with section("What the material needs to know"):
        planes = _planes(belly, taper, slack, upright, facing)
        told = {OUTLINE: vector(belly, taper, height / width), WIND: vector(wind.x, wind.y, lift)}
        told |= {SIDE: geo.rotate(vector(width), turn), RISE: geo.rotate(vector(z=height), turn)}
        for name, value in told.items():
            planes = geo.store(planes, name, value)
    planes = geo.store(planes, REST, geo.rotate(_resting(width, height, local_wind, is_spread), turn))
    planes = geo.set_position(planes, geo.named_vector(REST))
    with section("Bounds"):
        lifted = geo.rotate(vector(z=height * lift), turn)
        bounds = _bounds(belly, local_wind * (height / width))
        bounds = geo.transform(bounds, translation=lifted, rotation=turn, scale=vector(width, width, height))
    return geo.join(planes, bounds)
