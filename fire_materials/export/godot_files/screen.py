"""A filter of the picture in Godot: a layer over the game, fed by small viewports that blur and measure."""

from bpy.types import Image

from ... import compat
from ...core.portable import ScreenFilter
from ...elements.clock import ELAPSED
from ...graph.dialects import number
from ...graph.groups import Port
from ...graph.to_shader_text import ShaderWriter
from ...graph.values import Color, Float, Vector
from ...scene import current
from .bundle import Bundle, extra, filled
from .passes import UP, Layer, Pass, Splitter
from .resources import Raw, made

_SCREEN_SIZE = extra("screen_size", "In pixels. The script sets it", Vector, dimensions=2)
_PIXEL = (Port("uv", "UV", Vector), Port("picture", "Picture", Color), Port("opacity", "Opacity", Float))
_ABOVE_THE_GAME = 100
_IGNORE_THE_MOUSE = 2
# In radii. The compositor's fast blur has long tails.
_REACH = {False: 1.0, True: 1.5}


def gather(effect: ScreenFilter) -> Bundle:
    render, values = current.scene().render, effect.values
    bundle = Bundle(effect, {_SCREEN_SIZE: (render.resolution_x, render.resolution_y)})
    sizes = {
        name: (*map(float, compat.size_of(image)), 0.0) for name, image in values.items() if isinstance(image, Image)
    }
    splitter = Splitter([*bundle.ports.values(), *_PIXEL], sizes)
    given = splitter.inputs
    given[ELAPSED.name] = 0.0
    # The compositor's colours have an alpha, which a uniform here lacks.
    colors = (name for name, control in effect.controls.declared.items() if control.socket is Color)
    given |= {name: Layer(given[name], values[name][3]) for name in colors}
    links = {port.name: Layer() for port in effect.graph.ports}
    links["image"] = Layer(given["picture"], given["opacity"], size=given["screen_size"])
    result = splitter.run(effect.graph, links)
    scene, writer = bundle.document, bundle.writer()
    scene.node(bundle.stem, "CanvasLayer", None, layer=_ABOVE_THE_GAME, script=bundle.script("burn.gd"))
    pixel = {"uv": "uv", "picture": "picture", "opacity": "screen.a"}
    fragment, found = writer.statements(splitter.pixel_graph(result["Image"]), pixel)
    for step in splitter.passes:
        # The last shader declares every control, so that one material holds them all.
        writer.uniforms |= _add_pass(bundle, step, effect.grid).uniforms
    shader = bundle.shader(f"{bundle.stem}.gdshader", writer, "burn.gdshader", fragment=fragment, **found)
    scene.node(
        "Picture", "ColorRect", ".", visible=False, anchor_right=1.0, anchor_bottom=1.0, mouse_filter=_IGNORE_THE_MOUSE,
        material=scene.resource("ShaderMaterial", bundle.material(shader, writer)),
    )  # fmt: skip
    return bundle.finish(".tscn", scene.as_scene())


def _add_pass(bundle: Bundle, step: Pass, grid: int) -> ShaderWriter:
    writer, scene = bundle.writer(), bundle.document
    value, found = writer.statements(step.value, {"uv": "uv"})
    statements, radius = writer.statements(step.radius, {}) if step.radius else ("", {})
    details = {"axis": made("vec3", *step.axis), "side": grid, "reach": number(_REACH[step.is_fast]), **radius}
    kernel = filled(f"{step.kernel}.gdshaderinc", statements=statements, **details).strip()
    name = f"{bundle.stem}_passes/{step.name}.gdshader"
    shader = bundle.shader(name, writer, "pass.gdshader", value=value, kernel=kernel, **found)
    size = (grid, grid) if step.kernel != "summary" else (grid, 2) if step.axis == UP else (2, 2)
    scene.node(
        step.name, "SubViewport", ".", size=Raw(f"Vector2i{size}"), disable_3d=True, use_hdr_2d=True,
        transparent_bg=True, render_target_update_mode=0,
    )  # fmt: skip
    material = scene.resource("ShaderMaterial", bundle.material(shader, writer, with_values=False))
    scene.node("Pass", "ColorRect", step.name, material=material, anchor_right=1.0, anchor_bottom=1.0)
    return writer
