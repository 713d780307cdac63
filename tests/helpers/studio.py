"""Small scenes and renders for tests. Pictures are float RGBA arrays with row 0 at the bottom."""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

from fire_materials import compat

ROOT = Path(__file__).parents[2]
ENGINES = {"cycles": "CYCLES", "eevee": compat.EEVEE}


def link(name, data=None, **properties):
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    for key, value in properties.items():
        setattr(made, key, value)
    return made


def camera(centre=(0, 0, 0.6), span=1.6, azimuth=0, elevation=0, distance=8, ortho=True):
    """Looks at `centre` and sees `span` metres across. Azimuth 0 looks along +Y. Angles are in degrees."""
    made = link("Camera", bpy.data.cameras.new("Camera"))
    made.rotation_euler = (math.radians(90 - elevation), 0, math.radians(azimuth))
    made.location = Vector(centre) + made.rotation_euler.to_matrix() @ Vector((0, 0, distance))
    made.data.type = "ORTHO" if ortho else "PERSP"
    made.data.ortho_scale = span
    made.data.lens = 36 * distance / span
    bpy.context.scene.camera = made
    return made


def principled(**inputs):
    """A material. Keywords are socket names with underscores."""
    material = bpy.data.materials.new("Test")
    node = next(n for n in compat.enable_nodes(material).nodes if n.type == "BSDF_PRINCIPLED")
    for name, value in inputs.items():
        node.inputs[name.replace("_", " ").title()].default_value = value
    return material


def plane(size=10, material=None, **properties):
    half = size / 2
    mesh = bpy.data.meshes.new("Plane")
    mesh.from_pydata([(-half, -half, 0), (half, -half, 0), (half, half, 0), (-half, half, 0)], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new().data.foreach_set("uv", [0, 0, 1, 0, 1, 1, 0, 1])
    if material:
        mesh.materials.append(material)
    return link("Plane", mesh, **properties)


def sky(color):
    world = bpy.context.scene.world = bpy.data.worlds.new("Sky")
    next(n for n in compat.enable_nodes(world).nodes if n.type == "BACKGROUND").inputs[0].default_value = (*color, 1)


def image(pixels, name="Test"):
    """A float image from a grey or RGBA array."""
    pixels = np.asarray(pixels, "f")
    if pixels.ndim == 2:
        pixels = np.dstack([pixels] * 3 + [np.ones_like(pixels)])
    made = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True, float_buffer=True, is_data=True)
    made.pixels.foreach_set(pixels.ravel())
    made.pack()
    return made


def read(path):
    loaded = bpy.data.images.load(str(path))
    pixels = np.empty((loaded.size[1], loaded.size[0], 4), "f")
    loaded.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(loaded)
    return pixels


def render(frame=None, engine="cycles", size=64, samples=1, transparent=True, view=None, shadows=False):
    """Scene-linear pixels or, given a `view` transform, display values. One sample hits pixel centres.

    On software OpenGL an EEVEE render takes over a second, and `shadows` add half a second a sample.
    """
    scene = bpy.context.scene
    if frame is not None:
        scene.frame_set(math.floor(frame), subframe=frame % 1)
    settings = scene.render
    settings.engine = ENGINES[engine]
    settings.resolution_x, settings.resolution_y = size if isinstance(size, tuple) else (size, size)
    settings.film_transparent = transparent
    settings.dither_intensity = 0
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.use_denoising = False
    scene.cycles.filter_width, settings.filter_size = 0.01, 0
    scene.eevee.use_shadows = shadows
    scene.view_settings.view_transform = view or "Standard"
    compat.set_file_format(settings.image_settings, "PNG" if view else "OPEN_EXR")
    settings.image_settings.color_mode = "RGBA"
    with tempfile.TemporaryDirectory() as folder:
        settings.filepath = str(Path(folder, "render.png" if view else "render.exr"))
        bpy.ops.render.render(write_still=True)
        return read(settings.filepath)


def covered(picture):
    return picture[..., 3] > 0.5


def overlap(a, b):
    """Intersection over union of two masks."""
    return (a & b).sum() / (a | b).sum()


def difference(a, b):
    return float(np.abs(a - b).mean())


def centroid(weights):
    """(column, row)."""
    rows, columns = np.indices(weights.shape)
    return (columns * weights).sum() / weights.sum(), (rows * weights).sum() / weights.sum()


def median_saturation(picture):
    colors = picture[picture[..., 3] > 0.5, :3]
    return float(np.median(1 - colors.min(axis=1) / np.maximum(colors.max(axis=1), 1e-6)))


def _is_template(data):
    return data.id_type == "MATERIAL" and data.name.startswith(".") and not data.users


def inventory():
    """The names of all data that an effect could leave behind, but for templates, which are never saved."""
    kinds = ("objects", "meshes", "materials", "node_groups", "images", "lights", "collections", "curves")
    return {
        kind: sorted(d.name for d in getattr(bpy.data, kind) if d.name != "Render Result" and not _is_template(d))
        for kind in kinds
    }


def reopen(folder):
    path = str(folder / "saved.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path, use_scripts=False)


def select(*objects):
    """The last becomes active."""
    bpy.context.view_layer.update()
    for other in bpy.context.view_layer.objects:
        other.select_set(other in objects)
    bpy.context.view_layer.objects.active = objects[-1] if objects else None


def lights():
    """The evaluated lights in the scene, instances included and glints left out: (watts, colour, place)."""
    return [
        (i.object.data.energy, tuple(i.object.data.color), i.matrix_world.translation.copy())
        for i in bpy.context.evaluated_depsgraph_get().object_instances
        if i.object.type == "LIGHT" and i.object.data.diffuse_factor
    ]


def python(*arguments, cwd=ROOT):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=200)
