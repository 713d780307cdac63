"""A screen burn in a file: one thin node group, in a scene's compositor or on a strip."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import bpy
from bpy.types import Image, Node, Object, Scene, Strip

from ... import compat
from ...core import checks, keyframes
from ...core.abilities import AssetForm
from ...core.controls import Control, Picture, Ramp, Scope
from ...core.effect import Action, Effect
from ...core.pictures import PictureType
from ...core.placement import Placement
from ...core.portable import ScreenFilter
from ...elements.speed_ramp import SPEED
from ...errors import FireMaterialsError, brief
from ...scene import animation, compositor, current, footage, notes, parts
from ...scene.slots import RampSlot, Slot, socket_slot
from ...scene.stamps import Carrier, Field, Record, Stamp
from ...scene.transaction import assign, copied, on_success
from . import graphs, hosts, portable
from .controls import BurnControls, MovieFile, SceneName

if TYPE_CHECKING:
    from ...scene.stage import Stage

_TREE = "CompositorNodeTree"
_ROLES = ("front", "finish")


class BurnOptions(Record):
    """The node group that carries a screen burn."""

    start = Field(BurnControls.start.default, "The option `start`")
    even_pace = Field(BurnControls.even_pace.default, "The option `even_pace`")
    layers = Field(BurnControls.layers.default, "The option `layers`")


class ScreenBurnEffect(Effect["ScreenBurn"]):
    @property
    def node(self) -> Node | None:
        """Its node in the scene's compositor, or None on a strip."""
        return self.built.node

    @property
    def strips(self) -> list[Strip]:
        """The strips that it burns. The halves of a cut strip share one burn."""
        return self.built.strips

    @Action(
        "Animate Over Frame Range",
        "Key Amount from 0 to 1 over the preview range, or else the strip or the scene. Replaces its keyframes",
        icon="KEYFRAME_HLT",
    )
    def animate(self, first: float | None = None, last: float | None = None) -> None:
        """Keys `amount` from 0 to 1 at a steady rate, in place of its keyframes. A later `first` unburns."""
        self.built.animate(first, last)


