"""The modifier: it copies a surface through a thickness, and tells the material about each layer."""

from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from ...elements.modifiers import hidden
from ...graph import geometry as geo
from ...graph.groups import Graph, Port, group
from ...graph.maths import floor, length, maximum, minimum, mix, mix_vector, sqrt, vector
from ...graph.values import Bool, Color, Float, Geometry, Material, Matrix, Node, String, Value, Vector, native, section
from .controls import StackControls

UV = "layer_uv"
BACK_UV = "layer_back_uv"
COLOR = "layer_color"
IMAGE_SIZE = "layer_image_size"
CUT = "layer_cut"
"""The cut-off, 1 on the top layer, and 1 on the bottom one. The cut-off is negative on the frame."""
SHADE = "layer_shade"
"""Brightness from the front, brightness from behind, and how far light passes through freely."""
FINISH = "layer_finish"
"""Metallic, roughness and the normal map's strength."""
FRAME_SHADE = 0.8
_INDEX = "layer_index"


class Base(StrEnum):
    """What is stacked."""

    PLANE = "plane"
    SURFACE = "surface"
    MODEL = "model"


class Image(Value):
    pass


# Inputs that the add-on fills in.
_HIDDEN: dict[str, type[Value]] = {
    "material": Material,
    "image_size": Vector,
    "own_image": Bool,
    "uv_map": String,
    "uv_span": Vector,
    "atlas": Vector,
    "slice_spacing": Image,
}


def _named_vector(name: str | String) -> Node:
    return native("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR")


def _store_uv(mesh: Geometry, name: str, uv: Vector) -> Geometry:
    inputs = {"Geometry": mesh, "Name": name, "Value": uv}
    return Geometry(native("GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT2", domain="CORNER"))


def _world_length(direction: Vector) -> Float:
    return length(geo.transform_direction(direction, Matrix(geo.own_object(), "Transform")))


def _rectangle(width: Float, height: Float) -> Geometry:
    return Geometry(native("GeometryNodeMeshGrid", {0: width, 1: height, 2: 2, 3: 2}))


@group("Layer Copies")
def copies(surface: Geometry, layers: Float) -> Geometry:
    """Copies of a surface, all in one place, each with its number."""
    inputs = {"Geometry": geo.as_instance(surface), "Amount": layers}
    duplicates = native("GeometryNodeDuplicateElements", inputs, domain="INSTANCE")
    numbered = geo.store(Geometry(duplicates), _INDEX, Float(duplicates, 1), "INSTANCE")
    return geo.realize(numbered)


@group("Layer Frame")
def border(width: Float, height: Float, frame: Float, bottom: Float, thickness: Float) -> Geometry:
    """A solid border that stands a little proud of the stack."""
    lip = frame * 0.08
    path = native("GeometryNodeCurvePrimitiveQuadrilateral", {"Width": width + frame, "Height": height + frame})
    # A swept profile is not mitred, so it is widened to keep its width at the corners.
    profile = {"Width": frame * 2**0.5, "Height": thickness + lip * 2}
    section_curve = Geometry(native("GeometryNodeCurvePrimitiveQuadrilateral", profile))
    swept = Geometry(native("GeometryNodeCurveToMesh", {0: Geometry(path), 1: section_curve}))
    flat = Geometry(native("GeometryNodeSetShadeSmooth", {0: swept, "Shade Smooth": False}))
    return geo.only_if(frame > 0, geo.transform(flat, translation=vector(z=thickness * 0.5 + bottom)))


@group("Layer Surface Coordinates")
def surface_coordinates(uv_map: String, uv_scale: Vector, box_scale: Vector) -> Vector:
    """The surface's UVs, or without them a projection along each face's nearest axis."""
    uv = _named_vector(uv_map)
    facing = abs(geo.on_domain(geo.normal(), "FACE"))
    scale = Vector(geo.own_object(), "Scale")
    point = geo.position() * scale
    upright = vector(mix(point.x, point.y, facing.x > facing.y), point.z)
    boxed = mix_vector(upright, point, facing.z > maximum(facing.x, facing.y))
    return mix_vector(boxed * box_scale, Vector(uv) * uv_scale, Float(uv, "Exists"))


class Cells(NamedTuple):
    front: Vector
    back: Vector


@group("Layer Atlas Cells")
def atlas_cells(uv: Vector, atlas: Vector, level: Float, is_bottom: Float) -> Cells:
    """Finds a layer's slice. The atlas has X columns, Y rows and Z slices, and then the underside."""

    def cell(number: Float) -> Vector:
        return (uv + vector(number % atlas.x, floor(number / atlas.x))) / atlas

    number = floor(level * (atlas.z - 1) + 0.5)
    return Cells(cell(number), cell(mix(number, atlas.z, is_bottom)))


