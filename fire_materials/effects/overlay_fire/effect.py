"""The overlay fire in a scene."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import bpy
from mathutils import Vector

from ...errors import FireMaterialsError
from ...graph.groups import Graph
from ...scene import parts, stamps
from ...scene.transaction import created, when_settled
from .. import embers, targets
from ..base import Action, AddButton
from ..cards import light
from ..cards.fire_object import FireObject
from ..cards.material import FireMaterial
from ..controls import Control
from ..modifiers import Body
from ..placement import Placement
from . import body, char, shader, shell
from .controls import SIZE, TIMELINE, OverlayControls, flame_height, level

if TYPE_CHECKING:
    from ...scene.stage import Stage

_WHEN = "Lead In and Out"
_SHELL_ONLY = ("push", "outward", "erosion", "fresnel", "coverage")


def _light_factors(inputs: dict[str, Any]) -> tuple[Any, Any]:
    c = OverlayControls(inputs)
    height = flame_height(c)
    return level(c) * height * height / body.LIGHTS, height


class OverlayFire(FireObject):
    type = "overlay_fire"
    label = "Overlay Fire"
    description = "Sets any object or animated character alight"
    controls = OverlayControls
    default_preset = "blaze"
    order = 30
    arguments = ("target", "name", "collection")
    buttons = (AddButton("Ignite", "Set the selected objects, and everything parented to them, alight", True),)
    light_scaling = light.Scaling((*TIMELINE[1:], *SIZE), _light_factors)
    actions = (
        Action("ignite_here", "Ignite Here", "Catch fire at the current frame", _WHEN, "PLAY"),
        Action("extinguish_here", "Extinguish Here", "Start to go out at the current frame", _WHEN, "PAUSE"),
        *FireObject.actions,
        Action("refit", "Refit Shell", "Make playback quick again after a change of topology", "Shape", "FILE_REFRESH"),
        Action("update_char", "Update Char", "Keep the char to the vertex group now named", "Where", "FILE_REFRESH"),
    )

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        stage.add_floor()
        stage.add_sun(0.8)
        stage.margin = 1.05
        if "target" not in arguments:
            arguments["target"] = stage.add_crate()

    @classmethod
    def record(cls, options: Mapping[str, Any], *, bare: bool) -> Graph:
        return shader.graph(OverlayControls.recorded_options(options, ""))

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        from . import fitting

        sources = _sources(placement.target)
        name = placement.name or f"{placement.target[0].name} Fire"
        mesh = parts.part(bpy.data.meshes.new(name))
        mesh.materials.append(None)
        # Fitted where it is sure to be evaluated, then moved to where it shows and hides with its source.
        carrier = placement._replace(name=name, collection=placement.scene.collection).new_object(name, mesh)
        targets.attach(carrier, sources, shell.source_mesh, while_visible=True, bones=_bones(sources, values["method"]))
        size = fitting.fit(carrier) or _size_of_hidden(sources)
        _move(carrier, placement.collection or _home_of(sources[0]))
        carrier.lock_location = carrier.lock_rotation = carrier.lock_scale = (True,) * 3
        # It wraps the source, so it would take every click meant for that.
        carrier.hide_select = True
        fire = cls(carrier)
        fire.equip(values | {"body_size": values["body_size"] or size}, "sheet", placement.scene)
        fire._set_char(values["char"] or values["char_burn_away"] > 0)
        return fire

    @classmethod
    def on_object(cls, candidate: Any) -> Iterable[Self]:
        """It is shown with the objects that burn and with their parents."""
        carriers = targets.carriers_following(partial(_descends_from, {candidate}))
        following = (carrier for carrier in carriers if stamps.field(carrier, "type") == cls.type)
        return [*super().on_object(candidate), *map(cls, following)]

    @property
    def sources(self) -> list[Any]:
        """The objects that burn."""
        return targets.of(self._alive())

    @property
    def origin(self) -> Any:
        """The empty that it spreads from, or None."""
        return Body(self._alive()).get("origin")

    def option(self, control: Control[Any]) -> Any:
        if control.name == "char":
            return char.find(self.material) is not None
        if control.name in ("embers", "method"):
            return control.parse(Body(self.carrier).field(control.name, control.default))
        return super().option(control)

    def restructure(self, options: dict[str, Any]) -> None:
        if "method" in options and "bones" in (options["method"], self["method"]):
            bones = _bones(self.sources, options["method"])
            targets.attach(self.carrier, self.sources, shell.source_mesh, while_visible=True, bones=bones)
        super().restructure({name: value for name, value in options.items() if name != "char"})
        self._set_char(options.get("char", self["char"]))

    def write(self, values: Mapping[str, Any], *, required: bool = False) -> None:
        super().write(values, required=required)
        if values.get("char_burn_away") and not self["char"]:
            self._set_char(True)
        if "vertex_group" in values and (layer := char.find(self.material)):
            char.confine(layer, values["vertex_group"])
            when_settled(parts.sweep)

    def fit_body(self, material: FireMaterial, options: Mapping[str, Any]) -> None:
        modifier = Body(self.carrier)
        if modifier.modifier:
            modifier.unfollow(*body.FOLLOWED_BY_EMBERS)
        graph = body.graph(options["method"], options["spreading"], options["embers"], options["style"] == "toon")
        modifier.use(graph, layers=body.LAYERS, embers=options["embers"], method=options["method"])
        followed = (*body.FOLLOWED, *(body.FOLLOWED_BY_EMBERS if options["embers"] else ()))
        modifier.follow({name: material.source(name) for name in followed})
        modifier.set("ember_material", embers.material() if options["embers"] else None)
        if options["spreading"] and self.origin is None:
            modifier.set("origin", self._new_origin())
        elif not options["spreading"]:
            self._drop_origin()

    def dismantle(self) -> None:
        self._drop_origin()
        super().dismantle()
        char.remove_orphans()

    def shows(self, control: Control[Any]) -> bool:
        if control.name in _SHELL_ONLY:
            return self["method"] == "shell"
        if control.name in ("folds", "alpha_max", "core_min"):
            return self["style"] == "soft"
        return self["spreading"] if control.name == "spread_radius" else super().shows(control)

    def offers(self, action: Action) -> bool:
        if action.method != "update_char":
            return True
        layer = char.find(self.material)
        return layer is not None and char.vertex_group_of(layer) != Body(self.carrier).get("vertex_group")

    def place_now(self) -> tuple[Any, float]:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        shown = [item.evaluated_get(depsgraph) for item in self.sources]
        corners = [item.matrix_world @ Vector(corner) for item in shown for corner in item.bound_box]
        return sum(corners, Vector()) / max(len(corners), 1), self["body_size"] * self["flame_size"]

    def ignite_here(self) -> None:
        """Catches fire at the current frame. An earlier extinguishing is dropped."""
        frame, never = self.scene.frame_current, OverlayControls.declared["extinguish_frame"].default
        self.update(ignite_frame=frame, **({"extinguish_frame": never} if self["extinguish_frame"] <= frame else {}))

    def extinguish_here(self) -> None:
        """Starts to go out at the current frame."""
        self["extinguish_frame"] = self.scene.frame_current

    def refit(self) -> None:
        """Fits the shell to the sources' present topology."""
        from . import fitting

        self._editable()
        fitting.fit(self.carrier)

    def update_char(self) -> None:
        """Catches up with a vertex group that was named in the panel or the modifier."""
        self["vertex_group"] = self["vertex_group"]

    def _set_char(self, on: bool) -> None:
        layer = char.find(self.material)
        if on and layer is None:
            char.remove_orphans()
            layer, notes = char.add(self.sources, self.name, self["vertex_group"])
            self.notes += notes
        if layer is not None and on:
            char.follow(layer, self.whole_material(), self.origin)
        elif layer is not None:
            self.notes += layer.remove()

    def _new_origin(self) -> Any:
        """At the foot of the first source, and carried by it."""
        source = self.sources[0]
        empty = created(bpy.data.objects.new(f"{self.name} Origin", None))
        stamps.stamp(empty, role="origin")
        corners = [Vector(corner) for corner in source.bound_box]
        empty.parent, empty.location = source, sum(corners, Vector()) / 8
        empty.location.z = min(corner.z for corner in corners)
        empty.empty_display_type, empty.empty_display_size = "SPHERE", (corners[6] - corners[0]).length / 20 or 0.1
        self.carrier.users_collection[0].objects.link(empty)
        return empty

    def _drop_origin(self) -> None:
        if (empty := self.origin) is not None:
            Body(self.carrier).set("origin", None)
            if stamps.field(empty, "role") == "origin":
                parts.delete_object(empty)


