"""Operations that exist only in Blender's geometry trees."""

from .maths import T
from .values import (
    Bool,
    Float,
    Geometry,
    Material,
    Matrix,
    Node,
    Object,
    Rotation,
    Scalar,
    String,
    Triple,
    Vector,
    native,
)


def position() -> Vector:
    return Vector(native("GeometryNodeInputPosition"))


def set_position(geometry: Geometry, place: Vector, only: Float | None = None) -> Geometry:
    inputs = {"Geometry": geometry, "Position": place} | ({} if only is None else {"Selection": only})
    return Geometry(native("GeometryNodeSetPosition", inputs))


def object_info(source: Object, *, relative: bool = False, as_instance: bool = False) -> Node:
    space = "RELATIVE" if relative else "ORIGINAL"
    inputs = {"Object": source, "As Instance": as_instance}
    return native("GeometryNodeObjectInfo", inputs, transform_space=space)


def own_object() -> Node:
    """Object Info of the object that has the modifier."""
    return object_info(Object(native("GeometryNodeSelfObject")))


def world_to_object() -> Matrix:
    return inverted(own_object().output(Matrix, "Transform"))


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
    inputs = {"Geometry": geometry, "Name": name, "Value": value}
    return Geometry(native("GeometryNodeStoreNamedAttribute", inputs, data_type=_data_type(value), domain=domain))


def join(*parts: Geometry) -> Geometry:
    return Geometry(native("GeometryNodeJoinGeometry", {0: list(parts)}))


def only_if(condition: Bool | Float, geometry: Geometry) -> Geometry:
    """Nothing, and no work, where the condition is false."""
    inputs = {"Switch": condition, "True": geometry}
    return Geometry(native("GeometryNodeSwitch", inputs, input_type="GEOMETRY"))


def switch(condition: Float, otherwise: Geometry, geometry: Geometry) -> Geometry:
    inputs = {"Switch": condition, "False": otherwise, "True": geometry}
    return Geometry(native("GeometryNodeSwitch", inputs, input_type="GEOMETRY"))


def index() -> Float:
    return Float(native("GeometryNodeInputIndex"))


def normal() -> Vector:
    return Vector(native("GeometryNodeInputNormal"))


def named(name: str | String) -> Node:
    """A float attribute. Its outputs are Attribute and Exists."""
    return native("GeometryNodeInputNamedAttribute", {"Name": name})


def named_vector(name: str) -> Vector:
    return Vector(native("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR"))


def random_vector(identity: Float, seed: Scalar) -> Vector:
    """Three numbers in 0..1, the same for the same identity and seed."""
    place = Vector(Node("combine", {0: identity, 1: seed}))
    return Vector(native("ShaderNodeTexWhiteNoise", {"Vector": place}), "Color")


def count(geometry: Geometry, component: str = "POINTCLOUD", output: str = "Point Count") -> Float:
    return Float(native("GeometryNodeAttributeDomainSize", {0: geometry}, component=component), output)


def statistics(geometry: Geometry, value: Float, domain: str = "POINT") -> Node:
    """Its outputs include Sum, Mean, Min and Max."""
    return native("GeometryNodeAttributeStatistic", {"Geometry": geometry, "Attribute": value}, domain=domain)


def bounds(geometry: Geometry) -> tuple[Vector, Vector]:
    box = native("GeometryNodeBoundBox", {0: geometry})
    return Vector(box, "Min"), Vector(box, "Max")


def delete(geometry: Geometry, selection: Float, domain: str = "POINT") -> Geometry:
    return Geometry(native("GeometryNodeDeleteGeometry", {0: geometry, 1: selection}, domain=domain))


def realize(geometry: Geometry) -> Geometry:
    return Geometry(native("GeometryNodeRealizeInstances", {0: geometry}))


def component(geometry: Geometry, name: str) -> Geometry:
    """Its Mesh, Curve, Point Cloud or Instances."""
    return Geometry(native("GeometryNodeSeparateComponents", {0: geometry}), name)


def point(place: Triple = (0.0, 0.0, 0.0)) -> Geometry:
    return Geometry(native("GeometryNodePoints", {"Position": place}))


def instance_on(points: Geometry, instance: Geometry, **inputs: Triple | Float | Rotation) -> Geometry:
    """`inputs` are any of selection, rotation and scale."""
    named_inputs = {"Points": points, "Instance": instance} | {key.title(): value for key, value in inputs.items()}
    return Geometry(native("GeometryNodeInstanceOnPoints", named_inputs))


def set_material(geometry: Geometry, material: Material) -> Geometry:
    return Geometry(native("GeometryNodeSetMaterial", {"Geometry": geometry, "Material": material}))


def text_length(text: String) -> Float:
    return Float(native("FunctionNodeStringLength", {0: text}))


def wear_first_slot(mesh: Geometry) -> Geometry:
    """Gives every face the material in the object's first slot, which must be linked to the object."""
    # An empty Set Material makes sure that the mesh has a slot for the object's to override.
    slotted = Geometry(native("GeometryNodeSetMaterial", {"Geometry": mesh}))
    return Geometry(native("GeometryNodeSetMaterialIndex", {"Geometry": slotted}))


def duplicate(points: Geometry, amount: Float) -> tuple[Geometry, Float]:
    """The copies, and each one's number among those of its original."""
    node = native("GeometryNodeDuplicateElements", {"Geometry": points, "Amount": amount})
    return Geometry(node), Float(node, "Duplicate Index")


def _data_type(value: Float | Vector) -> str:
    return "FLOAT_VECTOR" if isinstance(value, Vector) else "FLOAT"


def sample_index(geometry: Geometry, value: T, at: Float, domain: str = "POINT") -> T:
    inputs = {"Geometry": geometry, "Value": value, "Index": at}
    return type(value)(native("GeometryNodeSampleIndex", inputs, data_type=_data_type(value), domain=domain))


def on_domain(value: T, domain: str) -> T:
    return type(value)(native("GeometryNodeFieldOnDomain", {0: value}, data_type=_data_type(value), domain=domain))


def vector_statistics(geometry: Geometry, value: Vector) -> Node:
    return native(
        "GeometryNodeAttributeStatistic", {"Geometry": geometry, "Attribute": value}, data_type="FLOAT_VECTOR"
    )


def mean(geometry: Geometry, value: Vector) -> Vector:
    return vector_statistics(geometry, value).output(Vector, "Mean")


def face_area() -> Float:
    return Float(native("GeometryNodeInputMeshFaceArea"))


def transform_point(place: Triple, matrix: Matrix) -> Vector:
    return Vector(native("FunctionNodeTransformPoint", {0: place, 1: matrix}))


def inverted(matrix: Matrix) -> Matrix:
    return Matrix(native("FunctionNodeInvertMatrix", {0: matrix}))


def points(amount: Float, place: Vector) -> Geometry:
    return Geometry(native("GeometryNodePoints", {"Count": amount, "Position": place}))


def geometry_of(source: Object) -> Geometry:
    """In its own space."""
    return object_info(source).output(Geometry, "Geometry")


def is_viewport() -> Float:
    return Float(native("GeometryNodeIsViewport"))
