"""A fire with nothing but its flames, and ways to measure it."""

import bpy
import numpy as np
import studio

import fire_materials as fm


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
