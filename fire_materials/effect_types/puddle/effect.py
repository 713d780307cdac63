"""Puddles in a scene: the water layer, and what it needs beside the materials."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import bpy
from bpy.types import Material, Object

from ...core import checks
from ...core.abilities import AddButton, AssetForm, Whereabouts
from ...core.controls import MAIN, Control
from ...core.derived import SceneNeed
from ...core.effect import Action
from ...core.placement import OBJECT_ARGUMENTS, Placement
from ...elements.speed_ramp import SPEED
from ...elements.surfaces import SurfaceEffect, SurfaceType
from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import current, notes, parts, settings, stamps, states, units
from ...scene.slots import Slot, socket_slot
from ...scene.transaction import assign, created, on_success
from . import ground, helpers, material, stage
from .controls import GROUND, PuddleControls
from .depth import BASINS, CANVAS_NODE
from .helpers import PuddleLayer

if TYPE_CHECKING:
    from ...scene.stage import Stage
    from .survey import Patch

_NEW_GROUND_METRES = 10
_RAY_TRACING = settings.Need(settings.EEVEE_RAYTRACING, True)


class PuddleEffect(SurfaceEffect["Puddle"]):
    @Action(
        "Paint", "Paint water in white and dry ground in black", MAIN, "BRUSH_DATA",
        offered=lambda puddle: not puddle.is_being_painted(),
    )  # fmt: skip
    def paint(self) -> None:
        """Enters Texture Paint. The strokes add water to the mud map, or take it away."""
        self.built.paint()

    @Action(
        "Finish Painting", "Go back to the ground, in Object Mode", MAIN, "CHECKMARK",
        offered=lambda puddle: puddle.is_being_painted(),
    )  # fmt: skip
    def stop_painting(self) -> None:
        self.built.stop_painting()


class Puddle(SurfaceType):
    type = "puddle"
    label = "Puddles"
    description = "Level water in the hollows of any ground, with a damp rim, rain and wind"
    controls = PuddleControls
    default_preset = "after_rain"
    purpose = "Rain and Puddles"
    handle = PuddleEffect
    layer_kind = helpers.WATER
    order = 50
    arguments = ("target", *OBJECT_ARGUMENTS)
    settings_used = (settings.EEVEE_RAYTRACING,)
    buttons = (
        AddButton("Add Puddles", "Put puddles on the selected objects, over the materials they have", True),
        AddButton("Muddy Ground", "Add a new plane of mud with puddles"),
    )
    checks = (checks.MIRRORS,)
    derived = (*SurfaceType.derived, SPEED)
    asset = AssetForm("collection", "Drag it into the 3D view, for a muddy ground with puddles.")

    @classmethod
    def graph(cls, options: Mapping[str, Any]) -> Graph:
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
        PuddleLayer(puddle.carrier).coordinates = ground.new_coordinates()
        puddle.write({"map_size": values["map_size"]})
        puddle.attach(placement.target or [puddle._new_ground(placement)])
        return puddle

    @classmethod
    def on_object(cls, candidate: Object) -> Iterable[Self]:
        served = helpers.Helper(candidate).serves
        return [cls(served)] if stamps.Carrier(served).type == cls.type else super().on_object(candidate)

    def _new_ground(self, placement: Placement) -> Object:
        mesh = created(stage.square("Ground", _NEW_GROUND_METRES * units.metre()))
        stamps.stamp(mesh)
        return helpers.enlist(placement.new_object("Ground", mesh), self.carrier, GROUND)

    @classmethod
    def tidy_scenes(cls) -> None:
        """The mesh of a ground of ours that the user has deleted."""
        plain = (mesh for mesh in bpy.data.meshes if not mesh.users and len(mesh.vertices) == 4)
        bpy.data.batch_remove([mesh for mesh in plain if stamps.is_stamped(mesh) and not parts.Part(mesh).part])

    def blank_material(self) -> Material:
        return ground.build(None, PuddleLayer(self.carrier).coordinates)

    def attach(self, objects: Iterable[Object]) -> None:
        self.layer.wrap(objects, self.blank_material)
        self._lay_ground()
        self.refit()

    def restructure(self, options: dict[str, Any]) -> None:
        if options.get("mud_image") and "mud_map" not in options and self["mud_map"] not in ("occlusion", "height"):
            options = options | {"mud_map": "image"}
        self.set_options(options)
        if options.keys() & {"ground", "maps"}:
            self.layer.uncover(self.objects)
            self._lay_ground()
        self.refit()

    def _lay_ground(self) -> None:
        if self["maps"] is not None or self["ground"] == "mud":
            self.layer.cover(lambda: ground.build(self["maps"], PuddleLayer(self.carrier).coordinates))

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
        slots = {name: socket_slot(self.layer.controls_node, self.controls.declared[name].label) for name in riding}
        sources = {name: slot.source() for name, slot in slots.items() if slot}
        if self["light_probe"]:
            probes.fit(self.carrier, patches, sources)
        else:
            probes.clear(self.carrier)
        if self["displace"]:
            meshes.subdivide(patches, meshes.FACES[self["detail"]])
        if self["light_probe"]:
            _RAY_TRACING.meet(current.scene())

    def scene_needs(self) -> list[SceneNeed]:
        return [_RAY_TRACING] if self["light_probe"] else []

    def watched(self) -> list[Any]:
        return states.shaped_by(self.objects)

    def state(self) -> object:
        objects = self.objects
        # A lone ground carries its probe and its canvas along.
        places = map(states.of_place if len(objects) > 1 else states.of_stance, objects)
        grounds = zip(states.of_shapes(objects), places, strict=True)
        return super().state(), sorted(map(repr, grounds))

    @property
    def clock_node(self) -> Any:
        return self.layer.controls_node

    def renew_nodes(self) -> None:
        self.restructure({})

    def _check_mud_map(self) -> None:
        source = self["mud_map"]
        if source in ("height", "occlusion") and self["mud_image"] is None and not self.layer.reads(source):
            raise FireMaterialsError(f"The material has no {source} map. Give one as mud_image first.")

    def _fit_canvas(self, patches: "list[Patch]") -> None:
        from . import canvas

        nodes = self.layer.controls_node.node_tree.nodes if self.layer.controls_node else {}
        if CANVAS_NODE not in nodes or not patches:
            for sheet in helpers.of(self.carrier, canvas.ROLE):
                canvas.stop_painting(sheet, self.object)
                parts.delete_object(sheet)
            return
        sheet = canvas.fit(self.carrier, patches, self["painting"])
        assign(nodes[CANVAS_NODE], "object", sheet)
        if BASINS.control in nodes:
            assign(nodes[BASINS.control], "image", parts.new_image("Puddle Basins", canvas.basin_map(sheet, patches)))

    def paint(self) -> None:
        from . import canvas, survey

        if bpy.context.mode not in ("OBJECT", "PAINT_TEXTURE"):
            raise FireMaterialsError("Go to Object Mode first.")
        patches = survey.patches(self.objects)
        if not patches:
            raise FireMaterialsError(f"{self.name!r} has no ground to paint on.")
        if self["painting"] is None:
            self.restructure({"painting": canvas.new_painting()})
        self._fit_canvas(patches)
        canvas.start_painting(helpers.of(self.carrier, canvas.ROLE)[0], patches, self["painting"])
        notes.tell("Set the brush to soft white, which adds water. Hold Ctrl to dry.")

    def stop_painting(self) -> None:
        from . import canvas

        for sheet in helpers.of(self.carrier, canvas.ROLE):
            canvas.stop_painting(sheet, self.object)
        if self["painting"] is not None and self["painting"].is_dirty and self["painting"].packed_file:
            self["painting"].pack()

    def is_being_painted(self) -> bool:
        return bpy.context.mode == "PAINT_TEXTURE" and helpers.Helper(bpy.context.object).serves == self.carrier

    def take_off_everything(self) -> None:
        from . import canvas, meshes, probes

        self.stop_painting()
        super().take_off_everything()
        meshes.clear(())
        probes.clear(self.carrier)
        for sheet in helpers.of(self.carrier, canvas.ROLE):
            parts.delete_object(sheet)
        on_success(partial(_delete_grounds, helpers.of(self.carrier, GROUND)))

    def leave_scene(self, objects: set[Object]) -> None:
        super().leave_scene(objects)
        on_success(partial(_delete_grounds, [item for item in helpers.of(self.carrier, GROUND) if item in objects]))

    def whereabouts(self) -> Whereabouts:
        theirs = [item for item in self.objects if helpers.Helper(item).serves != self.carrier]
        return Whereabouts(theirs, None if theirs else self.object)

    def slot(self, control: Control[Any]) -> Slot | None:
        if control.owner != GROUND:
            return super().slot(control)
        tree = PuddleLayer(self.carrier).coordinates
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


def _delete_grounds(grounds: list[Object]) -> None:
    """Once their slots are as they were."""
    for item in grounds:
        if item.modifiers or item.active_material or len(item.data.vertices) != 4:
            stamps.erase(item)
            notes.tell(f"Kept {item.name!r}, which you have edited.")
        else:
            parts.delete_object(item)
