"""Paints a flame whose nodes were edited by hand, by rendering a copy of it in a scene of its own."""

from collections.abc import Mapping
from functools import cache
from math import floor, pi
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from bpy.types import Scene

from ... import compat
from ...core.portable import Card
from ...elements.cards import billboard, body, hull
from ...elements.cards.controls import CardControls
from ...elements.cards.standing_fire import fit_body
from ...elements.clock import ELAPSED
from ...elements.fires.controls import HULL, OUTLINE
from ...elements.fires.material import FireMaterial
from ...elements.modifiers import EffectModifier, hidden
from ...errors import FireMaterialsError
from ...graph.groups import Graph, Port, label_of
from ...graph.maths import vector
from ...graph.values import Geometry
from ...scene import current, parts
from ...scene.transaction import copied, created, on_failure, scratch
from ...textures import Pixels
from .. import images
from .plan import Instant
from .window import Window

_SAMPLES = 16


class RenderedFlame:
    """Make and use it inside `scratch`, which takes its scene away again."""

    def __init__(self, card: Card, values: Mapping[str, Any]) -> None:
        self.amount = values["amount"]
        self.distance = 4 * (values["width"] + values["height"])
        self.material = _frozen_copy(card, values)
        self.scene = _new_scene()
        carrier = created(bpy.data.objects.new("Export", parts.carrier_mesh()))
        carrier.material_slots[0].link = "OBJECT"
        carrier.material_slots[0].material = self.material.data
        modifier = EffectModifier(carrier)
        if billboard.node_of(card.material):
            fit_body(modifier, body.Build())
        else:
            modifier.use(_hull_body(), layers=2)
        modifier.set("slack", card.slack)
        for name in ("width", "height", "belly", "taper", "wind"):
            modifier.set(name, values[name])
        self.scene.collection.objects.link(carrier)
        if not any(image.type == "RENDER_RESULT" for image in bpy.data.images):
            on_failure(lambda: bpy.data.batch_remove([i for i in bpy.data.images if i.type == "RENDER_RESULT"]))

    def paint(self, window: Window, instant: Instant) -> Pixels:
        scene = self.scene
        self._aim(window)
        scene.frame_current, scene.frame_subframe = floor(instant.frame), instant.frame % 1
        _set(self.material, "amount", self.amount * instant.amount)
        with TemporaryDirectory() as folder, scratch():
            scene.render.filepath = str(Path(folder, "cell.exr"))
            try:
                # The operator's own `scene` argument would take the frame from the user's scene.
                with current.as_scene(scene):
                    bpy.ops.render.render(write_still=True)
                return images.pixels_of(created(bpy.data.images.load(scene.render.filepath)))
            except RuntimeError as error:
                raise FireMaterialsError(f"The render failed. {str(error).strip()}") from error

    def _aim(self, window: Window) -> None:
        camera, render = self.scene.camera, self.scene.render
        camera.location = (window.left + window.width / 2, -self.distance, window.bottom + window.height / 2)
        camera.data.ortho_scale = window.width
        camera.data.clip_start, camera.data.clip_end = self.distance / 100, self.distance * 2
        render.resolution_x, render.resolution_y = window.columns, window.rows
        render.pixel_aspect_x, render.pixel_aspect_y = (side / min(window.pixel) for side in window.pixel)


@cache
def _hull_body() -> Graph:
    """For a material from before 0.3.0."""

    def hulled(given: dict[str, Any]) -> dict[str, Geometry]:
        c = CardControls(given)
        return {"Geometry": hull.card(vector(c.width, z=c.height), c.belly, c.taper, given["slack"], 1.0, c.wind)}

    ports = [Port("geometry", "Geometry", Geometry), hidden("slack"), *CardControls.ports(HULL, OUTLINE)]
    return Graph("Fire Export Hull", "", ports, hulled)


def _set(material: FireMaterial, name: str, value: float) -> None:
    assert material.controls_node is not None
    material.controls_node.inputs[label_of(name)].default_value = value


def _frozen_copy(card: Card, values: Mapping[str, Any]) -> FireMaterial:
    copy = FireMaterial(copied(card.material))
    assert copy.controls_node is not None
    copy.data.node_tree.animation_data_clear()
    for name in ("loop_seconds", "hold_frames"):
        _set(copy, name, values[name])
    if ELAPSED.label in copy.controls_node.inputs:
        _set(copy, ELAPSED.name, 0.0)
    # The pattern follows the object's name, which a copy cannot have.
    tree = copy.controls_node.node_tree = copied(copy.controls_node.node_tree)
    for link in list(tree.links):
        if link.from_node.type == "OBJECT_INFO" and link.from_socket.identifier == "Random":
            number = tree.nodes.new("ShaderNodeValue").outputs[0]
            number.default_value = card.random
            tree.links.new(number, link.to_socket)
    return copy


def _new_scene() -> Scene:
    scene = created(bpy.data.scenes.new("Fire Export"))
    if not hasattr(scene, "cycles"):
        raise FireMaterialsError("This fire's nodes were edited, so it must be rendered. Enable the Cycles add-on.")
    scene.camera = created(bpy.data.objects.new("Export", created(bpy.data.cameras.new("Export"))))
    scene.collection.objects.link(scene.camera)
    scene.camera.rotation_euler = (pi / 2, 0, 0)
    scene.camera.data.type, scene.camera.data.sensor_fit = "ORTHO", "HORIZONTAL"
    render, users = scene.render, current.scene().render
    render.engine, render.film_transparent = "CYCLES", True  # type: ignore[assignment]
    render.fps, render.fps_base = users.fps, users.fps_base
    compat.set_file_format(render.image_settings, "OPEN_EXR")
    render.image_settings.color_mode = "RGBA"
    scene.cycles.samples, scene.cycles.pixel_filter_type = _SAMPLES, "BOX"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    return scene
