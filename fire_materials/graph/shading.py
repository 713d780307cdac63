"""Operations that exist only in Blender's shader trees."""

from typing import Any

from .external_inputs import UNCHANGED, doing, named
from .values import Color, Float, Node, Scalar, Shader, Triple, Vector, native


def attribute(name: str, kind: str = "GEOMETRY") -> Node:
    return native("ShaderNodeAttribute", attribute_type=kind, attribute_name=name)


def vector_attribute(name: str, kind: str = "GEOMETRY") -> Vector:
    return named(name, attribute(name, kind).output(Vector, "Vector"))


def float_attribute(name: str, kind: str = "GEOMETRY") -> Float:
    return named(name, attribute(name, kind).output(Float, "Fac"))


def _into_object_space(direction: Triple, source: str) -> Node:
    settings = {"vector_type": "VECTOR", "convert_from": source, "convert_to": "OBJECT"}
    return native("ShaderNodeVectorTransform", {0: direction}, **settings)


def to_object_space(direction: Triple) -> Vector:
    """From the world's. An exporter supplies its directions in object space already."""
    return Vector(doing(UNCHANGED, _into_object_space(direction, "WORLD")))


def camera_right() -> Vector:
    """In object space."""
    return named("camera_right", Vector(_into_object_space((1.0, 0.0, 0.0), "CAMERA")))


def surface(output: str) -> Any:
    """An output of the Geometry node."""
    kind = Float if output == "Backfacing" else Vector
    return named(output.lower().replace(" ", "_"), kind(native("ShaderNodeNewGeometry"), output))


def coordinates(output: str) -> Vector:
    return named(output.lower(), Vector(native("ShaderNodeTexCoord"), output))


def light_path(output: str) -> Float:
    return Float(native("ShaderNodeLightPath"), output)


def object_random() -> Float:
    return named("random", Float(native("ShaderNodeObjectInfo"), "Random"))


def emission(color: Color | Triple, strength: Scalar) -> Shader:
    return Shader(native("ShaderNodeEmission", {0: color, 1: strength}))


def transparent() -> Shader:
    return Shader(native("ShaderNodeBsdfTransparent"))


def mix_shader(a: Shader, b: Shader, factor: Scalar) -> Shader:
    """Cycles skips the nodes that feed only the side with no weight."""
    return Shader(native("ShaderNodeMixShader", {0: factor, 1: a, 2: b}))


def add_shader(a: Shader, b: Shader) -> Shader:
    return Shader(native("ShaderNodeAddShader", {0: a, 1: b}))


def diffuse(color: Triple, normal: Vector) -> Shader:
    return Shader(native("ShaderNodeBsdfDiffuse", {"Color": color, "Normal": normal}))


def glossy(roughness: Scalar, normal: Vector) -> Shader:
    inputs = {"Color": (1.0, 1.0, 1.0), "Roughness": roughness, "Normal": normal}
    return Shader(native("ShaderNodeBsdfAnisotropic", inputs, distribution="GGX"))


def to_world_space(value: Vector, kind: str) -> Vector:
    """From object space. `kind` is POINT or NORMAL."""
    settings = {"vector_type": kind, "convert_from": "OBJECT", "convert_to": "WORLD"}
    return Vector(native("ShaderNodeVectorTransform", {0: value}, **settings))


def white_noise(seed: Vector) -> Float:
    """A number in 0..1 for each X and Y."""
    return Float(native("ShaderNodeTexWhiteNoise", {0: seed}, noise_dimensions="2D"), "Value")


def white_color(seed: Vector) -> Vector:
    """Three unrelated numbers in 0..1."""
    return Vector(native("ShaderNodeTexWhiteNoise", {0: seed}, noise_dimensions="2D"), "Color")
