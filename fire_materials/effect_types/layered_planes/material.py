"""The live material. It holds only images: the modifier hands it everything else as attributes."""

from functools import cache
from typing import Any, NamedTuple

from bpy.types import Material

from ...graph import shading
from ...graph.groups import Graph, group
from ...graph.maths import dot, floor, length, maximum, minimum, mix, mix_color, mix_vector, normalize, remap
from ...graph.sources import UserImage, sample
from ...graph.values import Color, Float, Scalar, Shader, Vector, native, section
from ...scene import parts
from ...scene.stamps import Field, Record
from ...scene.transaction import assign
from . import geometry

_LEAST_FACING = 0.35


class ColorMap(Record):
    """The colour image of layered planes."""

    size = Field([1, 1], "Its width and height. Asking Blender would decode it")
    bar_widths = Field([0.0], "The width of a typical bar, at evenly spaced cut-offs")


class Images(NamedTuple):
    """`color` has the cut-out in its alpha. The others are normal maps."""

    color: Any
    faces: Any
    walls: Any


def normal_map(color: Color, strength: Scalar) -> Vector:
    return Vector(native("ShaderNodeNormalMap", {"Strength": strength, "Color": color}, uv_map=geometry.UV))


def principled(**inputs: Any) -> Shader:
    return Shader(native("ShaderNodeBsdfPrincipled", {k.replace("_", " ").title(): v for k, v in inputs.items()}))


class Coordinates(NamedTuple):
    uv: Vector
    lower_left: Vector
    lower_right: Vector
    upper_left: Vector
    upper_right: Vector
    between: Vector


@group("Layer Coordinates")
def coordinates() -> Coordinates:
    """Where to read the images, and the four texels round that place."""
    # A baked stack has a picture of its own for the underside.
    uv = mix_vector(
        shading.vector_attribute(geometry.UV), shading.vector_attribute(geometry.BACK_UV), shading.surface("Backfacing")
    )
    size = shading.vector_attribute(geometry.IMAGE_SIZE)
    place = uv * size - 0.5
    corner = floor(place)
    a, b, c, d = ((corner + (x, y, 0.0)) / size for y in (0.5, 1.5) for x in (0.5, 1.5))
    return Coordinates(uv, a, b, c, d, place - corner)


@group("Layer Cut-Out")
def filtered(lower_left: Float, lower_right: Float, upper_left: Float, upper_right: Float, between: Vector) -> Float:
    """Blends four texels. EEVEE's own filter reads mipmaps, in which distant wires fall below the cut-off."""
    return mix(mix(lower_left, lower_right, between.x), mix(upper_left, upper_right, between.x), between.y)


@group("Layer Normal")
def layer_normal(bumps: Color, strength: Float) -> Vector:
    """A normal map's direction, turned to face the viewer."""
    # Blender turns the whole normal round on a back face, which would make dents of bumps.
    bumps = mix_color(bumps, bumps * (-1.0, -1.0, 1.0) + (1.0, 1.0, 0.0), shading.surface("Backfacing"))
    mapped, flat = normal_map(bumps, strength), shading.surface("Normal")
    # A ray that reaches the far side of a thin bar came in through the near wall.
    turned = flat * (dot(mapped, flat) * 2) - mapped
    view = shading.surface("Incoming")
    facing = mix_vector(mapped, turned, dot(mapped, view) < 0)
    # A real slope seen this nearly edge-on is a sliver. On a layer it is a strip, and would glare.
    shortfall = minimum(dot(flat, view), _LEAST_FACING) - dot(facing, view)
    return normalize(view * maximum(shortfall, 0.0) + facing)


@group("Layer Surface")
def layer_surface(color: Color, cut_out: Float, faces: Color, walls: Color) -> Shader:
    """One layer: cut out, and darker the deeper it lies."""
    cut, shade, finish = (
        shading.vector_attribute(geometry.CUT),
        shading.vector_attribute(geometry.SHADE),
        shading.vector_attribute(geometry.FINISH),
    )
    behind, on_frame = shading.surface("Backfacing"), cut.x < 0
    with section("Solid"):
        # The layer nearest the viewer is lit as a face, and the others as walls.
        bumps = mix_color(walls, faces, mix(cut.y, cut.z, behind))
        normal = layer_normal(bumps, finish.z)
        # Filtering shortens the normal between two walls. That blend would glint where neither wall does.
        blended = remap(length(bumps - 0.5), 0.49, 0.45) * (1 - on_frame)
        tint = shading.vector_attribute(geometry.COLOR) * mix(shade.x, shade.y, behind)
        solid = principled(
            base_color=mix_color(color, (1.0, 1.0, 1.0), on_frame) * tint,
            metallic=finish.x,
            roughness=mix(finish.y, 1.0, blended),
            normal=mix_vector(normal, shading.surface("Normal"), on_frame),
        )
    with section("Holes"):
        # What shows of an inner layer stands for a wall, which the layer just above would not shade.
        is_near = (shading.light_path("Ray Length") < shade.z) * (1 - shading.light_path("Is Camera Ray"))
        return shading.mix_shader(shading.transparent(), solid, (cut_out > cut.x) * (1 - is_near))


@group("Layer Shadow Offset")
def shadow_offset() -> Vector:
    """EEVEE has no ray lengths. So in its shadow maps each layer steps back from the light by the free distance."""
    free = shading.vector_attribute(geometry.SHADE).z
    return shading.surface("Incoming") * -(free * shading.light_path("Is Shadow Ray"))


@cache
def _graph() -> Graph:
    def body(_: dict[str, Any]) -> dict[str, Any]:
        uv, *texels, between = coordinates()
        a, b, c, d = (sample(UserImage("color"), texel, interpolation="Closest").alpha for texel in texels)
        color, faces, walls = (sample(UserImage(name), uv).color for name in Images._fields)
        surface = layer_surface(color, filtered(a, b, c, d, between), faces, walls)
        return {"Surface": surface, "Displacement": shadow_offset()}

    return Graph("Layered Planes", "", (), body)


def build(graph: Graph, images: Images, name: str) -> Material:
    material = parts.Builder(images._asdict()).material(graph, name)
    # Dithered is EEVEE's method that sorts by depth, and an alpha of 0 or 1 gives it no grain.
    material.surface_render_method = "DITHERED"
    material.use_transparent_shadow = True
    return material


def create(images: Images, name: str) -> Material:
    material = build(_graph(), images, name)
    material.displacement_method = "DISPLACEMENT"
    if hasattr(material, "cycles"):
        # The correction darkens normals that lean as far as a wall's.
        material.cycles.use_bump_map_correction = False
    return material


def images_of(material: Material) -> Images | None:
    """None once the user has deleted one of the image nodes."""
    found = Images(*(parts.user_image(material.node_tree, name) for name in Images._fields))
    return found if all(found) else None


def set_images(material: Material, images: Images) -> None:
    for node in material.node_tree.nodes:
        # Several nodes read the colour image, and Blender numbers their names.
        if node.type == "TEX_IMAGE" and (name := node.name.partition(".")[0]) in Images._fields:
            assign(node, "image", getattr(images, name))
