"""Reads a flipbook as a game would, from its JSON file alone."""

import json

import bpy
import numpy as np
import studio
from compositor_studio import bilinear, uv


def describe(exported):
    return json.loads(exported.main.read_text(encoding="utf-8"))


def stored(path):
    """The numbers in a file, with row 0 at the bottom."""
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.name, image.alpha_mode = "Non-Color", "CHANNEL_PACKED"
    pixels = np.empty((image.size[1], image.size[0], 4), "f")
    image.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(image)
    return pixels


def cells(exported, part=None):
    sheet = describe(exported)
    pictures = [stored(exported.main.with_name(name)) for name in (sheet[part] if part else sheet)["images"]]
    rows = [row for picture in pictures for row in reversed(np.vsplit(picture, sheet["rows"]))]
    return np.array([cell for row in rows for cell in np.hsplit(row, sheet["columns"])][: sheet["frames"]])


def light(exported):
    """Linear, premultiplied cells."""
    sheet, found = describe(exported), cells(exported)
    color = found[..., :3]
    if sheet["color_space"] == "sRGB":
        color[:] = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
    if sheet["alpha"] == "straight":
        color *= found[..., 3:]
    return found


def aim_at_cell(sheet):
    """Sets the scene's camera to see what a cell shows."""
    (width, height), (across, up), (columns, rows) = sheet["size"], sheet["pivot"], sheet["cell"]
    studio.camera(((0.5 - across) * width, 0, (0.5 - up) * height), width).data.sensor_fit = "HORIZONTAL"
    render, pixel = bpy.context.scene.render, (width / columns, height / rows)
    render.pixel_aspect_x, render.pixel_aspect_y = (side / min(pixel) for side in pixel)


def direct_render(sheet, cell, fineness=1):
    """Each pixel is the mean of `fineness` by `fineness` even samples."""
    aim_at_cell(sheet)
    columns, rows = sheet["cell"]
    fine = studio.render(1 + cell / sheet["rate"] * 24, size=(columns * fineness, rows * fineness))
    return fine.reshape(rows, fineness, columns, fineness, 4).mean(axis=(1, 3))


def between(pictures, motion, scale, cell, part):
    """Playback with motion vectors, as docs/export.md gives it. With a scale of 0 it is a cross-fade."""
    u, v = uv(*pictures.shape[2:0:-1])
    total = 0
    for index, since in ((cell, part), ((cell + 1) % len(pictures), part - 1)):
        step = (motion[index] * 2 - 1) * scale * since
        total = total + bilinear(pictures[index], u - step[..., 0], v - step[..., 1], wrap=False) * (1 - abs(since))
    return total


def playback_errors(exported, truth):
    """Mean errors with the vectors and without. `truth` holds the true pictures by (cell, part)."""
    pictures, motion = light(exported), cells(exported, "motion_vectors")
    scale = describe(exported)["motion_vectors"]["scale"]
    errors = []
    for cell, part in truth:
        played = (between(pictures, motion, strength, cell, part) for strength in (scale, 0))
        errors.append([studio.difference(picture, truth[cell, part].clip(0, 1)) for picture in played])
    return np.mean(errors, axis=0)
