"""Gives a stack what it shows: the maps of a pattern or an image, a surface's UVs, or a baked model.

Modules that need numpy are imported where they are used, so that enabling the add-on stays quick.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Mesh, Object

from ...errors import FireMaterialsError
from ...scene import current, parts, states
from ...scene.transaction import assign
from . import checks, geometry, sources
from .geometry import Base
from .stack import Stack

if TYPE_CHECKING:
    from .bake.atlas import Baked

_WHITE = {"color": (1.0, 1.0, 1.0, 1.0)}
# A model brings its own profile and shading, and a preset leaves these alone on it.
_FOR_A_MODEL = {"taper": 0.0, "rounding": 0.0, "cutoff": 0.5, "edge_light": 1.0, "darkening": 0.1}
_FOR_AN_IMAGE = {"taper": 1.0, "rounding": 0.0, "frame": 0.0}


def read_cut_out(stack: Stack) -> dict[str, Any]:
    """Makes the maps of the pattern or the image. Returns the values that suit them."""
    from . import maps

    image = stack.record.image
    made = maps.of_pattern(stack.record.pattern) if image is None else maps.of_image(image)
    stack.show(made.images)
    stack.set_inputs(own_image=image is not None)
    return {} if image is None else _FOR_AN_IMAGE | (_WHITE if made.has_color else {})


def read_uvs(stack: Stack) -> None:
    from . import arrays

    if stack.base is Base.SURFACE:
        checks.not_in_edit_mode(stack.carrier)
        current.view_layer().update()
        uv_map = next((layer for layer in stack.carrier.data.uv_layers if layer.active_render and layer.uv), None)
        span = arrays.uv_span(stack.carrier, uv_map) if uv_map else (0.0, 0.0, 0.0)
        stack.set_inputs(uv_map=uv_map.name if uv_map and any(span) else "", uv_span=span)


def bake(models: Sequence[Object], values: Mapping[str, Any]) -> "Baked":
    from .bake import atlas

    checks.not_in_edit_mode(*models)

    def version() -> object:
        return sources.state(models), states.of_place(models[0])

    sliced = values["bake"] == "slices"
    return atlas.bake(models, values["layers"], int(values["resolution"]), sliced=sliced, version=version)


def outline_mesh(baked: "Baked", name: str) -> Mesh:
    mesh = parts.part(bpy.data.meshes.new(f"{name} Layers"))
    mesh.from_pydata(baked.outline, [], [(0, 1, 2, 3)])
    mesh.uv_layers.new(name=geometry.UV).uv.foreach_set("vector", [0, 0, 1, 0, 1, 1, 0, 1])
    return mesh


def take_bake(stack: Stack, baked: "Baked") -> dict[str, Any]:
    """Returns the values that make the stack look like its model."""
    stack.show(baked.images)
    stack.set_inputs(atlas=baked.atlas, slice_spacing=baked.slice_spacing)
    stack.record.update(triangles=baked.triangles, typical_gap=baked.typical_gap, thickness=baked.thickness)
    measured = {"thickness": baked.thickness, "metallic": baked.metallic, "roughness": baked.roughness}
    return _FOR_A_MODEL | _WHITE | measured


def bake_again(stack: Stack, values: Mapping[str, Any]) -> None:
    """Keeps any stretch that the user gave its thickness."""
    models = list(sources.recall(stack.carrier))
    if not models:
        raise FireMaterialsError(f"The model that {stack.carrier.name!r} was baked from has been deleted.")
    baked = bake(models, values)
    stretch = stack.get("thickness") / stack.record.thickness
    assign(stack.carrier, "data", outline_mesh(baked, models[0].name))
    stack.set_inputs(thickness=baked.thickness * stretch)
    take_bake(stack, baked)
