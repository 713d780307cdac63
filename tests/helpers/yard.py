"""Someone else's small scene, and a way to put each effect into it."""

from functools import cache

import bpy
import studio

import fire_materials as fm
from fire_materials import compat
from fire_materials.scene import stamps

TARGETS = {"overlay_fire": "Crate", "puddle": "Ground", "toon_surface": "Crate"}
# The options that reach furthest into the user's file.
EXTRAS = {
    "fire": {"variation": False, "glow": True},
    "toon_fire": {"variation": False, "embers": True},
    "flame": {"variation": False, "haze": True, "glow": True},
    "overlay_fire": {"char": True},
    "screen_burn": {"amount": 0.4},
    "puddle": {"rain": 1},
    "layered_planes": {},
    "toon_surface": {"outline": True},
}


def build(metre=1):
    """Ground with a crate on it, under a sun. `metre` is the Blender units in one."""
    scene = bpy.context.scene
    scene.unit_settings.scale_length = 1 / metre
    scene.render.compositor_device = "CPU"
    ground = studio.plane(3 * metre, studio.principled(base_color=(0.3, 0.2, 0.1, 1)))
    ground.name, ground.location.z = "Ground", -0.05 * metre
    mesh = bpy.data.meshes.new("Crate")
    corners = [(x * metre, y * metre, z * metre) for x in (-0.3, 0.3) for y in (-0.3, 0.3) for z in (0, 0.6)]
    mesh.from_pydata(corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    mesh.materials.append(studio.principled(base_color=(0.1, 0.3, 0.5, 1)))
    studio.link("Crate", mesh, location=(0.75 * metre, 0.5 * metre, 0), rotation_euler=(0, 0, 0.5))
    studio.link("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(0.6, 0.3, 0)).data.energy = 1
    studio.sky((0.2, 0.25, 0.3))
    camera = studio.camera((0, 0, 0.4 * metre), span=2.8 * metre, elevation=30, distance=8 * metre, ortho=False)
    camera.data.clip_start, camera.data.clip_end = 0.1 * metre, 100 * metre


def add(kind, **more):
    arguments = EXTRAS[kind] | ({"target": TARGETS[kind]} if kind in TARGETS else {})
    return fm.add(kind, **arguments | ({} if kind in ("layered_planes", "toon_surface") else {"seed": 1}) | more)


def picture(frame=None, **more):
    return studio.render(frame, **{"size": 32, "transparent": False} | more)


def state():
    """All that Remove has to put back."""
    scenes = [
        (
            scene.cycles.transparent_max_bounces,
            scene.cycles.min_transparent_bounces,
            scene.eevee.use_raytracing,
            stamps.KEY in scene,
            [(layer.name, layer.use_pass_z, layer.aovs.keys()) for layer in scene.view_layers],
            [node.name for node in getattr(compat.compositor_tree(scene), "nodes", ()) if stamps.KEY in node],
        )
        for scene in bpy.data.scenes
    ]
    objects = {
        item.name: (
            item.modifiers.keys(),
            [(slot.link, slot.name) for slot in item.material_slots],
            [key for key in item.keys() if key.startswith(stamps.KEY)],  # noqa: SIM118
        )
        for item in bpy.data.objects
    }
    nodes = {m.name: len(m.node_tree.nodes) for m in bpy.data.materials if m.users and m.node_tree}
    rest = {"probes": bpy.data.lightprobes.keys(), "actions": bpy.data.actions.keys()}
    return studio.inventory() | rest | {"scenes": scenes, "on objects": objects, "nodes": nodes}


@cache
def _usual(kind, *arguments):
    start_again()
    build()
    add(kind, **dict(arguments))
    return picture()


def build_knowing(kind, **arguments):
    """Builds a fresh yard, and returns the picture that it gives with this effect under ordinary conditions."""
    usual = _usual(kind, *arguments.items())
    start_again()
    build()
    return usual


def start_again():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
