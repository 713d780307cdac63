"""Operations that exist only in Blender's compositor. There a `Color` is a whole image, with its alpha."""

from typing import NamedTuple

from .. import compat
from .external_inputs import doing
from .groups import group
from .maths import floor, fract, length, maximum, minimum, mix, mix_vector, sqrt, vector
from .sources import Sample, render_setting
from .values import Color, Float, Node, Scalar, Triple, Vector, native


class Coordinates(NamedTuple):
    uniform: Vector
    """Centred, with square units. The long side runs from -1 to 1."""
    normalized: Vector
    """0 to 1 along both sides."""


def coordinates(image: Color) -> Coordinates:
    node = doing("coordinates", native("CompositorNodeImageCoordinates", {0: image}))
    return Coordinates(Vector(node, "Uniform"), Vector(node, "Normalized"))


def size_of(image: Color) -> Vector:
    """In pixels."""
    return Vector(doing("size", native("CompositorNodeImageInfo", {0: image})), "Dimensions")


class Framing(NamedTuple):
    """Where a picture lies in the whole frame."""

    size: Vector
    """The whole frame's, in pixels."""
    corner: Vector
    extent: Vector
    """Like the corner, as a share of the frame."""
    pixel: Vector
    """The shape of one."""


@group("Fire Render Region")
def framing(size: Vector) -> Framing:
    """A picture of just the render region's size is that region. Any other, as in the viewport, is a whole frame."""
    names = ("resolution", "pixel_aspect", "border_min", "border_max")
    resolution, aspect, low, high = (vector(*(render_setting(f"{name}_{axis}") for axis in "xy")) for name in names)
    whole = floor(resolution * render_setting("resolution_percentage") / 100 + 0.005)
    corner = floor(low * whole + 0.001)
    is_region = (length((high - low) * whole - size) < 1.5) * render_setting("use_border")
    pixel = mix_vector(
        (1.0, 1.0, 0.0), aspect / sqrt(aspect.x * aspect.y), maximum(is_region, length(whole - size) < 0.5)
    )
    whole = mix_vector(size, whole, is_region)
    return Framing(whole, corner * is_region / whole, size / whole, pixel)


def alpha_of(image: Color) -> Float:
    return Float(doing("alpha", native("CompositorNodeSeparateColor", {0: image})), "Alpha")


def with_alpha(color: Triple, alpha: Scalar) -> Color:
    """Arithmetic drops an image's alpha. This puts one back, and leaves the colour as it is."""
    return Color(doing("with_alpha", configured("CompositorNodeSetAlpha", {0: color, 1: alpha}, compat.REPLACE_ALPHA)))


def configured(idname: str, inputs: dict[int | str, object], mode: compat.NodeMode) -> Node:
    return native(idname, inputs | mode.sockets, **mode.properties)


def _nearest(image: Color, uv: Vector) -> Color:
    # Map UV reads Z as an opacity.
    return Color(configured("CompositorNodeMapUV", {0: image, 1: uv + (0.0, 0.0, 1.0)}, compat.MAP_UV_NEAREST))


@group("Fire Image Read")
def read(image: Color, uv: Vector, *, extension: str = "Repeat", smooth: bool = True) -> Sample:
    """Reads an image at other coordinates, which have no Z.

    Outside 0..1 `extension` applies: Repeat, Extend, or Clip for transparent black.
    """
    if compat.MAP_UV_FILTERS:
        modes = {"Interpolation": "Bilinear" if smooth else "Nearest"}
        modes |= {"Extension X": extension, "Extension Y": extension}
        # Wrapped first, since the viewport keeps coordinates at half precision.
        color = Color(native("CompositorNodeMapUV", {0: image, 1: _wrapped(uv, extension) + (0, 0, 1), **modes}))
        return Sample(color, alpha_of(color))

    size = size_of(image)

    def texel(index: Vector) -> Color:
        if extension == "Extend":
            index = minimum(maximum(index, 0.0), size - 1.0)
        # Division by the size's Z of zero gives zero.
        return _nearest(image, _wrapped((index + 0.5) / size, extension))

    if not smooth:
        color = texel(floor(uv * size))
        return Sample(color, alpha_of(color))
    place = uv * size - (0.5, 0.5, 0.0)
    corner, part = floor(place), fract(place)
    a, b, c, d = (texel(corner + (x, y, 0.0)) for y in (0.0, 1.0) for x in (0.0, 1.0))
    blend = mix_vector(mix_vector(a, b, part.x), mix_vector(c, d, part.x), part.y)
    alpha = mix(mix(alpha_of(a), alpha_of(b), part.x), mix(alpha_of(c), alpha_of(d), part.x), part.y)
    return Sample(with_alpha(blend, alpha), alpha)


def _wrapped(uv: Vector, extension: str) -> Vector:
    return fract(uv) if extension == "Repeat" else uv


def blur(image: Triple | Float, pixels: Vector, *, fast: bool = False) -> Color:
    """A Gaussian blur. The fast one costs the same at any radius, and never quite reaches zero."""
    node = configured("CompositorNodeBlur", {"Image": image, "Size": pixels}, compat.BLUR[fast])
    return Color(doing("fast_blur" if fast else "blur", node))


class Levels(NamedTuple):
    mean: Float
    deviation: Float


def levels(image: Float) -> Levels:
    node = doing("levels", native("CompositorNodeLevels", {0: image}))
    return Levels(Float(node, 0), Float(node, 1))


def normalized(image: Float) -> Float:
    """Stretched so that the least pixel is 0 and the greatest 1."""
    return Float(doing("normalize", native("CompositorNodeNormalize", {0: image})))