class ScreenBurn(PictureType):
    type = "screen_burn"
    label = "Screen Burn"
    description = graphs.DESCRIPTION
    controls = BurnControls
    default_preset = "paper_edges"
    purpose = "Burning Screens"
    order = 40
    handle = ScreenBurnEffect
    checks = (checks.VIEW,)
    asset = AssetForm("node_group", "Drag it into the compositor, and link the picture through it.")
    export_form = ScreenFilter
    derived = (SPEED,)

    @classmethod
    def dress_stage(cls, stage: "Stage", arguments: dict[str, Any]) -> None:
        from .still_life import dress

        dress(stage)

    @classmethod
    def create(cls, values: dict[str, Any], placement: Placement) -> Self:
        scene = placement.scene
        strip = hosts.find_strip(scene, values["strip"]) if values["strip"] else None
        for burn in cls.on_scene(scene):
            if (strip in burn.strips) if strip else burn.node:
                return burn._restyle(values)
        options = values | dict.fromkeys(graphs.IMAGES)
        carrier = parts.Builder(options).group(graphs.wiring(*graphs.groups(options)), _TREE)
        carrier.name = placement.name or cls.label
        Carrier(carrier).type = cls.type
        for role, node in zip(_ROLES, (node for node in carrier.nodes if node.type == "GROUP"), strict=True):
            Stamp(node).role = role
        burn = cls(carrier)
        if strip:
            hosts.add_modifier(strip, carrier)
        else:
            compositor.insert(scene, hosts.STEP, carrier)
        burn.restructure({name: values[name] for name in (*BurnOptions.fields, *graphs.IMAGES)})
        burn.write(values)
        return burn

    def _restyle(self, values: dict[str, Any]) -> Self:
        """A picture burns once, so adding again changes the burn that it has. The shot's own settings stay."""
        declared = self.controls.declared
        given = {n: v for n, v in values.items() if declared[n].scope is Scope.LOOK or v != declared[n].default}
        self.make_unique()
        self.restructure({n: v for n, v in given.items() if declared[n].is_option and n != "strip"})
        self.write(given)
        parts.sweep()
        notes.tell(f"There was already a screen burn here, so {self.name!r} took these settings.")
        return self

    @classmethod
    def on_object(cls, candidate: Object) -> Iterable[Self]:
        return ()

    @classmethod
    def on_scene(cls, scene: Scene) -> Iterable[Self]:
        return [cls(group) for group in hosts.groups(scene) if Carrier(group).type == cls.type]

    @property
    def node(self) -> Any:
        scene = self._scene()
        return compositor.find(scene, hosts.STEP) if hosts.step_group(scene) == self.carrier else None

    @property
    def strips(self) -> list[Strip]:
        return [strip for strip, item in hosts.modifiers(self._scene()) if item.node_group == self.carrier]

    @classmethod
    def dropped(cls) -> hosts.Dropped:
        return hosts.Dropped(cls.type)

    def leaves_holes(self) -> bool:
        return self["transparent"] or self["background"][3] < 1

    def animate(self, first: float | None = None, last: float | None = None) -> None:
        usual = self._frames()
        frames = (usual[0] if first is None else first, usual[1] if last is None else last)
        in_range = all(type(n) in (int, float) and abs(n) <= keyframes.LAST_FRAME for n in frames)
        if frames[0] == frames[1] or not in_range:
            raise FireMaterialsError(f"A burn needs two different frames within Blender's range, not {brief(frames)}.")
        keyframes.insert(self.required_slot(BurnControls.amount), frames[0])
        curve = self._amount_curve()
        curve.keyframe_points.clear()
        for amount, frame in enumerate(frames):
            curve.keyframe_points.insert(frame, amount).interpolation = "LINEAR"
        self.write({"amount": curve.evaluate(self._scene().frame_current)})
        if self.carrier.nodes.get("reveal"):
            self._play("reveal", parts.user_image(self.carrier, "reveal"))

    def _amount_curve(self) -> Any:
        return next(iter(animation.curves(self.carrier, self.required_slot(BurnControls.amount).paths())), None)

    def _frames(self) -> tuple[int, int]:
        scene = self._scene()
        if scene.use_preview_range:
            return scene.frame_preview_start, scene.frame_preview_end
        frames = [frame for strip in self.strips for frame in compat.strip_frames(strip)]
        return (min(frames), max(frames)) if frames else (scene.frame_start, scene.frame_end)

    def _scene(self) -> Scene:
        """The scene that has it: the current one, where copies of a scene share it."""
        for scene in (current.scene(), *bpy.data.scenes):
            if self.carrier in hosts.groups(scene):
                return scene
        raise FireMaterialsError(f"{self.name!r} is no longer in any scene. Add a new screen burn.")

    def _group(self, role: str) -> Any:
        return next((node for node in self.carrier.nodes if Stamp(node).role == role), None)

    @property
    def clock_node(self) -> Any:
        return self._group("front")

    def renew_nodes(self) -> None:
        self.restructure({})

    def slot(self, control: Control[Any]) -> Slot | None:
        if isinstance(control, Ramp):
            node = self.carrier.nodes.get(control.name)
            return RampSlot(node) if node else None
        return socket_slot(self._group("front"), control.label)

    def option(self, control: Control[Any]) -> Any:
        if control.name == "strip":
            return next((strip.name for strip in self.strips), None)
        if not isinstance(control, Picture):
            return control.parse(getattr(BurnOptions(self.carrier), control.name))
        image = parts.user_image(self.carrier, control.name)
        return hosts.revealed_scene(self._scene()) if control.name == "reveal" and not image and self.node else image

    def restructure(self, options: dict[str, Any]) -> None:
        if "strip" in options:
            raise FireMaterialsError("A burn cannot move to another strip. Remove it, and add one there.")
        groups = [self._group(role) for role in _ROLES]
        if None in groups or any(name not in self.carrier.nodes for name in graphs.IMAGES):
            raise FireMaterialsError(f"Nodes are missing from the group {self.name!r}. Remove it and add it again.")
        for name, value in options.items():
            if name in BurnOptions.fields:
                BurnOptions(self.carrier).update(**{name: value})
            else:
                self._show(name, value)
        now = {name: self.option(c) for name, c in self.controls.declared.items() if c.is_option}
        for node, graph in zip(groups, graphs.groups(now), strict=True):
            assign(node, "node_tree", parts.Builder().group(graph, _TREE))

    def _show(self, name: str, source: Any) -> None:
        is_scene = isinstance(source, bpy.types.Scene | SceneName)
        if name == "reveal" and self.node:
            hosts.reveal_scene(self._scene(), source if is_scene else None)
        elif is_scene:
            raise FireMaterialsError("A strip cannot reveal a scene. Turn on transparent, and put a scene strip below.")
        image = None if is_scene else footage.load(source.path) if isinstance(source, MovieFile) else source
        self._play(name, image)

    def _play(self, name: str, image: Image | None) -> None:
        """A movie starts when the burn does."""
        curve, (first, last) = self._amount_curve(), self._frames()
        begins = round(curve.range()[0]) if curve else first
        footage.play(self.carrier.nodes[name], image, begins, max(1, last - begins + 1))

    def sharers(self) -> int:
        """A copy of a scene shares its burn."""
        return self.carrier.users - self.carrier.use_fake_user - len(self.strips) - bool(self.node)

    def make_unique(self) -> None:
        if self.sharers() > 0:
            own = copied(self.carrier)
            animation.own_action(own)
            hosts.swap(self._scene(), self.carrier, own)
            assign(self, "carrier", own)

    def dismantle(self) -> None:
        on_success(partial(hosts.take_out, self._scene(), self.carrier))

    def portable(self) -> ScreenFilter:
        return portable.of(self)

    def shows(self, control: Control[Any]) -> bool:
        start = "mask" if self["mask"] else self["start"]
        if control.section in ("Paper", "Fire"):
            return control.name == "layers" or self["layers"]
        if isinstance(control, Ramp):
            return self[f"{control.name}_image"] is None
        needs = {"start": not self["mask"], "origin": start in ("point", "oval"), "direction": start == "side"}
        return (needs | {"strip": False}).get(control.name, True)

    def status(self) -> list[str]:
        return [f"On the strip {strip.name}" for strip in self.strips]
