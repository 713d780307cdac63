"""Puddles in a scene: the water layer, and what it needs beside the materials."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import bpy

from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import parts, settings, stamps, units
from ...scene.slots import Slot, socket_slot
from ...scene.transaction import assign, atomic, created, on_failure
from ..base import Action, AddButton
from ..controls import MAIN, Control
from ..placement import OBJECT_ARGUMENTS, Placement
from ..surface import SurfaceEffect
from . import ground, helpers, material, stage
from .controls import GROUND, PuddleControls
from .depth import BASINS, CANVAS_NODE

if TYPE_CHECKING:
    from ...scene.stage import Stage
    from .survey import Patch

_NEW_GROUND_METRES = 10


class Puddle(SurfaceEffect):
    type = "puddle"
    label = "Puddles"
    description = "Level water in the hollows of any ground, with a damp rim, rain and wind"
    controls = PuddleControls
    default_preset = "after_rain"
    layer_kind = "water"
    order = 50
    arguments = ("target", *OBJECT_ARGUMENTS)
    settings_used = (settings.EEVEE_RAYTRACING,)
    buttons = (
        AddButton("Add Puddles", "Put puddles on the selected objects, over the materials they have", True),
        AddButton("Muddy Ground", "Add a new plane of mud with puddles"),
    )
    actions = (
        Action("paint", "Paint", "Paint water in white and dry ground in black", MAIN, "BRUSH_DATA"),
        Action("stop_painting", "Finish Painting", "Go back to the ground, in Object Mode", MAIN, "CHECKMARK"),
        *SurfaceEffect.actions,
    )

    @classmethod
    def record(cls, options: Mapping[str, Any]) -> Graph:
        return material.graph(PuddleControls.recorded_options(options, ""), units.metre())

    @classmethod
    def material_settings(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        # The ground's normal map already has the fine relief, which bump would add a second time.
        return {"displacement_method": "DISPLACEMENT"} if options["displace"] else {}

    @classmethod
    def images(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return super().images(options) | {BASINS.control: None}

    @classmethod
    def dress_stage(cls, preview: "Stage", arguments: dict[str, Any]) -> None:
        arguments["target"] = stage.dress(preview)

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        for key in OBJECT_ARGUMENTS[1:] if placement.target else ():
            if getattr(placement, key) is not None:
                raise FireMaterialsError(f"{key} places a new ground, so it cannot go with a target.")
        if values["mud_image"] and values["mud_map"] == "noise":
            values = values | {"mud_map": "image"}
        puddle = cls.unattached(values, placement.name or cls.label)
        puddle.carrier[stamps.KEY]["coordinates"] = ground.new_coordinates()
        puddle.write({"map_size": values["map_size"]})
        puddle.attach(placement.target or [puddle._new_ground(placement)])
        return puddle

    @classmethod
    def create_material(cls, values: dict[str, Any], name: str) -> Any:
        raise FireMaterialsError("puddle wraps the material of an object. Use add, which can also make the ground.")

    @classmethod
    def on_object(cls, candidate: Any) -> Iterable[Self]:
        served = stamps.field(candidate, "serves")
        return [cls(served)] if stamps.field(served, "type") == cls.type else super().on_object(candidate)

    def _new_ground(self, placement: Placement) -> Any:
        mesh = created(stage.square("Ground", _NEW_GROUND_METRES * units.metre()))
        stamps.stamp(mesh)
        return helpers.enlist(placement.new_object("Ground", mesh), self.carrier, GROUND)

    def blank_material(self) -> Any:
        return ground.build(None, stamps.field(self.carrier, "coordinates"))

    def attach(self, objects: Iterable[Any]) -> None:
        on_failure(self.fit if self.objects else self._clear_meshes)
        notes = self.layer.wrap(objects, self.blank_material)
        self._lay_ground()
        self.fit()
        self.notes = notes + self.notes

    def restructure(self, options: dict[str, Any]) -> None:
        # Registered first, this runs last: once the old options are back.
        on_failure(self.fit)
        if options.get("mud_image") and "mud_map" not in options and self["mud_map"] not in ("occlusion", "height"):
            options = options | {"mud_map": "image"}
        self.set_options(options)
        if options.keys() & {"ground", "maps"}:
            self.layer.uncover(self.objects)
            self._lay_ground()
        self.fit()

    def _lay_ground(self) -> None:
        if self["maps"] is not None or self["ground"] == "mud":
            self.layer.cover(lambda: ground.build(self["maps"], stamps.field(self.carrier, "coordinates")))

    def fit(self) -> None:
        # These need numpy, which listing the effects should not load.
        from . import meshes, probes, survey

        self._check_mud_map()
        objects = [item for item in self.objects if item.is_editable]
        meshes.clear(set(objects))
        patches = survey.patches(objects)
        meshes.mark_floors(patches)
        self._fit_canvas(patches)
        riding = ("water_level", "relief") if self["displace"] and self["mud_map"] != "hollows" else ()
        slots = {name: socket_slot(self.layer.front, self.controls.declared[name].label) for name in riding}
        sources = {name: slot.source() for name, slot in slots.items() if slot}
        if self["light_probe"]:
            probes.fit(self.carrier, patches, sources)
        else:
            probes.clear(self.carrier)
        if self["displace"]:
            meshes.subdivide(patches, meshes.FACES[self["detail"]])
        self.notes = (
            settings.raise_to(bpy.context.scene, settings.EEVEE_RAYTRACING, True) if self["light_probe"] else []
        )

    def _check_mud_map(self) -> None:
        source = self["mud_map"]
        if source in ("height", "occlusion") and self["mud_image"] is None and not self.layer.reads(source):
            raise FireMaterialsError(f"The material has no {source} map. Give one as mud_image first.")

    def _fit_canvas(self, patches: "list[Patch]") -> None:
        from . import canvas

        nodes = self.layer.front.node_tree.nodes if self.layer.front else {}
        if CANVAS_NODE not in nodes or not patches:
            for sheet in helpers.of(self.carrier, canvas.ROLE):
                canvas.stop_painting(sheet, self.object)
                helpers.delete(sheet)
            return
        sheet = canvas.fit(self.carrier, patches, self["painting"])
        assign(nodes[CANVAS_NODE], "object", sheet)
        if BASINS.control in nodes:
            assign(nodes[BASINS.control], "image", parts.new_image("Puddle Basins", canvas.basin_map(sheet, patches)))

    def _clear_meshes(self) -> None:
        from . import meshes

        meshes.clear(set(self.objects))

    def paint(self) -> None:
        """Enters Texture Paint. The strokes add water to the mud map, or take it away."""
        from . import canvas, survey

        self._editable()
        if bpy.context.mode not in ("OBJECT", "PAINT_TEXTURE"):
            raise FireMaterialsError("Go to Object Mode first.")
        with atomic():
            patches = survey.patches(self.objects)
            if not patches:
                raise FireMaterialsError(f"{self.name!r} has no ground to paint on.")
            self["painting"] = self["painting"] or canvas.new_painting()
            self._fit_canvas(patches)
            canvas.start_painting(helpers.of(self.carrier, canvas.ROLE)[0], patches, self["painting"])
        self.notes = ["Set the brush to soft white, which adds water. Hold Ctrl to dry."]

    def stop_painting(self) -> None:
        from . import canvas

        for sheet in helpers.of(self._alive(), canvas.ROLE):
            canvas.stop_painting(sheet, self.object)
        if self["painting"] is not None and self["painting"].is_dirty and self["painting"].packed_file:
            self["painting"].pack()

    def offers(self, action: Action) -> bool:
        is_painting = bpy.context.mode == "PAINT_TEXTURE" and stamps.field(bpy.context.object, "serves") == self.carrier
        return action.method != ("paint" if is_painting else "stop_painting")

    def dismantle(self) -> None:
        from . import canvas, meshes, probes

        self.stop_painting()
        super().dismantle()
        meshes.clear(())
        probes.clear(self.carrier)
        for sheet in helpers.of(self.carrier, canvas.ROLE):
            helpers.delete(sheet)
        self._delete_grounds(helpers.of(self.carrier, GROUND))

    def leave_scene(self, objects: set[Any]) -> None:
        super().leave_scene(objects)
        self._delete_grounds([item for item in helpers.of(self.carrier, GROUND) if item in objects])

    def _delete_grounds(self, grounds: list[Any]) -> None:
        for item in grounds:
            if item.modifiers or item.active_material or len(item.data.vertices) != 4:
                del item[stamps.KEY]
                self.notes.append(f"Kept {item.name!r}, which you have edited.")
            else:
                helpers.delete(item)

    def slot(self, control: Control[Any]) -> Slot | None:
        if control.owner != GROUND:
            return super().slot(control)
        tree = stamps.field(self.carrier, "coordinates")
        return socket_slot(tree and next((node for node in tree.nodes if node.type == "GROUP"), None), control.label)

    def shows(self, control: Control[Any]) -> bool:
        source, image = self["mud_map"], self["mud_image"]
        is_noise = source == "noise" or (source == "image" and image is None)
        reads_image = image is not None and source in ("image", "occlusion", "height")
        return {
            "mapping": reads_image,
            "size": is_noise or reads_image,
            "stretch": is_noise,
            "direction": is_noise,
            "height_blend": source not in ("height", "hollows"),
            "occlusion_contrast": source == "occlusion",
            "steepest": source != "hollows",
            "relief": source != "hollows",
            "ground": self["maps"] is None,
            "detail": self["displace"],
        }.get(control.name, True)
