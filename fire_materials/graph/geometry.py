"""Operations that exist only in Blender's geometry trees."""

from .values import Bool, Float, Geometry, Matrix, Node, Object, Rotation, Scalar, Triple, Vector, native


def position() -> Vector:
    return Vector(native("GeometryNodeInputPosition"))


def set_position(geometry: Geometry, place: Vector) -> Geometry:
    return Geometry(native("GeometryNodeSetPosition", {"Geometry": geometry, "Position": place}))


def object_info(source: Object, *, relative: bool = False, as_instance: bool = False) -> Node:
    space = "RELATIVE" if relative else "ORIGINAL"
    inputs = {"Object": source, "As Instance": as_instance}
    return native("GeometryNodeObjectInfo", inputs, transform_space=space)


def world_to_object() -> Matrix:
    placement = object_info(Object(native("GeometryNodeSelfObject"))).output(Matrix, "Transform")
    return Matrix(native("FunctionNodeInvertMatrix", {0: placement}))


def transform_direction(direction: Triple, matrix: Matrix) -> Vector:
    return Vector(native("FunctionNodeTransformDirection", {0: direction, 1: matrix}))


def point_z_at(direction: Vector, factor: Scalar = 1.0) -> Rotation:
    """The least rotation that turns Z to a direction."""
    inputs = {"Vector": direction, "Factor": factor}
    return Rotation(native("FunctionNodeAlignRotationToVector", inputs, axis="Z"))


def rotate(direction: Triple, rotation: Rotation) -> Vector:
    return Vector(native("FunctionNodeRotateVector", {0: direction, 1: rotation}))


def inverse(rotation: Rotation) -> Rotation:
    return Rotation(native("FunctionNodeInvertRotation", {0: rotation}))


def as_instance(geometry: Geometry) -> Geometry:
    return Geometry(native("GeometryNodeGeometryToInstance", {0: geometry}))


def transform(geometry: Geometry, **parts: Triple | Rotation) -> Geometry:
    """`parts` are any of translation, rotation and scale."""
    inputs = {"Geometry": geometry} | {name.title(): value for name, value in parts.items()}
    return Geometry(native("GeometryNodeTransform", inputs))


def store(geometry: Geometry, name: str, value: Float | Vector, domain: str = "POINT") -> Geometry:
    data_type = "FLOAT_VECTOR" if isinstance(value, Vector) else "FLOAT"
    inputs = {"Geometry": geometry, "Name": name, "Value": value}
    return Geometry(native("GeometryNodeStoreNamedAttribute", inputs, data_type=data_type, domain=domain))


def join(*parts: Geometry) -> Geometry:
    return Geometry(native("GeometryNodeJoinGeometry", {0: list(parts)}))


def only_if(condition: Bool | Float, geometry: Geometry) -> Geometry:
    """Nothing, and no work, where the condition is false."""
    inputs = {"Switch": condition, "True": geometry}
    return Geometry(native("GeometryNodeSwitch", inputs, input_type="GEOMETRY"))
