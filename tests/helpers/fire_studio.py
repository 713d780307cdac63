"""A fire with nothing but its flames, and ways to measure it."""

import bpy
import numpy as np
import studio

import fire_materials as fm
from fire_materials.scene import animation


def plain_fire(preset=None, **more):
    return fm.add("fire", preset, **{"light": False, "embers": False, "variation": False, "seed": 1} | more)


def glow(frame, engine="cycles", size=64):
    """The red channel."""
    return studio.render(frame, engine, size, samples=4 if engine == "cycles" else 16)[..., 0]


def vertices(item, frame):
    """Of its flames, in its own space."""
    bpy.context.scene.frame_set(frame)
    mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    places = np.empty((len(mesh.vertices), 3), "f")
    mesh.vertices.foreach_get("co", places.ravel())
    return places


def burning(fire, frame):
    """The places in the world where its sheets still have fuel."""
    places, item = vertices(fire.object, frame), fire.object
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    burn = np.empty_like(places)
    if len(places):
        shown.data.attributes["fire_burn"].data.foreach_get("vector", burn.ravel())
    world = np.array(shown.matrix_world)
    return (places @ world[:3, :3].T + world[:3, 3])[burn[:, 0] > 0]


def key(item, path, keys, interpolation="LINEAR"):
    for frame, value in keys.items():
        setattr(item, path, value)
        item.keyframe_insert(path, frame=frame)
    for curve in animation.curves(item.id_data):
        for point in curve.keyframe_points:
            point.interpolation = interpolation
