"""Paints a flame by working out its graph with numpy."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ... import working_space
from ...core.portable import Card
from ...elements.cards import hull
from ...elements.cards.card import OUTLINE, POINT, WIND
from ...elements.clock import ELAPSED
from ...graph.to_numpy import Lanes, Surroundings, evaluate
from ...graph.values import Node
from ...scene import current
from ...textures import Pixels
from .. import images
from ..painting import painted
from .plan import Instant
from .window import Window

# Sixteen places in a pixel, no two in the same row or column, so an upright edge gets sixteen shades.
_SPOTS = np.array([((n + 0.5) / 16 - 0.5, (n * 7 + 4.5) % 16 / 16 - 0.5) for n in range(16)], "f")
_ROUGH = 0.05
# Arrays of this length stay in the processor's cache.
_BATCH = 24_576
_RAMP_STEPS = 256
# Long enough for the noise to move a few texels, and far less than half its tile.
_GLANCE_SECONDS = 0.02
_GLANCES = 16
_SEEN_FROM_THE_FRONT = {"true_normal": (0, -1, 0), hull.PHASE_ATTRIBUTE: 0, hull.FAR_ATTRIBUTE: 0}


class ComputedFlame:
    def __init__(self, card: Card, values: Mapping[str, Any]) -> None:
        self.values, self.carving_images = values, card.carving_images
        self.graph = painted(card.look)
        given = {"frame_rate": current.frame_rate(), "random": card.random, **_SEEN_FROM_THE_FRONT}
        given |= {OUTLINE: (values["belly"], values["taper"], values["height"] / values["width"])}
        given |= {WIND: (*values["wind"], 0)}
        # Without a ramp the fire is edited, and only its flow is asked for.
        ramp = _table(card.ramps["colors"]) if card.ramps else lambda heat: (heat,) * 4
        self.around = Surroundings(given, images.reader(values), {"colors": ramp})

    def paint(self, window: Window, instant: Instant) -> Pixels:
        """One sample for each pixel, and sixteen where the picture is not smooth."""
        x, y = window.centres()
        step = max(1, _BATCH // window.columns)
        planes = np.hstack([self._at(x, y[row : row + step], instant) for row in range(0, window.rows, step)])
        rows, columns = np.nonzero(_rough(planes))
        spots, step = _SPOTS * np.array(window.pixel, "f"), _BATCH // len(_SPOTS)
        for start in range(0, len(rows), step):
            row, column = rows[start : start + step], columns[start : start + step]
            found = self._at(x[0, column] + spots[:, :1], y[row, 0] + spots[:, 1:], instant)
            planes[:, row, column] = found.mean(axis=1)
        return np.ascontiguousarray(np.moveaxis(planes, 0, -1))

    def noise_heights(self, window: Window, instant: Instant) -> Pixels:
        """How far up its tile each pixel reads the noise that carves the tongues."""
        heights = []

        def watch(node: Node, uv: Lanes) -> None:
            if node.settings["image"][0] in self.carving_images:
                heights.append((node.serial, uv[1]))

        self._at(*window.centres(), instant, watch=watch)
        return np.broadcast_to(min(heights, key=lambda found: found[0])[1], (window.rows, window.columns))

    @cached_property
    def turns_a_second(self) -> float:
        """How fast that noise rises through its tile."""
        glance = _GLANCE_SECONDS / max(self.values["speed"], 1)
        frames = 1 + np.arange(_GLANCES + 1) * glance * self.around.given["frame_rate"]
        # At the foot, where the flame's pulse moves nothing.
        foot = Window(-self.values["width"] / 2, -1e-6, self.values["width"], 2e-6, 64, 1)
        heights = np.stack([self.noise_heights(foot, Instant(frame, 1.0)) for frame in frames])
        return -float(((np.diff(heights, axis=0) + 0.5) % 1 - 0.5).mean()) / glance

    def _at(self, x: Pixels, y: Pixels, instant: Instant, **changes: Any) -> Pixels:
        """Four planes: red, green, blue and alpha."""
        values = {**self.values, ELAPSED.name: 0.0, "amount": self.values["amount"] * instant.amount}
        height = y / values["height"]
        across = x - values["wind"][0] * y * height if values["wind"][0] else x
        given = {**self.around.given, "frame": instant.frame, POINT: (across / values["width"], height, 0)}
        found = evaluate(self.graph, values, self.around._replace(given=given, **changes))
        planes = np.empty((4, *np.broadcast_shapes(x.shape, y.shape)), "f")
        # Blender draws on a card that ends at the foot and at the tip.
        planes[3] = found["Alpha"] * ((height >= 0) & (height <= 1))
        for plane, channel in zip(planes, found["Color"], strict=False):
            plane[:] = channel * planes[3]
        return planes


def _table(ramp: Any) -> Callable[[Any], Lanes]:
    """Blender's engines read a ramp from a table too."""
    table = np.array([ramp.evaluate(step / _RAMP_STEPS) for step in range(_RAMP_STEPS + 1)], "f")
    table = working_space.pixels_from_scene(table).T.copy()
    slopes = np.diff(table, append=table[:, -1:]) * (ramp.interpolation != "CONSTANT")

    def look_up(position: Any) -> Lanes:
        place = np.clip(position, 0, 1) * _RAMP_STEPS
        whole = np.floor(place)
        step, part = whole.astype(np.intp), place - whole
        rows = zip(table, slopes, strict=True)
        return tuple(row.take(step) + slope.take(step) * part if slope.any() else row.take(step) for row, slope in rows)

    return look_up


def _rough(planes: Pixels) -> Any:
    """Pixels whose value does not lie between their neighbours'. A step marks the pixels on both sides of it."""
    # Roughly as the eye sees it, so that a dark outline counts.
    seen = np.pad(np.sqrt(np.abs(planes)), ((0, 0), (1, 1), (1, 1)), "edge")
    twice = seen[:, 1:-1, 1:-1] * 2
    bend = np.abs(seen[:, :-2, 1:-1] + seen[:, 2:, 1:-1] - twice)
    bend += np.abs(seen[:, 1:-1, :-2] + seen[:, 1:-1, 2:] - twice)
    rough = bend.max(axis=0) > _ROUGH
    # A tip goes on above the last pixel whose centre it covers.
    rough[1:] |= rough[:-1] & (planes[3, 1:] == 0)
    return rough