def _descends_from(ancestors: set[Any], item: Any) -> bool:
    return item is not None and (item in ancestors or _descends_from(ancestors, item.parent))


def _sources(given: Sequence[Any]) -> list[Any]:
    """The targets and all that is parented to them, where they have a surface."""
    if not given:
        raise FireMaterialsError("overlay_fire needs a target: an object, a collection or a list of objects.")
    objects = bpy.context.scene.objects  # type: ignore[union-attr]
    family = dict.fromkeys([*given, *filter(partial(_descends_from, set(given)), objects)])
    found = [item for item in family if item.type in targets.WITH_GEOMETRY and not stamps.field(item, "type")]
    if not found:
        raise FireMaterialsError(
            f"{given[0].name!r} has no surface to burn. Choose a mesh, curve or text, or its parent."
        )
    return found


def _size_of_hidden(sources: Sequence[Any]) -> float:
    if all(not item.hide_viewport for item in sources):
        raise FireMaterialsError(f"{sources[0].name!r} has no faces to burn. Give a curve some bevel or fill.")
    return max(sorted(item.dimensions)[1] for item in sources) or 1.0


def _bones(sources: Sequence[Any], method: str) -> list[Any]:
    """For the method "bones": those that move a vertex group of the sources."""
    if method != "bones":
        return []
    rigs = dict.fromkeys(filter(None, (item.find_armature() for item in sources)))
    weighted = {vertex_group.name for item in sources for vertex_group in item.vertex_groups}
    bones = [bone for rig in rigs for bone in rig.pose.bones if bone.bone.use_deform and bone.name in weighted]
    if not bones:
        raise FireMaterialsError('The method "bones" needs a target that an armature deforms.')
    return bones


def _home_of(source: Any) -> Any:
    return next((c for c in source.users_collection if c.is_editable and not c.override_library), None)


def _move(carrier: Any, collection: Any) -> None:
    [first] = carrier.users_collection
    if collection not in (None, first):
        collection.objects.link(carrier)
        first.objects.unlink(carrier)