def _coordinates(c: StackControls, base: Base, inputs: dict[str, Any]) -> Vector:
    if base is Base.MODEL:
        return Vector(_named_vector(UV))
    own = inputs["own_image"]
    if base is Base.PLANE:
        point = geo.position()
        stretched = (point / vector(c.width, c.length) + 0.5) * c.image_repeats
        return mix_vector(point / c.pattern_size + 0.5, stretched, own)
    # Whole tiles meet themselves at the seam of a closed surface.
    tiles = inputs["uv_span"] / c.pattern_size
    tiles = vector(*(mix(count, floor(count + 0.5), count > 2) for count in (tiles.x, tiles.y)))
    per_metre = mix_vector(vector(1, 1) / c.pattern_size, c.image_repeats, own)
    return surface_coordinates(inputs["uv_map"], mix_vector(tiles, c.image_repeats, own), per_metre)


def _stack(base: Base, inputs: dict[str, Any]) -> dict[str, Geometry]:
    c = StackControls(inputs)
    with section("Surface"):
        surface = _rectangle(c.width, c.length) if base is Base.PLANE else inputs["geometry"]
        mesh = copies(_store_uv(surface, UV, _coordinates(c, base, inputs)), c.layers)
    with section("Each layer's height, from 0 to 1"):
        index = Float(geo.named(_INDEX))
        level = 1 - (c.layers - 1 - index) / (c.layers - 1)
        is_top, is_bottom = index > c.layers - 1.5, index < 0.5
        height, gap = level, 1 / (c.layers - 1)
        uv = back_uv = Vector(_named_vector(UV))
    if base is Base.MODEL:
        with section("Baked slices"):
            atlas = inputs["atlas"]
            lookup = {"Image": inputs["slice_spacing"], "Vector": vector((level * (atlas.z - 1) + 0.5) / atlas.z, 0.5)}
            spacing = Color(native("GeometryNodeImageTexture", lookup, extension="EXTEND"))
            height, gap = level + spacing.x, gap * spacing.y
            uv, back_uv = atlas_cells(uv, atlas, level, is_bottom)
    with section("Stack"):
        bottom = (c.offset - 1) * 0.5 * c.thickness
        outward = geo.normal()
        if base is Base.SURFACE:
            outward = outward / _world_length(outward)
        mesh = _store_uv(mesh, BACK_UV, back_uv)
        if base is Base.MODEL:
            mesh = _store_uv(mesh, UV, uv)
        mesh = geo.set_position(mesh, outward * (height * c.thickness + bottom) + geo.position())
    with section("Cut-off and shade"):
        several = c.layers > 1.5
        # The outer layers stop short of the circle's poles, where nothing would be left of them.
        across = (level * 2 - 1) * (1 - 1 / c.layers)
        rise = maximum(level * c.taper * 0.96 * several, (1 - sqrt(1 - across * across)) * c.rounding)
        mesh = geo.store(mesh, CUT, vector(mix(c.cutoff, 1.0, rise), is_top, is_bottom))
        # Short of the whole thickness, so that a floor right under the stack keeps its shadow.
        free = minimum(gap * c.gap_light, 0.6) * c.thickness * several
        if base is not Base.SURFACE:
            free = free * _world_length(geo.normal())
        front, back = (1 - depth * c.darkening for depth in (1 - height, height * several))
        mesh = geo.store(mesh, SHADE, vector(front, back, free))
    if base is Base.PLANE:
        with section("Frame"):
            frame = geo.store(border(c.width, c.length, c.frame, bottom, c.thickness), CUT, vector(-1.0))
            mesh = geo.join(mesh, geo.store(frame, SHADE, vector(FRAME_SHADE, FRAME_SHADE)))
    with section("Material"):
        mesh = geo.store(geo.store(mesh, COLOR, c.color), FINISH, vector(c.metallic, c.roughness, c.edge_light))
        mesh = geo.store(mesh, IMAGE_SIZE, inputs["image_size"])
        return {"Geometry": geo.set_material(mesh, inputs["material"])}


@cache
def graph(base: Base) -> Graph:
    ports = [
        Port("geometry", "Geometry", Geometry),
        *(hidden(name, kind) for name, kind in _HIDDEN.items()),
        *StackControls.ports(""),
    ]
    description = "Stacks cut-out copies of a surface through a thickness"
    return Graph(f"Layered {base.title()}", description, ports, lambda inputs: _stack(base, inputs))
