"""A stack on a new plane, on the user's surface, or fitted to a model.

Modules that need numpy are imported where they are used, so that enabling the add-on stays quick.
"""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import bpy

from ...errors import FireMaterialsError
from ...scene import parts, settings
from ...scene.slots import Slot
from ...scene.transaction import assign, atomic, created
from ..base import Action, AddButton, Effect
from ..controls import Control
from ..placement import OBJECT_ARGUMENTS, Placement
from . import geometry, hiding, report, sources
from .controls import MOST_FACES, MOST_LAYERS, StackControls
from .geometry import Base
from .stack import Stack

if TYPE_CHECKING:
    from ...scene.stage import Stage
    from .bake.atlas import Baked

_WHITE = (1.0, 1.0, 1.0, 1.0)
# A model brings its own profile and shading, and a preset leaves these alone on it.
_FOR_A_MODEL = {"taper": 0.0, "rounding": 0.0, "cutoff": 0.5, "edge_light": 1.0, "darkening": 0.1}
_FOR_AN_IMAGE = {"taper": 1.0, "rounding": 0.0, "frame": 0.0}


class LayeredPlanes(Effect):
    type = "layered_planes"
    label = "Layered Planes"
    description = "A solid-looking grate or plate from a few cut-out planes"
    controls = StackControls
    default_preset = "catwalk"
    order = 60
    arguments = (*OBJECT_ARGUMENTS, "target")
    settings_used = (settings.TRANSPARENT_BOUNCES, settings.SURE_BOUNCES)
    buttons = (
        AddButton(),
        AddButton("Stack on Selected", "Turn each selected surface into a stack of cut-out layers", True),
        AddButton("Bake Selected to Layers", "Fit a stack to the selected model and bake it", True, {"bake": "slices"}),
    )
    actions = (
        Action("refresh", "Refresh", "Read the model, image or UVs again after a change", icon="FILE_REFRESH"),
        Action("make_plain", "Make Plain Mesh", "Make a copy that exports to glTF, and hide the stack", icon="EXPORT"),
    )

    def __init__(self, carrier: Any) -> None:
        super().__init__(carrier)
        self._added_with: list[LayeredPlanes] = []

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        stage.add_floor()
        stage.add_sun(4.0)
        stage.set_sky((0.3, 0.35, 0.44))
        stage.elevation, stage.azimuth, stage.margin = math.radians(48), math.radians(28), 1.04
        arguments.setdefault("location", (0, 0, 0.16))

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        if values["bake"] != "off":
            effect = cls._from_model(values, placement)
        elif placement.target:
            _check_surfaces(placement, values["layers"])
            effect, *others = [cls._on(surface, Base.SURFACE, values) for surface in placement.target]
            effect._added_with += others
        else:
            carrier = placement.new_object(cls.label, parts.part(bpy.data.meshes.new(cls.label)))
            effect = cls._on(carrier, Base.PLANE, values)
        effect.notes += settings.allow_transparency(placement.scene)
        # Otherwise Cycles drops bounced light at random at each layer, and stacks come out grainy.
        effect.notes += settings.raise_to(placement.scene, settings.SURE_BOUNCES, MOST_LAYERS)
        return effect

    @classmethod
    def _on(cls, carrier: Any, base: Base, values: dict[str, Any]) -> Self:
        Stack.attach(carrier, base, type=cls.type, **{n: values[n] for n in ("pattern", "image", "resolution")})
        effect = cls(carrier)
        effect.write(values | cls._unless_given(effect._read_cut_out(), values))
        effect._read_uvs()
        return effect

    @classmethod
    def _from_model(cls, values: dict[str, Any], placement: Placement) -> Self:
        if values["image"] is not None:
            raise FireMaterialsError("A stack is cut by an image or baked from a model, not both.")
        models = sources.among(placement.target)
        baked = _bake(models, values)
        carrier = placement.new_object(f"{models[0].name} Layers", _outline_mesh(baked, models[0].name))
        if placement.location is None and placement.parent is None:
            carrier.location = baked.placement.translation
        if placement.rotation is None and placement.parent is None:
            carrier.rotation_euler = baked.placement.to_euler()
        effect = cls(carrier)
        Stack.attach(carrier, Base.MODEL, type=cls.type, bake=values["bake"], resolution=values["resolution"])
        measured = {"thickness": baked.thickness, "metallic": baked.metallic, "roughness": baked.roughness}
        effect.write(values | cls._unless_given(_FOR_A_MODEL | measured | {"color": _WHITE}, values), required=True)
        effect._take(baked)
        in_place = placement.location is None and placement.parent is None
        sources.remember(carrier, {model: hiding.hide(model) if in_place else 0 for model in models})
        if in_place:
            effect.notes.append("Hid the model. Remove shows it again.")
            carrier.select_set(True)
            bpy.context.view_layer.objects.active = carrier  # type: ignore[union-attr]
        return effect

    @classmethod
    def _unless_given(cls, suggested: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
        """The suggestions for controls that the caller left out, whose values are a preset's very objects."""
        shelf = cls.shelf()
        stock = [cls.controls.defaults(), *(shelf.load(name).values for name in shelf.built_in())]
        return {name: value for name, value in suggested.items() if any(values[name] is s.get(name) for s in stock)}

    def _read_cut_out(self) -> dict[str, Any]:
        """Makes the maps of the pattern or the image. Returns the values that suit them."""
        from . import maps

        image = self._stack.recorded("image")
        made = maps.of_pattern(self["pattern"]) if image is None else maps.of_image(image)
        self._stack.show(made.images)
        self._stack.set_inputs(own_image=image is not None)
        return {} if image is None else _FOR_AN_IMAGE | ({"color": _WHITE} if made.has_color else {})

    def _read_uvs(self) -> None:
        from . import arrays

        if self._stack.base is Base.SURFACE:
            _refuse_edit_mode(self.carrier)
            bpy.context.view_layer.update()  # type: ignore[union-attr]
            uv_map = next((layer for layer in self.carrier.data.uv_layers if layer.active_render and layer.uv), None)
            span = arrays.uv_span(self.carrier, uv_map) if uv_map else (0.0, 0.0, 0.0)
            self._stack.set_inputs(uv_map=uv_map.name if uv_map and any(span) else "", uv_span=span)

    def _take(self, baked: "Baked") -> None:
        self._stack.show(baked.images)
        self._stack.set_inputs(atlas=baked.atlas, slice_spacing=baked.slice_spacing)
        self._stack.record(triangles=baked.triangles, typical_gap=baked.typical_gap, thickness=baked.thickness)

    def _bake_again(self) -> None:
        models = self.sources
        if not models:
            raise FireMaterialsError(f"The model that {self.name!r} was baked from has been deleted.")
        baked = _bake(models, self.values())
        stretch = self["thickness"] / self._stack.recorded("thickness")
        assign(self.carrier, "data", _outline_mesh(baked, models[0].name))
        self._stack.set_inputs(thickness=baked.thickness * stretch)
        self._take(baked)

    def slot(self, control: Control[Any]) -> Slot | None:
        return self._stack.slot(control.name)

    def option(self, control: Control[Any]) -> Any:
        return self._stack.recorded(control.name, control.default)

    def restructure(self, options: dict[str, Any]) -> None:
        is_baked = self._stack.base is Base.MODEL
        if "bake" in options and (not is_baked or options["bake"] == "off"):
            raise FireMaterialsError("A stack cannot start or stop being baked. Add a new one, with a target to bake.")
        if is_baked and options.get("image") is not None:
            raise FireMaterialsError("A stack is cut by an image or baked from a model, not both.")
        self._stack.record(**options)
        if is_baked and options.keys() & {"bake", "resolution"}:
            self._bake_again()
        elif not is_baked and options.keys() & {"pattern", "image"}:
            suited, defaults = self._read_cut_out(), self.controls.defaults()
            self.write({name: value for name, value in suited.items() if self[name] == defaults[name]})

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        if not required and self._stack.base is Base.MODEL:
            values = {name: values[name] for name in ("color", "metallic", "roughness") if name in values}
        super().write(values, required=required)

    def dismantle(self) -> None:
        hidden = sources.recall(self.carrier)
        for duplicate in bpy.data.objects if hidden else ():
            if duplicate != self.carrier:
                hidden |= {source: 0 for source, how in sources.recall(duplicate).items() if how}
        for source, how in hidden.items():
            hiding.show(source, how)
        if self._stack.base is Base.SURFACE:
            hiding.show(self.carrier, self._stack.recorded("hidden", 0))
            self._stack.detach()
        else:
            parts.delete_object(self.carrier)

    def shows(self, control: Control[Any]) -> bool:
        base, has_image = self._stack.base, self._stack.recorded("image") is not None
        if control.name in ("bake", "resolution"):
            return base is Base.MODEL
        if control.name in ("width", "length", "frame"):
            return base is Base.PLANE
        if control.name in ("image", "image_repeats", "pattern", "pattern_size"):
            return base is not Base.MODEL and (control.name == "image" or control.name.startswith("image") == has_image)
        return True

    def status(self) -> list[str]:
        if self._stack.modifier is None:
            return ["Its modifier was deleted or applied"]
        before, after, angle = self.report()
        lines = [f"Triangles: {before:,} to {after:,}", f"Layers show below {angle:.0f}°"]
        if self["bake"] == "slices" and (slices := int(self._stack.get("atlas")[2])) != self["layers"]:
            lines.append(f"Slices baked: {slices}")
        return lines

    def remember_preset(self, name: str) -> None:
        # A fresh bake looks like its model, whichever preset the call named.
        is_fresh_bake = self._stack.base is Base.MODEL and self._stack.recorded("preset") is None
        super().remember_preset("" if is_fresh_bake else name)
        while self._added_with:
            self._added_with.pop().remember_preset(name)

    @property
    def _stack(self) -> Stack:
        return Stack(self._alive())

    @property
    def material(self) -> Any:
        """The Blender material that draws the layers."""
        return self._stack.get("material")

    @property
    def sources(self) -> list[Any]:
        """The objects it was baked from, less any that have been deleted."""
        return list(sources.recall(self._alive()))

    def report(self) -> report.Report:
        """Triangles before and after, and the angle at which the layers begin to show."""
        return report.measure(self._stack)

    def refresh(self) -> None:
        """Bakes the model again, with a slice for each layer, or reads the image and the UVs again."""
        self._editable()
        self.notes = []
        with atomic():
            if self._stack.base is Base.MODEL:
                self._bake_again()
            else:
                self._read_cut_out()
                self._read_uvs()
        parts.sweep()

    def make_plain(self) -> Any:
        """Returns a new object that needs no modifier and exports to glTF. The stack is hidden, and kept."""
        from . import plain

        self._editable()
        stack, carrier = self._stack, self.carrier
        _refuse_edit_mode(carrier)
        mesh, images = report.evaluated_mesh(carrier), stack.images
        if images is None or geometry.CUT not in mesh.attributes:
            raise FireMaterialsError(f"{self.name!r} must show its layers and have its images to be converted.")
        with atomic():
            name = f"{self.name} Plain"
            made = created(bpy.data.objects.new(name, plain.convert(mesh, images, report.gap(stack), name)))
            carrier.users_collection[0].objects.link(made)
            made.parent, made.matrix_world = carrier.parent, carrier.matrix_world
            stack.record(hidden=stack.recorded("hidden", 0) | hiding.hide(carrier))
        for setting in self.settings_used:
            settings.keep(bpy.context.scene, setting)
        made.select_set(True)
        bpy.context.view_layer.objects.active = made  # type: ignore[union-attr]
        self.notes = [f"Made {made.name!r} and hid the stack."]
        return made


def _check_surfaces(placement: Placement, layers: int) -> None:
    for name in OBJECT_ARGUMENTS:
        if getattr(placement, name) is not None:
            raise FireMaterialsError(f"A stack on a surface is part of that object, so it takes no {name}.")
    for surface in placement.target:
        if surface.type != "MESH" or not (surface.data.polygons or surface.modifiers):
            raise FireMaterialsError(f"{surface.name!r} is not a mesh with faces, so layers cannot be stacked on it.")
        if not surface.is_editable:
            raise FireMaterialsError(f"{surface.name!r} is linked from another file. Make it local first.")
        sources.refuse_effect(surface)
        if len(surface.data.polygons) * layers > MOST_FACES:
            raise FireMaterialsError(f"{layers} layers of {surface.name!r} pass {MOST_FACES:,} faces. Bake it instead.")


def _refuse_edit_mode(*objects: Any) -> None:
    for item in objects:
        if item.mode == "EDIT":
            raise FireMaterialsError(f"{item.name!r} is in edit mode. Leave it first.")


def _bake(models: Sequence[Any], values: Mapping[str, Any]) -> "Baked":
    from .bake import atlas

    _refuse_edit_mode(*models)
    return atlas.bake(models, values["layers"], int(values["resolution"]), sliced=values["bake"] == "slices")


def _outline_mesh(baked: "Baked", name: str) -> Any:
    mesh = parts.part(bpy.data.meshes.new(f"{name} Layers"))
    mesh.from_pydata(baked.outline, [], [(0, 1, 2, 3)])
    mesh.uv_layers.new(name=geometry.UV).uv.foreach_set("vector", [0, 0, 1, 0, 1, 1, 0, 1])
    return mesh
