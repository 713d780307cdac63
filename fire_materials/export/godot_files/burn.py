"""The screen burn in Godot: a layer over the game, fed by small viewports that do what the compositor's filters do."""

from collections.abc import Mapping
from typing import Any

import bpy

from ...effects.screen_burn import graphs
from ...effects.screen_burn.effect import ScreenBurn
from ...effects.screen_burn.images import GRID
from ...graph.groups import Port
from ...graph.to_godot import ShaderWriter, number
from ...graph.values import Color, Float, Vector
from .bundle import Bundle, extra, filled
from .passes import UP, Layer, Pass, Splitter
from .resources import Raw, made

_SCREEN_SIZE = extra("screen_size", "In pixels. The script sets it", Vector, dimensions=2)
_PIXEL = (Port("uv", "UV", Vector), Port("picture", "Picture", Color), Port("opacity", "Opacity", Float))
_ABOVE_THE_GAME = 100
_IGNORE_THE_MOUSE = 2
# In radii. The compositor's fast blur has long tails.
_REACH = {False: 1.0, True: 1.5}


def gather(burn: ScreenBurn, values: Mapping[str, Any]) -> Bundle:
    render = bpy.context.scene.render  # type: ignore[union-attr]
    bundle = Bundle(burn, {**values, "screen_size": (render.resolution_x, render.resolution_y)}, [_SCREEN_SIZE])
    sizes = {name: (*map(float, values[name].size), 0.0) for name in graphs.IMAGES if values[name]}
    splitter = Splitter([*bundle.ports.values(), *_PIXEL], sizes)
    given = splitter.inputs
    given["background"] = Layer(given["background"], values["background"][3])
    links = {"image": Layer(given["picture"], given["opacity"], size=given["screen_size"])}
    result = splitter.run(
        graphs.wiring(*graphs.stages(values)), links | {"mask_input": Layer(), "reveal_input": Layer()}
    )

    scene, writer = bundle.document, bundle.writer()
    scene.node(bundle.stem, "CanvasLayer", None, layer=_ABOVE_THE_GAME, script=bundle.script("burn.gd"))
    pixel = {"uv": "uv", "picture": "picture", "opacity": "screen.a"}
    fragment, found = writer.statements(splitter.pixel_graph(result["Image"]), pixel)
    for step in splitter.passes:
        # The last shader declares every control, so that one material holds them all.
        writer.uniforms |= _add_pass(bundle, step).uniforms
    shader = bundle.shader(f"{bundle.stem}.gdshader", writer, "burn.gdshader", fragment=fragment, **found)
    scene.node(
        "Picture", "ColorRect", ".", visible=False, anchor_right=1.0, anchor_bottom=1.0, mouse_filter=_IGNORE_THE_MOUSE,
        material=scene.resource("ShaderMaterial", bundle.material(shader, writer)),
    )  # fmt: skip
    return bundle


def _add_pass(bundle: Bundle, step: Pass) -> ShaderWriter:
    writer, scene = bundle.writer(), bundle.document
    value, found = writer.statements(step.value, {"uv": "uv"})
    statements, radius = writer.statements(step.radius, {}) if step.radius else ("", {})
    details = {"axis": made("vec3", *step.axis), "side": GRID, "reach": number(_REACH[step.is_fast]), **radius}
    kernel = filled(f"{step.kernel}.gdshaderinc", statements=statements, **details).strip()
    name = f"{bundle.stem}_passes/{step.name}.gdshader"
    shader = bundle.shader(name, writer, "pass.gdshader", value=value, kernel=kernel, **found)
    size = (GRID, GRID) if step.kernel != "summary" else (GRID, 2) if step.axis == UP else (2, 2)
    scene.node(
        step.name, "SubViewport", ".", size=Raw(f"Vector2i{size}"), disable_3d=True, use_hdr_2d=True,
        transparent_bg=True, render_target_update_mode=0,
    )  # fmt: skip
    material = scene.resource("ShaderMaterial", bundle.material(shader, writer, with_values=False))
    scene.node("Pass", "ColorRect", step.name, material=material, anchor_right=1.0, anchor_bottom=1.0)
    return writer
